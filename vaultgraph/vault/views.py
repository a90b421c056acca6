"""Reads and writes views, the notes about the vault such as Home. They keep a user's edits too."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, cast

from vaultgraph.text.normalize import clean
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.resolver import LinkResolver, NoteRef
from vaultgraph.vault.merge.edit import LeftAlone, edit_note
from vaultgraph.vault.merge.merge import merge
from vaultgraph.vault.names import mint
from vaultgraph.vault.note.escape import escape, unescape
from vaultgraph.vault.note.note import Generated, Note, parse_note
from vaultgraph.vault.note.record import VIEW
from vaultgraph.vault.note.state import State

FileState = Literal["read", "skipped", "failed"]

_FILE_LINE = re.compile(r"^- (read|skipped|failed) · \*\*(.+?)/(.*?)\*\* · (.*?)\s*$", re.MULTILINE)
_DELETED_LINE = re.compile(r"^- (?:\[ \] )?([a-z]+) · (.*) · (n[0-9a-f]{16})", re.MULTILINE)
_TICKED_LINE = re.compile(r"^- \[[^ ]\] [a-z]+ · .* · n[0-9a-f]{16}\n", re.MULTILINE)


class Unread(NamedTuple):
    state: FileState
    root: str
    path: str
    reason: str


class Deleted(NamedTuple):
    kind: str
    title: str
    id: str


def view_id(name: str) -> str:
    return mint(VIEW, name)


def view_ref(index: Index, resolver: LinkResolver, name: str) -> NoteRef:
    """Find the view `name`, wherever the user has moved it. A new one is added to `resolver`."""
    id, path = view_id(name), f"{index.layout.prefix}{name}.md"
    if id not in resolver.refs:
        if path in index.listing.notes:
            raise LeftAlone(f"{path}: a note of yours has this name, so the view was not written")
        resolver.add(NoteRef(path, id, VIEW, name, (name,)))
    return resolver.refs[id]


def write_view(
    index: Index, resolver: LinkResolver, name: str, text: str, memory: tuple[str, ...] = ()
) -> bool:
    """Merge `text` into a view, inside `index.changing()`. `view_memory` gives `memory` back."""
    ref = view_ref(index, resolver, name)
    id, path = ref.id, ref.path
    state = State(id, VIEW, arrivals=memory, properties={"tags": ("vg/view",)})
    generated = Generated(state, {VIEW: text})

    def change(note: Note) -> None:
        if block := note.block(VIEW):  # a ticked line is a request, not an edit to keep
            block.text = _TICKED_LINE.sub("", block.text)
        merge(path, note, generated, resolver)

    return edit_note(index, path, id, change)


def view_memory(index: Index, resolver: LinkResolver, name: str) -> tuple[str, ...]:
    ref = resolver.refs.get(view_id(name))
    state = index.record(ref.path).state if ref and ref.path in index.listing.notes else None
    return state.arrivals if state else ()


def read_view(index: Index, name: str) -> str:
    query = "SELECT path FROM notes WHERE own_id = ? ORDER BY problem != '', length(path)"
    found = index.db.execute(query, (view_id(name),)).fetchone()
    data = disk.read(index.layout.root / found[0]) if found else None
    if data is None:
        return ""
    note = parse_note(data)
    block = None if note.problem else note.block(VIEW)
    return block.text if block else "".join(section.text for section in note.sections)


def unread_line(file: Unread) -> str:
    name = escape(clean(f"{file.root}/{file.path}").replace("\n", " "))
    return f"- {file.state} · **{name}** · {escape(' '.join(file.reason.split()))}"


def unread_files(text: str) -> Iterable[Unread]:
    for state, *parts in _FILE_LINE.findall(text):
        yield Unread(cast(FileState, state), *map(unescape, parts))


def deleted_line(note: Deleted) -> str:
    return f"- [ ] {note.kind} · {escape(note.title)} · {note.id}"


def deleted_notes(text: str) -> list[Deleted]:
    """Read the list in `Deleted.md`. Ticking or removing a line undoes that deletion."""
    return [Deleted(kind, unescape(title), id) for kind, title, id in _DELETED_LINE.findall(text)]
