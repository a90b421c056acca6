"""Writes `graph.html`: the files in `page/` and the graph, as one page that works offline."""

import base64
import hashlib
from collections import defaultdict
from functools import cache
from importlib import resources
from itertools import count
from string import Template

import msgspec

from vaultgraph.export.palette import KIND_COLOURS
from vaultgraph.export.snapshot import Snapshot
from vaultgraph.graph.paths import HOP_COSTS, HUB_COST, KIND_COSTS

# Each list is joined in this order, so a file may use what those before it declare.
_PAGE = (
    "dom", "graph", "search", "route", "painter", "labels", "stage", "filters", "panel", "main",
)  # fmt: skip
_WORKER = (
    *(f"vendor/d3-{name}.min" for name in ("dispatch", "timer", "quadtree", "force")),
    "layout",
)
_DATA = "\0"


def graph_html(graph: Snapshot) -> bytes:
    before, after = _template()
    # Escape `<`, so that no text can close the script element that holds the data.
    data = msgspec.json.encode(_page_data(graph)).replace(b"<", b"\\u003c")
    return b"".join((before, data, after))


def _page_data(graph: Snapshot) -> dict[str, object]:
    """Pack the graph for `page/graph.js`, replacing ids and repeated strings with numbers."""
    number = {node.id: at for at, node in enumerate(graph.nodes)}
    word: dict[str | None, int] = defaultdict(count().__next__)
    return {
        "vault": {"path": graph.vault_path, "name": graph.vault_name},
        "colours": KIND_COLOURS,
        "costs": {"hop": HOP_COSTS, "hub": HUB_COST, "kind": KIND_COSTS},
        "topics": graph.topics,
        "routes": [number[id] for id in graph.routes],
        "nodes": [
            (
                node.id,
                node.label,
                word[node.kind],
                node.note,
                word[node.source_file],
                word[node.source_location],
                node.community,
                node.authors,
                node.year,
                graph.aliases.get(node.id, ""),
                node.orphaned,
            )
            for node in graph.nodes
        ],
        "links": [
            (
                number[link.source],
                number[link.target],
                word[link.relation],
                word[link.confidence],
                word[link.origin],
                word[link.source_file],
                word[link.source_location],
                link.quote,
            )
            for link in graph.links
        ],
        "words": list(word),
    }


@cache
def _template() -> tuple[bytes, bytes]:
    """Return the parts of the page before and after its data."""
    style = _read("style.css") + _read("sidebars.css")
    script = "\n".join(['"use strict";', *(_read(f"{name}.js") for name in _PAGE)])
    licence = f"/* The d3 modules below:\n\n{_read('vendor/LICENSE.txt')}*/"
    page = Template(_read("index.html")).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        worker="\n".join([licence, *(_read(f"{name}.js") for name in _WORKER)]),
        data=_DATA,
    )
    before, after = page.split(_DATA)
    return before.encode(), after.encode()


def _read(name: str) -> str:
    return resources.files("vaultgraph.export").joinpath(f"page/{name}").read_text("utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
