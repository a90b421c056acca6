"""Opens SQLite files that may be deleted or damaged at any time, since they can be made again."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import msgspec

# The file is sound as far as anyone knows, but cannot be used just now.
_UNAVAILABLE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
# These may mean damage, but a faulty statement of ours gives them too.
_DOUBTFUL = {sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH}
# What using a derived file may raise.
FAILURES = (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError)


def connect(
    path: Path | None, schema: str, version: int, *, timeout: float = 0
) -> sqlite3.Connection:
    """Open `path`, or a database in memory. One of another version is emptied first.

    Whoever creates the file, or is the last to close it, has it alone for a moment. SQLite does
    not always wait for that by itself, so this tries again for `timeout` seconds.
    """
    give_up = time.monotonic() + timeout
    while True:
        try:
            return _connect(path, schema, version)
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= give_up:
                raise
        time.sleep(0.05)


def _connect(path: Path | None, schema: str, version: int) -> sqlite3.Connection:
    db = sqlite3.connect(path or ":memory:", timeout=0.2, isolation_level=None)
    try:
        found = db.execute("PRAGMA user_version").fetchone()[0]
        if found not in (0, version) and path:
            db.close()
            discard(path)
            db, found = sqlite3.connect(path, timeout=0.2, isolation_level=None), 0
        db.execute("PRAGMA synchronous = NORMAL")
        if found != version:
            db.execute("PRAGMA journal_mode = WAL")  # readers go on while a build writes
            db.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")
    except BaseException:
        db.close()
        raise
    return db


def is_unavailable(error: Exception) -> bool:
    """Whether the file is busy, read-only or on a full disk."""
    return _code(error) in _UNAVAILABLE


def is_damage(error: Exception, path: Path, schema: str) -> bool:
    """Whether `error`, one of `FAILURES`, means that the file must be made anew."""
    if is_unavailable(error) or isinstance(error, sqlite3.ProgrammingError):
        return False
    return _code(error) not in _DOUBTFUL or not _is_sound(path, schema)


def discard(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            path.with_name(path.name + suffix).unlink()


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _is_sound(path: Path, schema: str) -> bool:
    query = "SELECT type, name, sql FROM sqlite_master"
    try:
        with closing(sqlite3.connect(path)) as db, closing(connect(None, schema, 1)) as model:
            parts = set(model.execute(query))
            for name in (name for type, name, _ in parts if type == "table"):
                db.execute(f"SELECT * FROM {name} LIMIT 1")
            verdict = db.execute("PRAGMA integrity_check(1)").fetchone()
            return parts <= set(db.execute(query)) and verdict == ("ok",)
    except FAILURES as error:
        return is_unavailable(error)
