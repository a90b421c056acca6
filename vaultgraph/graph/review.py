"""The links that a person should look at, and those that they have settled."""

from vaultgraph.graph import store
from vaultgraph.results.status import ReviewItem
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.names import digest

DOUBTFUL = "confidence = 'AMBIGUOUS' AND verdict = ''"
SETTLED = "verdict != ''"
GENERATED = "(origin != 'user' OR verdict != '')"


def review_items(index: Index, where: str, values: tuple[str, ...] = ()) -> tuple[ReviewItem, ...]:
    """The most consequential first: the links between well-connected notes."""
    rows = index.db.execute(
        f"SELECT {store.LINK_COLUMNS}, verdict FROM all_links AS own WHERE {where} ORDER BY"
        " (SELECT count(*) FROM links WHERE target = own.target)"
        " + (SELECT count(*) FROM links WHERE target = own.source) DESC, source, target, relation",
        values,
    ).fetchall()
    nodes = store.nodes(index, {id for row in rows for id in row[:2]})
    return tuple(
        ReviewItem(
            digest(" ".join(row[:3]))[:8],
            store.link_from(row),
            nodes[row[0]],
            nodes[row[1]],
            row[-1],
        )
        for row in rows
    )
