"""The topics as their notes have them, and how topics stand to one another."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from vaultgraph.graph import store
from vaultgraph.graph.analysis.network import Network
from vaultgraph.results.graph import Topic
from vaultgraph.vault.index.index import Index


def topics(index: Index) -> tuple[Topic, ...]:
    """The largest first."""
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
    """For each new group of ids that continues an old one, the old one's position."""
    former = {id: at for at, group in enumerate(old) for id in group}
    pairs = []
    for at, group in enumerate(new):
        for was, shared in Counter(former[id] for id in group if id in former).items():
            smaller, larger = sorted((len(old[was]), len(group)))
            # Beyond this, the old name would no longer tell what is in the topic.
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
    """How many links join each pair of topics. The lower position stands first."""
    found: Counter[tuple[int, int]] = Counter()
    for source, target, relation, _ in network.edges:
        a, b = topic_of.get(source), topic_of.get(target)
        if a != b and a is not None and b is not None and relation != "authored_by":
            found[(a, b) if a < b else (b, a)] += network.kinds[target] != "package"
    return +found
