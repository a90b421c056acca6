"""Splits boxes into paragraphs, and classifies each as prose, caption, footnote and so on."""

import re
from itertools import groupby, pairwise
from string import ascii_letters

from vaultgraph.extract.pdf.layout import BodyStyle, Box, Line, PdfParagraph, Role

BULLET = re.compile(r"[•◦▪‣●■➢✓] ?|[–*-] (?=\w)")
SENTENCE_END = re.compile(r"[.!?:。！？][\"'”’)\]]*(?: ?[⁰¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹,⁻]*)?$")
CAPTION = re.compile(
    r"(?:(?i:supplementary|extended data) )?"
    r"(?P<what>(?i:fig(?:ure|ura)?|tab(?:le|elle|leau|la)?|algorithm|listing|scheme|chart|exhibit"
    r"|plate|abb(?:ildung)?))\.? ?(?:[A-Z]?\.?\d+(?:[.-]\d+)?|[IVX]+)"
    r"(?: ?[:|—–]|\.(?!\d)|$| (?=[A-Z(]))"
)
_ENUMERATED = re.compile(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|\d{1,2}\.) ")
_SUBSECTION = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+\.? [A-Z]")
_MARK = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹*∗⋆†‡§¶]|\d{1,3}\.? ?[A-Z“‘]")
_RAISED_MARK = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹∗†‡]")
_WORD = re.compile(r"[^\W\d_]{3,}|\b(?:[ai][nfst]|o[fnr]|to|we|b[ey])\b")
_RELATION = re.compile("[=≤≥≈∈←→∑∝∼≡]")
_LEADERS = re.compile(r"\. ?(?:\. ?){5}")  # a search skips quickly to a plain first character
_LETTERS_AS_A = bytes.maketrans(ascii_letters.encode(), b"a" * len(ascii_letters))


def paragraphs_of(boxes: list[Box], body: BodyStyle) -> list[PdfParagraph]:
    """The paragraphs of one page's boxes, each with a role. Headings are found later."""
    paragraphs = [paragraph for box in boxes for paragraph in _split(box)]
    rows = _Rows(boxes)
    for paragraph in paragraphs:
        paragraph.role = _role(paragraph, body, rows)
    _find_footnotes(paragraphs, body)
    for before, paragraph in pairwise(paragraphs):
        # In double-spaced text no gap parts a caption from what follows.
        joined = paragraph.box is before.box and body.leading < 1.5 * body.size
        if joined and before.role == "caption" and paragraph.role == "prose":
            text = paragraph.rough_text
            is_column_head = len(text) < 40 and not SENTENCE_END.search(text)
            paragraph.role = "debris" if is_column_head else "caption"
    return _with_titles(paragraphs, body)


def _with_titles(paragraphs: list[PdfParagraph], body: BodyStyle) -> list[PdfParagraph]:
    """Join a bare label such as "Table 1" with the caption's text on the lines under it."""
    kept = paragraphs[:1]
    for paragraph in paragraphs[1:]:
        if kept[-1].role == "caption" and _is_title_of(kept[-1], paragraph, body):
            kept[-1].lines += paragraph.lines
        else:
            kept.append(paragraph)
    return kept


def _is_title_of(caption: PdfParagraph, paragraph: PdfParagraph, body: BodyStyle) -> bool:
    label, first = caption.lines[-1], paragraph.lines[0]
    if not CAPTION.fullmatch(caption.rough_text) or paragraph.role not in ("prose", "footnote"):
        return False
    under = 0 < first.base - label.base < 1.2 * max(body.leading, 1.3 * first.size)
    centred = abs(first.x0 + first.x1 - label.x0 - label.x1) < first.size
    styled = first.font != body.font or first.text.isupper() or not first.sized(body.size)
    return under and styled and (centred or abs(first.x0 - label.x0) < 2)


def mark_float_text(paragraphs: list[PdfParagraph]) -> None:
    """Mark the labels and formulas that are drawn with a table or figure as part of it."""
    drawn = sorted(paragraphs, key=lambda paragraph: (paragraph.page, paragraph.lines[0].drawn))
    for _, members in groupby(drawn, lambda p: p.page if _may_float(p) else None):
        run = list(members)
        cells = sum(len(p.lines) for p in run if p.role == "debris")
        if _may_float(run[0]) and (cells > 5 or any(p.role == "caption" for p in run)):
            for paragraph in run:
                if paragraph.role == "prose" or (paragraph.role != "caption" and cells > 1):
                    paragraph.role = "debris"


def rejoin_footnotes(paragraphs: list[PdfParagraph]) -> list[PdfParagraph]:
    """Join each footnote with its continuation in the next column or on the next page."""
    kept: list[PdfParagraph] = []
    last = None
    for paragraph in paragraphs:
        if paragraph.role == "footnote":
            unfinished = last and not SENTENCE_END.search(last.lines[-1].text)
            starts_lower = paragraph.lines[0].text[0].islower()
            if last and unfinished and starts_lower and paragraph.page - last.page < 2:
                last.lines += paragraph.lines
                continue
            last = paragraph
        kept.append(paragraph)
    return kept


def _may_float(paragraph: PdfParagraph) -> bool:
    if paragraph.role == "code":
        return len(paragraph.rough_text) < 20
    if paragraph.role != "prose":
        return paragraph.role in ("debris", "formula", "caption")
    box, text = paragraph.box, paragraph.rough_text
    narrow = max(len(line.text) for line in box.lines) < (60 if len(box.lines) == 1 else 32)
    alone = len(box.lines) == 1 and text[0].islower()  # "where", between two formulas
    return narrow and not alone and not SENTENCE_END.search(text) and ". " not in text


def wordiness(text: str) -> float:
    """Return the share of the non-space characters that belong to words."""
    return sum(map(len, _WORD.findall(text))) / max(1, len(text) - text.count(" "))


def is_wordy(text: str) -> bool:
    """Whether `wordiness` exceeds 0.6. A quick count of letter triples settles most prose."""
    at_least = 3 * text.encode().translate(_LETTERS_AS_A).count(b"aaa")
    return at_least > 0.6 * (len(text) - text.count(" ")) + 1 or wordiness(text) > 0.6


def leaves_room(line: Line, following: Line, right: float) -> bool:
    """Whether the next line's first word would have fitted, so the line break is deliberate."""
    word = following.text.partition(" ")[0]
    needed = following.width * min(len(word) + 1, 25) / len(following.text)
    return right - line.x1 > needed + 0.5 * line.size


class _Rows:
    """Finds the short lines that share a baseline with others, as the cells of a table do."""

    def __init__(self, boxes: list[Box]) -> None:
        self._rows: dict[int, list[Line]] = {}
        for line in [line for box in boxes for line in box.lines if len(line.text) < 30]:
            self._rows.setdefault(round(line.base / 2), []).append(line)

    def is_cell(self, line: Line) -> bool:
        mates = [
            other
            for other in self._rows.get(round(line.base / 2), ())
            if other is not line and abs(other.drawn - line.drawn) <= 2
        ]
        return len(mates) > 1 or any(wordiness(mate.text) < 0.5 for mate in mates)


def _split(box: Box) -> list[PdfParagraph]:
    lines = box.lines
    paragraphs = [PdfParagraph([lines[0]], box)]
    if len(lines) == 1:
        return paragraphs
    steps = sorted(below.base - above.base for above, below in pairwise(lines))
    step = steps[(len(steps) - 1) // 2]
    right = sorted(line.x1 for line in lines)[len(lines) * 4 // 5]
    for line in lines[1:]:
        if _starts_paragraph(paragraphs[-1].lines, line, step, right):
            paragraphs.append(PdfParagraph([line], box))
        else:
            paragraphs[-1].lines.append(line)
    return paragraphs


def _starts_paragraph(lines: list[Line], line: Line, step: float, right: float) -> bool:
    last = lines[-1]
    if line.text[0].islower() and last.mono == line.mono:
        return False
    if line.bold and last.bold:
        if _SUBSECTION.match(line.text):  # a heading under a heading
            return True
        if last.text.endswith(":") and len(lines) == 1 and ":" not in line.text:
            return False  # a heading's second line
    ended = SENTENCE_END.search(last.text[-12:])
    if BULLET.match(line.text) and (
        ended or line.text[0] not in "–*-" or BULLET.match(lines[0].text)
    ):
        return True
    if _RAISED_MARK.match(line.text) and (ended or _RAISED_MARK.match(lines[0].text)):
        return True
    if last.mono != line.mono and leaves_room(last, line, right):
        return True
    if line.text[0].islower() or line.mono:
        return False
    indented = line.x0 - last.x0 > 0.6 * line.size
    if not ended:
        centred = abs(line.x0 + line.x1 - last.x0 - last.x1) < line.size
        short = right - last.x1 > 0.25 * (right - last.x0) and leaves_room(last, line, right)
        return short and not centred and not last.text.endswith((",", "-"))
    hangs = len(lines) == 1 and (BULLET.match(last.text) or _ENUMERATED.match(last.text))
    return (
        (indented and not hangs)
        or line.base - last.base > step + (0.4 if line.scanned else 0.2) * line.size
        or leaves_room(last, line, right)
        or bool(_ENUMERATED.match(line.text) and _ENUMERATED.match(lines[0].text))
        or _is_next_number(lines[0], line)
    )


def _is_next_number(first: Line, line: Line) -> bool:
    """Whether the two lines start with consecutive numbers, as footnotes do."""
    number, following = (re.match(r"[0-9]{1,3}", each.text) for each in (first, line))
    return bool(number and following and int(following[0]) == int(number[0]) + 1)


def _role(paragraph: PdfParagraph, body: BodyStyle, rows: _Rows) -> Role:
    lines, text = paragraph.lines, paragraph.rough_text
    first = lines[0]
    if first.turned or _LEADERS.search(text):
        return "debris"
    if CAPTION.match(text) and paragraph.box.lines[0] is first:
        return "caption"
    if body.size * 0.7 < first.size and all(line.mono and line.font != body.font for line in lines):
        return "code"
    longest = max(len(line.text) for line in lines)
    is_block = longest > 45 and len(lines) > 1 and paragraph.size > 0.6 * body.size
    if is_block and is_wordy(text[:400]):
        return "bullet" if BULLET.match(text) else "prose"
    words = wordiness(text[:400])
    normal = first.sized(body.size) or paragraph.size > body.size
    maths = any(line.maths for line in lines) or _RELATION.search(text)
    if normal and maths and (words < 0.45 or (_RELATION.search(text) and _few_words(text))):
        return "formula"
    if words < (0.3 if normal else 0.5) or 2 * sum(map(rows.is_cell, lines)) > len(lines):
        return "debris"
    if BULLET.match(text) and paragraph.size > 0.75 * body.size:
        return "bullet"
    width = paragraph.box.x1 - paragraph.box.x0
    if normal:
        # Large lettering in a typeface of its own belongs to a figure.
        foreign = first.font != body.font and longest < 20 and not SENTENCE_END.search(text)
        return "debris" if foreign else "prose"
    wide = width > 16 * paragraph.size or (len(lines) > 3 and longest > 25)
    return "prose" if wide and paragraph.size > 0.6 * body.size else "debris"


def _few_words(text: str) -> bool:
    return sum(word.isalpha() and len(word) > 1 for word in text.split()) < 3


def _find_footnotes(paragraphs: list[PdfParagraph], body: BodyStyle) -> None:
    """Mark as footnotes the small print that has running text above it and none below."""
    running = [p for p in paragraphs if p.role == "prose" and p.size > 0.94 * body.size]
    started = None
    for paragraph in paragraphs:
        first, box = paragraph.lines[0], paragraph.box
        if paragraph.size > 0.94 * body.size or paragraph.role == "caption" or first.turned:
            continue
        column = [p for p in running if p.box.x0 < box.x1 and box.x0 < p.box.x1]
        if not column or any(p.lines[0].base > first.base for p in column):
            continue
        marked = _MARK.match(first.text) and len(first.text) > 8 and first.size > 0.6 * body.size
        if marked or started is box or paragraph.role == "prose":
            paragraph.role = "footnote"
            started = box
