"""Converts the graph to NetworkX's node-link form, as `graph.json` or as a `MultiDiGraph`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import msgspec

from vaultgraph.export.snapshot import Snapshot

if TYPE_CHECKING:
    from networkx import MultiDiGraph

SCHEMA_VERSION = 1


def graph_json(graph: Snapshot) -> bytes:
    # Not networkx.node_link_data: it would add 0.3 s to each update of a large vault.
    head = b'{"directed": true, "multigraph": true, "graph": {"schema_version": %d},\n"nodes": [\n'
    nodes, links = _lines(graph.nodes), _lines(graph.links)
    return b"".join((head % SCHEMA_VERSION, nodes, b'],\n"links": [\n', links, b"]}\n"))


def to_networkx(graph: Snapshot) -> MultiDiGraph[str]:
    from networkx import node_link_graph

    data = msgspec.json.decode(graph_json(graph))
    return cast("MultiDiGraph[str]", node_link_graph(data, edges="links"))


def _lines(records: Sequence[object]) -> bytes:
    """Encode one node or link per line, so that a change makes a small diff."""
    return msgspec.json.Encoder().encode_lines(records).replace(b"\n", b",\n", len(records) - 1)
