"""The whole graph in memory, light enough to load on every update.

Nodes are numbered in an order that comes from what they are, never from their ids or note names,
so that whatever is worked out from them is the same after an update as after a fresh build.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from vaultgraph.model import CODE_KINDS, SHARED_KINDS
from vaultgraph.vault.index.index import Index

SYMBOL_KINDS = CODE_KINDS - {"file"}
# What someone put in the folder or wrote, as against what was found inside it.
WORK_KINDS = frozenset({"paper", "document", "note", "image", "media", "tweet", "file"})
# These tell who made a work or what it is built with, and not what it is about.
BYSTANDER_KINDS = frozenset({"person", "package"})

_CERTAINTY = {"EXTRACTED": 4, "INFERRED": 3, "AMBIGUOUS": 1}
_CLOSENESS = {"implements": 5, "duplicate_of": 5, "links_to": 4, "about": 2, "similar_to": 2}
_USUAL_CLOSENESS = 3


class NetworkNode(NamedTuple):
    """A node. The fields stand in the order in which they sort."""

    kind: str
    label: str
    file: str
    root: str
    place: str
    id: str
    path: str
    added: str


class Edge(NamedTuple):
    """A link between two node numbers."""

    source: int
    target: int
    relation: str
    confidence: str


def strength(relation: str, confidence: str) -> int:
    """A whole number, so that sums do not depend on the order of their terms."""
    return _CLOSENESS.get(relation, _USUAL_CLOSENESS) * _CERTAINTY[confidence]


class Network:
    def __init__(self, index: Index) -> None:
        rows = index.db.execute(
            "SELECT kind, label, coalesce(source_file, ''), coalesce(source_root, ''),"
            " coalesce(place, ''), id, path, added FROM nodes WHERE NOT orphaned"
        )
        self.nodes = list(map(NetworkNode._make, sorted(rows)))
        self.kinds = [entry.kind for entry in self.nodes]
        self.numbers = number = {entry.id: at for at, entry in enumerate(self.nodes)}
        rows = index.db.execute(
            "SELECT source, target, relation, confidence FROM links WHERE relation != 'contains'"
        )
        # In no particular order. Plain tuples of a `Edge`'s fields, since there are so many.
        self.edges = [
            (number[source], number[target], relation, confidence)
            for source, target, relation, confidence in rows
            if source in number and target in number
        ]

    @cached_property
    def neighbours(self) -> list[set[int]]:
        found: list[set[int]] = [set() for _ in self.nodes]
        for source, target, _, _ in self.edges:
            found[source].add(target)
            found[target].add(source)
        return found

    @cached_property
    def degrees(self) -> list[int]:
        """A long bibliography makes no hub, so a work's concepts, references, authors and
        packages count for them, and not for it."""
        found = set(self.of_kind("package", *SHARED_KINDS))
        return [
            len(others if node in found else others - found)
            for node, others in enumerate(self.neighbours)
        ]

    @cached_property
    def wholes(self) -> list[int]:
        """For a class or function, its file. Any other node is its own whole."""
        files = {(s.root, s.file): at for at, s in enumerate(self.nodes) if s.kind == "file"}
        return [
            files.get((entry.root, entry.file), at) if entry.kind in SYMBOL_KINDS else at
            for at, entry in enumerate(self.nodes)
        ]

    def of_kind(self, *kinds: str) -> Iterator[int]:
        return (at for at, kind in enumerate(self.kinds) if kind in kinds)

    def by_degree(self, node: int) -> tuple[int, int]:
        """A sort key: the best connected first."""
        return -self.degrees[node], node
