"""Finding a model's quote in a source. What is kept is the source's own wording."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from vaultgraph.text.normalize import fold, one_line, shorten
from vaultgraph.text.sentences import QUOTE_LENGTH, sentence_spans
from vaultgraph.vault.index.tokenize import UNSPACED, terms

# In bytes of letters and digits. A shorter quote is in every text, so it shows nothing.
_SHORTEST = 12
_LINK_TARGET = re.compile(r"\]\([^\s()]*\)|\[\[[^\[\]|]*\|")
_CLOSERS = re.compile(r"[\u0300-\u036f)\]”’\"'%]*[.!?。！？]?")


class Stretch(NamedTuple):
    paragraph: int
    start: int
    text: str


class QuoteFinder:
    """Case, spacing, punctuation and link targets may differ. Letters and digits may not."""

    def __init__(self, paragraphs: Sequence[str]) -> None:
        self._paragraphs = paragraphs

    def find(self, quote: str, name: str = "") -> Stretch | None:
        """A very short quote counts only if it holds the `name` that it is evidence for."""
        wanted = fold(quote)
        if len(wanted.encode()) < _SHORTEST and not (fold(name) and fold(name) in wanted):
            return None
        span = self._as_written.find(wanted) or self._as_read.find(wanted)
        if span is None:
            return None
        number, start, end = span
        text = self._paragraphs[number]
        closers = _CLOSERS.match(text, end)
        start -= text[start - 1 : start] in tuple("([“\"'")
        return Stretch(number, start, one_line(text[start : closers.end() if closers else end]))

    def nearest(self, quote: str) -> str:
        """The sentence that a quote which was not found most resembles, if any does."""
        words = set(terms(quote))
        sentences = [one_line(p[a:b]) for p in self._paragraphs for a, b in sentence_spans(p)]
        best = max(sentences, key=lambda it: len(words.intersection(terms(it))), default="")
        best = shorten(best, QUOTE_LENGTH)
        return best if SequenceMatcher(None, quote, best, autojunk=False).ratio() > 0.5 else ""

    @cached_property
    def _as_written(self) -> "_Letters":
        return _Letters(self._paragraphs)

    @cached_property
    def _as_read(self) -> "_Letters":
        blanked = [_LINK_TARGET.sub(lambda m: " " * len(m[0]), p) for p in self._paragraphs]
        return self._as_written if blanked == self._paragraphs else _Letters(blanked)


class _Letters:
    def __init__(self, paragraphs: Sequence[str]) -> None:
        self._paragraphs = paragraphs
        folded = [fold(paragraph) for paragraph in paragraphs]
        self._all, self._starts = "".join(folded), [0, *accumulate(map(len, folded))]

    def find(self, wanted: str) -> tuple[int, int, int] | None:
        """A paragraph's number, and a start and end in it, at the edges of words."""
        at = self._all.find(wanted)
        while at >= 0:
            if span := self._span(at, at + len(wanted)):
                return span
            at = self._all.find(wanted, at + 1)
        return None

    def _span(self, start: int, end: int) -> tuple[int, int, int] | None:
        starts = self._starts
        # A sentence that a page break cuts in two is quoted by its longer half.
        touched = range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
        number = max(touched, key=lambda n: min(end, starts[n + 1]) - max(start, starts[n]))
        text, offset = self._paragraphs[number], starts[number]
        ends = list(accumulate(_width(character) for character in text))
        left = bisect_right(ends, max(start - offset, 0))
        right = bisect_right(ends, min(end - offset, ends[-1]) - 1) + 1
        # "able to" is no quote from "unable to".
        return None if _in_word(text, left) or _in_word(text, right) else (number, left, right)


def _width(character: str) -> int:
    return character.isalnum() if character.isascii() else len(fold(character))


def _in_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and (pair.isalpha() or pair.isdigit()) and not UNSPACED.search(pair)
