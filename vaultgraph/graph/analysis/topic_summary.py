"""Finds a topic's central works, concepts and symbols."""

from dataclasses import dataclass

from vaultgraph.graph.analysis.network import SYMBOL_KINDS, WORK_KINDS, Network
from vaultgraph.text.normalize import fold

_KIND_WEIGHTS = {"paper": 4, "document": 2, "note": 2}


@dataclass(frozen=True, slots=True)
class TopicSummary:
    """Lists of node numbers. All but `members` have the most important first."""

    members: list[int]
    works: list[int]
    concepts: list[int]
    symbols: list[int]


def summarize_topic(network: Network, members: list[int]) -> TopicSummary:
    inside, wholes, kinds = set(members), network.wholes, network.kinds
    links = {node: len(network.neighbours[node] & inside) for node in members}
    # Centrality counts links to the topic's other works, so that concepts do not inflate it.
    linked: dict[int, set[int]] = {node: set() for node in members if kinds[node] in WORK_KINDS}
    for node in members:
        if (others := linked.get(wholes[node])) is not None:
            others.update(wholes[other] for other in network.neighbours[node])

    def rank(work: int) -> tuple[bool, int, int, int]:
        centrality = len(linked[work] & linked.keys() - {work})
        weight = 2 if kinds[work] == "paper" else 1
        return kinds[work] in ("tweet", "image"), -centrality * weight, -links[work], work

    scores = {n: _concept_score(network, n, inside) for n in members if kinds[n] == "concept"}
    concepts = sorted((n for n in scores if scores[n]), key=lambda n: (-scores[n], n))
    symbols = [n for n in members if kinds[n] in SYMBOL_KINDS and links[n]]
    symbols.sort(key=network.by_degree)
    return TopicSummary(members, sorted(linked, key=rank), concepts, symbols)


def _concept_score(network: Network, concept: int, inside: set[int]) -> float:
    """Score a concept by how many of the topic's works name it and how few others do.

    Papers and titles count extra. A concept that only one work names, outside its title, scores 0.
    """
    term, own = fold(network.nodes[concept].label), network.neighbours[concept] & inside
    titled = {node for node in own if term in fold(network.nodes[node].label)}
    if len(own) < 2 and not titled:
        return 0
    weight = sum(_KIND_WEIGHTS.get(network.kinds[n], 1) * (3 if n in titled else 1) for n in own)
    return weight * (len(own) / network.degrees[concept]) ** 2
