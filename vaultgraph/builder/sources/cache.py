"""Caches the facts of files, and fingerprints of finished work. Losing it costs only time."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from vaultgraph.facts import Facts
from vaultgraph.vault.index import database
from vaultgraph.vault.layout import Layout

_VERSION = 2
CACHE_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT, reader TEXT, sha256 TEXT);
CREATE TABLE IF NOT EXISTS outcomes (
    key TEXT PRIMARY KEY, state TEXT, reason TEXT, wants_ocr INTEGER, facts BLOB
);
CREATE TABLE IF NOT EXISTS marks (key TEXT PRIMARY KEY, value TEXT)
"""
# Not pickle: a vault may come from someone else, with its cache.
_decode_facts = msgspec.msgpack.Decoder(Facts).decode


class Outcome(NamedTuple):
    state: str  # "read", "skipped" or "failed"
    reason: str = ""  # for a file that was read, its warnings
    wants_ocr: bool = False


def cache_file(layout: Layout) -> Path:
    return layout.private / "cache.sqlite"


class Cache:
    def __init__(self, layout: Layout) -> None:
        self._db = database.connect(cache_file(layout), CACHE_SCHEMA, _VERSION, timeout=60)
        # Not in the schema, because a new version of that would throw away hours of OCR.
        self._db.execute("CREATE TABLE IF NOT EXISTS arrivals (path TEXT PRIMARY KEY)")
        self._loaded: dict[str, Facts] = {}

    def close(self) -> None:
        self._db.close()

    def files(self) -> dict[str, tuple[str, str, str]]:
        """For each file seen before: its stamp, its reader and its SHA-256."""
        return {row[0]: row[1:] for row in self._db.execute("SELECT * FROM files")}

    def remember_files(self, rows: Iterable[tuple[str, str, str, str]]) -> None:
        self._many("REPLACE INTO files VALUES (?, ?, ?, ?)", rows)

    def outcomes(self) -> dict[str, Outcome]:
        rows = self._db.execute("SELECT key, state, reason, wants_ocr FROM outcomes")
        return {key: Outcome(state, reason, bool(ocr)) for key, state, reason, ocr in rows}

    def store(self, key: str, outcome: Outcome, facts: bytes) -> None:
        self._db.execute("REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?)", (key, *outcome, facts))

    def load_ahead(self, keys: Iterable[str]) -> None:
        self._loaded = {key: self.facts(key) for key in keys}

    def facts(self, key: str) -> Facts:
        if key in self._loaded:
            return self._loaded.pop(key)
        row = self._db.execute("SELECT facts FROM outcomes WHERE key = ?", (key,)).fetchone()
        return _decode_facts(row[0] if row else b"")

    def keep_only(self, hashes: set[str], paths: set[str]) -> None:
        keys = [key for (key,) in self._db.execute("SELECT key FROM outcomes")]
        self._many(
            "DELETE FROM outcomes WHERE key = ?", ((k,) for k in keys if k[:64] not in hashes)
        )
        self._many("DELETE FROM files WHERE path = ?", ((p,) for p in self.files().keys() - paths))

    def fingerprints(self) -> dict[str, str]:
        """A fingerprint of the inputs of each finished piece of work, such as a note."""
        return dict(self._db.execute("SELECT * FROM marks"))

    def save_fingerprints(self, fingerprints: dict[str, str]) -> None:
        self._many("REPLACE INTO marks VALUES (?, ?)", fingerprints.items())

    def arrivals(self) -> list[str]:
        """The paths of the new notes that Home has not shown yet."""
        return [path for (path,) in self._db.execute("SELECT path FROM arrivals")]

    def add_arrivals(self, paths: Iterable[str]) -> None:
        self._many("REPLACE INTO arrivals VALUES (?)", zip(paths))

    def clear_arrivals(self) -> None:
        self._db.execute("DELETE FROM arrivals")

    def _many(self, statement: str, rows: Iterable[tuple[str, ...]]) -> None:
        if listed := list(rows):
            with self._db:
                self._db.execute("BEGIN")
                self._db.executemany(statement, listed)
