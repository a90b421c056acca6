"""Adds notes to the index and removes them, and then resolves the links that this affects."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from vaultgraph.vault.index import rows
from vaultgraph.vault.index.entry import IndexEntry, entry_of
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.index.tokenize import searchable
from vaultgraph.vault.note.note import Note, parse_note
from vaultgraph.vault.note.record import VIEW_KINDS, decode_record

if TYPE_CHECKING:
    from vaultgraph.vault.index.index import Index

_NOTES_AT_ONCE = 2000


class Transaction:
    def __init__(self, index: "Index") -> None:
        self._index, self._db = index, index.db
        self._before = index.refs()
        self._fresh: set[int] = set()  # the numbers of the notes that were put

    def put(self, path: str, stamp: str, note: Note) -> None:
        entry = entry_of(path, note, self._index.sources_inside)
        old = self._passages(path)
        if [row[1:] for row in old] != [(*piece[:2], entry.title) for piece in entry.passages]:
            self.drop(path)
            self.add([(stamp, entry)])
            return
        # Most often only links have changed, and indexing a long text again is the slow part.
        self._forget(path)
        self.add([(stamp, replace(entry, passages=[], words=[]))])
        (number,) = self._db.execute("SELECT max(number) FROM notes").fetchone()
        pieces = zip(old, entry.passages, strict=True)
        self._insert("passages", [(row[0], number, entry.title, *piece) for row, piece in pieces])

    def add(self, entries: Sequence[tuple[str, IndexEntry]]) -> None:
        """Add notes that the index does not hold yet, each with its stamp."""
        number, passage = self._db.execute(
            "SELECT (SELECT coalesce(max(number), 0) FROM notes),"
            " (SELECT coalesce(max(number), 0) FROM passages)"
        ).fetchone()
        tables: dict[str, list[tuple[object, ...]]] = defaultdict(list)
        for stamp, it in entries:
            number += 1
            self._index.listing.notes[it.path] = stamp
            self._fresh.add(number)
            tables["notes"].append(
                (number, it.path, stamp, it.id, None, it.problem, it.ref, it.wants)
            )
            tables["records"].append((number, it.record))
            tables["members"] += [(number, *row) for row in it.members]
            tables["sources"] += [(number, *row) for row in it.sources]
            tables["names"] += [(number, *row) for row in it.names]
            for piece, words in zip(it.passages, it.words, strict=True):
                passage += 1
                tables["passages"].append((passage, number, it.title, *piece))
                tables["words (rowid, text, heading, title)"].append((passage, *words))
        for table, values in tables.items():
            self._insert(table, values)

    def drop(self, path: str) -> None:
        self._db.executemany(
            "INSERT INTO words (words, rowid, text, heading, title) VALUES ('delete', ?, ?, ?, ?)",
            [(number, *map(searchable, texts)) for number, *texts in self._passages(path)],
        )
        self._forget(path)

    def _passages(self, path: str) -> list[tuple[int, str, str, str]]:
        return self._db.execute(
            "SELECT passages.number, text, heading, title"
            " FROM notes JOIN passages ON note = notes.number WHERE path = ? ORDER BY 1",
            (path,),
        ).fetchall()

    def _forget(self, path: str) -> None:
        """Remove a note from every table but `words`."""
        self._index.listing.notes.pop(path, None)
        found = self._db.execute("SELECT number FROM notes WHERE path = ?", (path,)).fetchone()
        if found is None:
            return
        self._fresh.discard(found[0])
        for table in (
            "records",
            "all_nodes",
            "sources",
            "members",
            "names",
            "all_links",
            "passages",
        ):
            self._db.execute(f"DELETE FROM {table} WHERE note = ?", found)
        self._db.execute("DELETE FROM notes WHERE number = ?", found)

    def read(self, path: str) -> None:
        stamp = self._index.listing.notes.get(path)
        if stamp is None:
            self.drop(path)
            return
        try:
            with open(os.path.join(self._index.layout.root, path), "rb") as file:
                note = parse_note(file.read())
        except FileNotFoundError:
            self.drop(path)
        except OSError as error:
            cause = f"it cannot be read: {error.strerror}"
            self._index.listing.unreachable.append((path, cause))
            self.put(path, "", Note(problem=cause))  # with no stamp, it is tried again
        else:
            self.put(path, stamp, note)

    def resolve(self) -> None:
        refs = self._index.refs()
        if refs == self._before and not self._fresh:
            return
        stale = set(self._fresh)
        moved = refs != self._before and len(stale) < len(refs)
        before = self._index.resolver_of(self._before) if moved else None
        resolver = self._index.resolver_of(refs)
        if before:
            touched = self._touched_by(before, resolver)
            for table in ("all_nodes", "all_links"):
                self._db.executemany(f"DELETE FROM {table} WHERE note = ?", zip(touched))
            stale.update(touched)
        ordered = sorted(stale)
        for start in range(0, len(ordered), _NOTES_AT_ONCE):
            self._link(ordered[start : start + _NOTES_AT_ONCE], resolver)

    def _link(self, numbers: list[int], resolver: LinkResolver) -> None:
        states: list[rows.Row] = []
        nodes: list[rows.Row] = []
        links: list[rows.Row] = []
        query = "SELECT note, record FROM records WHERE note IN (SELECT value FROM json_each(?))"
        for number, stored in self._db.execute(query, (str(numbers),)).fetchall():
            record = decode_record(stored)
            original = resolver.copies.get(record.path)
            is_view = record.kind in VIEW_KINDS
            node = record.id if is_view and record.edited else resolver.node(record.id)
            node = node if original is None else None
            copied = f"it is a copy of {original}" if original else "it is a sync conflict copy"
            copied += "; move what you want to keep into the original, and delete this one"
            states.append((node, record.problem if original is None else copied, number))
            if node == record.id:
                nodes.append((number, *rows.node_row(record)))
            if node and not is_view:
                links += ((number, *row) for row in rows.link_rows(record, resolver))
        self._db.executemany("UPDATE notes SET node = ?, problem = ? WHERE number = ?", states)
        self._insert("all_nodes", nodes)
        self._insert("all_links", links)

    def _insert(self, table: str, values: Sequence[tuple[object, ...]]) -> None:
        if values:
            marks = ", ".join("?" * len(values[0]))
            self._db.executemany(f"INSERT INTO {table} VALUES ({marks})", values)

    def _touched_by(self, before: LinkResolver, after: LinkResolver) -> list[int]:
        """Find the unchanged notes whose links or node are affected by changes to other notes."""
        ids = _differing(before.refs, after.refs) | _differing(before.merged, after.merged)
        keys = ids | _differing(before.named, after.named)
        paths = _differing(before.copies, after.copies)
        paths |= {after.refs[id].path for id in ids if id in after.refs}
        return [
            number
            for number, path, wants in self._db.execute("SELECT number, path, wants FROM notes")
            if number not in self._fresh
            and (path in paths or not keys.isdisjoint(wants.split("\n")))
        ]


def _differing(a: Mapping[str, object], b: Mapping[str, object]) -> set[str]:
    return {key for key in a.keys() | b.keys() if a.get(key) != b.get(key)}
