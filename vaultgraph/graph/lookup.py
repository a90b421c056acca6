"""Resolves a name that a user typed to one node."""

from vaultgraph.errors import AmbiguousName, NotFound
from vaultgraph.graph import store
from vaultgraph.model import CODE_KINDS, Node
from vaultgraph.text.normalize import clean, fold, one_line
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.names import name_key

_NAMED = "SELECT rank, node FROM names JOIN notes ON number = note WHERE node NOT NULL AND"


def find(index: Index, name: str) -> Node:
    typed = one_line(clean(name))
    wanted = typed.removeprefix("[[").removesuffix("]]").removesuffix("()").replace("\\", "/")
    found = _exact(index, typed) or _exact(index, wanted.removeprefix("./"))
    found = found or (_in_file(index, wanted) if "::" in wanted else _loose(index, wanted))
    if not found:
        raise NotFound(f'no note is named "{typed}". {_advice(index, wanted)}')
    # Reading notes and concepts often share a paper's name, but the user means the paper.
    papers = [node for node in found if node.kind == "paper"]
    if len(papers) == 1 and not any(node.kind in CODE_KINDS for node in found):
        return papers[0]
    if len(found) > 1:
        found.sort(key=lambda node: (node.source_file or "", node.note))
        raise AmbiguousName(typed, tuple((_unique_name(n), f"{n.kind}: {n.label}") for n in found))
    return found[0]


def _exact(index: Index, name: str) -> list[Node]:
    rows = index.db.execute(f"{_NAMED} name = ?", (name_key(name),)).fetchall()
    best = min(rows, default=(0,))[0]
    return list(store.nodes(index, [name, *(id for rank, id in rows if rank == best)]).values())


def _in_file(index: Index, name: str) -> list[Node]:
    file, _, symbol = name.partition("::")
    rows = index.db.execute(f"{_NAMED} name = ?", (name_key(symbol),)).fetchall()
    nodes = store.nodes(index, (id for _, id in rows))
    ending = f"/{name_key(file.removeprefix('./'))}"
    ranks = {
        node: (name_key(f"/{node.source_file}") != ending, rank)
        for rank, id in sorted(rows, reverse=True)
        if name_key(f"/{(node := nodes[id]).source_root}/{node.source_file}").endswith(ending)
    }
    return [node for node, rank in ranks.items() if rank == min(ranks.values())]


def _loose(index: Index, name: str) -> list[Node]:
    """Match a title without punctuation, the end of a path, or whole words of a name."""
    if fold(name) and (found := _exact(index, fold(name))):
        return found
    key = name_key(name)
    if len(key) <= 2:
        return []
    query = f"{_NAMED} rank = 1 AND substr(name, -length(?1)) = ?1"
    rows = index.db.execute(query, (f"/{key}",)).fetchall()
    query = f"{_NAMED} rank = 1 AND instr(' ' || name || ' ', ?1)"
    rows = rows or index.db.execute(query, (f" {key} ",)).fetchall()
    return list(store.nodes(index, (id for _, id in rows)).values())


def _advice(index: Index, name: str) -> str:
    """Suggest a similar name, in case of a typo, or else a search."""
    from difflib import get_close_matches

    key = name_key(name)
    # Comparing is slow, so only names with the same first letter and about that length take part.
    rows = index.db.execute(
        "SELECT name, node FROM names JOIN notes ON number = note WHERE node NOT NULL AND rank = 1"
        " AND name BETWEEN ? AND ? AND abs(length(name) - ?) < 3",
        (key[:1], key[:1] + "\U0010ffff", len(key)),
    )
    ids = dict(rows)
    for close in get_close_matches(key, ids, 1, 0.8):
        for node in store.nodes(index, [ids[close]]).values():
            return f'Did you mean "{node.label}"?'
    return "To search the text, use `vaultgraph query`."


def _unique_name(node: Node) -> str:
    """Return a name that selects only this node."""
    is_symbol = node.kind in CODE_KINDS - {"file"}
    return f"{node.source_file}::{node.label}" if is_symbol else node.note
