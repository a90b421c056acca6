"""Renders a batch of new notes, with the index entry of each. It writes no file."""

from functools import cache
from pathlib import Path

import msgspec

from vaultgraph.builder.workers.protocol import Batch
from vaultgraph.vault.index.entry import IndexEntry, entry_of
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.layout import open_layout
from vaultgraph.vault.merge.merge import merge
from vaultgraph.vault.note.note import Note
from vaultgraph.vault.note.render import RenderInput, render
from vaultgraph.vault.templates import Templates

Rendered = list[tuple[bytes, IndexEntry]]
_decode_input = msgspec.msgpack.Decoder(RenderInput).decode


def render_batch(batch: Batch, templates: Templates, sources_inside: dict[str, str]) -> Rendered:
    rendered, no_other_notes = [], LinkResolver([])
    for path, encoded in batch.notes:
        note = Note()
        merge(path, note, render(_decode_input(encoded), templates), no_other_notes)
        rendered.append((note.to_bytes(), entry_of(path, note, sources_inside)))
    return rendered


def render_in_worker(batch: Batch) -> bytes:
    return msgspec.msgpack.encode(render_batch(batch, *_vault_settings(batch.vault)))


@cache
def _vault_settings(vault: str) -> tuple[Templates, dict[str, str]]:
    layout = open_layout(Path(vault))
    return Templates(layout), layout.sources_inside()
