"""Stems words with SQLite's tokenizer, so that they match the index exactly."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing

from vaultgraph.vault.index.schema import SCHEMA

_TOKENIZER = SCHEMA[SCHEMA.index("tokenize =") :].split("'")[1]


def stems(words: Iterable[str]) -> dict[str, str]:
    """Map each word to its stem, or to its first token's stem if SQLite splits it."""
    distinct = list(dict.fromkeys(words))
    with closing(scratch(distinct)) as db:
        rows = db.execute("SELECT doc, term FROM places WHERE offset = 0")
        return {distinct[number]: stem for number, stem in rows}


def scratch(texts: Sequence[str]) -> sqlite3.Connection:
    """Index `texts` in memory. The table `places` has a row (term, doc, offset) per word."""
    db = sqlite3.connect(":memory:")
    db.execute(
        "CREATE VIRTUAL TABLE texts USING fts5"
        f" (text, content = '', columnsize = 0, tokenize = '{_TOKENIZER}')"
    )
    db.execute("CREATE VIRTUAL TABLE places USING fts5vocab (texts, instance)")
    with db:
        db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))
    return db
