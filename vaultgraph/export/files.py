"""Lists the export formats, and writes those that a build keeps current."""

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
from vaultgraph.vault.settings import BuildOptions


class Exporter(NamedTuple):
    file: str  # relative to the folder that holds `vaultgraph.toml`
    render: Callable[[Snapshot], bytes]
    in_build: Callable[[BuildOptions], bool]  # whether a build writes it


FORMATS = {
    "json": Exporter("graph.json", graph_json, lambda options: True),
    "html": Exporter("graph.html", graph_html, lambda options: options.viz),
    "svg": Exporter("graph.svg", svg, lambda options: options.svg),
    "graphml": Exporter("graph.graphml", graphml, lambda options: options.graphml),
    "neo4j": Exporter("cypher.txt", cypher, lambda options: options.neo4j),
    "canvas": Exporter("Views/Graph.canvas", canvas, lambda options: False),
}


def format_named(name: str) -> Exporter:
    if name not in FORMATS:
        raise VaultgraphError(f"there is no export format `{name}`, only {', '.join(FORMATS)}")
    return FORMATS[name]


def write_exports(index: Index) -> None:
    options, graph = index.layout.settings.build, take_snapshot(index)
    for format in FORMATS.values():
        if format.in_build(options):
            disk.write(index.layout.home / format.file, format.render(graph))
