"""Defines the commands `path`, `explain`, `affected`, `god-nodes` and `cluster-only`."""

from itertools import groupby
from pathlib import Path
from typing import Any

import click
import msgspec

from vaultgraph.agents.locate_vault import vault_named
from vaultgraph.api.vault import Vault
from vaultgraph.cli.options import json_option, link_filters, vault_options, with_vault
from vaultgraph.cli.output import bold, faint, print_json, print_quote, receipt, say, warn, where
from vaultgraph.errors import NotFound
from vaultgraph.model import Node
from vaultgraph.results.graph import Neighbour, Route, Topic
from vaultgraph.text.normalize import clean, counted
from vaultgraph.vault.layout import vault_around

_MOST_NEIGHBOURS = 12
_MOST_LISTED = 20


@click.command()
@click.argument("start", metavar="A")
@click.argument("end", metavar="B")
@click.option("--directed/--undirected", help="Follow links only the way they point.")
@link_filters
@json_option
@with_vault
def path(vault: Vault, start: str, end: str, as_json: bool, **options: Any) -> None:
    """Show the chain of links from A to B, with their quotes."""
    route = vault.path(start, end, **options)
    if as_json:
        print_json(route or Route((), ()))
    if route is None:
        hint = " with these options" if any(options.values()) else ""
        raise NotFound(f'no links lead from "{start}" to "{end}"{hint}')
    if not as_json:
        click.echo(_node_line(route.nodes[0]))
        for link, node in zip(route.links, route.nodes[1:], strict=True):
            relation = clean(link.relation)
            arrow = f"--{relation}-->" if link.target == node.id else f"<--{relation}--"
            click.echo(f"  {arrow}  {receipt(link)}")
            print_quote(link, "      ")
            click.echo(_node_line(node))


@click.command()
@click.argument("name")
@click.option("--all", "everything", is_flag=True, help="List every link, however many.")
@json_option
@with_vault
def explain(vault: Vault, name: str, everything: bool, as_json: bool) -> None:
    """Show one note with its links in and out."""
    found = vault.explain(name)
    if as_json:
        print_json(found)
        return
    node = found.node
    click.echo(_node_line(node))
    if byline := " · ".join(filter(None, (", ".join(node.authors), str(node.year or "")))):
        say(byline)
    click.echo(faint(f"Note: {node.note}"))
    if found.summary:
        say(f"\n{found.summary}")
    _print_neighbours(found.outgoing, "--{}-->", everything)
    _print_neighbours(found.incoming, "<--{}--", everything)


@click.command()
@click.argument("name")
@click.option("--depth", type=click.IntRange(1), default=2, help="Steps to walk, 2 by default.")
@link_filters
@json_option
@with_vault
def affected(vault: Vault, name: str, as_json: bool, **options: Any) -> None:
    """List what rests on a symbol or a paper."""
    impact = vault.affected(name, **options)
    if as_json:
        print_json(impact)
        return
    click.echo(_node_line(impact.node))
    labels = {it.node.id: it.node.label for it in impact.affected}
    for depth, dependents in groupby(impact.affected, key=lambda it: it.depth):
        click.echo(bold("\nDirectly" if depth == 1 else f"\n{depth} steps away"))
        for it in dependents:
            action = f"{it.link.relation} {labels.get(it.link.target, '')}".rstrip()
            click.echo(f"  {clean(it.node.label)}  {faint(action)} · {receipt(it.link)}")
    if not impact.affected:
        say("Nothing in the vault rests on it.")


@click.command()
@click.option("--top", type=click.IntRange(min=1), default=10, help="How many. Default: 10.")
@json_option
@with_vault
def god_nodes(vault: Vault, top: int, as_json: bool) -> None:
    """List the best connected notes."""
    hubs = vault.god_nodes(limit=top)
    if as_json:
        print_json([{**msgspec.to_builtins(hub.node), "degree": hub.degree} for hub in hubs])
    if not hubs:
        raise NotFound("no two notes are linked yet")
    for hub in () if as_json else hubs:
        click.echo(f"{hub.degree:>5,}  {_node_line(hub.node)}")


@click.command()
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@vault_options
@click.option("--viz/--no-viz", default=None, help="Write graph.html.")
@click.option("--no-label", is_flag=True, hidden=True, expose_value=False)
@json_option
def cluster_only(
    path: Path | None, vault: str | None, graph: str | None, viz: bool | None, as_json: bool
) -> None:
    """Redo the topics and the report, from the notes alone.

    PATH is a vault, or the folder that holds one named `vault`.
    """
    near = vault_around(path / "vault") if path and not (vault or graph) else None
    opened = Vault(near or vault_named(vault, graph))
    topics = opened.cluster(viz=viz, warn=lambda warning: warn(f"Warning: {warning}"))
    if as_json:
        print_json({"topics": [_topic_json(topic) for topic in topics]})
        return
    for topic in topics[:_MOST_LISTED]:
        size = faint(f"({counted(len(topic.members), 'note')})")
        click.echo(f"{topic.number:>4}  {bold(topic.name)}  {size}")
    say(f"{counted(len(topics), 'topic')}. Vault: {opened.root}")


def _print_neighbours(neighbours: tuple[Neighbour, ...], arrow: str, everything: bool) -> None:
    for relation, group in groupby(neighbours, key=lambda it: it.link.relation):
        listed = list(group)
        shown = listed if everything else listed[:_MOST_NEIGHBOURS]
        click.echo(bold(f"\n{arrow.format(relation)} {len(listed)}"))
        for it in shown:
            click.echo(f"  {clean(it.node.label)} · {receipt(it.link)}")
            print_quote(it.link, "      ")
        if len(shown) < len(listed):
            say(f"  and {len(listed) - len(shown)} more, which --all lists")


def _node_line(node: Node) -> str:
    details = (node.kind, "orphaned" * node.orphaned, where(node))
    return f"{bold(node.label)}  {faint('(' + ', '.join(filter(None, details)) + ')')}"


def _topic_json(topic: Topic) -> dict[str, object]:
    members = [node.id for node in topic.members]
    return {"number": topic.number, "name": topic.name, "note": topic.note, "members": members}
