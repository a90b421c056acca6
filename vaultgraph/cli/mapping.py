"""`god-nodes` and `cluster-only`."""

from pathlib import Path

import click
import msgspec

from vaultgraph.agents.locate_vault import vault_named
from vaultgraph.api import Vault
from vaultgraph.cli.options import graph_option, json_option, vault_option, with_vault
from vaultgraph.cli.output import bold, faint, node_line, print_json, say, warn
from vaultgraph.errors import NotFound
from vaultgraph.text.normalize import counted
from vaultgraph.vault.layout import vault_around

_MOST_LISTED = 20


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
        click.echo(f"{hub.degree:>5,}  {node_line(hub.node)}")


@click.command()
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@vault_option
@graph_option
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
        listed = [
            {
                "number": t.number,
                "name": t.name,
                "note": t.note,
                "members": [n.id for n in t.members],
            }
            for t in topics
        ]
        print_json({"topics": listed})
        return
    for topic in topics[:_MOST_LISTED]:
        size = faint(f"({counted(len(topic.members), 'note')})")
        click.echo(f"{topic.number:>4}  {bold(topic.name)}  {size}")
    say(f"{counted(len(topics), 'topic')}. Vault: {opened.root}")
