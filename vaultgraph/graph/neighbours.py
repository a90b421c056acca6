"""Finds a node's neighbours for `explain`, and its dependents for `affected`."""

from collections.abc import Iterable

from vaultgraph.graph import store
from vaultgraph.model import RANK, RELATIONS, Link, Node
from vaultgraph.results.graph import Dependent, Explanation, Impact, Neighbour
from vaultgraph.text.normalize import one_line, shorten
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index

_SUMMARY_LENGTH = 900


def explain(index: Index, node: Node) -> Explanation:
    outgoing = store.links(index, "source = ?", (node.id,))
    incoming = store.links(index, "target = ?", (node.id,))
    nodes = store.nodes(index, [k.target for k in outgoing] + [k.source for k in incoming])
    return Explanation(
        node,
        _summary(index, node),
        _sorted(Neighbour(link, nodes[link.target]) for link in outgoing),
        _sorted(Neighbour(link, nodes[link.source]) for link in incoming),
    )


def affected(index: Index, node: Node, depth: int, only: store.LinkFilter) -> Impact:
    """Follow dependencies backwards from the node and from everything that it contains."""
    relations = only.relations or [name for name, row in RELATIONS.items() if row.depends]
    where, values = store.LinkFilter(relations, only.provenances).sql()
    frontier = _with_parts(index, node.id)
    seen, found = set(frontier), list[tuple[int, Link]]()
    for level in range(1, depth + 1):
        query = f"target IN {store.ANY_OF} AND {where}"
        links = store.links(index, query, (store.listed(frontier), *values))
        frontier = set()
        for link in sorted(links, key=lambda link: link.confidence.doubt):
            if link.source not in seen:
                seen.add(link.source)
                frontier.add(link.source)
                found.append((level, link))
        if not frontier:
            break
    nodes = store.nodes(index, seen)
    dependents = [Dependent(nodes[link.source], link, level) for level, link in found]
    dependents.sort(key=lambda it: (it.depth, it.node.source_file or "", it.node.label))
    return Impact(node, tuple(dependents))


def _with_parts(index: Index, id: str) -> set[str]:
    rows = index.db.execute(
        "WITH RECURSIVE parts (id) AS (VALUES (?) UNION SELECT target FROM links, parts"
        " WHERE source = id AND relation = 'contains') SELECT id FROM parts",
        (id,),
    )
    return {part for (part,) in rows}


def _sorted(neighbours: Iterable[Neighbour]) -> tuple[Neighbour, ...]:
    def rank(it: Neighbour) -> tuple[int, str, int, str]:
        relation = it.link.relation
        return RANK.get(relation, len(RANK)), relation, it.link.confidence.doubt, it.node.label

    return tuple(sorted(neighbours, key=rank))


def _summary(index: Index, node: Node) -> str:
    """Return the note's abstract, or else the start of its text."""
    from vaultgraph.vault.note.escape import plain

    note = (disk.read(index.layout.root / node.note) or b"").decode(errors="replace")
    block = note.partition("<!-- vg:begin links")[2].partition("<!-- vg:end links")[0]
    _, found, rest = block.replace("\r", "").partition("> [!abstract]")
    if found:
        text = one_line(plain(rest.partition("\n")[2].partition("\n\n")[0]))
    else:
        rows = index.db.execute(
            "SELECT text FROM passages JOIN nodes USING (note) WHERE id = ? AND role != 'card'"
            " ORDER BY number LIMIT 3",
            (node.id,),
        ).fetchall()
        text = "\n".join(text for (text,) in rows[:2]) + " …" * (len(rows) > 2)
    return text if len(text) <= _SUMMARY_LENGTH else shorten(text, _SUMMARY_LENGTH) + " …"
