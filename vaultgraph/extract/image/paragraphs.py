"""Joins a picture's lines, which are already in reading order, into paragraphs."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

_CJK = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_BULLET = re.compile(r"[•·●○◦▪■□☐✓✔➢►▶]\s*|[-–*.] |\(?\d{1,2}[.)] ")
_CODE = re.compile(r"\w ?[-+*/]?= ?\S|[{(]$|\)[;:]$|\w[._]\w+\(|^(?:import \S+$|#|//|\$ |>>>)")
SENTENCE_END = tuple(".!?:。！？；")
_LONG = 9  # heights; a line this long is running text and not a label
_INTERRUPTIONS = 4


@dataclass(frozen=True, slots=True)
class OcrParagraph:
    text: str
    size: float  # the height of its lines
    top: float
    table: bool = False
    sideways: bool = False


@dataclass(frozen=True, slots=True)
class LineBox:
    """A line's position, after the picture is rotated so that the line is horizontal."""

    text: str
    left: float
    right: float
    middle: float
    height: float

    @property
    def long(self) -> bool:
        return self.right - self.left >= _LONG * self.height


def as_line(row: list[LineBox]) -> LineBox:
    height = median(box.height for box in row)
    return LineBox(run_on(row), row[0].left, max(box.right for box in row), row[0].middle, height)


def runs_into(above: LineBox, below: LineBox) -> bool:
    """Whether `below` continues the sentence in `above`, judging by the text alone."""
    return above.long and below.text[0].islower() and not above.text.endswith(SENTENCE_END)


def continues(above: LineBox, below: LineBox) -> bool:
    """Whether `below` is the next line of the same paragraph."""
    small, large = sorted((above.height, below.height))
    pitch = (below.middle - above.middle) / fmean((small, large))
    overlap = min(above.right, below.right) > max(above.left, below.left)
    if runs_into(above, below):
        return overlap and 0 < pitch < 2.3 and large < 1.7 * small
    return overlap and 0 < pitch < 1.5 and large < 1.35 * small


def paragraphs_of(lines: list[LineBox], sideways: bool) -> list[OcrParagraph]:
    paragraphs: list[list[LineBox]] = []
    for line in lines:
        # A label or a note in the margin may have come between two lines of a paragraph.
        recent = reversed(paragraphs[-_INTERRUPTIONS:])
        if paragraph := next((p for p in recent if continues(p[-1], line)), None):
            paragraph.append(line)
        elif paragraphs and _continues_in_next_column(paragraphs[-1][-1], line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [_paragraph(paragraph, sideways) for paragraph in paragraphs]


def _continues_in_next_column(last: LineBox, line: LineBox) -> bool:
    return line.long and runs_into(last, line) and line.middle < last.middle - last.height


def _paragraph(lines: list[LineBox], sideways: bool) -> OcrParagraph:
    width = max(line.right - line.left for line in lines)
    code = fmean(bool(_CODE.search(line.text)) for line in lines) >= 0.4
    text = lines[0].text
    for above, line in pairwise(lines):
        # The break was the writer's if the next word would have fitted on the line above.
        word = 1 if _CJK.match(line.text) else len(line.text.split()[0])
        needed = (line.right - line.left) * (word + 2) / len(line.text)
        filled = above.long and above.right - above.left + needed > 0.9 * width
        runs_on = line.text[0].islower() and not above.text.endswith(SENTENCE_END)
        runs_on = runs_on and above.right - above.left > 0.6 * width
        if (filled or runs_on) and not code and not _BULLET.match(line.text):
            text = _joined(text, line.text)
        else:
            text += f"\n{line.text}"
    return OcrParagraph(
        text, median(line.height for line in lines), lines[0].middle, sideways=sideways
    )


def run_on(lines: list[LineBox]) -> str:
    text = lines[0].text
    for line in lines[1:]:
        text = _joined(text, line.text)
    return text


def _joined(text: str, more: str) -> str:
    if text.endswith("-") and text[-2:-1].isalnum():
        split_word = text[-2].islower() and more[0].islower()
        return text[:-1] + more if split_word else text + more
    return text + more if _CJK.match(text[-1]) and _CJK.match(more) else f"{text} {more}"
