"""Defines the graph's public types: nodes, links and the table of relations."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Kind = Literal[
    "paper", "image", "tweet", "document", "media", "concept", "person",
    "reference", "file", "class", "function", "package", "note", "topic",
]  # fmt: skip
Origin = Literal["rule", "model", "user"]

CODE_KINDS = frozenset({"file", "class", "function"})
# Nodes that several sources share. If a user deletes or merges such a note, it stays so.
SHARED_KINDS = frozenset({"concept", "person", "reference"})


class Provenance(StrEnum):
    """How sure a link is. Members are listed from the most to the least certain."""

    EXTRACTED = "EXTRACTED"
    INFERRED = "INFERRED"
    AMBIGUOUS = "AMBIGUOUS"

    @property
    def doubt(self) -> int:
        return _DOUBT[self]


_DOUBT = {provenance: rank for rank, provenance in enumerate(Provenance)}


@dataclass(frozen=True, slots=True)
class RelationType:
    name: str
    # The source depends on the target, so `affected` follows the link backwards.
    depends: bool = False


# In the order in which a note lists its links. Users may add relations of their own.
RELATIONS = {
    relation.name: relation
    for relation in (
        RelationType("authored_by"),
        RelationType("replies_to", depends=True),
        RelationType("quotes", depends=True),
        RelationType("implements", depends=True),
        RelationType("cites", depends=True),
        RelationType("mentions", depends=True),
        RelationType("links_to", depends=True),
        RelationType("about", depends=True),
        RelationType("inherits", depends=True),
        RelationType("contains"),
        RelationType("imports", depends=True),
        RelationType("calls", depends=True),
        RelationType("references", depends=True),
        RelationType("uses", depends=True),
        RelationType("extends", depends=True),
        RelationType("part_of"),
        RelationType("compares_to"),
        RelationType("contradicts"),
        RelationType("depicts"),
        RelationType("similar_to"),
        RelationType("duplicate_of"),
    )
}
RANK = {name: rank for rank, name in enumerate(RELATIONS)}


@dataclass(frozen=True, slots=True, order=True)
class SourceFile:
    """A file in a source folder: the folder's name, and a path inside it with forward slashes."""

    root: str
    path: str

    def __str__(self) -> str:
        return f"{self.root}/{self.path}"


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    label: str
    kind: str
    note: str
    source_root: str | None = None
    source_file: str | None = None
    source_location: str | None = None
    community: int | None = None
    also_in: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    year: int | None = None
    orphaned: bool = False


@dataclass(frozen=True, slots=True)
class Link:
    """A directed link between two node ids, with its provenance and evidence."""

    source: str
    target: str
    relation: str
    confidence: Provenance
    origin: Origin = "rule"
    source_root: str | None = None
    source_file: str | None = None
    source_location: str | None = None
    quote: str | None = None

    @property
    def maker(self) -> str:
        """Who made the link, in words. Empty for a rule."""
        if self.origin != "model":
            return "by the user" if self.origin == "user" else ""
        found = self.confidence != Provenance.AMBIGUOUS
        return "by a model" if found else "by a model, quote unverified"
