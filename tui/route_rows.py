"""A route as a chain, and an impact as a tree."""

from collections import defaultdict
from collections.abc import Iterator

from textual.content import Content
from vaultgraph_tui.entry_list import ListEntry, Row
from vaultgraph_tui.messages import Location
from vaultgraph_tui.text import (
    MUTED,
    SIGNS,
    counted,
    dotted,
    line,
    quotation,
    receipt,
    relation_label,
    sign,
    styled,
)

from vaultgraph import Dependent, Impact, Node, Route


def chain(route: Route) -> list[Row]:
    rows = [_stop(route.nodes[0])]
    for link, node in zip(route.links, route.nodes[1:], strict=True):
        colour, arrow = SIGNS[link.confidence][1], "▼" if link.target == node.id else "▲"
        head = styled(f"{arrow}   {relation_label(link.relation)}  ", f"bold {colour}")
        head += sign(link.confidence) + " " + receipt(link, file=True)
        entry = ListEntry(head, body=quotation(link), lead=styled("│   ", colour))
        rows += [_rail(colour), Row(entry, Location.of_link(link, link.source)), _rail(colour)]
        rows.append(_stop(node))
    return rows


def route_row(number: int, route: Route) -> Row:
    via = " › ".join(node.label for node in route.nodes[1:-1])
    signs = Content("").join(sign(link.confidence) for link in route.links)
    tail = signs + styled(f" {counted(len(route.links), 'hop')}", MUTED)
    return Row(ListEntry(line(f"{number}. " + (f"via {via}" if via else "direct")), tail), route)


def tree(impact: Impact) -> list[Row]:
    """What rests on a part of the node hangs from the node itself."""
    children: dict[str, list[Dependent]] = defaultdict(list)
    for it in impact.affected:
        children[it.link.target if it.depth > 1 else impact.node.id].append(it)

    def branches(id: str, guides: str) -> Iterator[Row]:
        for it in children[id]:
            is_last = it is children[id][-1]
            head = styled(guides + ("└─ " if is_last else "├─ "), MUTED) + sign(it.link.confidence)
            tail = line(dotted(relation_label(it.link.relation), it.node.kind), MUTED)
            entry = ListEntry(head + " " + line(it.node.label), tail)
            yield Row(entry, Location.of_link(it.link, it.node.id))
            yield from branches(it.node.id, guides + ("   " if is_last else "│  "))

    return [_stop(impact.node), *branches(impact.node.id, "")]


def _stop(node: Node) -> Row:
    head = styled("■ ", "$text-accent") + line(node.label, "bold")
    return Row(ListEntry(head, line(dotted(node.kind, node.year), MUTED)), Location(node.id))


def _rail(colour: str) -> Row:
    return Row(ListEntry(styled("│", colour)))
