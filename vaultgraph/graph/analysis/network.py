"""Loads the whole graph into memory, in a form that is cheap enough for every update.

Nodes are numbered in the order of their kind, label and source, which does not depend on the
vault's history, so an update gives the same analysis as a fresh build.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from vaultgraph.model import CODE_KINDS, SHARED_KINDS
from vaultgraph.vault.index.index import Index

SYMBOL_KINDS = CODE_KINDS - {"file"}
# A work is a source file or a user's note, as opposed to something extracted from one.
WORK_KINDS = frozenset({"paper", "document", "note", "image", "media", "tweet", "file"})
# These tell who made a work or what it is built with, and not what it is about.
BYSTANDER_KINDS = frozenset({"person", "package"})

_CERTAINTY = {"EXTRACTED": 4, "INFERRED": 3, "AMBIGUOUS": 1}
_CLOSENESS = {"implements": 5, "duplicate_of": 5, "links_to": 4, "about": 2, "similar_to": 2}
_USUAL_CLOSENESS = 3


class NetworkNode(NamedTuple):
    """A node. The order of the fields is the sort order."""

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
    """Return a link's weight: an integer, so that sums do not depend on their order."""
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
        # Unordered. Plain tuples with the fields of `Edge`, because they are faster to create.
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
        """Count each node's neighbours. A work's concepts, references, authors and packages
        are left out of its count, so that a long bibliography does not make it a hub."""
        shared = set(self.of_kind("package", *SHARED_KINDS))
        return [
            len(others if node in shared else others - shared)
            for node, others in enumerate(self.neighbours)
        ]

    @cached_property
    def wholes(self) -> list[int]:
        """Map each class and function to its file, and every other node to itself."""
        files = {(s.root, s.file): at for at, s in enumerate(self.nodes) if s.kind == "file"}
        return [
            files.get((entry.root, entry.file), at) if entry.kind in SYMBOL_KINDS else at
            for at, entry in enumerate(self.nodes)
        ]

    def of_kind(self, *kinds: str) -> Iterator[int]:
        return (at for at, kind in enumerate(self.kinds) if kind in kinds)

    def by_degree(self, node: int) -> tuple[int, int]:
        """Return a sort key that puts the best connected node first."""
        return -self.degrees[node], node
