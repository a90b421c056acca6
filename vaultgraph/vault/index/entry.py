"""Collects what the index keeps of one note. That needs no other note, so a worker can do it."""

from collections.abc import Mapping

import msgspec

from vaultgraph.vault.index import rows
from vaultgraph.vault.index.passages import passages_of
from vaultgraph.vault.index.resolver import ref_of
from vaultgraph.vault.index.tokenize import searchable
from vaultgraph.vault.note.note import Note
from vaultgraph.vault.note.record import VIEW_KINDS, record_of

_encode = msgspec.msgpack.Encoder().encode


class IndexEntry(msgspec.Struct, array_like=True, gc=False):
    path: str
    id: str
    title: str
    problem: str
    ref: bytes
    wants: str
    record: bytes
    members: list[tuple[str, int | None]] = []
    sources: list[tuple[str, str]] = []
    names: list[tuple[str, int]] = []
    passages: list[tuple[str, str, str, int, str]] = []
    # For each passage, its text, heading and title as they are searched.
    words: list[tuple[str, str, str]] = []


def entry_of(path: str, note: Note, sources_inside: Mapping[str, str]) -> IndexEntry:
    record = record_of(path, note)
    state, ref = record.state, _encode(ref_of(record, sources_inside))
    wants = rows.wanted_by(record)
    entry = IndexEntry(path, record.id, record.title, record.problem, ref, wants, _encode(record))
    if record.kind in VIEW_KINDS:
        entry.members = [(id, state.topic) for id in state.members] if state else []
        if not record.edited:
            return entry
    else:
        entry.names = list(rows.name_rows(record))
    if state and not record.orphaned:
        entry.sources = [(source.root, source.path) for source in state.sources]
    entry.passages = [rows.card_passage(record), *passages_of(note)]
    title = searchable(entry.title)
    headings = {heading: searchable(heading) for heading in {row[1] for row in entry.passages}}
    entry.words = [(searchable(row[0]), headings[row[1]], title) for row in entry.passages]
    return entry
