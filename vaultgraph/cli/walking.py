"""`path`, `explain` and `affected`."""

from itertools import groupby
from typing import Any

import click

from vaultgraph.api import Vault
from vaultgraph.cli.options import (
    json_option,
    provenance_option,
    relation_option,
    with_vault,
)
from vaultgraph.cli.output import bold, faint, node_line, print_json, print_quote, receipt, say
from vaultgraph.errors import NotFound
from vaultgraph.results.graph import Neighbour, Route
from vaultgraph.text.normalize import clean

_MOST_NEIGHBOURS = 12


@click.command()
@click.argument("start", metavar="A")
@click.argument("end", metavar="B")
@click.option("--directed/--undirected", help="Follow links only the way they point.")
@relation_option
@provenance_option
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
        click.echo(node_line(route.nodes[0]))
        for link, node in zip(route.links, route.nodes[1:], strict=True):
            relation = clean(link.relation)
            arrow = f"--{relation}-->" if link.target == node.id else f"<--{relation}--"
            click.echo(f"  {arrow}  {receipt(link)}")
            print_quote(link, "      ")
            click.echo(node_line(node))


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
    click.echo(node_line(node))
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
@relation_option
@provenance_option
@json_option
@with_vault
def affected(vault: Vault, name: str, as_json: bool, **options: Any) -> None:
    """List what rests on a symbol or a paper."""
    impact = vault.affected(name, **options)
    if as_json:
        print_json(impact)
        return
    click.echo(node_line(impact.node))
    labels = {it.node.id: it.node.label for it in impact.affected}
    for depth, dependents in groupby(impact.affected, key=lambda it: it.depth):
        click.echo(bold("\nDirectly" if depth == 1 else f"\n{depth} steps away"))
        for it in dependents:
            action = f"{it.link.relation} {labels.get(it.link.target, '')}".rstrip()
            click.echo(f"  {clean(it.node.label)}  {faint(action)} · {receipt(it.link)}")
    if not impact.affected:
        say("Nothing in the vault rests on it.")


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
