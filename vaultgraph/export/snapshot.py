"""Reads the whole graph from the index once, for all export formats.

The rows mirror `Node` and `Link` as msgspec structs, which are several times faster to create.
"""

from dataclasses import dataclass
from itertools import starmap

import msgspec

from vaultgraph.graph import store
from vaultgraph.graph.paths import is_saved_route
from vaultgraph.model import CODE_KINDS
from vaultgraph.vault.index.index import Index

# The coarser classes that Graphify's tools know.
_FILE_TYPES = {
    **dict.fromkeys((*CODE_KINDS, "package"), "code"),
    **dict.fromkeys(("paper", "reference"), "paper"),
    **dict.fromkeys(("concept", "person"), "concept"),
    "image": "image",
}


class NodeRow(msgspec.Struct, gc=False):
    id: str
    label: str
    kind: str
    note: str
    source_root: str | None
    source_file: str | None
    source_location: str | None
    community: int | None
    also_in: tuple[str, ...]
    authors: tuple[str, ...]
    year: int | None
    orphaned: bool
    community_name: str | None = None
    file_type: str = "document"


class LinkRow(msgspec.Struct, gc=False):
    source: str
    target: str
    relation: str
    confidence: str
    origin: str
    source_root: str | None
    source_file: str | None
    source_location: str | None
    quote: str | None


# The fields other than those that identify a node or a link's ends.
NODE_FIELDS = [name for name in NodeRow.__struct_fields__ if name != "id"]
LINK_FIELDS = [name for name in LinkRow.__struct_fields__ if name not in ("source", "target")]


@dataclass(frozen=True, slots=True)
class Snapshot:
    nodes: list[NodeRow]
    links: list[LinkRow]
    topics: dict[int, str]
    aliases: dict[str, str]  # by node id, normalised as in the index, one per line
    routes: list[str]  # the ids of saved route notes, which path finding must avoid
    # How `graph.html` finds the vault: by a path relative to its own folder, or else by name.
    vault_path: str | None
    vault_name: str | None


def take_snapshot(index: Index, *, in_vault: bool = True) -> Snapshot:
    """Read the graph. `in_vault` means that the export will be written beside `graph.json`."""
    index.db.execute("SAVEPOINT snapshot")  # a build in another process may commit meanwhile
    try:
        topics = _topics(index)
        nodes = list(starmap(NodeRow, store.node_rows(index)))
        links = list(starmap(LinkRow, store.link_rows(index)))
        aliases, routes = _aliases(index), _routes(index)
    finally:
        index.db.execute("RELEASE snapshot")
    for node in nodes:
        node.community_name = None if node.community is None else topics.get(node.community)
        node.file_type = _FILE_TYPES.get(node.kind, node.file_type)
    to_root = "../" * index.layout.prefix.count("/")
    place = (to_root, None) if in_vault else (None, index.layout.root.name)
    return Snapshot(nodes, links, topics, aliases, routes, *place)


def _topics(index: Index) -> dict[int, str]:
    rows = index.db.execute(
        "SELECT topic, min(path) FROM (SELECT DISTINCT topic, note FROM members)"
        " JOIN notes ON number = note WHERE topic NOT NULL GROUP BY topic ORDER BY topic"
    )
    return {topic: index.record(path).title for topic, path in rows.fetchall()}


def _routes(index: Index) -> list[str]:
    rows = index.db.execute("SELECT id, path FROM nodes WHERE kind = 'note' ORDER BY id").fetchall()
    return [id for id, path in rows if is_saved_route(index, path)]


def _aliases(index: Index) -> dict[str, str]:
    found: dict[str, str] = {}
    query = "SELECT id, name FROM names CROSS JOIN nodes USING (note) WHERE rank = 2 ORDER BY 1, 2"
    for id, name in index.db.execute(query):
        found[id] = f"{found[id]}\n{name}" if id in found else name
    return found
