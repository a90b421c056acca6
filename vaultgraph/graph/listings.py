"""Lists nodes, topics and relations for an interactive front end."""

from collections.abc import Collection

from vaultgraph.graph import store
from vaultgraph.graph.store import LinkFilter
from vaultgraph.model import SHARED_KINDS, Node
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.names import name_key

_MOST_WORDS = 12
# Counting links costs more than matching names, so only this many matches are ranked by them.
_SHORTLIST = 200


def complete(index: Index, text: str, limit: int) -> tuple[Node, ...]:
    """Find names that contain each word: exact matches first, then prefix matches."""
    key = name_key(one_line(clean(text)))
    words = key.split()[:_MOST_WORDS]
    if not words:
        return ()

    def best(test: str, *values: str) -> list[str]:
        rows = index.db.execute(
            "SELECT id FROM (SELECT note, max((name = ?) + (instr(name, ?) = 1)"
            " + (instr(' ' || name, ?) > 0)) AS fit, min(length(name)) AS size FROM names"
            f" WHERE rank BETWEEN 1 AND 3 AND {test} GROUP BY +note ORDER BY fit DESC, size"
            " LIMIT ?) JOIN nodes USING (note) ORDER BY fit DESC, kind != 'paper',"
            " (SELECT count(*) FROM links WHERE target = id) DESC, label, id LIMIT ?",
            (key, key, f" {key}", *values, max(limit, _SHORTLIST), limit),
        )
        return [id for (id,) in rows]

    # Try prefix matches first, because they rank highest and need no scan of all names.
    ids = best("name BETWEEN ? AND ?", key, key + "\U0010ffff")
    if len(ids) < limit:
        ids = best(" AND ".join(["instr(name, ?)"] * len(words)), *words)
    return store.nodes_in_order(index, ids)


def recent(index: Index, limit: int, kinds: Collection[str], only: LinkFilter) -> tuple[Node, ...]:
    """List the newest nodes. With no filter, leave out symbols, packages and shared notes."""
    where, values = _having_link(only)
    if kinds or not values:
        where += f" AND kind {'IN' if kinds else 'NOT IN'} {store.ANY_OF}"
        values.append(store.listed(kinds or [*SHARED_KINDS, "class", "function", "package"]))
    rows = index.db.execute(
        f"SELECT id FROM nodes WHERE {where}"
        " ORDER BY added DESC, kind = 'tweet', date DESC, label, id LIMIT ?",
        (*values, limit),
    )
    return store.nodes_in_order(index, [id for (id,) in rows])


def linked(index: Index, ids: Collection[str], only: LinkFilter) -> frozenset[str]:
    where, values = _having_link(only)
    query = f"SELECT id FROM nodes WHERE id IN {store.ANY_OF} AND {where}"
    return frozenset(id for (id,) in index.db.execute(query, (store.listed(ids), *values)))


def _having_link(only: LinkFilter) -> tuple[str, list[str]]:
    """Return an SQL condition on `nodes`: the node has a link that passes the filter."""
    where, values = only.sql()
    if not values:
        return "1", []
    tests = (
        f"EXISTS (SELECT 1 FROM links WHERE {end} = nodes.id AND {where})"
        for end in ("source", "target")
    )
    return f"({' OR '.join(tests)})", values * 2


def topic_sizes(index: Index, limit: int) -> dict[str, int]:
    rows = index.db.execute(
        "SELECT path, size FROM (SELECT note, min(topic) AS topic, count(*) AS size FROM members"
        " WHERE topic NOT NULL GROUP BY note) JOIN notes ON number = note WHERE problem = ''"
        " ORDER BY size DESC, topic LIMIT ?",
        (limit,),
    )
    return {path.rpartition("/")[2].removesuffix(".md"): size for path, size in rows}


def relations(index: Index) -> dict[str, int]:
    query = "SELECT relation, count(*) FROM links GROUP BY 1 ORDER BY 2 DESC, 1"
    return dict(index.db.execute(query))
