"""Searches a text for many strings at once, in a time that does not grow with their number."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation, MatchKind

from vaultgraph.text.normalize import folded_bytes

T = TypeVar("T")

_PREFIX_BYTES = 20  # more of a string would rule out little more
# A DFA is twice as fast to search, but takes up to a kilobyte for each byte of its patterns.
_MOST_DFA_BYTES = 100_000


class StringFinder(Generic[T]):
    """Finds the keys of `table`. With `longest`, only the longest of those that overlap."""

    def __init__(self, table: Mapping[str, T], *, longest: bool = False) -> None:
        table = {key: value for key, value in table.items() if key}
        self._values, self._overlapping = list(table.values()), not longest
        kind = MatchKind.LeftmostLongest if longest else MatchKind.Standard
        self._find = AhoCorasick(table, kind, store_patterns=False).find_matches_as_indexes

    def find(self, text: str) -> list[tuple[int, int, T]]:
        """Return each match's start, end and value, ordered by end and then longest first."""
        try:
            found = self._find(text, self._overlapping) if self._values else []
        except UnicodeEncodeError:  # a file's name may hold bytes that are no characters
            return self.find(text.encode(errors="replace").decode())
        return [(start, end, self._values[index]) for index, start, end in found]


class Prefilter(Generic[T]):
    """Cheaply finds the texts that may contain one of the strings, in any case or spacing."""

    def __init__(self, labelled: Iterable[tuple[str, T]]) -> None:
        prefixes = [(folded_bytes(text)[:_PREFIX_BYTES], label) for text, label in labelled]
        prefixes = [(prefix, label) for prefix, label in dict.fromkeys(prefixes) if prefix]
        self._labels = [label for _, label in prefixes]
        small = sum(len(prefix) for prefix, _ in prefixes) <= _MOST_DFA_BYTES
        self._automaton = BytesAhoCorasick(
            [prefix for prefix, _ in prefixes],
            implementation=Implementation.DFA if small else Implementation.ContiguousNFA,
        )

    def sift(self, texts: Sequence[str]) -> dict[int, set[T]]:
        """Map each text's index to the labels of the strings it may contain, missing none."""
        folded = list(map(folded_bytes, texts))
        found = self._automaton.find_matches_as_indexes(b"".join(folded), overlapping=True)
        ends = list(accumulate(map(len, folded))) if found else []
        labels: dict[int, set[T]] = {}
        for index, start, _ in found:
            labels.setdefault(bisect_right(ends, start), set()).add(self._labels[index])
        return labels
