"""Defines the `tui` command."""

import sys

import click

from vaultgraph.agents.locate_vault import vault_named
from vaultgraph.cli.options import vault_options
from vaultgraph.errors import VaultgraphError


@click.command()
@click.argument("words", nargs=-1)
@vault_options
@click.option(
    "--theme",
    type=click.Choice(["dark", "light"]),
    default="dark",
    envvar="VAULTGRAPH_THEME",
    help="Default: $VAULTGRAPH_THEME, or dark.",
)
def tui(words: tuple[str, ...], vault: str | None, graph: str | None, theme: str) -> int:
    """Search, read, trace and review in the terminal.

    It starts with a search for WORDS.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise VaultgraphError("`tui` needs a terminal. In a script or a pipe, use `query`.")
    from vaultgraph_tui.app import VaultApp, reduce_garbage_collection

    path = vault_named(vault, graph) if graph else vault
    app = VaultApp(path, words=" ".join(words), theme=theme)
    reduce_garbage_collection()
    app.run()
    return app.return_code or 0
