"""Loads a PDF's lines, annotations, metadata and bookmarks. Later steps do not use the file."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

import pymupdf

from vaultgraph.extract.pdf.annotations import read_marks
from vaultgraph.extract.pdf.headings import name_of
from vaultgraph.extract.pdf.layout import PdfPage
from vaultgraph.extract.pdf.open_file import DAMAGE, damaged, is_truncated, opened
from vaultgraph.extract.pdf.scans import needs_ocr, read_scan
from vaultgraph.extract.pdf.text_layer import is_garbled, read_page, text_page
from vaultgraph.limits import Limits
from vaultgraph.text.normalize import clean, one_line


@dataclass(frozen=True, slots=True)
class Pdf:
    pages: list[PdfPage]
    metadata: dict[str, str]
    outline: dict[str, int]  # the level of each bookmark, by its folded name
    warnings: tuple[str, ...]
    wants_ocr: bool


def read_pdf(data: bytes, limits: Limits, *, ocr: bool) -> Pdf:
    pages: list[PdfPage] = []
    textless: list[int] = []
    wants_ocr = False
    with opened(data) as document:
        limits.check("pages", document.page_count, f"it has {document.page_count:,} pages")
        for number in range(1, document.page_count + 1):
            page, is_scan = _page(document, number, ocr)
            pages.append(page)
            wants_ocr = wants_ocr or (is_scan and not ocr)
            if not page.lines or (is_scan and not ocr):
                textless.append(number)
        broken = is_truncated(data) or (document.is_repaired and bool(textless) and not wants_ocr)
        if broken and len(textless) == len(pages) and not wants_ocr:
            raise damaged(data)
        metadata = {k: one_line(clean(v or "")) for k, v in (document.metadata or {}).items()}
        outline = _outline(document)
    warnings = []
    if broken:
        state = "truncated" if is_truncated(data) else "damaged"
        warnings.append(f"the PDF is {state}, so some of its text may be missing")
    if textless:
        warnings.append(f"{_page_ranges(textless)} gave no text")
    return Pdf(pages, metadata, outline, tuple(warnings), wants_ocr)


def _page(document: pymupdf.Document, number: int, ocr: bool) -> tuple[PdfPage, bool]:
    """Return a page, and whether it needs OCR."""
    try:
        source = document[number - 1]
    except (*DAMAGE, IndexError, ValueError):  # the page tree lists a page that is missing
        return PdfPage(number, 1, 1), False
    try:
        text = text_page(source)
        page = read_page(text, number)
        is_scan = needs_ocr(source, page)
    except DAMAGE:
        return PdfPage(number, 1, 1), False
    if is_scan and ocr:
        page = read_scan(source, number)
    elif is_scan and is_garbled(page):
        page.lines = []
    with suppress(*DAMAGE, ValueError):  # keep the page even if an annotation is broken
        page.marks = read_marks(source, text, page.lines if is_scan and ocr else [])
    return page, is_scan


def _outline(document: pymupdf.Document) -> dict[str, int]:
    try:
        return {name_of(one_line(title)): level for level, title, _ in document.get_toc() if title}
    except (*DAMAGE, IndexError, ValueError):
        return {}


def _page_ranges(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {ranges}" if len(numbers) > 1 else f"page {ranges}"
