"""Stores replies as they arrive, so an interruption loses none, and holds the agents' tasks."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from vaultgraph.results.status import Pending
from vaultgraph.vault.index import database
from vaultgraph.vault.layout import Layout
from vaultgraph.vault.note.model_readings import Reading

if TYPE_CHECKING:
    from vaultgraph.deep.tasks import Task

_T = TypeVar("_T")
_VERSION = 2
_SCHEMA = """
CREATE TABLE IF NOT EXISTS readings (
    kind TEXT, version TEXT, parts INTEGER, part INTEGER, reading BLOB,
    PRIMARY KEY (kind, version, parts, part)
);
CREATE TABLE IF NOT EXISTS concepts (name TEXT PRIMARY KEY);
-- `state` is 'open', 'done', 'skipped', or 'aside' for one that an agent holds and that is not on
-- offer now. `taken` is when it was last handed out, and `cause` why it was skipped.
CREATE TABLE IF NOT EXISTS tasks (
    id TEXT PRIMARY KEY, about TEXT, task BLOB, state TEXT, taken REAL, tries INTEGER, cause TEXT
);
-- What else the last pass left undone.
CREATE TABLE IF NOT EXISTS unfinished (about TEXT, cause TEXT);
CREATE TABLE IF NOT EXISTS screened (sha256 TEXT PRIMARY KEY, has_secret INTEGER);
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value)
"""
_encode = msgspec.msgpack.encode
_UNCOLLECTED = Pending("the agents' replies", "`vaultgraph work next` has yet to take them up")


def journal_file(layout: Layout) -> Path:
    return layout.private / "model.sqlite"


def replies_kept(layout: Layout) -> int:
    """Return a number that changes whenever a reply is stored."""
    return _query(layout, Journal.latest) or 0


def kept_readings(layout: Layout) -> list[Reading]:
    return _query(layout, Journal.readings) or []


def reopen_tasks(layout: Layout) -> None:
    _query(layout, Journal.reopen)


def work_left(layout: Layout) -> tuple[int, tuple[Pending, ...]]:
    """Return the number of open tasks for agents, and whatever else is unfinished."""

    def left(journal: Journal) -> tuple[int, tuple[Pending, ...]]:
        tasks = len(journal.listed("open"))
        return tasks, journal.pending() + (_UNCOLLECTED,) * (journal.left_tasks() and not tasks)

    with suppress(*database.FAILURES):  # on a read-only disk, no work is under way
        return _query(layout, left) or (0, ())
    return 0, ()


def _query(layout: Layout, query: Callable[["Journal"], _T]) -> _T | None:
    """Query the journal if it exists. Discard a damaged one: applied replies are in the notes."""
    if not journal_file(layout).exists():
        return None
    try:
        with closing(Journal(layout)) as journal:
            return query(journal)
    except database.FAILURES as error:
        if not database.is_damage(error, journal_file(layout), _SCHEMA):
            raise
        database.discard(journal_file(layout))
        return None


class Journal:
    def __init__(self, layout: Layout) -> None:
        path = journal_file(layout)
        try:
            self._db = database.connect(path, _SCHEMA, _VERSION, timeout=60)
        except database.FAILURES as error:
            if not database.is_damage(error, path, _SCHEMA):
                raise
            database.discard(path)
            self._db = database.connect(path, _SCHEMA, _VERSION, timeout=60)
        self._db.execute("PRAGMA busy_timeout = 60000")

    def close(self) -> None:
        self._db.close()

    def latest(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(rowid), 0) FROM readings").fetchone()[0])

    def readings(self) -> list[Reading]:
        decode = msgspec.msgpack.Decoder(Reading).decode
        rows = self._db.execute("SELECT reading FROM readings ORDER BY kind, version, parts, part")
        return [decode(reading) for (reading,) in rows]

    def keep(self, readings: Iterable[Reading], task: str = "") -> None:
        """Store readings and mark `task` as done. A reading that is already stored is kept."""
        with self._transaction():
            for it in readings:
                row = (it.kind, it.version, it.parts, it.part, _encode(it))
                self._db.execute("INSERT OR IGNORE INTO readings VALUES (?, ?, ?, ?, ?)", row)
                self._add_concepts(concepts_in(it))
            self._db.execute("UPDATE tasks SET state = 'done' WHERE id = ?", (task,))

    def concepts(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT name FROM concepts ORDER BY rowid")]

    def awaits(self, tasks: list["Task"]) -> bool:
        """Whether any of these is neither answered nor skipped."""
        settled = self.listed("skipped") | self.listed("done")
        return any(task.id not in settled for task in tasks)

    def offer(self, tasks: list["Task"], concepts: Iterable[str], budget: int) -> None:
        """Make these the open tasks. One that an agent holds stays with that agent."""
        with self._transaction():
            self._db.execute("DELETE FROM tasks WHERE state = 'open' AND taken = 0")
            self._db.execute("UPDATE tasks SET state = 'aside' WHERE state = 'open'")
            self._db.executemany(
                "INSERT INTO tasks VALUES (?, ?, ?, 'open', 0, 0, '')"
                " ON CONFLICT (id) DO UPDATE SET state = 'open' WHERE state = 'aside'",
                ((task.id, task.about, _encode(task)) for task in tasks),
            )
            self._db.execute("DELETE FROM concepts")
            self._add_concepts(concepts)
            self._db.execute("REPLACE INTO meta VALUES ('token_budget', ?)", (budget,))

    def token_budget(self) -> int | None:
        """Return the token budget of the build that last offered tasks, if any."""
        row = self._db.execute("SELECT value FROM meta WHERE key = 'token_budget'").fetchone()
        return row[0] if row else None

    def take(self, lease: float) -> "Task | None":
        """Claim an open task that no one has claimed in the last `lease` seconds."""
        with self._transaction():
            now = time.time()
            row = self._db.execute(
                "SELECT id FROM tasks WHERE state = 'open' AND (taken <= ? OR taken > ?)"
                " ORDER BY taken, rowid LIMIT 1",
                (now - lease, now + 3600),  # the clock may have been set back
            ).fetchone()
            if row is None:
                return None
            self._db.execute("UPDATE tasks SET taken = ? WHERE id = ?", (now, row[0]))
            found = self.task(row[0])
        return found[0] if found else None

    def task(self, id: str) -> "tuple[Task, str] | None":
        """The task and its state."""
        from vaultgraph.deep.tasks import Task

        row = self._db.execute("SELECT task, state FROM tasks WHERE id = ?", (id,)).fetchone()
        return (msgspec.msgpack.decode(row[0], type=Task), row[1]) if row else None

    def count_try(self, id: str) -> int:
        with self._transaction():
            self._db.execute(
                "UPDATE tasks SET tries = tries + 1, taken = ? WHERE id = ?", (time.time(), id)
            )
            row = self._db.execute("SELECT tries FROM tasks WHERE id = ?", (id,)).fetchone()
        return row[0] if row else 0

    def skip(self, id: str, cause: str) -> None:
        self._db.execute(
            "UPDATE tasks SET state = 'skipped', cause = ? WHERE id = ? AND state != 'done'",
            (cause, id),
        )

    def leave(self, pending: Iterable[Pending], tasks: int) -> None:
        """Record what a pass left unfinished, replacing the previous pass's record."""
        with self._transaction():
            self._db.execute("DELETE FROM unfinished")
            rows = ((it.about, it.cause) for it in pending)
            self._db.executemany("INSERT INTO unfinished VALUES (?, ?)", rows)
            self._db.execute("REPLACE INTO meta VALUES ('tasks', ?)", (tasks,))

    def left_tasks(self) -> bool:
        """Whether the last pass ended with tasks for agents, so that another has to follow."""
        return bool(self._db.execute("SELECT 1 FROM meta WHERE key = 'tasks' AND value").fetchone())

    def pending(self) -> tuple[Pending, ...]:
        rows = self._db.execute(
            "SELECT about, cause FROM tasks WHERE state = 'skipped'"
            " UNION ALL SELECT about, cause FROM unfinished"
        )
        return tuple(Pending(*row) for row in rows)

    def settled(self) -> tuple[int, list[str]]:
        """Return a value that changes whenever a task is answered or skipped."""
        return self.latest(), list(self.listed("skipped"))

    def screened(self) -> dict[str, bool]:
        """For each picture that was screened, by its SHA-256: whether it shows a credential."""
        return {sha256: bool(found) for sha256, found in self._db.execute("SELECT * FROM screened")}

    def keep_screened(self, sha256: str, has_secret: bool) -> None:
        self._db.execute("REPLACE INTO screened VALUES (?, ?)", (sha256, has_secret))

    def reopen(self) -> None:
        """Forget which tasks were skipped or done, so that all that is missing is offered."""
        self._db.execute("DELETE FROM tasks WHERE state IN ('done', 'skipped')")

    def listed(self, state: str) -> dict[str, str]:
        """Return the description of each task in this state, by id."""
        query = "SELECT id, about FROM tasks WHERE state = ? ORDER BY rowid"
        return dict(self._db.execute(query, (state,)))

    def _add_concepts(self, names: Iterable[str]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO concepts VALUES (?)", ((n,) for n in names))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield


def concepts_in(reading: Reading) -> list[str]:
    return [it.name for it in reading.findings if it.relation == "about" and not it.missed]
