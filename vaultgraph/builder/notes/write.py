"""Carries out a plan: writes, repairs and removes notes.

The order lets the next build finish one that was killed at any point. A link to a missing person,
concept or reference means that the user deleted it. So deletions are recorded first, such a note
is written before any link to it, and it is removed only after those links.
"""

import dataclasses
import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing

import msgspec
from msgspec.structs import replace

from vaultgraph.builder.notes.attachments import AttachmentCopy
from vaultgraph.builder.notes.create import NewNotes
from vaultgraph.builder.notes.links import repaired_links
from vaultgraph.builder.notes.orphans import as_orphan
from vaultgraph.builder.notes.plan import NoteToRemove, NoteToRepair, NoteToWrite, Plan
from vaultgraph.builder.progress import BuildLog, Progress
from vaultgraph.vault import disk, views
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.merge.edit import LeftAlone, edit_note, move_note
from vaultgraph.vault.merge.merge import merge, regenerated
from vaultgraph.vault.note import render
from vaultgraph.vault.note.note import Note
from vaultgraph.vault.note.record import record_of
from vaultgraph.vault.templates import Templates


def write_notes(
    plan: Plan,
    index: Index,
    templates: Templates,
    fingerprints: Mapping[str, str],
    progress: Progress,
    log: BuildLog,
) -> dict[str, str]:
    """Write the notes whose fingerprints differ from the given ones, and return those, by id."""
    notes = sorted(plan.write, key=lambda note: bool(note.input.sources))
    shared = sum(not note.input.sources for note in notes)
    # In kilobytes: enough for the tables that are filled out of order.
    index.db.execute(f"PRAGMA cache_size = -{2000 + len(notes) // 2}")
    with index.changing(), closing(NewNotes(index, templates, log)) as new:
        writer = _Writer(plan, index, templates, log)
        writer.record_deletions()
        for done, note in enumerate(notes):
            if done % 25 == 0:
                progress("Writing notes", done, len(notes))
            if done == shared:
                new.flush()
            try:
                writer.write(note, fingerprints.get(note.input.id), new)
            except LeftAlone as error:
                log.warn(str(error))
        new.flush()
        for kept in plan.repair:
            try:
                writer.repair(kept)
            except LeftAlone as error:
                log.warn(str(error))
        for gone in sorted(plan.remove, key=_is_shared):
            writer.remove(gone)
        progress("Writing notes", len(notes), len(notes))
    return {id: writer.fingerprint(*written) for id, written in writer.written.items()}


def _is_shared(note: NoteToRemove) -> bool:
    return not (note.record.state and note.record.state.sources)


class _Writer:
    def __init__(self, plan: Plan, index: Index, templates: Templates, log: BuildLog) -> None:
        self._plan, self._index, self._templates, self._log = plan, index, templates, log
        self._root, self._resolver = index.layout.root, plan.resolver
        self._version = f"{render.VERSION} {templates.fingerprint}"
        self._removed = {note.record.id for note in plan.remove}
        self.written: dict[str, tuple[str, str]] = {}  # by id: the path, and the hash of the input

    def fingerprint(self, path: str, input_hash: str) -> str:
        """Stays the same while neither the note nor what it is made from changes."""
        return f"{input_hash} {self._version} {path} {self._index.listing.notes.get(path)}"

    def record_deletions(self) -> None:
        if self._plan.deleted or views.view_id("Deleted") in self._resolver.refs:
            lines = [views.deleted_line(note) for note in self._plan.deleted]
            text = self._templates.render("deleted", lines=lines)
            try:
                views.write_view(self._index, self._resolver.copy(), "Deleted", text)
            except LeftAlone as error:
                if self._plan.deletions_changed:  # going on would forget a deletion
                    raise LeftAlone(
                        f"cannot record the notes that you deleted. {error}. "
                        "Rename or repair that note, and update again."
                    ) from error

    def write(self, planned: NoteToWrite, fingerprint: str | None, new: NewNotes) -> None:
        id, path = planned.input.id, planned.path
        if planned.moved_from and not move_note(self._index, planned.moved_from, path):
            path = planned.moved_from
        if planned.copy:
            self._copy(planned.copy)
        encoded = msgspec.msgpack.encode(planned.input)
        input_hash = hashlib.sha256(encoded).hexdigest()[:24]
        if path not in self._index.listing.notes:
            new.add(path, encoded)
        elif fingerprint == self.fingerprint(path, input_hash):
            return
        else:
            generated = render.render(planned.input, self._templates)
            self._edit(path, id, lambda note: merge(path, note, generated, self._resolver))
            self._trash(planned.unused_files)
        self.written[id] = path, input_hash

    def repair(self, planned: NoteToRepair) -> None:
        path = planned.record.path

        def change(note: Note) -> None:
            generated = regenerated(note, record_of(path, note))
            links = repaired_links(generated.state.links, self._resolver, self._removed)
            state = replace(generated.state, links=links)
            state = as_orphan(state) if planned.is_orphan else state
            merge(path, note, dataclasses.replace(generated, state=state), self._resolver)

        self._edit(path, planned.record.id, change)

    def remove(self, planned: NoteToRemove) -> None:
        """Trash a note, unless someone has changed it since the plan was made."""
        path = planned.record.path
        if disk.current_stamp(self._root / path) == self._index.listing.notes[path]:
            self._trash(planned.unused_files)
            disk.trash(self._root, path)
            self._index.change.drop(path)
            self._log.removed.add(path)

    def _edit(self, path: str, id: str, change: Callable[[Note], None]) -> None:
        if edit_note(self._index, path, id, change):
            self._log.updated.add(path)

    def _copy(self, copy: AttachmentCopy) -> None:
        file = self._root / copy.path
        if copy.marked_up_path and disk.sha256(file) not in copy.replaceable:
            disk.rename(file, self._root / copy.marked_up_path)
            self._log.warn(
                f"{copy.path} has a new version, "
                f"so the copy that you marked up is now {copy.marked_up_path}"
            )
        if os.path.isfile(copy.original):
            disk.copy(copy.original, file)

    def _trash(self, paths: Iterable[str]) -> None:
        for path in paths:
            if os.path.exists(self._root / path):
                disk.trash(self._root, path)
