"""Finds the links to show with an answer: among its notes, and onward from them."""

from collections import deque
from collections.abc import Iterator, Sequence

from vaultgraph.graph import store
from vaultgraph.model import Link
from vaultgraph.vault.index.index import Index

# These are listed last, because they are seldom what a question is about.
_STRUCTURAL = frozenset({"authored_by", "contains"})


def links_among(index: Index, ids: Sequence[str], only: store.LinkFilter) -> list[Link]:
    """Return the links among `ids`, those between the earliest ids first."""
    ranks = {id: rank for rank, id in enumerate(dict.fromkeys(ids))}
    where, values = only.sql()
    both = f"source IN {store.ANY_OF} AND +target IN {store.ANY_OF} AND {where}"
    links = store.links(index, both, (store.listed(ranks), store.listed(ranks), *values))
    return sorted(links, key=lambda k: (ranks[k.source] + ranks[k.target], k.confidence.doubt))


def walk(
    index: Index, starts: Sequence[str], only: store.LinkFilter, depth: int, *, dfs: bool
) -> Iterator[Link]:
    """Yield the links within `depth` hops of `starts`, breadth-first or depth-first."""
    depths = dict.fromkeys(starts, 0)
    waiting = deque((start, _links_of(index, start, only)) for start in depths if depth)
    while waiting:
        here, links = waiting[0]
        link = next(links, None)
        if link is None:
            waiting.popleft()
            continue
        yield link
        there = link.target if link.source == here else link.source
        if depths[here] + 1 < depths.get(there, depth):
            depths[there] = depths[here] + 1
            (waiting.appendleft if dfs else waiting.append)((there, _links_of(index, there, only)))


def _links_of(index: Index, id: str, only: store.LinkFilter) -> Iterator[Link]:
    where, values = only.sql()
    links = store.links(index, f"(source = ? OR target = ?) AND {where}", (id, id, *values))
    yield from sorted(links, key=lambda k: (k.relation in _STRUCTURAL, k.confidence.doubt))
