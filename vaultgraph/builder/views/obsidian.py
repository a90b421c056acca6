"""Writes the Bases, the topic canvas and Obsidian's settings, but never over a user's change.

A Base or canvas holds a digest of its own content, which shows whether it has been edited.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from vaultgraph.builder.views.context import ViewContext
from vaultgraph.errors import VaultgraphError
from vaultgraph.model import RELATIONS, Provenance
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import Layout
from vaultgraph.vault.merge.edit import LeftAlone
from vaultgraph.vault.names import digest
from vaultgraph.vault.templates import Templates

_BASES = {
    "papers": "Papers",
    "tweets": "Tweets",
    "pictures": "Pictures",
    "reading": "Reading list",
    "review": "Links to review",
}
_BASE_KINDS = {"papers": "paper", "tweets": "tweet", "pictures": "image", "reading": "reference"}
_SETTINGS = ("graph.json", "types.json", "appearance.json", "snippets/vaultgraph.css")
_DIGEST_PREFIX = "# vaultgraph keeps this file current until you change it: "


def write_bases(context: ViewContext, templates: Templates) -> dict[str, str]:
    """Write the Bases. Return a link to each, or an empty string if it has nothing to show."""
    layout, links = context.index.layout, {}
    in_doubt = {edge.relation for edge in context.doubtful}
    keys = {relation: f"{relation}_ambiguous" for relation in RELATIONS}
    for key, name in _BASES.items():
        path = f"{layout.prefix}Views/{name}.base"
        text = templates.render(
            f"{key}.base",
            doubtful_keys=list(keys.values()),
            keys_in_use=[keys[relation] for relation in keys if relation in in_doubt],
        )
        _replace(layout.root / path, f"{_DIGEST_PREFIX}{digest(text)}\n{text}", _is_our_base)
        is_of_use = _BASE_KINDS[key] in context.network.kinds if key in _BASE_KINDS else in_doubt
        links[key] = f"[[{path}|{name}]]" if is_of_use else ""
    return links


def write_canvas(layout: Layout, canvas: dict[str, Any] | None) -> dict[str, str]:
    path = f"{layout.prefix}Views/Topics.canvas"
    file = layout.root / path
    if canvas is None:
        with suppress(OSError):
            if _is_our_canvas(_text(file.read_bytes())):
                file.unlink()
        return {"canvas": ""}
    canvas["nodes"][0]["id"] = _canvas_digest(canvas)
    _replace(file, json.dumps(canvas, indent="\t", ensure_ascii=False) + "\n", _is_our_canvas)
    return {"canvas": f"[[{path}|Map of the topics]]"}


def changed_canvases(index: Index) -> list[str]:
    """Return the text of each canvas that the user made or changed."""
    texts = []
    for path in index.listing.others:
        if path.endswith(".canvas"):
            with suppress(OSError):
                texts.append(_text((index.layout.root / path).read_bytes()))
    return [text for text in texts if not _is_our_canvas(text)]


def write_settings(layout: Layout, templates: Templates) -> None:
    """Write only the missing settings files, because Obsidian updates them itself."""
    link_keys = [f"{name}_{tag.lower()}" for name in RELATIONS for tag in Provenance]
    for path in _SETTINGS:
        file = layout.root / ".obsidian" / path
        if not os.path.lexists(file):
            text = templates.render(file.name, prefix=layout.prefix, link_keys=link_keys)
            try:
                disk.swap(file, None, text.encode())
            except disk.ChangedMeanwhile:
                continue
            except VaultgraphError as error:  # the notes are of use without it
                raise LeftAlone(str(error)) from error


def _replace(file: Path, text: str, is_ours: Callable[[str], bool]) -> None:
    old = disk.read(file)
    if old is None or (_text(old) != text and is_ours(_text(old))):
        with suppress(disk.ChangedMeanwhile):
            disk.swap(file, old, text.encode())


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n")  # as git may have left it


def _is_our_base(text: str) -> bool:
    first, _, rest = text.partition("\n")
    return first == _DIGEST_PREFIX + digest(rest)


def _is_our_canvas(text: str) -> bool:
    try:
        canvas = json.loads(text)
        expected = _canvas_digest(canvas)
        return any(node["id"] == expected for node in canvas["nodes"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False


def _canvas_digest(canvas: dict[str, Any]) -> str:
    """Hash a canvas without order or spacing, which Obsidian changes, or ids, which store it."""
    parts = (part | {"id": ""} for part in (*canvas["nodes"], *canvas["edges"]))
    return digest("".join(sorted(json.dumps(part, sort_keys=True) for part in parts)))
