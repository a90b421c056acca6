"""The formats, their usual files, and the ones that a build keeps current."""

from collections.abc import Callable
from typing import NamedTuple

from vaultgraph.errors import VaultgraphError
from vaultgraph.export.canvas import canvas
from vaultgraph.export.cypher import cypher
from vaultgraph.export.graphml import graphml
from vaultgraph.export.html import graph_html
from vaultgraph.export.node_link import graph_json
from vaultgraph.export.snapshot import Snapshot, take_snapshot
from vaultgraph.export.svg import svg
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index


class Format(NamedTuple):
    file: str  # from the folder that holds `vaultgraph.toml`
    render: Callable[[Snapshot], bytes]


FORMATS = {
    "json": Format("graph.json", graph_json),
    "html": Format("graph.html", graph_html),
    "svg": Format("graph.svg", svg),
    "graphml": Format("graph.graphml", graphml),
    "neo4j": Format("cypher.txt", cypher),
    "canvas": Format("Views/Graph.canvas", canvas),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise VaultgraphError(f"there is no export format `{name}`, only {', '.join(FORMATS)}")
    return FORMATS[name]


def write_exports(index: Index) -> None:
    options, graph = index.layout.settings.build, take_snapshot(index)
    wanted = {
        "json": True,
        "html": options.viz,
        "svg": options.svg,
        "graphml": options.graphml,
        "neo4j": options.neo4j,
    }
    for name, format in FORMATS.items():
        if wanted.get(name):
            disk.write(index.layout.home / format.file, format.render(graph))
