"""Selects candidate passages from the index, in an order that depends only on the notes."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vaultgraph.graph.store import ANY_OF, listed
from vaultgraph.search.lexicon import QueryTerm
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.names import name_key

_JOINED = "JOIN notes ON notes.number = passages.note JOIN all_nodes nodes ON nodes.id = notes.node"
_SCORED = "SELECT rowid, bm25(words, 1, 0.6, 0.4) FROM words WHERE words MATCH ?"
# SQLite scores about 500 passages in a millisecond.
_MOST_SCORED = 5000
_MOST_NAMED = 4


@dataclass(frozen=True, slots=True)
class NoteFilter:
    """Selects notes. An empty field allows every value."""

    kinds: Collection[str] = ()
    folder: str = ""
    since: str = ""

    def __bool__(self) -> bool:
        return bool(self.kinds or self.folder or self.since)

    def sql(self) -> tuple[str, list[str]]:
        """Return an SQL condition on the table `nodes`, and its parameters."""
        tests, values = ["1"], []
        if self.kinds:
            tests.append(f"kind IN {ANY_OF}")
            values.append(listed(self.kinds))
        folder = self.folder.replace("\\", "/").removeprefix("./").strip("/")
        if folder not in ("", "."):
            paths = ("source_file", "source_root || '/' || source_file", "nodes.path")
            tests.append("(" + " OR ".join(f"instr({path} || '/', ?) = 1" for path in paths) + ")")
            values += [f"{folder}/"] * len(paths)
        if self.since:
            tests.append("coalesce(nullif(date, ''), year || '-12-31', added) >= ?")
            values.append(self.since)
        return " AND ".join(tests), values


ANYWHERE = NoteFilter()


class Candidate(NamedTuple):
    """A passage. The order of the fields sorts candidates by note and line."""

    note: str
    line: int
    text: str
    heading: str
    role: str
    node: str
    label: str
    kind: str
    source_root: str | None
    source_file: str | None
    place: str | None
    number: int  # depends on the order of indexing, so it must not affect results


def load(
    index: Index, numbers: Iterable[int], only: NoteFilter, limit: int = -1
) -> list[Candidate]:
    where, values = only.sql()
    rows = index.db.execute(
        "SELECT notes.path, line, text, heading, role, nodes.id, label, kind, source_root,"
        " source_file, coalesce(nullif(passages.place, ''), nodes.place), passages.number"
        f" FROM passages {_JOINED} WHERE passages.number IN {ANY_OF} AND {where}"
        " ORDER BY 1, 2, 3 LIMIT ?",
        (listed(numbers), *values, limit),
    )
    return [Candidate(*row) for row in rows]


def named(index: Index, name: str, kinds: Collection[str] = ()) -> list[str]:
    """Return a few nodes with this name: papers first, then by how exactly it matches."""
    where, values = NoteFilter(kinds).sql()
    rows = index.db.execute(
        "SELECT node FROM names JOIN notes ON number = names.note JOIN nodes ON nodes.id = node"
        f" WHERE name = ? AND {where} GROUP BY node"
        " ORDER BY kind != 'paper', min(rank), nodes.path LIMIT ?",
        (name_key(name), *values, _MOST_NAMED),
    )
    return [node for (node,) in rows]


def openings(index: Index, nodes: Iterable[str], only: NoteFilter) -> list[Candidate]:
    """Return each node's abstract, or else its first passage."""
    query = (
        "SELECT passages.number FROM notes JOIN passages ON note = notes.number WHERE node = ?"
        " ORDER BY role = 'card', heading != 'Abstract', path, passages.number LIMIT 1"
    )
    return load(index, (n for node in nodes for (n,) in index.db.execute(query, (node,))), only)


def allowed(index: Index, only: NoteFilter, node: str = "") -> set[int]:
    where, values = only.sql()
    if node:
        where, values = f"{where} AND notes.node = ?", [*values, node]
    query = f"SELECT passages.number FROM passages {_JOINED} WHERE {where}"
    return {number for (number,) in index.db.execute(query, values)}


def of_node(
    index: Index, terms: Sequence[QueryTerm], only: NoteFilter, limit: int, node: str
) -> list[Candidate]:
    """Return all passages of a short note, or the best matches in a long one."""
    numbers = allowed(index, only, node)
    if len(numbers) <= 2 * limit:
        return load(index, numbers, only)
    query = f"{_SCORED} AND rowid BETWEEN ? AND ? AND +rowid IN {ANY_OF}"
    values = (_any(terms), min(numbers), max(numbers), listed(numbers))
    return _best(index, dict(index.db.execute(query, values)) if terms else {}, only, limit)


def matching(
    index: Index, terms: Sequence[QueryTerm], only: NoteFilter, limit: int
) -> list[Candidate]:
    """Return the vault's best matches by SQLite's own BM25."""
    where, values = only.sql()
    kept = f"EXISTS (SELECT 1 FROM passages {_JOINED} WHERE passages.number = words.rowid"
    query, values = (f"{_SCORED} AND {kept} AND {where})", values) if only else (_SCORED, [])
    scores: dict[int, float] = {}
    for step in _widening_searches(terms) if terms else ():
        for pattern in step:
            scores = dict(index.db.execute(query, (pattern, *values))) | scores
        if len(scores) >= limit:
            break
    return _best(index, scores, only, limit)


def _best(index: Index, scores: dict[int, float], only: NoteFilter, limit: int) -> list[Candidate]:
    cutoff = sorted(scores.values())[limit - 1] if len(scores) > limit else 0
    found = load(index, (number for number, score in scores.items() if score < cutoff), only)
    tied = [number for number, score in scores.items() if score == cutoff]
    return found + load(index, tied, only, limit - len(found))


def _widening_searches(terms: Sequence[QueryTerm]) -> list[list[str]]:
    """Return FTS patterns from narrow to wide. In a large vault the first usually suffices."""
    ordered = sorted(terms, key=lambda term: (term.count, term.stem))
    rare, scored = [], 0
    for term in ordered:
        scored += term.count
        if scored <= _MOST_SCORED:
            rare.append(term)
    common = ordered[len(rare) :]
    if not common:
        return [[_any(rare)]]
    wide = [[_all(common)], [_any(common)]][len(common) == 1 :]
    if rare:  # common words add to the score of what the rare ones find
        return [[f"({_any(rare)}) AND ({_any(common)})", _any(rare)], *wide]
    return [[f"{{title heading}}: ({_all(common)})"], *wide]


def _any(terms: Iterable[QueryTerm]) -> str:
    return " OR ".join(term.pattern for term in terms)


def _all(terms: Iterable[QueryTerm]) -> str:
    return " AND ".join(term.pattern for term in terms)
