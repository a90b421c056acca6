"""Groups notes into topics, by seeded Leiden clustering of works and what they are about."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator

from vaultgraph.graph.analysis.network import BYSTANDER_KINDS, WORK_KINDS, Network, strength

_SEED = 1
# A group with more works than the first is split again; one below the second is not split.
_LARGEST, _SMALLEST_TO_SPLIT = 150, 6
_FEWEST_WORKS, _FEWEST_MEMBERS = 2, 3
# A concept or reference is common if this share of a component's works, and this many, name it.
_COMMON_SHARE, _COMMON_COUNT = 0.4, 8
# Leiden runs until it has seen about this many edges. The best of many runs is steadier than one.
_EFFORT, _MOST_TRIALS = 8_000, 24

# For each unit, its weight to each neighbouring unit.
_Weights = dict[int, dict[int, int]]


def communities(network: Network) -> list[list[int]]:
    """Return groups of node numbers, the largest first. Some notes are in no group."""
    units = _units(network)
    weights = _weights(network, units)
    common = {
        unit for component in _components(weights) for unit in _common(network, weights, component)
    }
    weights = _within(weights, weights.keys() - common)
    # Split each connected component separately, so that a change in one leaves the others alone.
    groups = [
        group
        for component in _components(weights)
        for group in _divided(network, weights, component)
    ]
    groups = [group for group in groups if _works(network, group) >= _FEWEST_WORKS]

    group_of = {unit: number for number, group in enumerate(groups) for unit in group}
    members: list[list[int]] = [[] for _ in groups]
    for node, unit in enumerate(units):
        number = group_of.get(unit)
        if node in common or network.kinds[node] in BYSTANDER_KINDS:
            number = _majority([group_of.get(units[other]) for other in network.neighbours[node]])
        if number is not None:
            members[number].append(node)
    kept = (group for group in members if len(group) >= _FEWEST_MEMBERS)
    return sorted(kept, key=lambda group: (-len(group), group[0]))


def _units(network: Network) -> list[int]:
    """Map each node to its unit, which is never split: a file with its symbols, or a thread."""
    units, kinds = list(network.wholes), network.kinds
    talk: _Weights = {}
    for source, target, relation, _ in network.edges:
        if relation in ("replies_to", "quotes") and kinds[source] == kinds[target] == "tweet":
            talk.setdefault(source, {})[target] = talk.setdefault(target, {})[source] = 1
    for conversation in _components(talk):
        for tweet in conversation:
            units[tweet] = conversation[0]
    return units


def _weights(network: Network, units: list[int]) -> _Weights:
    weights: _Weights = {}
    counts = [kind not in BYSTANDER_KINDS for kind in network.kinds]
    for source, target, relation, confidence in network.edges:
        a, b = units[source], units[target]
        if a != b and counts[a] and counts[b]:
            own = weights.setdefault(a, {})
            weight = own.get(b, 0) + strength(relation, confidence)
            own[b] = weights.setdefault(b, {})[a] = weight
    return weights


def _common(network: Network, weights: _Weights, component: list[int]) -> list[int]:
    limit = max(_COMMON_COUNT, _COMMON_SHARE * _works(network, component))
    return [u for u in component if network.kinds[u] not in WORK_KINDS and len(weights[u]) >= limit]


def _works(network: Network, group: Iterable[int]) -> int:
    return sum(network.kinds[unit] in WORK_KINDS for unit in group)


def _within(weights: _Weights, units: set[int]) -> _Weights:
    if len(units) == len(weights):
        return weights
    return {a: {b: weight for b, weight in weights[a].items() if b in units} for a in units}


def _components(weights: _Weights) -> Iterator[list[int]]:
    """Yield each connected component, sorted, in the order of their lowest members."""
    # Not networkx.connected_components: loading NetworkX would add 0.1 to 0.2 s to updates.
    seen: set[int] = set()
    for start in sorted(weights):
        if start not in seen:
            seen.add(start)
            component = [start]
            for unit in component:
                fresh = weights[unit].keys() - seen
                seen |= fresh
                component += fresh
            yield sorted(component)


def _divided(network: Network, weights: _Weights, group: list[int]) -> list[list[int]]:
    if _works(network, group) < _SMALLEST_TO_SPLIT:
        return [group]
    weights = _within(weights, set(group))
    parts = _absorb_small(network, weights, _leiden(weights, group))
    if len(parts) == 1:
        return parts
    return [
        piece
        for part in parts
        for piece in (
            _divided(network, weights, part) if _works(network, part) > _LARGEST else [part]
        )
    ]


def _leiden(weights: _Weights, group: list[int]) -> list[list[int]]:
    import igraph

    # Many links between two files count for less than links to many files, and a link
    # to a hub says less than a link to something that few others name.
    index = {unit: at for at, unit in enumerate(group)}
    damping = {unit: max(len(weights[unit]), 1) ** -0.25 for unit in group}
    edges = {
        (index[a], index[b]): round(weight**0.75 * damping[a] * damping[b], 6)
        for a in group
        for b, weight in sorted(weights[a].items())
        if a < b
    }
    graph = igraph.Graph(len(group), list(edges), edge_attrs={"weight": list(edges.values())})
    igraph.set_random_number_generator(random.Random(_SEED))
    trials = min(max(_EFFORT // len(edges), 1), _MOST_TRIALS)
    runs = (graph.community_leiden("modularity", "weight", n_iterations=2) for _ in range(trials))
    best = max(runs, key=lambda run: round(run.quality, 9))
    return sorted([group[at] for at in part] for part in best)


def _absorb_small(network: Network, weights: _Weights, parts: list[list[int]]) -> list[list[int]]:
    """Merge each part with too few works into the part that it is most strongly linked to."""
    part_of = {unit: number for number, part in enumerate(parts) for unit in part}
    for number, part in enumerate(parts):
        if _works(network, part) >= _FEWEST_WORKS:
            continue
        pull: Counter[int] = Counter()
        for unit in part:
            for other, weight in weights[unit].items():
                pull[part_of[other]] += weight
        del pull[number]
        if pull:
            closest = max(sorted(pull), key=pull.__getitem__)
            part_of |= dict.fromkeys(part, closest)
            parts[closest] += part
            part.clear()
    return [sorted(part) for part in parts if part]


def _majority(votes: list[int | None]) -> int | None:
    return next((vote for vote, n in Counter(votes).most_common(1) if 2 * n > len(votes)), None)
