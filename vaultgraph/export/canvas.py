"""Writes `Graph.canvas`, which shows the most linked notes as cards, in JSON Canvas 1.0."""

import hashlib
from typing import Any

import msgspec

from vaultgraph.export.excerpt import excerpt_of
from vaultgraph.export.palette import colour_of
from vaultgraph.export.placement import place
from vaultgraph.export.snapshot import LinkRow, Snapshot

# Obsidian renders the note of each card, so a canvas holds fewer nodes than a picture.
MOST_NODES, MOST_LINKS = 60, 110
_CARD, _GAP = 360 + 220j, 120 + 100j
_DOUBT_COLOURS = {"INFERRED": "3", "AMBIGUOUS": "1"}  # Obsidian's yellow and red
_CHECKSUM_KEY = "vaultgraph"


def canvas(graph: Snapshot) -> bytes:
    excerpt = excerpt_of(graph, MOST_NODES, MOST_LINKS)
    centres = place(excerpt, [_CARD + _GAP] * len(excerpt.nodes), room=1.8)
    cards = [
        {
            "id": node.id,
            "type": "file",
            "file": node.note,
            **card_box(centres[node.id], _CARD),
            "color": colour_of(node.kind),
        }
        for node in excerpt.nodes
    ]
    content = {"nodes": cards, "edges": [_edge(link, centres) for link in excerpt.links]}
    data = msgspec.json.encode({**content, _CHECKSUM_KEY: _checksum(content)})
    return msgspec.json.format(data) + b"\n"


def is_untouched(data: bytes) -> bool:
    """Tell whether we wrote this canvas and no one has edited it since."""
    try:
        content = msgspec.json.decode(data)
        return bool(content[_CHECKSUM_KEY] == _checksum(content))
    except (msgspec.DecodeError, UnicodeDecodeError, KeyError, TypeError):
        return False


def _checksum(content: dict[str, Any]) -> str:
    """Hash the content, ignoring order and spacing, which change when an editor saves it."""
    items = [*content["nodes"], *content["edges"]]
    texts = sorted(msgspec.json.encode(item, order="sorted") for item in items)
    return hashlib.sha256(b"".join(texts)).hexdigest()[:16]


def card_box(centre: complex, size: complex) -> dict[str, int]:
    corner = centre - size / 2
    box = {"x": corner.real, "y": corner.imag, "width": size.real, "height": size.imag}
    return {name: round(value) for name, value in box.items()}


def edge_ends(start: str, end: str, direction: complex, card: complex) -> dict[str, str]:
    """Join two cards of this size by the sides that face each other."""
    if abs(direction.real) * card.imag > abs(direction.imag) * card.real:
        sides = ("right", "left") if direction.real > 0 else ("left", "right")
    else:
        sides = ("bottom", "top") if direction.imag > 0 else ("top", "bottom")
    return {"fromNode": start, "fromSide": sides[0], "toNode": end, "toSide": sides[1]}


def _edge(link: LinkRow, centres: dict[str, complex]) -> dict[str, str]:
    direction = centres[link.target] - centres[link.source]
    edge = {
        "id": f"{link.source}-{link.target}",
        **edge_ends(link.source, link.target, direction, _CARD),
        "label": link.relation.replace("_", " "),
    }
    if colour := _DOUBT_COLOURS.get(link.confidence):
        edge |= {"color": colour, "label": f"{edge['label']} ({link.confidence.lower()})"}
    return edge
