"""Changes one note on disk, without losing what an editor saves at the same moment."""

import os
from collections.abc import Callable
from contextlib import suppress

from vaultgraph.errors import VaultgraphError
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.note.note import PROSE, Note, parse_note


class LeftAlone(VaultgraphError):
    """The note was not changed, for the reason given."""


def edit_note(index: Index, path: str, id: str, change: Callable[[Note], None]) -> bool:
    """Apply `change` to the note with this id, and tell whether that altered its bytes.

    Call it inside `index.changing()`. A note that the index does not know is created.
    """
    file, is_new = index.layout.root / path, path not in index.listing.notes
    for _ in range(5):
        old = None if is_new else disk.read(file)
        note = Note() if old is None else parse_note(old)
        if not is_new and (note.problem or note.id != id):
            raise LeftAlone(f"{path}: {note.problem or 'it was moved or replaced meanwhile'}")
        change(note)
        new = note.to_bytes()
        if new == old:
            return False
        # Generated text can be made again after a power cut; a person's cannot.
        has_prose = any(part.name == PROSE and part.text.strip() for part in note.sections)
        with suppress(disk.ChangedMeanwhile):
            durable = has_prose or _was_edited(index, path)
            stamp = disk.swap(file, old, new, durable=durable)
            index.change.put(path, stamp, note)
            return True
    raise LeftAlone(f"{path}: it keeps changing, so it waits for the next update")


def move_note(index: Index, path: str, new_path: str) -> bool:
    """Move a note unless that place is taken. Call it inside `index.changing()`."""
    old, new = index.layout.root / path, index.layout.root / new_path
    if os.path.lexists(new) or not old.exists():
        return False
    new.parent.mkdir(parents=True, exist_ok=True)
    old.rename(new)
    index.change.drop(path)
    index.change.put(new_path, disk.current_stamp(new) or "", parse_note(new.read_bytes()))
    return True


def _was_edited(index: Index, path: str) -> bool:
    return path in index.listing.notes and index.record(path).edited
