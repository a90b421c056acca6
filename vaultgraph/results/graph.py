"""Defines the results of questions about nodes, links and topics."""

from dataclasses import dataclass

from vaultgraph.model import Link, Node


@dataclass(frozen=True, slots=True)
class Route:
    """A path from the first node to the last. A link may point against that direction."""

    nodes: tuple[Node, ...]
    links: tuple[Link, ...]


@dataclass(frozen=True, slots=True)
class Neighbour:
    link: Link
    node: Node  # the link's other end


@dataclass(frozen=True, slots=True)
class Explanation:
    node: Node
    summary: str
    outgoing: tuple[Neighbour, ...]
    incoming: tuple[Neighbour, ...]


@dataclass(frozen=True, slots=True)
class Dependent:
    """A node that depends, through `link`, on a node one step nearer to the start."""

    node: Node
    link: Link
    depth: int


@dataclass(frozen=True, slots=True)
class Impact:
    node: Node
    affected: tuple[Dependent, ...]


@dataclass(frozen=True, slots=True)
class Hub:
    node: Node
    # How many notes it is linked with. A work's own parts, concepts, references, authors and
    # packages do not count.
    degree: int


@dataclass(frozen=True, slots=True)
class Topic:
    number: int  # the `community` of its members
    name: str
    note: str  # its path in the vault
    members: tuple[Node, ...]  # the best connected first
