"""Ranks the works that the sources cite but that are not in the source folders."""

from collections.abc import Mapping
from typing import NamedTuple

from vaultgraph.graph.analysis.network import Network


class SuggestedWork(NamedTuple):
    reference: int
    citers: list[int]  # the best connected first


def reading_list(network: Network, topic_of: Mapping[int, int]) -> list[SuggestedWork]:
    """Rank by the number of citing notes, then by the number of citing topics."""
    citers: dict[int, set[int]] = {}
    for source, target, _, confidence in network.edges:
        if network.kinds[target] == "reference" and confidence != "AMBIGUOUS":
            citers.setdefault(target, set()).add(source)

    def rank(node: int) -> tuple[int, int, int]:
        return -len(citers[node]), -len({topic_of.get(citer) for citer in citers[node]}), node

    ranked = sorted(citers, key=rank)
    return [SuggestedWork(node, sorted(citers[node], key=network.by_degree)) for node in ranked]
