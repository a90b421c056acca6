"""Lists the links that need the user's review, and those that have had it."""

import re

from vaultgraph.graph import neighbours, store
from vaultgraph.results.page import Doubt
from vaultgraph.results.status import ReviewItem
from vaultgraph.text.normalize import fold, one_line
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.names import digest
from vaultgraph.vault.note.escape import plain

DOUBTFUL = "confidence = 'AMBIGUOUS' AND verdict = ''"
SETTLED = "verdict != ''"
GENERATED = "(origin != 'user' OR verdict != '')"
_CONTEXT = 320
_MOST_ALTERNATIVES = 8


def review_items(index: Index, where: str, values: tuple[str, ...] = ()) -> tuple[ReviewItem, ...]:
    """Return the matching links, those between well-connected notes first."""
    rows = index.db.execute(
        f"SELECT {store.LINK_COLUMNS}, verdict FROM all_links AS own WHERE {where} ORDER BY"
        " (SELECT count(*) FROM links WHERE target = own.target)"
        " + (SELECT count(*) FROM links WHERE target = own.source) DESC, source, target, relation",
        values,
    ).fetchall()
    nodes = store.nodes(index, {id for row in rows for id in row[:2]})
    items = []
    for row in rows:
        key, link = digest(" ".join(row[:3]))[:8], store.link_from(row)
        items.append(ReviewItem(key, link, nodes[link.source], nodes[link.target], row[-1]))
    return tuple(items)


def doubt(index: Index, item: ReviewItem) -> Doubt:
    link = item.link
    alternatives = review_items(
        index,
        f"source = ? AND relation = ? AND quote = ? AND target != ? AND {DOUBTFUL}",
        (link.source, link.relation, link.quote or "", link.target),
    )
    candidates = tuple(
        (it, one_line(neighbours.explain(index, it.target).summary))
        for it in (item, *alternatives[:_MOST_ALTERNATIVES])
    )
    return Doubt(*_in_context(index, item), candidates)


def _in_context(index: Index, item: ReviewItem) -> tuple[str, str, str]:
    quote, place = item.link.quote or "", item.link.source_location or ""
    rows = index.db.execute(
        "SELECT text, passages.place, role FROM passages JOIN nodes USING (note)"
        " WHERE id = ? AND role != 'card' ORDER BY number",
        (item.source.id,),
    ).fetchall()
    text, start = "", 0
    for passage, at, role in rows:
        if _number(at) < _number(place):
            start = len(text)
        text += passage + ("\n" if role == "code" else " ")
    # The quote may occur twice, so start searching just before the link's location.
    for wording in (quote, plain(quote)) if fold(quote) else ():
        pattern = re.compile(r"\s*".join(map(re.escape, wording.split())))
        if found := pattern.search(text, start) or pattern.search(text):
            left, right = found.span()
            before, after = text[max(0, left - _CONTEXT) : left], text[right : right + _CONTEXT]
            gap = "\n" if "\n" in before and "\n" in after else " "
            if left > _CONTEXT:
                before = f"…{gap}{before.split(gap, 1)[-1]}"
            if len(text) > right + _CONTEXT:
                after = f"{after.rsplit(gap, 1)[0]}{gap}…"
            return before, found[0], after.rstrip()
    return "", quote, ""


def _number(place: str) -> int:
    return int(place[1:]) if place[1:].isdecimal() else 0
