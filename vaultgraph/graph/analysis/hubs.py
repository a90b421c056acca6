"""Finds the best connected notes, and the isolated ones."""

import heapq

from vaultgraph.graph import store
from vaultgraph.graph.analysis.network import BYSTANDER_KINDS, WORK_KINDS, Network
from vaultgraph.results.graph import Hub
from vaultgraph.vault.index.index import Index


def god_nodes(index: Index, top: int) -> tuple[Hub, ...]:
    network = Network(index)
    degrees = {network.nodes[node].id: network.degrees[node] for node in hubs(network, top)}
    nodes = store.nodes(index, degrees)
    return tuple(Hub(nodes[id], degree) for id, degree in degrees.items())


def hubs(network: Network, top: int) -> list[int]:
    kinds, degrees = network.kinds, network.degrees
    linked = (n for n, kind in enumerate(kinds) if degrees[n] and kind not in BYSTANDER_KINDS)
    return heapq.nsmallest(top, linked, key=network.by_degree)


def isolated(network: Network) -> list[int]:
    """Return the works that link to nothing but their own symbols, authors and packages."""
    wholes, kinds, linked = network.wholes, network.kinds, set[int]()
    for source, target, _, _ in network.edges:
        a, b = wholes[source], wholes[target]
        if a != b and kinds[a] not in BYSTANDER_KINDS and kinds[b] not in BYSTANDER_KINDS:
            linked.update((a, b))
    return [node for node in network.of_kind(*WORK_KINDS) if node not in linked]
