"""Assembles an answer's plain text, piece by piece, within a token budget."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from vaultgraph.model import Link, Node
from vaultgraph.results.query import Passage
from vaultgraph.text.normalize import clean, fold, one_line, shorten
from vaultgraph.text.sentences import sentence_spans

_LABEL_LENGTH = 56
_QUOTE_LENGTH = 160


def cost(text: str) -> float:
    plain = len(text.encode("ascii", "ignore"))
    return plain / 4 + len(text) - plain


class AnswerText:
    """Adds a piece only if it fits. `spare` is the number of tokens that it must leave free."""

    def __init__(self, room: float) -> None:
        self.room = room
        self.remarks: list[str] = []
        self.passages: list[Passage] = []
        self.path: list[Link] = []
        self.links: list[Link] = []
        self.is_cut = False
        self._sections: dict[str, str] = dict.fromkeys(("remarks", "path", "passages", "links"), "")

    @property
    def text(self) -> str:
        return "".join(self._sections.values())

    def add_remark(self, remark: str, spare: float) -> None:
        if self._add("remarks", f"{remark}\n\n", spare):
            self.remarks.append(remark)

    def add_passages(self, passages: Sequence[Passage], spare: float = 0) -> None:
        """Add those that are not shown yet, in order, until one does not fit."""
        for passage in passages[len(self.passages) :]:
            if not self.add_passage(passage, spare):
                return

    def add_passage(self, passage: Passage, spare: float = 0) -> bool:
        # Print a note's title only with its first passage.
        titled = all(shown.node != passage.node for shown in self.passages)
        text = _passage_text(passage, len(self.passages) + 1, titled=titled)
        if fits := self._add("passages", text, spare):
            self.passages.append(passage)
        return fits

    def add_start_of(self, passage: Passage) -> None:
        """Add as much of a passage as fits, starting at the sentence with its first match."""
        self.is_cut = True
        first = passage.matches[0][0] if passage.matches else 0
        start = max(a for a, _ in sentence_spans(passage.text) if a <= first)
        for end in range(len(passage.text), start, -8):
            if end < first + 16 and start < first:  # the sentence's start would push the match out
                rest, matches = passage.text[first:], _within(passage, first, None)
                return self.add_start_of(replace(passage, text=rest, matches=matches))
            text = shorten(passage.text[start:], end - start)
            cut = replace(passage, text=text, matches=_within(passage, start, start + len(text)))
            if self._add("passages", _passage_text(cut, 1, titled=False)):
                return self.passages.append(cut)
        return None

    def add_link(self, link: Link, nodes: Mapping[str, Node]) -> bool:
        link = replace(link, quote=link.quote and shorten(link.quote, _QUOTE_LENGTH))
        text = ("" if self.links else "Links\n") + _link_text(link, nodes)
        if fits := self._add("links", text):
            self.links.append(link)
        return fits

    def add_path(self, links: Sequence[Link], nodes: Mapping[str, Node]) -> None:
        for link in links:
            text = ("" if self.path else "Path\n") + _link_text(link, nodes)
            if not self._add("path", text + "\n" * (link is links[-1])):
                self.is_cut = True
                return
            self.path.append(link)

    def _add(self, section: str, text: str, spare: float = 0) -> bool:
        text = clean(text)
        if cost(text) > self.room - spare:
            return False
        self.room -= cost(text)
        self._sections[section] += text
        return True


def _within(passage: Passage, start: int, end: int | None) -> tuple[tuple[int, int], ...]:
    inside = (span for span in passage.matches if span[0] >= start and span[1] <= (end or span[1]))
    return tuple((a - start, b - start) for a, b in inside)


def _passage_text(passage: Passage, number: int, *, titled: bool) -> str:
    where = " ".join(filter(None, (passage.source_file or passage.note, passage.source_location)))
    parts = (_short(passage.label) if titled else "", where, "+".join(passage.found_by))
    return f"[{number}] {one_line(' | '.join(filter(None, parts)))}\n{passage.text}\n\n"


def _link_text(link: Link, nodes: Mapping[str, Node]) -> str:
    ends = nodes[link.source], nodes[link.target]
    are_namesakes = fold(ends[0].label) == fold(ends[1].label)
    source, target = (end.note if are_namesakes else _short(end.label) for end in ends)
    evidence = " ".join(filter(None, (link.confidence, link.maker, link.source_location)))
    quote = f': "{link.quote}"' if link.quote else ""
    return one_line(f"- {source} --{link.relation}--> {target} [{evidence}]{quote}") + "\n"


def _short(label: str) -> str:
    return label if len(label) <= _LABEL_LENGTH else f"{shorten(label, _LABEL_LENGTH)}..."
