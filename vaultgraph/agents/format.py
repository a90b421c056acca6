"""Formats results as plain text for a model, within a token budget."""

from collections.abc import Iterable, Iterator

from vaultgraph.model import Link, Node
from vaultgraph.results.graph import Neighbour
from vaultgraph.text.normalize import clean, one_line, shorten
from vaultgraph.text.tokens import tokens

BUDGET = 2000
_LONGEST_QUOTE = 240


def within(budget: int, pieces: Iterable[str]) -> str:
    """Join as many pieces as fit, one per line. If not even the first fits, truncate it."""
    notice = f"TRUNCATED: for more, set token_budget={budget * 2}"
    kept, spent, with_notice = list[str](), 0, 0
    for piece in map(clean, pieces):
        kept.append(piece)
        spent += tokens(piece + "\n")
        if spent > budget:
            room = budget - tokens(notice) - 1
            return "\n".join([*(kept[:with_notice] or [cut(kept[0], room)]), notice])
        with_notice += spent + tokens(notice) <= budget
    return "\n".join(kept)


def cut(text: str, budget: int) -> str:
    text = text[: budget * 4]
    while tokens(text) > budget:
        text = shorten(text, len(text) * 9 // 10)
    return text


def node_line(node: Node) -> str:
    """Describe a node on one line, with the id that identifies it in a later call."""
    details = (node.kind, "orphaned" * node.orphaned, _where(node), f"id {node.id}")
    return f"{shorten(node.label, 120)} ({', '.join(filter(None, details))})"


def receipt(link: Link) -> str:
    tag = f"[{', '.join(filter(None, (link.confidence, link.maker, _where(link))))}]"
    if not link.quote:
        return tag
    quote = shorten(whole := one_line(link.quote), _LONGEST_QUOTE)
    return f'{tag} "{quote}"{"" if quote == whole else "…"}'


def arrow(link: Link, towards: Node) -> str:
    return f"--{link.relation}-->" if link.target == towards.id else f"<--{link.relation}--"


def neighbour_lines(neighbours: Iterable[Neighbour]) -> Iterator[str]:
    """List links three of a relation at a time, so that a truncated answer is not all citations."""
    turns: dict[str, int] = {}
    ranked = []
    for it in neighbours:
        way = arrow(it.link, it.node)
        turns[way] = turns.get(way, -1) + 1
        ranked.append((turns[way] // 3, f"{way} {node_line(it.node)} {receipt(it.link)}"))
    return (line for _, line in sorted(ranked, key=lambda pair: pair[0]))


def _where(it: Node | Link) -> str:
    return " ".join(filter(None, (it.source_file, it.source_location)))
