"""Finds a page's columns and running text, and so the space left for figures and equations.

Only the text lines are used, because reading a page's drawings would double the cost.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from vaultgraph.extract.pdf.layout import SEPARATOR, BodyStyle, Line, PdfPage, PdfParagraph
from vaultgraph.extract.pdf.paragraphs import CAPTION, SENTENCE_END, is_wordy


class Rect(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    def shares_x(self, other: "Rect") -> bool:
        return self.x0 < other.x1 - 1 and other.x0 < self.x1 - 1

    def shares_y(self, other: "Rect") -> bool:
        return self.y0 < other.y1 - 1 and other.y0 < self.y1 - 1

    def holds(self, other: "Rect") -> bool:
        x, y = (other.x0 + other.x1) / 2, (other.y0 + other.y1) / 2
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1


def rect_of(line: Line) -> Rect:
    return Rect(line.x0, line.base - 0.8 * line.size, line.x1, line.base + 0.25 * line.size)


def around(rects: Iterable[Rect]) -> Rect:
    x0, y0, x1, y1 = zip(*rects, strict=True)
    return Rect(min(x0), min(y0), max(x1), max(y1))


@dataclass(frozen=True, slots=True)
class Frame:
    """The columns in which a document's odd or even pages are set."""

    columns: list[tuple[float, float]]
    top: float
    bottom: float

    def column_of(self, rect: Rect) -> tuple[float, float]:
        """Return the left and right edge of the column or columns that `rect` is in."""
        touched = [c for c in self.columns if c[0] < rect.x1 - 3 and rect.x0 + 3 < c[1]]
        touched = touched or [min(self.columns, key=lambda column: abs(column[0] - rect.x0))]
        return touched[0][0], touched[-1][1]


def frame_of(pages: list[PdfPage], body: BodyStyle) -> Frame:
    lines = [line for page in pages[:40] for line in page.lines]
    long = [line for line in lines if len(line.text) > 30 and line.sized(body.size)]
    columns: list[tuple[float, float]] = []
    starts = Counter(round(line.x0) for line in long).most_common(6)
    for start, count in starts:
        ends = sorted(line.x1 for line in long if round(line.x0) == start)
        end = ends[len(ends) * 7 // 10]
        if 5 * count > starts[0][1] and all(end < x0 or x1 < start for x0, x1 in columns):
            columns.append((start, end))
    bases = [line.base for line in long] or [0.1 * pages[0].height, 0.9 * pages[0].height]
    whole = [(0.1 * pages[0].width, 0.9 * pages[0].width)]
    # In a short document, every page may start with a figure.
    top = min(min(bases) - body.size, 0.11 * pages[0].height)
    return Frame(sorted(columns) or whole, top, max(bases) + body.size / 2)


@dataclass
class Zones:
    """A page's text, sorted into what may be part of a crop (`loose`) and what may not."""

    page: PdfPage
    frame: Frame
    body: BodyStyle
    running: list[Rect]
    footnotes: list[Rect]
    loose: list[PdfParagraph]
    captions: list[list[PdfParagraph]]
    # Lines of running text that count as part of a table if they are close to one.
    doubtful: set[Rect] = field(default_factory=set)

    @cached_property
    def cells(self) -> list[Rect]:
        return [*(rect_of(line) for each in self.loose for line in each.lines), *self.doubtful]


def zones_of(page: PdfPage, paragraphs: list[PdfParagraph], frame: Frame, body: BodyStyle) -> Zones:
    zones = Zones(page, frame, body, [], [], [], [])
    debris = [line for p in paragraphs if p.role == "debris" for line in p.lines]
    for paragraph in paragraphs:
        if _is_cell(paragraph, debris, frame):
            zones.loose.append(paragraph)
            continue
        if paragraph.role == "caption":
            if CAPTION.match(paragraph.rough_text):
                zones.captions.append([paragraph])
            elif zones.captions and zones.captions[-1][0].box is paragraph.box:
                zones.captions[-1].append(paragraph)
        rects = [rect_of(line) for line in paragraph.lines if line.page == page.number]
        if _is_running(paragraph, frame, body):
            zones.running += rects
            if _is_doubtful(paragraph, frame, body):
                zones.doubtful.update(rects)
        elif paragraph.role == "footnote":
            zones.footnotes += rects
        else:
            zones.loose.append(paragraph)
    return zones


def _is_cell(paragraph: PdfParagraph, debris: list[Line], frame: Frame) -> bool:
    """Whether a paragraph classified as a heading, caption or prose is really a table cell."""
    labels = (line for line in paragraph.lines if CAPTION.match(line.text))
    if paragraph.role == "caption" and len(list(labels)) > 2:
        return True
    if len(paragraph.lines) > 2 or paragraph.role not in ("heading", "caption", "prose"):
        return False
    first = paragraph.lines[0]
    if paragraph.role != "caption" and len(paragraph.box.lines) == 1:
        columns = [part for part in first.bare.split(SEPARATOR) if part.strip()]
        if len(columns) > 2 and not SENTENCE_END.search(first.text) and len(first.text) < 70:
            return True
    left, right = frame.column_of(rect_of(first))
    return len(first.text) < (12 if paragraph.role == "caption" else 40) and any(
        abs(line.base - first.base) < 1 and left <= line.x0 < right and line.sized(first.size)
        for line in debris
    )


def _is_running(paragraph: PdfParagraph, frame: Frame, body: BodyStyle) -> bool:
    """Whether the paragraph is running text, rather than part of a figure, table or formula."""
    first, role = paragraph.lines[0], paragraph.role
    if role in ("front", "entry", "caption") or first.turned:
        return not first.turned
    left, right = frame.column_of(rect_of(first))
    indent = min(line.x0 for line in paragraph.lines) - left
    if role == "heading":
        centred = abs(first.x0 + first.x1 - left - right) < 2 * body.size
        return abs(indent) < 2 * body.size or (centred and first.size > 0.85 * body.size)
    if role == "code":
        return abs(indent) < 3 * body.size
    if role not in ("prose", "bullet") and not (role == "footnote" and paragraph.lines[3:]):
        return False
    width = paragraph.box.x1 - paragraph.box.x0
    if paragraph.size < 0.94 * body.size:  # in a table, small print does not fill the column
        flush = abs(paragraph.box.x0 - left) < 2 and abs(paragraph.box.x1 - right) < 4
        wide = flush or (first.page == 1 and width > 0.6 * (right - left))
        return wide and len(paragraph.box.lines) > (1 if flush else 3)
    text = paragraph.rough_text
    if width > 0.7 * (right - left) or role == "bullet":
        return abs(indent) < 2 * body.size or is_wordy(text[:300])
    if abs(indent) < 2 and (SENTENCE_END.search(text[-12:]) or text[0].islower()):
        return True
    at_edge = abs(indent) < 2 * body.size or abs(paragraph.box.x1 - right) < 2
    wrapped = len(paragraph.box.lines) > 3 and width > 0.3 * (right - left)
    return at_edge and (wrapped or (text.endswith((".", ":")) and len(text) > 25))


def _is_doubtful(paragraph: PdfParagraph, frame: Frame, body: BodyStyle) -> bool:
    """Whether running text could also be a table's header row, or a cell with a sentence."""
    if paragraph.role in ("caption", "entry", "front"):
        return False
    first, box = paragraph.lines[0], paragraph.box
    if abs(box.x0 - frame.column_of(rect_of(first))[0]) > 2:
        return True
    is_row = len(box.lines) == 1 or (len(box.lines) == 2 and paragraph.size < 0.94 * body.size)
    return paragraph.role == "prose" and is_row and not SENTENCE_END.search(box.lines[-1].text)
