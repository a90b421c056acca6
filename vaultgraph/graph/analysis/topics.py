"""Reads the topics from their notes, matches new topics to old ones and counts their links."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from vaultgraph.graph import store
from vaultgraph.graph.analysis.network import Network
from vaultgraph.results.graph import Topic
from vaultgraph.vault.index.index import Index


def topics(index: Index) -> tuple[Topic, ...]:
    """Return the topics, the largest first."""
    network, copies = Network(index), index.resolver().copies
    members: dict[tuple[int, str], list[int]] = {}
    for number, path, id in index.db.execute(
        "SELECT topic, path, members.node FROM members JOIN notes ON number = note"
        " WHERE topic NOT NULL"
    ):
        if id in network.numbers and path not in copies:
            members.setdefault((number, path), []).append(network.numbers[id])
    nodes = store.nodes(index)
    found = []
    for (number, path), group in members.items():
        ids = (network.nodes[node].id for node in sorted(group, key=network.by_degree))
        name = path.rpartition("/")[2].removesuffix(".md")
        found.append(Topic(number, name, path, tuple(nodes[id] for id in ids)))
    return tuple(sorted(found, key=lambda topic: (-len(topic.members), topic.number)))


def successors(old: Sequence[Collection[str]], new: Sequence[Collection[str]]) -> dict[int, int]:
    """Map the position of each new group of ids to that of the old group that it continues."""
    former = {id: at for at, group in enumerate(old) for id in group}
    pairs = []
    for at, group in enumerate(new):
        for was, shared in Counter(former[id] for id in group if id in former).items():
            smaller, larger = sorted((len(old[was]), len(group)))
            # With less overlap, the old name would no longer describe the topic.
            if 2 * shared >= smaller and 4 * shared >= larger:
                pairs.append((-shared / (smaller + larger - shared), at, was))
    found: dict[int, int] = {}
    taken: set[int] = set()
    for _, at, was in sorted(pairs):
        if at not in found and was not in taken:
            found[at] = was
            taken.add(was)
    return found


def crossings(network: Network, topic_of: Mapping[int, int]) -> Counter[tuple[int, int]]:
    """Count the links between each pair of topics, keyed with the lower position first."""
    found: Counter[tuple[int, int]] = Counter()
    for source, target, relation, _ in network.edges:
        a, b = topic_of.get(source), topic_of.get(target)
        if a != b and a is not None and b is not None and relation != "authored_by":
            found[(a, b) if a < b else (b, a)] += network.kinds[target] != "package"
    return +found
