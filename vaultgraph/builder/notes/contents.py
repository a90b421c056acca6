"""Reads what a vault holds before an update, so that planning needs no disk and no database."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from vaultgraph.deep.journal import kept_readings
from vaultgraph.vault import disk, views
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.note.model_readings import Reading
from vaultgraph.vault.note.record import Record
from vaultgraph.vault.note.state import State
from vaultgraph.vault.settings import Settings


@dataclass(frozen=True, slots=True)
class VaultContents:
    settings: Settings
    prefix: str  # as `Layout.prefix`
    source_folders: Mapping[str, Path]  # by name
    sources_inside: Mapping[str, str]  # as `Layout.sources_inside`
    listing: disk.Listing
    records: Mapping[str, Record]  # by id, without duplicates of notes
    resolver: LinkResolver
    deleted: list[views.Deleted]  # as `Deleted.md` lists them
    # The ids of the notes that the user has linked to, or put on a canvas.
    linked_by_user: frozenset[str | None]
    # A model's replies that may not be in the notes yet.
    replies: Sequence[Reading]
    # The hash of a file, by its path in the vault. A function, since a plan needs few of them.
    sha256_of: Callable[[str], str | None]
    today: str

    def state(self, id: str) -> State | None:
        """What we last wrote in a note. None for a new note, and for one of the user's own."""
        record = self.records.get(id)
        return record.state if record else None

    def corrected_titles(self) -> dict[str, str]:
        """The titles that the user gave to papers, by the SHA-256 of each paper's file."""
        return {
            record.state.sources[0].sha256: record.title
            for record in self.records.values()
            if record.kind == "paper" and record.state and record.state.sources
            if record.added_by_user("title")
        }


def read_vault(index: Index) -> VaultContents:
    layout, resolver = index.layout, index.resolver()
    linked = {via for (via,) in index.db.execute("SELECT via FROM links WHERE origin = 'user'")}
    linked |= {resolver.resolve(path, "") for path in _files_on_user_canvases(index)}
    return VaultContents(
        settings=layout.settings,
        prefix=layout.prefix,
        source_folders={it.name: layout.folder_of(it) for it in layout.settings.sources},
        sources_inside=index.sources_inside,
        listing=index.listing,
        records={it.id: it for it in index.records() if it.path not in resolver.copies},
        resolver=resolver,
        deleted=views.deleted_notes(views.read_view(index, "Deleted")),
        linked_by_user=frozenset(linked),
        replies=kept_readings(layout),
        sha256_of=lambda path: disk.sha256(layout.root / path),
        today=date.today().isoformat(),
    )


def _files_on_user_canvases(index: Index) -> Iterator[str]:
    ours = f"{index.layout.prefix}Views/"
    for path in index.listing.others:
        if path.endswith(".canvas") and not path.startswith(ours):
            with suppress(OSError, ValueError, TypeError, KeyError):
                cards = json.loads((index.layout.root / path).read_bytes())["nodes"]
                yield from (str(card["file"]) for card in cards if "file" in card)
