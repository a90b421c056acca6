"""Finds the most recently added works, and their links to older ones."""

import heapq
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from vaultgraph.graph.analysis.network import WORK_KINDS, Edge, Network, strength

_SOURCE_KINDS = WORK_KINDS - {"note"}
_KIND_ORDER = ("paper", "document", "media", "image", "file", "tweet")
_MOST_BATCHES, _LARGEST_BATCH = 8, 40

# The day on which a note was added, and the number of its batch.
_Age = tuple[str, int]


class Arrival(NamedTuple):
    node: int
    edges: list[Edge]  # of the node and its symbols, the strongest first
    # The most similar work that is not linked to it, and their shared concepts and references.
    closest: tuple[int, list[int]] | None


def with_batch(
    network: Network, batches: Sequence[list[str]], created: Collection[str]
) -> list[list[str]]:
    """Put the ids of this update's new works in front of the earlier batches.

    Batches order the works of one day, since `added` holds no time. `created` are the paths of the
    notes that this update made.
    """
    works = list(network.of_kind(*_SOURCE_KINDS))
    new = [node for node in works if network.nodes[node].path in created]
    if len(new) == len(works):
        return []
    best = heapq.nsmallest(_LARGEST_BATCH, new, key=partial(_priority, network))
    latest = [network.nodes[node].id for node in best]
    older = network.numbers.keys() - latest
    earlier = ([id for id in batch if id in older] for batch in batches)
    return [batch for batch in (latest, *earlier) if batch][:_MOST_BATCHES]


def arrivals(
    network: Network, batches: Sequence[list[str]], top: int
) -> tuple[list[Arrival], bool]:
    """Return the newest works, and whether the vault has any older work."""
    update = {id: len(batches) - at for at, batch in enumerate(batches) for id in batch}
    ages: dict[int, _Age] = {
        node: (entry.added if entry.kind != "note" else "", update.get(entry.id, 0))
        for node, entry in enumerate(network.nodes)
        if entry.kind in WORK_KINDS
    }
    oldest = min(ages.values(), default=("", 0))
    later = [node for node, age in ages.items() if age > oldest and network.kinds[node] != "note"]
    ranked = sorted(later or network.of_kind(*_SOURCE_KINDS), key=partial(_priority, network))
    newest = heapq.nlargest(top, ranked, key=ages.__getitem__)

    edges: dict[int, list[tuple[Edge, int]]] = {node: [] for node in newest}
    wholes = network.wholes
    for edge in network.edges:
        a, b = wholes[edge[0]], wholes[edge[1]]
        if (a in edges or b in edges) and a != b and a in ages and b in ages:
            for own, other in ((a, edge[1]), (b, edge[0])):
                if own in edges and edge[3] != "AMBIGUOUS":
                    edges[own].append((Edge(*edge), other))
    found = []
    for node in newest:
        strongest = _strongest(network, ages, node, edges[node])
        found.append(Arrival(node, strongest, _closest(network, ages, node)))
    return found, bool(later)


def _priority(network: Network, node: int) -> tuple[int, int, int]:
    return _KIND_ORDER.index(network.kinds[node]), *network.by_degree(node)


def _strongest(
    network: Network, ages: dict[int, _Age], node: int, edges: list[tuple[Edge, int]]
) -> list[Edge]:
    """Keep one link per other work: older works first, then by weight and shared neighbours."""

    def rank(pair: tuple[Edge, int]) -> tuple[bool, int, bool, float, Edge]:
        edge, other = pair
        common = network.neighbours[node] & network.neighbours[other]
        shared = len(common) / network.degrees[other] ** 0.5
        weight = strength(edge.relation, edge.confidence)
        is_older = ages[network.wholes[other]] < ages[node]
        return not is_older, -weight, other == edge.source, -shared, edge

    best: dict[int, Edge] = {}
    for edge, other in sorted(edges, key=rank):
        best.setdefault(network.wholes[other], edge)
    return list(best.values())


def _closest(network: Network, ages: dict[int, _Age], node: int) -> tuple[int, list[int]] | None:
    own = network.neighbours[node]
    subjects = [n for n in own if network.kinds[n] in ("concept", "reference")]
    subjects.sort(key=lambda n: (network.degrees[n], n))
    scores: Counter[int] = Counter()
    for subject in subjects:
        for other in network.neighbours[subject]:
            if other != node and other in ages and other not in own:
                scores[other] += 1_000_000 // network.degrees[subject]
    if not scores:
        return None
    closest = min(scores, key=lambda other: (ages[other] >= ages[node], -scores[other], other))
    shared = (subject for subject in subjects if subject in network.neighbours[closest])
    return closest, sorted(shared, key=lambda subject: network.kinds[subject] != "concept")
