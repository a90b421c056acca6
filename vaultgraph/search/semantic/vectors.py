"""Caches the vectors of a vault's texts in SQLite, by text hash. The file may be deleted."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vaultgraph.graph.store import ANY_OF, listed
from vaultgraph.search.semantic.embedding import Model, Vectors
from vaultgraph.vault.index import database

_VERSION = 1
# A text's vector takes a byte per dimension, and a word's a bit. Every question reads all of the
# first table and little of the second.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS wholes (key INTEGER PRIMARY KEY, vector BLOB);
CREATE TABLE IF NOT EXISTS words (key INTEGER PRIMARY KEY, signs BLOB)
"""
_BATCH = 64
_MOST_THREADS = 8

Progress = Callable[[str, int, int], None]


class VectorStore:
    """Embeds the `texts` that are not cached yet. Works in memory if the file is unusable."""

    def __init__(self, path: Path, model: Model, texts: Iterable[str], progress: Progress) -> None:
        self._path, self._model = path, model
        self.keys = {text: self._key(text) for text in texts}
        for place in (path, path, None):
            try:
                self._db = database.connect(place, _SCHEMA, _VERSION)
                try:
                    self._embed_missing(progress)
                except BaseException:
                    self.close()
                    raise
                return
            except sqlite3.Error as error:
                if place is None:
                    raise
                if database.is_damage(error, path, _SCHEMA):
                    database.discard(path)

    def close(self) -> None:
        self._db.close()

    def closeness(self, texts: Iterable[str], vector: Vectors) -> Vectors:
        """Return the cosine of `vector` with each text."""
        # Use integers, so that the result does not depend on a row's position.
        products = np.einsum("ij,j->i", self._matrix, _quantized(vector), dtype=np.int32)
        cosines = products / (self._lengths * max(1, np.linalg.norm(_quantized(vector))))
        return np.asarray(cosines[[self._rows[self.keys[text]] for text in texts]], np.float32)

    def words(self, texts: Collection[str]) -> Iterator[tuple[str, Vectors]]:
        """Yield each text with a matrix that has one row of 1 and -1 for each of its words."""
        query = f"SELECT key, signs FROM words WHERE key IN {ANY_OF}"
        try:
            signs = dict(self._db.execute(query, (listed(self.keys[text] for text in texts),)))
        except sqlite3.DatabaseError:  # the API retries, which rebuilds the file
            self.close()
            database.discard(self._path)
            raise
        size = self._model.size
        for text in texts:
            packed = np.frombuffer(signs[self.keys[text]], np.uint8).reshape(-1, (size + 7) // 8)
            yield text, np.unpackbits(packed, axis=1, count=size).astype(np.float32) * 2 - 1

    def _key(self, text: str) -> int:
        digest = hashlib.blake2b(text.encode(), digest_size=8, key=self._model.fingerprint)
        return int.from_bytes(digest.digest(), signed=True)

    def _embed_missing(self, progress: Progress) -> None:
        self._db.execute("PRAGMA busy_timeout = 10000")
        wholes = dict(self._db.execute("SELECT key, vector FROM wholes"))
        missing = [text for text, key in self.keys.items() if key not in wholes]
        with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
            for start in range(0, len(missing), _BATCH):
                progress("Embedding passages", start, len(missing))
                batch = missing[start : start + _BATCH]
                made = list(pool.map(self._model.embed, batch))
                with self._db:  # each batch is kept, so a run that is stopped loses little
                    self._db.execute("BEGIN IMMEDIATE")
                    for text, (whole, _, each) in zip(batch, made, strict=True):
                        key, signs = self.keys[text], np.packbits(each > 0, axis=1).tobytes()
                        wholes[key] = _quantized(whole).tobytes()
                        self._db.execute("REPLACE INTO wholes VALUES (?, ?)", (key, wholes[key]))
                        self._db.execute("REPLACE INTO words VALUES (?, ?)", (key, signs))
        if missing:
            progress("Embedding passages", len(missing), len(missing))
        self._rows = {key: row for row, key in enumerate(dict.fromkeys(self.keys.values()))}
        if missing and (stale := wholes.keys() - self._rows.keys()):
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                for table in ("wholes", "words"):
                    self._db.execute(f"DELETE FROM {table} WHERE key IN {ANY_OF}", (listed(stale),))
        joined = b"".join(wholes[key] for key in self._rows)
        self._matrix = np.frombuffer(joined, np.int8).reshape(-1, self._model.size)
        squares = np.einsum("ij,ij->i", self._matrix, self._matrix, dtype=np.int32)
        self._lengths = np.sqrt(np.maximum(squares, 1))
        # Hold a read transaction, so that another query's pruning cannot remove our rows.
        self._db.execute("BEGIN")
        self._db.execute("SELECT 1 FROM words LIMIT 1").fetchall()


def _quantized(vector: Vectors) -> NDArray[np.int8]:
    return np.asarray(np.round(vector * (127 / max(1e-9, np.abs(vector).max()))), np.int8)
