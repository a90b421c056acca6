"""Detects scanned pages and reads them with OCR."""

from collections import Counter
from statistics import median

import pymupdf

from vaultgraph.extract.pdf import glyphs
from vaultgraph.extract.pdf.layout import Line, PdfPage
from vaultgraph.extract.pdf.text_layer import is_garbled

_DPI = 200
_LONGEST_SIDE = 3000  # pixels; a poster at full resolution would not fit in memory
# A library's stamp on a scan is no longer than this.
_STAMP_LENGTH = 300


def needs_ocr(source: pymupdf.Page, page: PdfPage) -> bool:
    if not page.lines:
        return bool(source.get_bboxlog())  # a blank page draws nothing
    if is_garbled(page):
        return True
    stamped = sum(len(line.text) for line in page.lines) < _STAMP_LENGTH and all(
        not 0.12 < line.base / page.height < 0.88 for line in page.lines
    )
    return stamped and _pictured_share(source) > 0.7


def read_scan(source: pymupdf.Page, number: int) -> PdfPage:
    from PIL import Image

    from vaultgraph.extract import ocr

    width, height = source.rect.width, source.rect.height
    zoom = min(_DPI / 72, _LONGEST_SIDE / max(width, height))
    pixels = source.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), annots=False)
    page = PdfPage(number, width, height, scanned=True)
    for found in ocr.read_lines(Image.frombytes("RGB", (pixels.w, pixels.h), pixels.samples)):
        if text := glyphs.repaired(found.text):
            x0, y0, x1, y1 = (edge / zoom for edge in (found.x0, found.y0, found.x1, found.y1))
            size = 0.8 * (y1 - y0)
            base = (y0 + y1) / 2 + 0.3 * size
            page.lines.append(Line(text, text, x0, x1, base, size, number, scanned=True))
    page.lines = _in_rows(page.lines)
    return page


def _in_rows(lines: list[Line]) -> list[Line]:
    """Sort lines by row and then from left to right, so that a label precedes its line."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.base):
        if not rows or line.base - rows[-1][0].base > 0.4 * line.size:
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.x0)]


def even_out_sizes(pages: list[PdfPage]) -> None:
    """Give the running text of scanned pages one font size, so that other text stands out."""
    lines = [line for page in pages if page.scanned for line in page.lines]
    long = [line for line in lines if len(line.text) >= 12]
    for line in lines:
        line.scanned = True
    if not long:
        return
    # The height of a line varies with its letters. The width of its characters varies less.
    ratio = median(line.size * len(line.text) / max(line.width, 1) for line in long)
    for line in long:
        line.size = (line.size + 2 * ratio * line.width / len(line.text)) / 3
    measured = {line: line.size for line in lines}
    counts = Counter(round(line.size, 1) for line in long)
    near = {s: sum(n for other, n in counts.items() if abs(other - s) < 0.07 * s) for s in counts}
    # References and footnotes may have more lines than the text.
    usual = max(size for size, n in near.items() if n >= 0.75 * max(near.values()))
    for line in lines:
        if abs(line.size - usual) < (0.13 if len(line.text) >= 25 else 0.25) * usual:
            line.size = usual
    for page in pages:
        if page.scanned:
            _follow_neighbours(page.lines, measured)


def _follow_neighbours(lines: list[Line], measured: dict[Line, float]) -> None:
    """Give a short line the size of the full line above it, which is measured more reliably."""
    full = [line for line in lines if len(line.text) >= 35]
    for line in lines:
        for above in full if len(line.text) < 35 else ():
            close = 0.5 < (line.base - above.base) / above.size < 1.6
            alike = 0.7 < measured[line] / above.size < 1.4
            if close and alike and abs(line.x0 - above.x0) < 3 * above.size:
                line.size = above.size


def _pictured_share(source: pymupdf.Page) -> float:
    covered = sum(abs(pymupdf.Rect(image["bbox"])) for image in source.get_image_info())
    return float(covered / max(abs(source.rect), 1))
