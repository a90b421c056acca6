"""Defines the `hook` commands."""

from pathlib import Path

import click

from vaultgraph.agents.background_update import last_update, update_vaults
from vaultgraph.agents.git_hooks import HOOKS, Repository
from vaultgraph.agents.guard import WINDOW
from vaultgraph.agents.locate_vault import is_vault, vault_near
from vaultgraph.cli.options import json_option, vault_option
from vaultgraph.cli.output import print_json, say, warn
from vaultgraph.vault.layout import default_vault


@click.group()
def hook() -> None:
    """Keep the vault current from git hooks."""


@hook.command()
@vault_option
def install(vault: str | None) -> None:
    """Update in the background after each commit, checkout, merge and rewrite.

    Existing hooks keep running. No model is called.
    """
    repository = Repository.around(Path.cwd())
    root = Path(vault or default_vault())
    if not vault and root == Path("vault"):
        root = vault_near(Path.cwd()) or repository.top / root
    root = root.expanduser().resolve()
    idle = _why_idle(repository, root)
    repository.install(root)
    say(f"Installed {', '.join(HOOKS)} in {repository.hooks}. They update {root}.")
    if idle:
        warn(f"Warning: the hooks do nothing for now, as {idle}.")


@hook.command()
@vault_option
def uninstall(vault: str | None) -> None:
    """Take vaultgraph out of this repository's hooks."""
    repository = Repository.around(Path.cwd())
    removed = repository.uninstall()
    say(f"Removed from {', '.join(removed)}." if removed else "No hooks were installed.")
    if removed and repository.shares_hooks():
        warn(f"Warning: other repositories use {repository.hooks}, and stop updating too.")


@hook.command()
@vault_option
@json_option
def status(vault: str | None, as_json: bool) -> None:
    """Tell which hooks are installed, and how the last update went."""
    repository = Repository.around(Path.cwd())
    hooks, vaults = repository.installed(), []
    for root in [Path(vault).expanduser().resolve()] if vault else repository.vaults():
        layout = repository.vault_layout(root)
        last = last_update(layout) if layout else ""
        vaults.append(
            {"vault": str(root), "last_update": last, "idle": _why_idle(repository, root)}
        )
    if as_json:
        print_json({"folder": str(repository.hooks), "hooks": hooks, "vaults": vaults})
        return
    for name, is_installed in hooks.items():
        say(f"{name}: {'installed' if is_installed else 'not installed'}")
    for it in vaults:
        say(f"{it['vault']}: {it['idle'] or it['last_update'] or 'no hook has updated it yet'}")


@hook.command(hidden=True)
def run() -> None:
    """What the hooks run."""
    update_vaults(Repository.around(Path.cwd()))


# Only for --help. `main` runs the guard itself, because a usage error would block the agent.
@hook.command()
@vault_option
@click.option("--strict", is_flag=True, help="Deny the first raw read of a conversation.")
@click.option("--window", default=WINDOW, metavar="SECONDS", help="Silence after a query.")
def guard(vault: str | None, strict: bool, window: int) -> None:
    """Answer Claude Code's PreToolUse event on stdin. `vaultgraph install` sets it up."""


def _why_idle(repository: Repository, root: Path) -> str:
    if not is_vault(root):
        return "no vault has been built there"
    return "" if repository.vault_layout(root) else "none of its sources is in this working tree"
