"""Opens a vault's index for each call, refreshed from the notes unless the caller opts out."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from vaultgraph.api.arguments import AnyPath
from vaultgraph.errors import VaultgraphError
from vaultgraph.vault import disk
from vaultgraph.vault.index import database, schema
from vaultgraph.vault.index.index import Index, discard_if_damaged, index_file
from vaultgraph.vault.layout import default_vault, open_layout

_T = TypeVar("_T")


class _NeedsRefresh(Exception):
    """There is no index yet, or the call needs the list of the vault's files."""


class _UnrefreshedIndex(Index):
    """An index with no file list. Every write needs that list, so none can use stale data."""

    @property
    def listing(self) -> disk.Listing:
        raise _NeedsRefresh

    @listing.setter
    def listing(self, listing: disk.Listing) -> None:
        pass


class Connection:
    """Runs functions on a vault's index. Threads may share it."""

    def __init__(self, path: AnyPath | None = None, *, refresh: bool = True) -> None:
        self._layout = open_layout(Path(path or default_vault()))
        self.root, self._always_refresh = self._layout.root, refresh
        # Used while the index's file cannot be brought up to date, because it is busy or read-only.
        self._copy: sqlite3.Connection | None = None
        self._copy_lock = threading.RLock()
        # Two refreshes at once would each do all of the work.
        self._refresh_lock = threading.RLock()

    def run(self, call: Callable[[Index], _T]) -> _T:
        """Run `call` on the index: with `refresh=False`, as the last refresh left it."""
        if not self._always_refresh:
            with suppress(_NeedsRefresh, *database.FAILURES):
                return self._run_unrefreshed(call)
        return self.run_refreshed(call)

    def run_refreshed(self, call: Callable[[Index], _T]) -> _T:
        """Read the notes that have changed, then run `call` on the index."""
        if self._always_refresh:
            return self._refresh_and_run(call)

        def run_and_keep(index: Index) -> _T:
            try:
                return call(index)
            finally:
                self._keep(index)

        with self._refresh_lock:
            return self._refresh_and_run(run_and_keep)

    def _refresh_and_run(self, call: Callable[[Index], _T]) -> _T:
        layout = open_layout(self.root)

        def attempt(in_memory: bool) -> _T:
            with closing(Index.for_reading(layout, in_memory=in_memory)) as index:
                return call(index)

        try:
            return attempt(in_memory=False)
        except database.FAILURES as error:
            # A call that writes finds the index busy while a build runs.
            busy = database.is_unavailable(error)
            if not busy and not discard_if_damaged(layout, error):
                raise
        try:
            return attempt(in_memory=busy)
        except database.FAILURES as error:
            raise VaultgraphError(f"cannot use {index_file(layout)}: {error}") from error

    def _run_unrefreshed(self, call: Callable[[Index], _T]) -> _T:
        with self._copy_lock:
            if self._copy:
                with self._copy:  # ends any transaction that the call begins
                    return call(_UnrefreshedIndex(self._layout, self._copy))
        file = index_file(self._layout)
        with closing(database.connect(file, schema.SCHEMA, schema.VERSION)) as db:
            if not db.execute("SELECT 1 FROM notes LIMIT 1").fetchone():
                raise _NeedsRefresh
            return call(_UnrefreshedIndex(self._layout, db))

    def _keep(self, index: Index) -> None:
        """Keep this index for unrefreshed calls, copying it if it exists only in memory."""
        copy = None
        if not index.db.execute("PRAGMA database_list").fetchone()[2]:
            copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            index.db.backup(copy)
        with self._copy_lock:
            if self._copy:
                self._copy.close()
            self._layout, self._copy = index.layout, copy
