"""Defines the types that the steps of reading a PDF pass on. Lengths are in points."""

from dataclasses import dataclass, field
from typing import Any, Literal

# Stands in `Line.bare` for a raised mark or a wide gap: both separate one name from the next.
SEPARATOR = "\t"

Raw = dict[str, Any]  # a line or a span as MuPDF describes it


@dataclass(slots=True, eq=False)
class Line:
    text: str
    bare: str  # the text with SEPARATOR for superscripts and wide gaps
    x0: float
    x1: float
    base: float  # the baseline, from the top of the page
    size: float
    page: int
    font: str = ""
    bold: bool = False  # all of it, formulas aside
    italic: bool = False
    mono: bool = False
    maths: float = 0.0  # the share of its characters set in a font for formulas
    small_caps: bool = False
    turned: bool = False  # it runs across the page's main direction
    scanned: bool = False  # it comes from OCR, so its size is a guess and its font unknown
    other_sizes: tuple[float, ...] = ()  # of the words on its baseline that are not of `size`
    drawn: int = 0  # its position in the order in which the page draws its lines

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    def sized(self, size: float) -> bool:
        return abs(self.size - size) <= size * (0.22 if self.scanned else 0.06)

    def sized_like(self, other: "Line") -> bool:
        """Like `sized`, but allows for a line that has only small capitals and so is smaller."""
        pairs = (self, other), (other, self)
        capitals = any(a.small_caps and b.text.isupper() for a, b in pairs)
        small, large = sorted((self.size, other.size))
        return self.sized(other.size) or (capitals and small > 0.72 * large)


@dataclass(frozen=True, slots=True)
class Mark:
    """A highlight, underline or comment that someone has added to a page."""

    lines: tuple[str, ...]  # the marked words
    comment: str


@dataclass(slots=True)
class PdfPage:
    number: int
    width: float
    height: float
    lines: list[Line] = field(default_factory=list)
    # Running heads, feet and stamps: no part of the text, but they name the journal and the DOI.
    margins: list[Line] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    turn: int = 0  # the degrees, clockwise, by which it was turned so that its text is level
    # Its text comes from OCR, ours or the scanner's, so font sizes are approximate.
    scanned: bool = False


@dataclass(frozen=True, slots=True)
class BodyStyle:
    """The font size, line spacing and font of the document's running text."""

    size: float
    leading: float
    font: str


@dataclass(slots=True, eq=False)
class Box:
    """Consecutive lines in one style, each directly under the one before."""

    lines: list[Line]
    x0: float
    x1: float

    @property
    def top(self) -> float:
        return self.lines[0].base - 0.7 * self.lines[0].size

    @property
    def bottom(self) -> float:
        return self.lines[-1].base + 0.1 * self.lines[-1].size


# `debris` is a figure's labels or a table's cells. `front` is the title page's authors and
# addresses. `entry` is one entry of a reference list.
Role = Literal[
    "prose", "bullet", "heading", "caption", "footnote", "formula", "code", "debris", "front",
    "entry",
]  # fmt: skip


@dataclass(slots=True, eq=False)
class PdfParagraph:
    lines: list[Line]
    box: Box
    role: Role = "prose"
    level: int = 0

    @property
    def page(self) -> int:
        return self.lines[0].page

    @property
    def size(self) -> float:
        return self.lines[len(self.lines) // 2].size

    @property
    def rough_text(self) -> str:
        """Its lines joined with line-end hyphens left in, which is enough to classify it."""
        return " ".join([line.text for line in self.lines])
