"""Adds notes and typed links on the user's behalf, as the user would write them by hand."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from vaultgraph.api.connection import Connection
from vaultgraph.errors import AmbiguousName, NotFound, VaultgraphError
from vaultgraph.graph import lookup, store
from vaultgraph.model import Link, Node
from vaultgraph.text.markup import InlineLink
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.names import Namer
from vaultgraph.vault.note.escape import escape_markdown, fence, inert
from vaultgraph.vault.note.frontmatter import Frontmatter
from vaultgraph.vault.note.note import parse_note
from vaultgraph.vault.note.record import link_target
from vaultgraph.vault.note.text_block import paragraphs

FOLDER = "Notes"
# Threads must not write at once, because a process has one name for its temporary file.
_WRITE_LOCK = threading.Lock()

# Properties that mean something else to Obsidian or to a build.
_RESERVED = re.compile(
    r"vg_.*|.*_(?:extracted|inferred|ambiguous)|alias(?:es)?|tags?|cssclass(?:es)?|title|authors"
    r"|year|date|added|source|also_in|url|doi|arxiv|pages|width|height|language"
)
_HEADER = re.compile(rb"---[ \t]*\r?\n.*?^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)


def add_note(db: Connection, title: str, text: str) -> Node:
    with _WRITE_LOCK:
        path = db.run_refreshed(lambda index: _create_note(index, title, text))
    return db.run_refreshed(lambda index: lookup.find(index, index.record(path).id))


def add_link(db: Connection, source: str, target: str, relation: str) -> Link:
    relation = _checked_relation(relation)

    def link(index: Index) -> Link:
        start, end = lookup.find(index, source), lookup.find(index, target)
        if start.id == end.id:
            raise VaultgraphError(f'"{source}" and "{target}" are the same note')
        where, values = "source = ? AND relation = ? AND target = ?", (start.id, relation, end.id)
        if not store.links(index, where, values):
            if index.db.execute(f"SELECT 1 FROM all_links WHERE {where}", values).fetchone():
                raise VaultgraphError(
                    "this link was rejected earlier. `vaultgraph review undo` brings it back."
                )
            _append_link(index, start, relation, end)
            index.refresh()
        for found in store.links(index, where, values):
            return found
        raise VaultgraphError(f"{start.note} is being changed by something else. Try again.")

    with _WRITE_LOCK:
        return db.run_refreshed(link)


def _checked_relation(name: str) -> str:
    relation = re.sub(r"[\s-]+", "_", clean(name).strip().lower())
    if not re.fullmatch(r"[^\W\d_]\w{0,39}", relation) or _RESERVED.fullmatch(relation):
        raise VaultgraphError(
            f'"{name[:60]}" cannot be a relation. Use a word or two, such as extends or part_of.'
        )
    return relation


def _create_note(index: Index, title: str, text: str) -> str:
    """Write the note, and return its path in the vault."""
    title = one_line(clean(title))
    if not title:
        raise VaultgraphError("a note needs a title")
    body = "\n\n".join(_escaped(index, clean(text)))
    namer = Namer(Path(path).stem for path in index.listing.notes)
    while True:
        name, front = namer.note(title, ()), Frontmatter()
        front.set("title", "" if name == title else inert(title))
        front.set("added", date.today().isoformat())
        path = f"{index.layout.prefix}{FOLDER}/{name}.md"
        data = f"---\n{front}---\n{body}\n".encode()
        with suppress(disk.ChangedMeanwhile):
            disk.create(str(index.layout.root / path), data)
            return path


def _append_link(index: Index, source: Node, relation: str, target: Node) -> None:
    """Add a wikilink to one property, leaving the note's body unchanged."""
    file = index.layout.root / source.note
    wikilink = f"[[{index.resolver().link_name(target.id)}]]"
    if re.search(r"[\[\]|#^]", wikilink[2:-2]):
        raise VaultgraphError(f"no wikilink can name {target.note}. Rename that note first.")
    for _ in range(5):
        old = disk.read(file)
        if old is None:
            break
        with suppress(disk.ChangedMeanwhile):
            disk.swap(file, old, _with_item(source.note, old, relation, wikilink), durable=True)
            return
    raise VaultgraphError(f"{source.note} is being changed by something else. Try again.")


def _with_item(path: str, data: bytes, key: str, item: str) -> bytes:
    note = parse_note(data)
    front, items = note.front, note.front.items(key)
    if note.problem or not front.editable:
        cause = note.problem or "its properties use YAML braces, anchors or indentation"
        raise VaultgraphError(f"{path} was left alone: {cause}")
    is_nested = key in front and front.get(key) is None
    is_generated = note.state is not None and key in note.state.properties
    if is_nested or is_generated or any("[[" not in other for other in items):
        raise VaultgraphError(f"in {path}, the property `{key}` holds something other than links")
    front.set(key, (*items, item))
    body = data.removeprefix(note.bom.encode())
    header = _HEADER.match(body)
    lines = f"{note.bom}---\n{front}---\n"
    lines = lines if note.newline == "\n" else lines.replace("\n", note.newline)
    return lines.encode() + body[header.end() if header else 0 :]


def _escaped(index: Index, text: str) -> Iterator[str]:
    """Escape all but links to notes, because a program may be repeating a source's instructions."""
    resolver = index.resolver()

    def resolve(link: InlineLink) -> tuple[str, bool] | None:
        if name := link_target(link):
            with suppress(NotFound, AmbiguousName):
                id = resolver.resolve(name, "") or lookup.find(index, name).id
                return resolver.link_name(id), False
        return None

    for paragraph in paragraphs(text):
        if paragraph.kind != "code":
            yield escape_markdown(paragraph.text, resolve)
            continue
        opener, *lines = paragraph.text.split("\n")
        if lines and re.fullmatch(r"\s*(?:`{3,}|~{3,})\s*", lines[-1]):
            lines.pop()
        yield fence("\n".join(lines), opener.strip("`~ "))
