"""Selects the nodes and links that fit in a picture."""

from collections import Counter
from typing import NamedTuple

from vaultgraph.export.snapshot import LinkRow, NodeRow, Snapshot
from vaultgraph.model import Provenance

# These kinds are numerous or linked to everything, so they say little about the vault.
_WEIGHTS = {"package": 0.1, "person": 0.3, "function": 0.4, "reference": 0.4, "tweet": 0.7}


class Excerpt(NamedTuple):
    nodes: list[NodeRow]  # the most important first
    links: list[LinkRow]  # at most one for a pair of nodes
    degrees: Counter[str]  # in the whole graph


def excerpt_of(graph: Snapshot, most_nodes: int, most_links: int) -> Excerpt:
    degrees = Counter(end for link in graph.links for end in (link.source, link.target))
    nodes = _ranked_nodes(graph.nodes, degrees)[:most_nodes]
    shown = {node.id for node in nodes}
    links = [link for link in graph.links if link.source in shown and link.target in shown]
    links = _ranked_links(links, degrees)[:most_links]
    if links and len(nodes) < len(graph.nodes):  # a note cut off from all its links would mislead
        linked = {end for link in links for end in (link.source, link.target)}
        nodes = [node for node in nodes if node.id in linked]
    return Excerpt(nodes, links, degrees)


def _ranked_nodes(nodes: list[NodeRow], degrees: Counter[str]) -> list[NodeRow]:
    """Rank by degree, discounting each further node of a topic so that small topics appear."""
    scores = {node.id: degrees[node.id] * _WEIGHTS.get(node.kind, 1) for node in nodes}
    taken: Counter[int | None] = Counter()
    for node in sorted(nodes, key=lambda node: -scores[node.id]):
        taken[node.community] += 1
        scores[node.id] /= taken[node.community] ** 0.3
    return sorted(nodes, key=lambda node: -scores[node.id])


def _ranked_links(links: list[LinkRow], degrees: Counter[str]) -> list[LinkRow]:
    """Keep one link per pair, and put every node's best link before any node's second best."""

    def rank(link: LinkRow) -> tuple[int, int]:
        return Provenance(link.confidence).doubt, -degrees[link.source] - degrees[link.target]

    seen: Counter[str] = Counter()
    rounds: dict[frozenset[str], tuple[int, LinkRow]] = {}
    for link in sorted(links, key=rank):
        pair = frozenset((link.source, link.target))
        if pair not in rounds:
            rounds[pair] = (min(seen[end] for end in pair), link)
            seen.update(pair)
    return [link for _, link in sorted(rounds.values(), key=lambda entry: entry[0])]
