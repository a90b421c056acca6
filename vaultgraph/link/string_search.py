"""Searching a text for many strings at once, in a time that does not grow with their number."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation, MatchKind

from vaultgraph.text.normalize import folded_bytes

T = TypeVar("T")

_CLUE_BYTES = 20  # more of a string would rule out little more
# A full table of states is twice as fast to search, but takes up to a kilobyte a byte of clue.
_MOST_TABULATED = 100_000


class StringFinder(Generic[T]):
    """Finds the keys of `table`. With `longest`, only the longest of those that overlap."""

    def __init__(self, table: Mapping[str, T], *, longest: bool = False) -> None:
        table = {key: value for key, value in table.items() if key}
        self._values, self._overlapping = list(table.values()), not longest
        kind = MatchKind.LeftmostLongest if longest else MatchKind.Standard
        self._find = AhoCorasick(table, kind, store_patterns=False).find_matches_as_indexes

    def find(self, text: str) -> list[tuple[int, int, T]]:
        """The start, end and value of each match, by its end and then the longest first."""
        try:
            found = self._find(text, self._overlapping) if self._values else []
        except UnicodeEncodeError:  # a file's name may hold bytes that are no characters
            return self.find(text.encode(errors="replace").decode())
        return [(start, end, self._values[index]) for index, start, end in found]


class Prefilter(Generic[T]):
    """Tells at little cost which texts may hold some string, whatever its case and spacing."""

    def __init__(self, labelled: Iterable[tuple[str, T]]) -> None:
        clues = [(folded_bytes(text)[:_CLUE_BYTES], label) for text, label in labelled]
        clues = [(clue, label) for clue, label in dict.fromkeys(clues) if clue]
        self._labels = [label for _, label in clues]
        small = sum(len(clue) for clue, _ in clues) <= _MOST_TABULATED
        self._automaton = BytesAhoCorasick(
            [clue for clue, _ in clues],
            implementation=Implementation.DFA if small else Implementation.ContiguousNFA,
        )

    def sift(self, texts: Sequence[str]) -> dict[int, set[T]]:
        """By a text's position, the labels of the strings that it may hold. It misses none."""
        folded = list(map(folded_bytes, texts))
        found = self._automaton.find_matches_as_indexes(b"".join(folded), overlapping=True)
        ends = list(accumulate(map(len, folded))) if found else []
        labels: dict[int, set[T]] = {}
        for index, start, _ in found:
            labels.setdefault(bisect_right(ends, start), set()).add(self._labels[index])
        return labels
