"""Defines the `ask` command."""

from typing import Any

import click

from vaultgraph.api.vault import Vault
from vaultgraph.cli.model_options import backend_options, dollars
from vaultgraph.cli.options import json_option, with_vault
from vaultgraph.cli.output import faint, print_json, say, warn
from vaultgraph.results.deep import Response
from vaultgraph.search.answer import SMALLEST_BUDGET
from vaultgraph.text.normalize import counted

_NOTHING_FOUND = 4


@click.command()
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option("--save", is_flag=True, help="File the answer as a note in Answers.")
@click.option(
    "--budget",
    type=click.IntRange(SMALLEST_BUDGET),
    default=4000,
    metavar="TOKENS",
    help="How much of the passages to send. Default: 4000.",
)
@backend_options
@json_option
@with_vault
def ask(vault: Vault, words: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Have a model answer in prose, with checked quotes."""
    response = vault.ask(" ".join(words), **options)
    if as_json:
        print_json(response)
    else:
        _print_response(response)
    if response.dropped:
        warn(f"Left out, for want of a true quote: {counted(response.dropped, 'sentence')}.")
    if response.cost:
        warn(f"Cost: {dollars(response.cost)}.")
    return 0 if response.statements else _NOTHING_FOUND


def _print_response(response: Response) -> None:
    numbered = list(enumerate(response.statements, 1))
    say(" ".join(f"{it.text} [{n}]" for n, it in numbered) or "The vault does not know.")
    for number, it in numbered:
        where = " ".join(filter(None, (it.note, it.source_location)))
        click.echo("\n" * (number == 1) + f"[{number}] {faint(where)}")
        say(f'    "{it.quote}"')
    if response.saved:
        say(f"\nSaved as {response.saved}")
