"""Keeps what the notes say in SQLite. The index is made from the notes alone, and may be deleted.

A query of an unchanged vault reads no note, so what parses notes is imported only when needed.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from vaultgraph.errors import VaultgraphError
from vaultgraph.vault import disk
from vaultgraph.vault.index import database, schema
from vaultgraph.vault.layout import Layout

if TYPE_CHECKING:
    from vaultgraph.vault.index.resolver import LinkResolver
    from vaultgraph.vault.index.transaction import Transaction
    from vaultgraph.vault.note.record import Record


def index_file(layout: Layout) -> Path:
    return layout.private / "index.sqlite"


def discard_if_damaged(layout: Layout, error: Exception) -> bool:
    """Delete the index if `error`, one of `database.FAILURES`, shows that it is damaged."""
    if damaged := database.is_damage(error, index_file(layout), schema.SCHEMA):
        database.discard(index_file(layout))
    return damaged


class Index:
    change: Transaction

    def __init__(self, layout: Layout, db: sqlite3.Connection) -> None:
        self.layout, self.db = layout, db
        self.listing = disk.Listing()
        self.sources_inside = layout.sources_inside()
        self._known: tuple[list[bytes], LinkResolver] | None = None

    @classmethod
    def for_writing(cls, layout: Layout) -> Index:
        db = database.connect(index_file(layout), schema.SCHEMA, schema.VERSION, timeout=60)
        db.execute("PRAGMA busy_timeout = 600000")  # only a reader's refresh can be in the way
        return cls(layout, db).refresh()

    @classmethod
    def for_reading(cls, layout: Layout, *, in_memory: bool = False) -> Index:
        """Open without waiting. If the file is busy or read-only, refresh a copy in memory."""
        with ExitStack() as stack:
            db = None
            try:
                if not layout.private.is_dir():
                    layout.make_private()
                db = database.connect(index_file(layout), schema.SCHEMA, schema.VERSION)
                stack.callback(db.close)
                if not in_memory:
                    index = cls(layout, db).refresh()
                    stack.pop_all()
                    return index
            except (OSError, VaultgraphError, sqlite3.Error) as error:
                if isinstance(error, sqlite3.Error) and not database.is_unavailable(error):
                    raise
            memory = database.connect(None, schema.SCHEMA, schema.VERSION)
            if db:
                db.backup(memory)
        return cls(layout, memory).refresh()

    def close(self) -> None:
        self.db.close()

    def refresh(self) -> Index:
        """Read the notes that were added, changed or removed since the last time."""
        self.listing = self.layout.listing()
        if self._outdated():
            with self.changing():
                for path in self._outdated():  # again, now that no one else can write
                    self.change.read(path)
                self.db.execute(
                    "REPLACE INTO meta VALUES ('inside', ?)", (repr(self.sources_inside),)
                )
        return self

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Run one transaction, during which `change` adds and removes notes."""
        from vaultgraph.vault.index.transaction import Transaction

        self.db.execute("BEGIN IMMEDIATE")
        try:
            self.change = Transaction(self)
            yield
            self.change.resolve()
            self.db.execute("COMMIT")
        finally:
            vars(self).pop("change", None)
            if self.db.in_transaction:
                self.db.execute("ROLLBACK")

    def resolver(self) -> LinkResolver:
        """Return a new resolver for the vault's notes, which the caller may add to."""
        return self.resolver_of(self.refs()).copy()

    def records(self) -> Iterator[Record]:
        from vaultgraph.vault.note.record import decode_record

        found = self.db.execute(
            "SELECT record FROM notes CROSS JOIN records ON note = number ORDER BY path"
        )
        return (decode_record(record) for (record,) in found)

    def record(self, path: str) -> Record:
        from vaultgraph.vault.note.record import decode_record

        query = "SELECT record FROM notes JOIN records ON note = number WHERE path = ?"
        return decode_record(self.db.execute(query, (path,)).fetchone()[0])

    def problems(self) -> list[tuple[str, str]]:
        """Notes that are left alone until their owner repairs them, each with the cause."""
        return self.db.execute(
            "SELECT path, problem FROM notes WHERE problem != '' ORDER BY path"
        ).fetchall()

    def refs(self) -> list[bytes]:
        return [ref for (ref,) in self.db.execute("SELECT card FROM notes ORDER BY path")]

    def resolver_of(self, refs: list[bytes]) -> LinkResolver:
        from vaultgraph.vault.index.resolver import LinkResolver, decode_ref

        if self._known is None or self._known[0] != refs:
            self._known = refs, LinkResolver(map(decode_ref, refs))
        return self._known[1]

    def _outdated(self) -> list[str]:
        known = dict(self.db.execute("SELECT path, stamp FROM notes"))
        now = self.listing.notes
        inside = self.db.execute("SELECT value FROM meta WHERE key = 'inside'").fetchone()
        if inside != (repr(self.sources_inside),):
            return sorted({*known, *now, ""})
        if known == now:
            return []
        return sorted(path for path in {*known, *now} if known.get(path) != now.get(path))
