"""Saves a route as a new note, which then belongs to the user."""

from contextlib import suppress
from pathlib import Path

from vaultgraph.graph.paths import ROUTE_TAG
from vaultgraph.graph.plain_note import notes_named
from vaultgraph.model import Node
from vaultgraph.results.graph import Route
from vaultgraph.text.normalize import shorten
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.names import Namer
from vaultgraph.vault.note.escape import escape_inline
from vaultgraph.vault.note.link_list import place_label

FOLDER = "Routes"


def wikilink(index: Index, node: Node) -> str:
    """Return a link by the note's name, or by its path if another note has that name."""
    path = node.note.removesuffix(".md")
    return f"[[{path if len(notes_named(index, node.note)) > 1 else path.rpartition('/')[2]}]]"


def save_route(index: Index, route: Route) -> Path:
    namer = Namer(Path(path).stem for path in index.listing.notes)
    title = " to ".join(shorten(node.label, 50) for node in (route.nodes[0], route.nodes[-1]))
    text = _text(index, route).encode()
    while True:
        file = index.layout.home / FOLDER / f"{namer.note(title, ())}.md"
        with suppress(disk.ChangedMeanwhile):
            disk.swap(file, None, text, durable=True)
            return file


def _text(index: Index, route: Route) -> str:
    names = {node.id: wikilink(index, node) for node in route.nodes}
    lines = ["---", "tags:", f"  - {ROUTE_TAG}", "---"]
    lines += [f"From {names[route.nodes[0].id]} to {names[route.nodes[-1].id]}.", ""]
    for number, link in enumerate(route.links, 1):
        claim = f"{names[link.source]} {link.relation.replace('_', ' ')} {names[link.target]}"
        where = f"{link.source_file or ''} {place_label(link.source_location or '', '')}".strip()
        parts = filter(None, (claim, link.confidence, escape_inline(where)))
        lines.append(f"{number}. {' · '.join(parts)}")
        if link.quote:
            lines.append(f"   > “{escape_inline(link.quote)}”")
    return "\n".join(lines) + "\n"
