"""Reference entries grouped by the work they cite, whatever their style."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

from vaultgraph.facts.digest import CitedWork
from vaultgraph.link.citations.versions import main_title
from vaultgraph.text.normalize import fold

_DISTINCTIVE = 35  # folded characters; two works rarely share a longer title by chance
_EDGE = 14  # folded characters at either end of a title, by which near ones are found
_MOST_COMPARED = 12
_NEAR = 0.93
_SERIES = re.compile(r"\d+|\b[IVX]{1,4}\b")


def clusters(entries: Sequence[CitedWork]) -> list[list[int]]:
    """The positions of the entries for each work that has more than one."""
    parents = list(range(len(entries)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    firsts: dict[Hashable, int] = {}
    met: dict[Hashable, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        known = False
        for sign in _sure_signs(entry):
            if (first := firsts.setdefault(sign, index)) != index:
                parents[root(index)], known = root(first), True
        for sign in _hints(entry, known):
            others = met[sign]
            same = next((n for n in others if _is_same(entry, entries[n])), None)
            if same is not None:
                parents[root(index)] = root(same)
            if len(others) < _MOST_COMPARED and (same is None or entry.title):
                others.append(index)
    groups: dict[int, list[int]] = defaultdict(list)
    for index in range(len(entries)):
        groups[root(index)].append(index)
    return [group for group in groups.values() if len(group) > 1]


def _sure_signs(entry: CitedWork) -> Iterator[Hashable]:
    if len(entry.folded) >= _DISTINCTIVE:
        yield entry.folded
    elif entry.folded:
        yield entry.folded, entry.surname or entry.year
    elif entry.locator:
        yield entry.surname, entry.year, *entry.locator.split()[-2:]


def _hints(entry: CitedWork, known: bool) -> Iterator[Hashable]:
    yield from entry.identifiers
    if entry.surname and entry.folded and not known:
        yield entry.surname, entry.folded[:_EDGE]
        yield entry.folded[-_EDGE:], entry.surname


def _is_same(a: CitedWork, b: CitedWork) -> bool:
    if not set(a.identifiers).isdisjoint(b.identifiers):
        # Chapters share their book's DOI, and a DOI cut at a line's end is many works'.
        if a.folded and b.folded:
            preprint = any(n.startswith("arxiv:") and n in b.identifiers for n in a.identifiers)
            return (preprint and a.surname == b.surname) or _is_near(a, b)
        return not (a.surname and b.surname) or a.surname == b.surname
    return (not (a.year and b.year) or abs(a.year - b.year) <= 2) and _is_near(a, b)


def _is_near(a: CitedWork, b: CitedWork) -> bool:
    short, long = (a, b) if len(a.folded) <= len(b.folded) else (b, a)
    if long.folded.startswith(short.folded):
        rest = long.title[len(main_title(long.title)) :]
        if long.folded == short.folded or (
            short.folded == fold(main_title(long.title)) and not _SERIES.search(rest)
        ):
            return True
    if len(short.folded) < _NEAR * len(long.folded):
        return False
    if _SERIES.findall(a.title) != _SERIES.findall(b.title):
        return False
    # A slip of the pen changes a word a little. Another word makes another work.
    ours, theirs = (set(map(fold, entry.title.split())) for entry in (a, b))
    odd = "".join(sorted(ours - theirs)), "".join(sorted(theirs - ours))
    return max(map(len, odd)) <= 3 or SequenceMatcher(None, *odd).ratio() >= 0.85
