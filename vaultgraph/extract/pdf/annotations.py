"""Reads the highlights, underlines and comments that someone has added to a page."""

from collections.abc import Iterator

import pymupdf
from pymupdf import mupdf

from vaultgraph.extract.pdf import glyphs
from vaultgraph.extract.pdf.layout import Line, Mark, Raw
from vaultgraph.text.normalize import clean, one_line

_HIGHLIGHTS = (mupdf.PDF_ANNOT_HIGHLIGHT, mupdf.PDF_ANNOT_UNDERLINE, mupdf.PDF_ANNOT_SQUIGGLY)
_ON_TEXT = (*_HIGHLIGHTS, mupdf.PDF_ANNOT_STRIKE_OUT)
_UNSEEN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW
# The "contents" of these describe a file or a player; they are not comments.
_MEDIA = (
    mupdf.PDF_ANNOT_FILE_ATTACHMENT, mupdf.PDF_ANNOT_MOVIE, mupdf.PDF_ANNOT_SCREEN,
    mupdf.PDF_ANNOT_RICH_MEDIA, mupdf.PDF_ANNOT_3D, mupdf.PDF_ANNOT_WATERMARK,
)  # fmt: skip


def read_marks(source: pymupdf.Page, text: pymupdf.TextPage, scanned: list[Line]) -> list[Mark]:
    """Return a page's marks in text order. `scanned` holds its OCR lines, if it has any."""
    if not source.first_annot:
        return []
    lines: list[Raw] | None = None
    found = []
    for note in source.annots():
        kind = note.type[0]
        comment = one_line(clean(note.info.get("content") or ""))
        if note.flags & _UNSEEN or kind in _MEDIA or not (comment or kind in _HIGHLIGHTS):
            continue
        if lines is None:
            lines = list(map(_spaced_evenly, scanned)) or _lines(text)
        covers = kind in _ON_TEXT
        strips = [strip * source.rotation_matrix for strip in _strips(note)]
        under = sorted(hit for strip in strips for hit in _under(strip, lines)) if covers else []
        words = tuple(filter(None, _words(under, lines)))
        if words or comment:
            position = under[0] if under else (_nearest(strips[0], lines), 10**6)
            found.append((position, Mark(words, comment)))
    return list(dict.fromkeys(mark for _, mark in sorted(found, key=lambda pair: pair[0])))


def _lines(text: pymupdf.TextPage) -> list[Raw]:
    return [line for block in text.extractRAWDICT()["blocks"] for line in block.get("lines", ())]


def _middles(line: Raw) -> Iterator[tuple[float, float]]:
    """Yield each character's centre, by its baseline: its box may reach into the next line."""
    is_level = line["dir"] == (1, 0)
    for span in line["spans"]:
        for char in span["chars"]:
            x0, y0, x1, y1 = char["bbox"]
            y = char["origin"][1] - 0.3 * span["size"] if is_level else (y0 + y1) / 2
            yield (x0 + x1) / 2, y


def _spaced_evenly(line: Line) -> Raw:
    """Convert an OCR line to MuPDF's form, with equal letter widths as OCR reports none."""
    top, bottom = line.base - line.size, line.base + line.size / 4
    step = line.width / len(line.text)
    chars = [
        {"c": letter, "bbox": (line.x0 + at * step, top, line.x0 + (at + 1) * step, bottom)}
        for at, letter in enumerate(line.text)
    ]
    return {"bbox": (line.x0, top, line.x1, bottom), "dir": None, "spans": [{"chars": chars}]}


def _strips(note: pymupdf.Annot) -> list[pymupdf.Rect]:
    """Return one rectangle for each marked line."""
    corners = note.vertices if note.type[0] in _ON_TEXT else None
    starts = range(0, len(corners or ()) - 3, 4)
    return [pymupdf.Quad(corners[at : at + 4]).rect for at in starts if corners] or [note.rect]


def _under(strip: pymupdf.Rect, lines: list[Raw]) -> Iterator[tuple[int, int]]:
    """Yield the line number and index of each character whose centre lies in `strip`."""
    left, top, right, bottom = strip.x0, strip.y0, strip.x1, strip.y1
    for number, line in enumerate(lines):
        if line["bbox"][1] < bottom and top < line["bbox"][3]:
            for at, (x, y) in enumerate(_middles(line)):
                if left <= x <= right and top <= y <= bottom:
                    yield number, at


def _words(under: list[tuple[int, int]], lines: list[Raw]) -> Iterator[str]:
    """Yield the marked text of each line, extended to whole words."""
    spans: dict[int, list[int]] = {}
    for number, at in under:
        spans.setdefault(number, [at, at])[1] = at
    for number, (start, end) in spans.items():
        letters = [char["c"] for span in lines[number]["spans"] for char in span["chars"]]
        while start > 0 and _in_word(letters[start]) and _in_word(letters[start - 1]):
            start -= 1
        while end + 1 < len(letters) and _in_word(letters[end]) and _in_word(letters[end + 1]):
            end += 1
        end += letters[end + 1 :] == ["-"]
        yield glyphs.repaired(glyphs.from_t1_slots("".join(letters[start : end + 1])))


def _in_word(letter: str) -> bool:
    return letter.isalpha() and letter.lower() != letter.upper()  # scripts with case have spaces


def _nearest(area: pymupdf.Rect, lines: list[Raw]) -> int:
    def distance(number: int) -> float:
        x0, y0, x1, _ = lines[number]["bbox"]
        return float(max(0, x0 - area.x1, area.x0 - x1) + abs(y0 - area.y0))

    return min(range(len(lines)), key=distance, default=0)
