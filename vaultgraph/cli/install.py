"""Defines the `install` and `uninstall` commands."""

from pathlib import Path

import click

from vaultgraph.agents import install as installer
from vaultgraph.agents.guard import WINDOW, Guard
from vaultgraph.agents.locate_vault import portable_path, vault_named
from vaultgraph.agents.platforms import PLATFORMS, place_of
from vaultgraph.cli.options import list_option, vault_option
from vaultgraph.cli.output import say

_project_option = click.option(
    "--project", is_flag=True, help="In the working folder, and not in your home folder."
)


@click.command()
@_project_option
@list_option("--platform", "platforms", f"{', '.join(PLATFORMS)}. Default: claude.", PLATFORMS)
@click.option("--name", default="graphify", help="The skill's name. Default: graphify.")
@click.option("--force", is_flag=True, help="Replace another skill of that name, keeping a copy.")
@click.option(
    "--guard/--no-guard",
    default=None,
    help="Have Claude Code suggest a query before it reads sources. Default: with --project.",
)
@click.option("--strict", is_flag=True, help="The guard denies a conversation's first raw read.")
@click.option(
    "--window",
    type=click.IntRange(0),
    metavar="SECONDS",
    help=f"How long the guard keeps quiet after a query. Default: {WINDOW}.",
)
@vault_option
def install(
    project: bool,
    platforms: list[str],
    name: str,
    force: bool,
    guard: bool | None,
    strict: bool,
    window: int | None,
    vault: str | None,
) -> None:
    """Teach a coding agent to build and query the vault."""
    platforms = list(dict.fromkeys(platforms or ["claude"]))
    is_wanted = bool(guard) or strict or window is not None
    if is_wanted and guard is False:
        raise click.UsageError("--strict and --window set up the guard, so drop --no-guard")
    if is_wanted and "claude" not in platforms:
        raise click.UsageError("the guard is for Claude Code alone")
    here = Path.cwd().resolve() if project else None
    if here:
        named = portable_path(here, vault_named(vault, None))
        named = "" if named == "vault" else named
    else:
        named = Path(vault).expanduser().resolve().as_posix() if vault else ""
    guarding = None
    if is_wanted or (project and guard is None):
        guarding = Guard(named, strict, WINDOW if window is None else window)
    for platform in platforms:
        for line in installer.install(place_of(platform, here), name, named, guarding, force):
            say(line)
    if "claude" in platforms:
        say(f"In a new conversation, type: /{name} ./raw --mode deep")
    else:
        say(f"In a new conversation, ask for the {name} skill with: ./raw --mode deep")


@click.command()
@_project_option
@list_option("--platform", "platforms", f"{', '.join(PLATFORMS)}. Default: all.", PLATFORMS)
@click.option("--name", help="Only the skill of this name.")
@vault_option
def uninstall(project: bool, platforms: list[str], name: str | None, vault: str | None) -> None:
    """Remove what `install` added. The vault stays."""
    here, has_acted = Path.cwd().resolve(), False
    for platform in platforms or PLATFORMS:
        for line in installer.uninstall(place_of(platform, here if project else None), name):
            say(line)
            has_acted = True
    if not has_acted:
        say(f"Nothing to remove from {here if project else 'your home folder'}.")
        if not project and any(installer.is_installed(place_of(it, here)) for it in PLATFORMS):
            say("This project has the skill: add --project to remove it.")
