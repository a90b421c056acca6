"""Reads nodes and links from the index, in an order that depends only on the notes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from vaultgraph.model import Link, Node, Provenance
from vaultgraph.vault.index.index import Index

LINK_COLUMNS = (
    "source, target, relation, confidence, origin, source_root, source_file, place, quote"
)
_PROVENANCES = {provenance.value: provenance for provenance in Provenance}
# For `x IN ...` with any number of values, passed as one parameter made by `listed`.
ANY_OF = "(SELECT value FROM json_each(?))"

Row = tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class LinkFilter:
    """Selects links. An empty field allows every value."""

    relations: Collection[str] = ()
    provenances: Collection[str] = ()

    def sql(self) -> tuple[str, list[str]]:
        columns = {"relation": self.relations, "confidence": self.provenances}
        tests = [f"{column} IN {ANY_OF}" for column, values in columns.items() if values]
        return " AND ".join(tests) or "1", [listed(v) for v in columns.values() if v]


def listed(values: Iterable[object]) -> str:
    return msgspec.json.encode(list(values)).decode()


def nodes(index: Index, ids: Iterable[str] | None = None) -> dict[str, Node]:
    return {row[0]: Node(*row) for row in node_rows(index, ids)}


def nodes_in_order(index: Index, ids: Sequence[str]) -> tuple[Node, ...]:
    found = nodes(index, ids)
    return tuple(found[id] for id in ids)


def node_rows(index: Index, ids: Iterable[str] | None = None) -> Iterator[Row]:
    """Yield the field values of each `Node`."""
    where, values = ("1", []) if ids is None else (f"id IN {ANY_OF}", [listed(ids)])
    table = "nodes" if ids is None else "all_nodes"  # a search may have led to a view
    rows = index.db.execute(
        "SELECT id, label, kind, path, source_root, source_file, place,"
        " (SELECT min(topic) FROM members WHERE node = id), also_in, authors, year, orphaned"
        f" FROM {table} WHERE {where} ORDER BY id",
        values,
    )
    for id, label, kind, path, root, file, place, topic, also_in, authors, year, gone in rows:
        also_in = tuple(also_in.split("\0")) if also_in else ()
        authors = tuple(authors.split("\0")) if authors else ()
        yield id, label, kind, path, root, file, place, topic, also_in, authors, year, bool(gone)


def notes_of_source(index: Index, root: str, file: str) -> tuple[str, ...]:
    """Return the paths of the notes that were made from a source file."""
    rows = index.db.execute(
        "SELECT notes.path FROM sources JOIN notes ON number = note"
        " WHERE root = ? AND sources.path = ? ORDER BY 1",
        (root, file),
    )
    return tuple(path for (path,) in rows)


def links(index: Index, where: str = "1", values: Sequence[object] = ()) -> list[Link]:
    return list(map(link_from, link_rows(index, where, values)))


def link_rows(index: Index, where: str = "1", values: Sequence[object] = ()) -> list[Row]:
    """Return the field values of each `Link`, ordered by source, target and relation."""
    rows = index.db.execute(f"SELECT {LINK_COLUMNS} FROM links WHERE {where}", values).fetchall()
    keys = [f"{row[0]}\0{row[1]}\0{row[2]}" for row in rows]  # quicker to sort than tuples
    kept = dict(zip(keys, rows, strict=True))
    if len(kept) < len(rows):  # merged notes can each hold the same link
        for key, row in zip(keys, rows, strict=True):
            if kept[key] is not row:
                kept[key] = max(kept[key], row, key=_precedence)
    return [kept[key] for key in sorted(kept)]


def link_from(row: Sequence[Any]) -> Link:
    return Link(row[0], row[1], row[2], _PROVENANCES[row[3]], *row[4:9])


def _precedence(row: Row) -> tuple[object, ...]:
    """Prefer the user's own link, then the most certain. The other fields only break ties."""
    link = link_from(row)
    return link.origin == "user", -link.confidence.doubt, *(value or "" for value in row[4:])
