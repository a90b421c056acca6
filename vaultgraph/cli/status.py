"""Defines the `status` and `check` commands."""

import click

from vaultgraph.api.vault import Vault
from vaultgraph.cli.options import json_option, with_vault
from vaultgraph.cli.output import bold, contents, print_json, say
from vaultgraph.text.normalize import counted

_MOST_PENDING = 15


@click.command()
@click.option("--all", "everything", is_flag=True, help="Also list the files that were read.")
@json_option
@with_vault
def status(vault: Vault, everything: bool, as_json: bool) -> None:
    """Tell what became of each file, and what a model left undone."""
    found = vault.status()
    if as_json:
        print_json(found)
        return
    say(f"{vault.root}: {contents(found.kinds, found.links)}.")
    several = len({file.source_root for file in found.files}) > 1
    for state in ("read", "skipped", "failed"):
        files = [file for file in found.files if file.state == state]
        if files:
            click.echo(bold(f"\n{state.capitalize()}: {len(files):,}"))
        for file in files:
            name = f"{file.source_root}/{file.source_file}" if several else file.source_file
            if file.reason or everything:
                say(f"  {name}: {file.reason}" if file.reason else f"  {name}")
    if found.tasks:
        say(f"\n{counted(found.tasks, 'task')} for an agent. `vaultgraph work next` hands one out.")
    if found.pending:
        click.echo(bold(f"\nUnfinished in the last run with a model: {len(found.pending):,}"))
    for it in found.pending if everything else found.pending[:_MOST_PENDING]:
        say(f"  {it.about}: {it.cause}")
    if not everything and (more := len(found.pending[_MOST_PENDING:])):
        say(f"  and {more:,} more, which --all lists")
    if found.problems:
        click.echo(bold("\nNotes left alone until you repair them"))
    for problem in found.problems:
        say(f"  {problem.note}: {problem.cause}")


@click.command()
@json_option
@with_vault
def check(vault: Vault, as_json: bool) -> int:
    """Verify markers, names, links and quotes. Exits with 1 on damage."""
    problems = vault.check()
    if as_json:
        print_json({"problems": problems})
    else:
        for problem in problems:
            say(f"{problem.note}: {problem.cause}")
        say(f"{counted(len(problems), 'problem')}." if problems else "The vault is sound.")
    return int(bool(problems))
