"""Defines the `export` command."""

from typing import get_args

import click

from vaultgraph.api.arguments import ExportFormat
from vaultgraph.api.vault import Vault
from vaultgraph.cli.options import json_option, with_vault
from vaultgraph.cli.output import print_json, say


@click.command()
@click.argument("format", type=click.Choice(get_args(ExportFormat), case_sensitive=False))
@click.option(
    "-o", "--output", metavar="FILE", help="Where to write; - is stdout. Default: into the vault."
)
@json_option
@with_vault
def export(vault: Vault, format: ExportFormat, output: str | None, as_json: bool) -> None:
    """Write the graph in another format, from the notes alone.

    \b
      json     graph.json, for NetworkX and scripts
      html     graph.html, a page to explore offline
      svg      graph.svg, a picture of the most linked notes
      graphml  graph.graphml, for Gephi, yEd and Cytoscape
      neo4j    cypher.txt, statements for cypher-shell
      canvas   Views/Graph.canvas, cards for Obsidian
    """
    if output == "-":
        click.echo(vault.export_bytes(format), nl=False)
    elif as_json:
        print_json({"file": str(vault.export(format, output))})
    else:
        say(f"Wrote {vault.export(format, output)}")
