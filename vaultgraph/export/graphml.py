"""Writes `graph.graphml`, for Gephi, yEd, Cytoscape and NetworkX."""

import io
from typing import Any

from vaultgraph.export.snapshot import LINK_FIELDS, NODE_FIELDS, LinkRow, NodeRow, Snapshot
from vaultgraph.export.xml_text import xml_characters

_TYPES = {"community": "long", "year": "long", "orphaned": "boolean"}


def graphml(graph: Snapshot) -> bytes:
    from networkx import MultiDiGraph
    from networkx.readwrite.graphml import GraphMLWriterLxml

    network: MultiDiGraph[str] = MultiDiGraph(id="vault")
    for node in graph.nodes:
        network.add_node(xml_characters(node.id), **_data(node, NODE_FIELDS))
    for link in graph.links:
        source, target = xml_characters(link.source), xml_characters(link.target)
        # The key becomes the edge's id, which must be unique in the file.
        key = f"{source}-{target}-{network.number_of_edges(source, target)}"
        network.add_edge(source, target, key, **_data(link, LINK_FIELDS))
    file = io.BytesIO()
    writer: Any = GraphMLWriterLxml(file)  # its stubs are incomplete
    # `write_graphml` would not declare a field that is empty everywhere.
    for scope, names in (("node", NODE_FIELDS), ("edge", LINK_FIELDS)):
        for name in names:
            writer.get_key(name, _TYPES.get(name, "string"), scope, None)
    writer.add_graph_element(network)
    writer.dump()
    return file.getvalue()


def _data(record: NodeRow | LinkRow, names: list[str]) -> dict[str, str | int]:
    """Join lists and leave out empty values, because GraphML has neither lists nor nulls."""
    data = {}
    for name in names:
        if (value := getattr(record, name)) not in (None, "", ()):
            value = "; ".join(value) if isinstance(value, tuple) else value
            data[name] = xml_characters(value) if isinstance(value, str) else value
    return data
