"""The best connected notes, and those with no connection."""

import heapq

from vaultgraph.graph import store
from vaultgraph.graph.web import BYSTANDER_KINDS, WORK_KINDS, Web
from vaultgraph.results.graph import Hub
from vaultgraph.vault.index.index import Index


def god_nodes(index: Index, top: int) -> tuple[Hub, ...]:
    web = Web(index)
    degrees = {web.spots[node].id: web.degrees[node] for node in hubs(web, top)}
    nodes = store.nodes(index, degrees)
    return tuple(Hub(nodes[id], degree) for id, degree in degrees.items())


def hubs(web: Web, top: int) -> list[int]:
    linked = (
        node for node, kind in enumerate(web.kinds)
        if web.degrees[node] and kind not in BYSTANDER_KINDS
    )  # fmt: skip
    return heapq.nsmallest(top, linked, key=web.by_degree)


def isolated(web: Web) -> list[int]:
    """Works with no link to anything but their own parts, authors and packages."""
    wholes, kinds, linked = web.wholes, web.kinds, set()
    for source, target, _, _ in web.ties:
        a, b = wholes[source], wholes[target]
        if a != b and kinds[a] not in BYSTANDER_KINDS and kinds[b] not in BYSTANDER_KINDS:
            linked.add(a)
            linked.add(b)
    return [node for node in web.of_kind(*WORK_KINDS) if node not in linked]
