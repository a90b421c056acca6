"""The index as the last refresh left it, for a reader that cannot list the notes on each call."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from vaultgraph.vault import disk
from vaultgraph.vault.index import database, schema
from vaultgraph.vault.index.index import Index, index_file
from vaultgraph.vault.layout import Layout

_T = TypeVar("_T")


class NeedsRefresh(Exception):
    """There is no index yet, or the question is about the files themselves."""


class _Unlisted(Index):
    """Every write starts from the listing, so nothing is written on old knowledge."""

    @property
    def listing(self) -> disk.Listing:
        raise NeedsRefresh

    @listing.setter
    def listing(self, listing: disk.Listing) -> None:
        pass


class Held:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        # Stands in while the index's file cannot be brought up to date: it is busy or read-only.
        self._copy: sqlite3.Connection | None = None
        self._copy_lock = threading.RLock()
        # Two refreshes at once would each do all of the work.
        self.refreshing = threading.RLock()

    def ask(self, question: Callable[[Index], _T]) -> _T:
        with self._copy_lock:
            if self._copy:
                with self._copy:  # ends any transaction that the question begins
                    return question(_Unlisted(self._layout, self._copy))
        with closing(
            database.connect(index_file(self._layout), schema.SCHEMA, schema.VERSION)
        ) as db:
            if not db.execute("SELECT 1 FROM notes LIMIT 1").fetchone():
                raise NeedsRefresh
            return question(_Unlisted(self._layout, db))

    def keep(self, index: Index) -> None:
        """From now on, answer as this refreshed index does."""
        copy = None
        if not index.db.execute("PRAGMA database_list").fetchone()[2]:
            copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            index.db.backup(copy)
        with self._copy_lock:
            if self._copy:
                self._copy.close()
            self._layout, self._copy = index.layout, copy
