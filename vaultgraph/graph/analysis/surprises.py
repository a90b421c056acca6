"""Finds unexpected links: those between code and prose, and rare ones between topics."""

import heapq
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from vaultgraph.graph.analysis.network import SYMBOL_KINDS, WORK_KINDS, Edge, Network
from vaultgraph.model import CODE_KINDS

_ENDS = WORK_KINDS | SYMBOL_KINDS
_CANDIDATES = 400
_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|spec)[/_.-]")


class Surprise(NamedTuple):
    edge: Edge
    joins_code_to_prose: bool
    # How many links join the topics of its two ends; 0 unless they are in different topics.
    between_topics: int


def surprises(
    network: Network,
    topic_of: Mapping[int, int],
    crossings: Mapping[tuple[int, int], int],
    top: int,
) -> list[Surprise]:
    """Rank links, favouring code-to-paper links and those between rarely linked topics."""
    kinds, degrees, scored = network.kinds, network.degrees, []
    test_files = {n for n in network.of_kind("file") if _TEST.search(network.nodes[n].file)}
    tests = {node for node, whole in enumerate(network.wholes) if whole in test_files}
    for edge in network.edges:
        source, target, relation, confidence = edge
        a, b = topic_of.get(source, -1), topic_of.get(target, -1)
        mixed = (kinds[source] in CODE_KINDS) != (kinds[target] in CODE_KINDS)
        between = 0 if a == b else crossings.get((a, b) if a < b else (b, a), 0)
        if not (mixed or between) or confidence == "AMBIGUOUS" or relation == "duplicate_of":
            continue
        is_list = network.nodes[source].file.endswith(".bib")  # it lists unrelated works
        if kinds[source] in _ENDS and kinds[target] in _ENDS and not is_list:
            score = 1 + 2 / between if between else 0.0
            if mixed:
                # Documentation is expected to name code, but a paper is not.
                score += 5 if "paper" in (kinds[source], kinds[target]) else 0.5
            elif kinds[source] not in CODE_KINDS:
                score += 0.5 if kinds[source] == kinds[target] else 0.75
            elif relation == "imports" or source in tests:
                score /= 2  # an import says less than its use, and tests use everything
            # A link to a hub is less surprising, because everything links to it.
            scored.append((-score - degrees[target] ** -0.5, edge, mixed, between))

    chosen: list[Surprise] = []
    seen: Counter[object] = Counter()
    for _, edge, mixed, between in heapq.nsmallest(_CANDIDATES, scored):
        ends = network.wholes[edge[0]], network.wholes[edge[1]]
        topics = frozenset(topic_of.get(end, -1 - end) for end in ends)
        if len(chosen) < top and not seen[ends] and all(seen[it] < 2 for it in (*ends, topics)):
            seen.update([ends, *ends, topics])
            chosen.append(Surprise(Edge(*edge), mixed, between))
    return chosen
