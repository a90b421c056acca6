"""Finds the cheapest routes between two nodes, with a bidirectional Dijkstra search.

It reads links from the index as it goes, whereas NetworkX would need the whole graph loaded.
"""

import heapq
import math
from itertools import pairwise

from vaultgraph.graph import store
from vaultgraph.model import Link, Node
from vaultgraph.results.graph import Route
from vaultgraph.vault.index.index import Index

# The tag of a saved route's note. It links both ends, so searches must not pass through it.
ROUTE_TAG = "vg/route"

# A hop's cost. Two certain hops beat one doubtful one.
HOP_COSTS = {"EXTRACTED": 1.0, "INFERRED": 1.6, "AMBIGUOUS": 4.0}
# The cost of a node per doubling of its degree, because a route through a hub says little.
HUB_COST = 0.25
KIND_COSTS = {"package": 1.5, "person": 0.5}
# An alternative route may cost at most this much more than the best.
_DETOUR = 7.0

_Blocked = frozenset[tuple[str, str]]  # hops that a search must not take, in either direction


def is_saved_route(index: Index, path: str) -> bool:
    return ROUTE_TAG in index.record(path).properties.get("tags", ())


def find_routes(
    index: Index, start: Node, end: Node, *, directed: bool, only: store.LinkFilter, limit: int
) -> list[Route]:
    """Return the best route, then alternatives found by blocking hops of earlier routes."""
    search = _Search(index, start.id, end.id, directed, only)
    cost, ids = search.cheapest(frozenset(), math.inf)
    ceiling, found = cost + _DETOUR, list[tuple[str, ...]]()
    waiting = [(cost, ids, _Blocked())] if ids else []
    seen = {ids}
    while waiting and len(found) < limit:
        _, ids, blocked = heapq.heappop(waiting)
        found.append(ids)
        for a, b in pairwise(ids) if len(found) < limit else ():
            without = blocked | {(a, b), (b, a)}
            cost, other = search.cheapest(without, ceiling)
            if other and other not in seen:
                seen.add(other)
                heapq.heappush(waiting, (cost, other, without))
    return [search.route(ids) for ids in found]


class _Search:
    """Runs searches between two nodes, and caches the links that they read."""

    def __init__(
        self, index: Index, start: str, end: str, directed: bool, only: store.LinkFilter
    ) -> None:
        self._index, self._start, self._end, self._directed = index, start, end, directed
        self._where, self._values = only.sql()
        self._node_costs: dict[str, float] = {start: 0, end: 0}
        self._known: dict[tuple[str, int], list[tuple[str, str]]] = {}

    def cheapest(self, blocked: _Blocked, ceiling: float) -> tuple[float, tuple[str, ...]]:
        """Return the cost and ids of the best route below `ceiling`, or no ids if none is."""
        start, end, node_costs = self._start, self._end, self._node_costs
        # One search from each end, so that a large vault is not read whole.
        best: list[dict[str, tuple[float, str]]] = [{start: (0, "")}, {end: (0, "")}]
        queues = [[(0.0, start)], [(0.0, end)]]
        shortest, meeting = (0.0, start) if start == end else (ceiling, "")
        while all(queues) and queues[0][0][0] + queues[1][0][0] < shortest:
            side = int(len(queues[1]) < len(queues[0]))
            cost, id = heapq.heappop(queues[side])
            if cost > best[side][id][0]:
                continue
            for other, confidence in self._hops(id, side):
                # Half of a node's cost is added on entering it and half on leaving it.
                total = cost + HOP_COSTS[confidence] + (node_costs[id] + node_costs[other]) / 2
                if total < best[side].get(other, (math.inf,))[0] and (id, other) not in blocked:
                    best[side][other] = (total, id)
                    heapq.heappush(queues[side], (total, other))
                    if other in best[1 - side] and total + best[1 - side][other][0] < shortest:
                        shortest, meeting = total + best[1 - side][other][0], other
        if not meeting:
            return math.inf, ()
        first_half, second_half = (_backtrack(paths, meeting) for paths in best)
        return shortest, (*reversed(first_half), *second_half[1:])

    def route(self, ids: tuple[str, ...]) -> Route:
        links = (self._link(a, b) for a, b in pairwise(ids))
        return Route(store.nodes_in_order(self._index, ids), tuple(links))

    def _hops(self, id: str, side: int) -> list[tuple[str, str]]:
        if (id, side) not in self._known:
            ways = [("source", "target"), ("target", "source")]
            hops = self._known[id, side] = sorted(
                hop
                for here, there in ([ways[side]] if self._directed else ways)
                for hop in self._index.db.execute(
                    f"SELECT {there}, confidence FROM links WHERE {here} = ? AND {self._where}",
                    (id, *self._values),
                )
            )
            new = {other for other, _ in hops if other not in self._node_costs}
            self._node_costs |= _node_costs(self._index, new)
        return self._known[id, side]

    def _link(self, a: str, b: str) -> Link:
        query = f"source = ? AND target = ? AND {self._where}"
        links = store.links(self._index, query, (a, b, *self._values))
        links += [] if self._directed else store.links(self._index, query, (b, a, *self._values))
        return min(links, key=lambda link: (link.confidence.doubt, not link.quote))


def _node_costs(index: Index, ids: set[str]) -> dict[str, float]:
    rows = index.db.execute(
        "SELECT id, kind, path, (SELECT count(*) FROM links WHERE source = id)"
        f" + (SELECT count(*) FROM links WHERE target = id) FROM nodes WHERE id IN {store.ANY_OF}",
        (store.listed(ids),),
    )
    node_costs = {}
    for id, kind, path, degree in rows:
        is_route = kind == "note" and is_saved_route(index, path)
        cost = HUB_COST * math.log2(degree) + KIND_COSTS.get(kind, 0)
        node_costs[id] = math.inf if is_route else cost
    return node_costs


def _backtrack(best: dict[str, tuple[float, str]], id: str) -> list[str]:
    ids = [id]
    while previous := best[ids[-1]][1]:
        ids.append(previous)
    return ids
