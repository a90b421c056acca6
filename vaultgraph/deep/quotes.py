"""Finds a model's quote in a source, and returns it in the source's own wording."""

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

# In bytes of letters and digits. A shorter quote could match any text, so it proves nothing.
_SHORTEST = 12
_LINK_TARGET = re.compile(r"\]\([^\s()]*\)|\[\[[^\[\]|]*\|")
_CLOSERS = re.compile(r"[\u0300-\u036f)\]”’\"'%]*[.!?。！？]?")


class QuoteMatch(NamedTuple):
    paragraph: int
    start: int
    text: str


class QuoteFinder:
    """Finds quotes by their letters and digits, ignoring case, punctuation and link targets."""

    def __init__(self, paragraphs: Sequence[str]) -> None:
        self._paragraphs = paragraphs

    def find(self, quote: str, name: str = "") -> QuoteMatch | None:
        """Find a quote. A very short one counts only if it contains the `name` that it supports."""
        wanted = fold(quote)
        if len(wanted.encode()) < _SHORTEST and not (fold(name) and fold(name) in wanted):
            return None
        span = self._as_written.find(wanted) or self._without_link_targets.find(wanted)
        if span is None:
            return None
        number, start, end = span
        text = self._paragraphs[number]
        closers = _CLOSERS.match(text, end)
        start -= text[start - 1 : start] in tuple("([“\"'")
        return QuoteMatch(number, start, one_line(text[start : closers.end() if closers else end]))

    def nearest(self, quote: str) -> str:
        """Return the sentence most like a quote that was not found, or "" if none is close."""
        words = set(terms(quote))
        sentences = [one_line(p[a:b]) for p in self._paragraphs for a, b in sentence_spans(p)]
        best = max(sentences, key=lambda it: len(words.intersection(terms(it))), default="")
        best = shorten(best, QUOTE_LENGTH)
        return best if SequenceMatcher(None, quote, best, autojunk=False).ratio() > 0.5 else ""

    @cached_property
    def _as_written(self) -> "_FoldedText":
        return _FoldedText(self._paragraphs)

    @cached_property
    def _without_link_targets(self) -> "_FoldedText":
        blanked = [_LINK_TARGET.sub(lambda m: " " * len(m[0]), p) for p in self._paragraphs]
        return self._as_written if blanked == self._paragraphs else _FoldedText(blanked)


class _FoldedText:
    def __init__(self, paragraphs: Sequence[str]) -> None:
        self._paragraphs = paragraphs
        folded = [fold(paragraph) for paragraph in paragraphs]
        self._all, self._starts = "".join(folded), [0, *accumulate(map(len, folded))]

    def find(self, wanted: str) -> tuple[int, int, int] | None:
        """Return the paragraph number, start and end of the first match on word boundaries."""
        at = self._all.find(wanted)
        while at >= 0:
            if span := self._span(at, at + len(wanted)):
                return span
            at = self._all.find(wanted, at + 1)
        return None

    def _span(self, start: int, end: int) -> tuple[int, int, int] | None:
        starts = self._starts
        # If the match spans paragraphs, as at a page break, keep the longest part.
        touched = range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
        number = max(touched, key=lambda n: min(end, starts[n + 1]) - max(start, starts[n]))
        text, offset = self._paragraphs[number], starts[number]
        ends = list(accumulate(_folded_length(character) for character in text))
        left = bisect_right(ends, max(start - offset, 0))
        right = bisect_right(ends, min(end - offset, ends[-1]) - 1) + 1
        # "able to" must not match inside "unable to".
        return None if _in_word(text, left) or _in_word(text, right) else (number, left, right)


def _folded_length(character: str) -> int:
    return character.isalnum() if character.isascii() else len(fold(character))


def _in_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and (pair.isalpha() or pair.isdigit()) and not UNSPACED.search(pair)
