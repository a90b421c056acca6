"""Turns paragraphs into blocks, and rejoins prose that a figure, footnote or page break splits."""

import re
from collections.abc import Iterator
from itertools import groupby

from vaultgraph.extract.pdf.glyphs import SOFT_HYPHEN
from vaultgraph.extract.pdf.hyphens import Vocabulary
from vaultgraph.extract.pdf.layout import Line, PdfPage, PdfParagraph
from vaultgraph.extract.pdf.paragraphs import BULLET, CAPTION, SENTENCE_END, leaves_room, wordiness
from vaultgraph.facts import Block
from vaultgraph.text.normalize import fold
from vaultgraph.text.sentences import sentence_spans

_LEADERS = re.compile(r"(?: ?\.){4,}")
_EQUATION_NUMBER = re.compile(r"\([A-Z]?[\d.]+[a-z]?\)")
_REAL_WORD = re.compile(r"[^\W\d_]{3}")
_RUN_IN = re.compile(r"((\d{1,2})((?:\.\d{1,2})+)\.? [A-Z][^.]{3,80})\. +(?=[^a-z\d ])")
_LOOSE = ("debris", "formula")


def blocks_of(
    paragraphs: list[PdfParagraph],
    pages: list[PdfPage],
    words: Vocabulary,
    crops: dict[PdfParagraph, Block],
) -> list[Block]:
    builder = _BlockBuilder(words)
    by_page = {number: list(run) for number, run in groupby(paragraphs, lambda p: p.page)}
    for page in pages:
        runs = [list(run) for _, run in groupby(by_page.get(page.number, []), _run_key)]
        for index, run in enumerate(runs):
            shown = [crops[paragraph] for paragraph in run if paragraph in crops]
            if run[0].role in _LOOSE:
                beside = [other[0] for other in runs[max(0, index - 1) : index + 2]]
                builder.add_loose(run, beside, shown)
            else:
                builder.show(*shown)
                builder.add(run)
    builder.close()
    return builder.blocks


def marks_of(pages: list[PdfPage], words: Vocabulary) -> Iterator[Block]:
    for page in pages:
        for mark in page.marks:
            marked = _no_soft_hyphens(words.join(mark.lines)) if mark.lines else ""
            # Some viewers copy the marked words into the comment.
            comment = "" if marked and fold(mark.comment) == fold(marked) else mark.comment
            yield Block("mark", comment, f"p{page.number}", marked=marked)


def _run_key(paragraph: PdfParagraph) -> object:
    if paragraph.role in _LOOSE:
        return "loose"
    return paragraph.role if paragraph.role in ("front", "code") else paragraph


class _BlockBuilder:
    """Collects blocks. Asides that interrupt a paragraph are held back until it ends."""

    def __init__(self, words: Vocabulary) -> None:
        self.blocks: list[Block] = []
        self._words = words
        self._waiting: list[Block] = []
        self._text = ""
        self._first: PdfParagraph | None = None
        self._last: PdfParagraph | None = None
        self._section = ""  # the first number of the last heading that had one
        # The offset in `_text` at which each later page starts, with that page's number.
        self._breaks: list[tuple[int, int]] = []

    def add(self, run: list[PdfParagraph]) -> None:
        paragraph = run[0]
        place = f"p{paragraph.page}"
        lines = [line for member in run for line in member.lines]
        if paragraph.role == "code":
            floats = self._last and not self._ended() and self._last.page < paragraph.page
            if not floats:
                self.close()
            (self._waiting if floats else self.blocks).append(Block("code", _listing(lines), place))
        elif paragraph.role == "front":
            self.set_aside(_rows(lines), paragraph.page)
        elif paragraph.role in ("caption", "footnote"):
            self.set_aside(self._join(paragraph), paragraph.page)
        elif paragraph.role == "heading":
            self.close()
            text = self._join(paragraph)
            self.blocks.append(Block("heading", text, place, paragraph.level))
            if number := re.match(r"\d+", text):
                self._section = number[0]
        elif paragraph.role == "entry":
            self.close()
            self.blocks.append(Block("item", self._join(paragraph), place))
        else:
            self._add_prose(paragraph)

    def add_loose(
        self, run: list[PdfParagraph], beside: list[PdfParagraph], crops: list[Block]
    ) -> None:
        """Add a displayed formula, a table's cells or a figure's labels."""
        lines = sorted((line for p in run for line in p.lines), key=lambda line: line.drawn)
        captions = [CAPTION.match(p.lines[0].text) for p in beside if p.role == "caption"]
        figures = [match["what"].lower().startswith(("fig", "abb")) for match in captions if match]
        formula = any(
            (p.role == "formula" and p.lines[0].maths) or "=" in p.lines[0].text for p in run
        )
        pieces = [line for line in lines if not _EQUATION_NUMBER.fullmatch(line.text)]
        end = self._last.lines[-1] if self._last else None
        follows = end and end.page == run[0].page and abs(lines[0].base - end.base) < 6 * end.size
        # A short formula joins its sentence as text. A longer one keeps its place on the page.
        is_phrase = formula and follows and len(pieces) <= 3 and not self._ended(":")
        if crops and follows and not is_phrase:
            self.close()
        self.show(*crops)
        if is_phrase:
            self._text += " " + " ".join(line.text for line in lines)
        elif figures and all(figures):
            labels = dict.fromkeys(line.text for line in lines if _REAL_WORD.search(line.text))
            self.set_aside(" · ".join(map(_no_soft_hyphens, labels)), run[0].page)
        else:
            text = _rows(lines)
            if _REAL_WORD.search(text) or "=" in text or (captions and len(lines) > 3):
                text = " ".join(text.split()) if formula and not captions else text
                self.set_aside(text, run[0].page)

    def set_aside(self, text: str, page: int) -> None:
        if text:
            self.show(Block("aside", text, f"p{page}"))

    def show(self, *blocks: Block) -> None:
        (self._waiting if self._text else self.blocks).extend(blocks)

    def close(self) -> None:
        parts = self._parts() if self._first else []
        waiting = self._waiting
        for part in parts:
            # Asides follow the end of the sentence, but precede the next page's text.
            earlier = [aside for aside in waiting if int(aside.place[1:]) < int(part.place[1:])]
            self.blocks += [*earlier, part]
            waiting = waiting[len(earlier) :]
        self.blocks += waiting
        self._text, self._first, self._last, self._waiting, self._breaks = "", None, None, [], []

    def _asides(self) -> int:
        return sum(block.kind != "crop" for block in self._waiting)

    def _join(self, paragraph: PdfParagraph) -> str:
        return self._words.join(line.text for line in paragraph.lines)

    def _ended(self, unless: str = "") -> bool:
        return bool(SENTENCE_END.search(self._text[-12:])) and self._text[-1] not in unless

    def _add_prose(self, paragraph: PdfParagraph) -> None:
        text = self._join(paragraph)
        if paragraph.lines[-1].text.endswith(SOFT_HYPHEN):
            text += SOFT_HYPHEN
        if self._last and self._continues(self._last, paragraph):
            if paragraph.page != self._last.page:
                self._breaks.append((len(self._text), paragraph.page))
            self._text = self._words.attach(self._text, text)
        elif self._last and self._interrupts(self._last, paragraph):
            self.set_aside(_no_soft_hyphens(text), paragraph.page)
            return
        else:
            self.close()
            # A subsection's heading may open its first paragraph.
            if (run_in := _RUN_IN.match(text)) and run_in[2] == self._section:
                level = min(1 + run_in[3].count("."), 4)
                self.blocks.append(Block("heading", run_in[1], f"p{paragraph.page}", level))
                text = text[run_in.end() :]
            self._text, self._first = text, paragraph
        self._last = paragraph

    def _continues(self, last: PdfParagraph, paragraph: PdfParagraph) -> bool:
        end, start = last.lines[-1], paragraph.lines[0]
        if paragraph.role == "bullet" or paragraph.box is last.box or not start.sized(last.size):
            return False
        moved = start.page != end.page or start.base < end.base
        if start.text[0].islower():
            return not self._ended(":") or (moved and not self._fills(last))
        if self._ended() or _is_label(paragraph):
            return False
        indented = len(paragraph.lines) > 1 and start.x0 - paragraph.lines[1].x0 > 0.6 * start.size
        near = start.base - end.base < 2 * start.size
        widths = sorted(each.box.x1 - each.box.x0 for each in (last, paragraph))
        if len(paragraph.lines) > 1 and widths[0] < 0.4 * widths[1]:  # a table's cell
            return False
        broken = self._text.endswith((end.text, SOFT_HYPHEN)) and self._fills(last)
        return broken and not indented and (moved or near or self._asides() > 0)

    def _interrupts(self, last: PdfParagraph, paragraph: PdfParagraph) -> bool:
        """Whether `paragraph` is text of a table or figure in the middle of a sentence."""
        if self._ended() or not self._fills(last) or not self._text.endswith(last.lines[-1].text):
            return False
        if self._asides() > 12 or paragraph.page > last.page + 2 or paragraph.box is last.box:
            return False
        return paragraph.size < 0.94 * last.size or _is_label(paragraph)

    @staticmethod
    def _fills(paragraph: PdfParagraph) -> bool:
        """Whether the paragraph's last line reaches the right edge of its column."""
        end, box = paragraph.lines[-1], paragraph.box
        wide = len(end.text) > (25 if len(box.lines) > 1 else 45)
        return wide and not leaves_room(end, end, box.x1 - end.size)

    def _parts(self) -> list[Block]:
        assert self._first
        text, page, start = _no_soft_hyphens(self._text), self._first.page, 0
        bullet = BULLET.match(text) if self._first.role == "bullet" else None
        parts = []
        ends = [end for _, end in sentence_spans(text)] if self._breaks else []
        for position, next_page in self._breaks:
            cut = next((end for end in ends if end >= position), len(text))
            if cut > start:
                parts.append((text[start:cut], page))
            start, page = max(start, cut), next_page
        parts.append((text[start:], page))
        blocks = [Block("prose", part.strip(), f"p{n}") for part, n in parts if part.strip()]
        if bullet and blocks and (entry := blocks[0].text[bullet.end() :]):
            blocks[0] = Block("item", entry, blocks[0].place)
        return blocks


def _is_label(paragraph: PdfParagraph) -> bool:
    text = paragraph.rough_text
    short = max(len(line.text) for line in paragraph.lines) < 30
    return (short and not SENTENCE_END.search(text)) or (len(text) > 30 and wordiness(text) < 0.3)


def _no_soft_hyphens(text: str) -> str:
    return text.replace(SOFT_HYPHEN, "")


def _rows(lines: list[Line]) -> str:
    """Join lines in drawing order, with those that share a baseline on one row."""
    text, last = "", None
    for line in sorted(lines, key=lambda line: line.drawn):
        if last:
            beside = line.turned or abs(line.base - last.base) < 0.7 * line.size
            worded = last.text[-1].isalpha() and line.text[0].isalpha() and not line.turned
            text += "\n" if not beside else " · " if worded and not line.maths else " "
        text += _LEADERS.sub(" …", line.text)
        last = line
    return _no_soft_hyphens(text)


def _listing(lines: list[Line]) -> str:
    left = min(line.x0 for line in lines)
    text, last = "", None
    for line in sorted(lines, key=lambda line: line.drawn):
        if last and abs(line.base - last.base) < 0.5 * line.size:
            text += "  "
        else:
            text += "\n" * bool(last) + " " * min(24, round((line.x0 - left) / (0.55 * line.size)))
        text += line.text
        last = line
    return _no_soft_hyphens(text)
