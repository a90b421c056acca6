"""Builds the Path pane's rows: a chain for a route, and a tree for a note's dependents."""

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
    rows = [_node_row(route.nodes[0])]
    for link, node in zip(route.links, route.nodes[1:], strict=True):
        colour, arrow = SIGNS[link.confidence][1], "▼" if link.target == node.id else "▲"
        head = styled(f"{arrow}   {relation_label(link.relation)}  ", f"bold {colour}")
        head += receipt(link, full=True)
        entry = ListEntry(head, body=quotation(link), lead=styled("│   ", colour))
        hop = Row(entry, Location.of_link(link, link.source))
        rows += [_connector(colour), hop, _connector(colour), _node_row(node)]
    return rows


def route_row(number: int, route: Route) -> Row:
    via = " › ".join(node.label for node in route.nodes[1:-1])
    signs = Content("").join(sign(link.confidence) for link in route.links)
    tail = signs + styled(f" {counted(len(route.links), 'hop')}", MUTED)
    return Row(ListEntry(line(f"{number}. " + (f"via {via}" if via else "direct")), tail), route)


def tree(impact: Impact) -> list[Row]:
    """List the dependents. Those of the node's members are shown directly under the node."""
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

    return [_node_row(impact.node), *branches(impact.node.id, "")]


def _node_row(node: Node) -> Row:
    head = styled("■ ", "$text-accent") + line(node.label, "bold")
    return Row(ListEntry(head, line(dotted(node.kind, node.year), MUTED)), Location(node.id))


def _connector(colour: str) -> Row:
    return Row(ListEntry(styled("│", colour)))
