"""Defines the `mcp` command, and handles the `--mcp` flag of a build."""

import sys
import threading
from contextlib import redirect_stdout
from pathlib import Path

import click

from vaultgraph.agents.locate_vault import vault_named, vault_near
from vaultgraph.api.vault import Vault
from vaultgraph.cli.options import vault_options
from vaultgraph.cli.output import warn
from vaultgraph.errors import VaultgraphError
from vaultgraph.results.build import BuildResult


@click.command()
@vault_options
@click.option("--watch", is_flag=True, help="Also update after each change, with no model.")
def mcp(vault: str | None, graph: str | None, watch: bool) -> None:
    """Serve the vault to an agent, by MCP on stdin and stdout."""
    from vaultgraph.agents.mcp_server import serve

    root = vault_named(vault, graph)
    if not vault and root == Path("vault"):
        root = vault_near(Path.cwd()) or root
    try:
        opened = Vault(root)
    except VaultgraphError as error:
        if vault or graph or watch:
            raise
        # A client starts its servers in every project, and the vault may be built later.
        warn(f"Warning: {error}")
        serve(root.resolve())
        return
    if sys.stdin.isatty():
        warn(f"Serving {opened.root} to an MCP client on stdin. Ctrl-D stops.")
    stop = threading.Event()
    watcher = threading.Thread(target=lambda: opened.watch(_report, stop, backend="none"))
    if watch:
        watcher.start()
    try:
        serve(opened.root)
    finally:
        stop.set()


def build_and_serve(ctx: click.Context, build: click.Command, arguments: list[str]) -> None:
    """Run `build` or `update`, unless there is no folder to build, and then serve that vault."""
    given = build.make_context(build.name, [*arguments], ctx, resilient_parsing=True).params
    if not given.get("paths") and build.name == "build":
        ctx.invoke(mcp, **mcp.make_context("mcp", [*arguments], ctx).params)
        return
    if given.get("dry_run"):
        ctx.fail("--dry-run builds nothing, so --mcp would have nothing to serve")
    once = [argument for argument in arguments if argument != "--watch"]
    with build.make_context(build.name, once, ctx) as building, redirect_stdout(sys.stderr):
        if code := build.invoke(building):
            ctx.exit(code)
    vault = vault_named(given.get("vault"), given.get("graph"))
    ctx.invoke(mcp, vault=str(vault), graph=None, watch="--watch" in arguments)


def _report(result: BuildResult | Exception) -> None:
    if isinstance(result, Exception):
        warn(f"Error: {result}")
