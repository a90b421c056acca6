"""Groups reference entries by the work they cite, whatever their citation style."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

from vaultgraph.facts.digest import CitedWork
from vaultgraph.link.citations.versions import DISTINCTIVE, main_title
from vaultgraph.link.traversal import components
from vaultgraph.text.normalize import fold

_EDGE = 14  # folded characters at either end of a title, by which near ones are found
_MOST_COMPARED = 12
_NEAR = 0.93
_SERIES = re.compile(r"\d+|\b[IVX]{1,4}\b")


def clusters(entries: Sequence[CitedWork]) -> list[list[int]]:
    """Return the indexes of the entries for each work that has more than one."""
    return [group for group in components(len(entries), _matches(entries)) if len(group) > 1]


def _matches(entries: Sequence[CitedWork]) -> Iterator[tuple[int, int]]:
    firsts: dict[Hashable, int] = {}
    buckets: dict[Hashable, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        key = _exact_key(entry)
        first = firsts.setdefault(key, index) if key else index
        if first != index:
            yield index, first
        for others in (buckets[key] for key in _bucket_keys(entry, matched=first != index)):
            same = next((n for n in others if _is_same(entry, entries[n])), None)
            if same is not None:
                yield index, same
            if len(others) < _MOST_COMPARED and (same is None or entry.title):
                others.append(index)


def _exact_key(entry: CitedWork) -> Hashable:
    if len(entry.folded) >= DISTINCTIVE:
        return entry.folded
    if entry.folded:
        return entry.folded, entry.surname or entry.year
    return entry.locator and (entry.surname, entry.year, *entry.locator.split()[-2:])


def _bucket_keys(entry: CitedWork, matched: bool) -> Iterator[Hashable]:
    yield from entry.identifiers
    if entry.surname and entry.folded and not matched:
        yield entry.surname, entry.folded[:_EDGE]
        yield entry.folded[-_EDGE:], entry.surname


def _is_same(a: CitedWork, b: CitedWork) -> bool:
    if not set(a.identifiers).isdisjoint(b.identifiers):
        # Chapters share their book's DOI, and a DOI cut at a line break fits many works.
        if a.folded and b.folded:
            preprint = any(n.startswith("arxiv:") and n in b.identifiers for n in a.identifiers)
            return (preprint and a.surname == b.surname) or _is_near(a, b)
        return not (a.surname and b.surname) or a.surname == b.surname
    return (not (a.year and b.year) or abs(a.year - b.year) <= 2) and _is_near(a, b)


def _is_near(a: CitedWork, b: CitedWork) -> bool:
    short, long = (a, b) if len(a.folded) <= len(b.folded) else (b, a)
    if long.folded.startswith(short.folded):
        main = main_title(long.title)
        subtitled = short.folded == fold(main) and not _SERIES.search(long.title[len(main) :])
        if subtitled or long.folded == short.folded:
            return True
    if len(short.folded) < _NEAR * len(long.folded):
        return False
    if _SERIES.findall(a.title) != _SERIES.findall(b.title):
        return False
    # A typo changes a word slightly, whereas a different word means a different work.
    ours, theirs = (set(map(fold, entry.title.split())) for entry in (a, b))
    odd = "".join(sorted(ours - theirs)), "".join(sorted(theirs - ours))
    return max(map(len, odd)) <= 3 or SequenceMatcher(None, *odd).ratio() >= 0.85
