"""Defines the `query` command, and the options and progress line that `benchmark` shares."""

import sys
from typing import Any, get_args

import click

from vaultgraph.api.arguments import CONTEXTS, day
from vaultgraph.api.vault import Vault
from vaultgraph.cli.options import combined, json_option, link_filters, list_option, with_vault
from vaultgraph.cli.output import print_json, warn
from vaultgraph.errors import NotFound, VaultgraphError
from vaultgraph.model import Kind
from vaultgraph.search.answer import SMALLEST_BUDGET

_FIELDS = ("passages", "links", "truncated", "nodes", "path", "remarks")

budget_option = click.option(
    "--budget",
    type=click.IntRange(SMALLEST_BUDGET),
    default=2000,
    metavar="TOKENS",
    help="The most to print, 2000 by default. A token is 4 ASCII characters or 1 other.",
)
semantic_options = combined(
    click.option(
        "--semantic/--no-semantic",
        default=None,
        help="Also find passages by meaning, with a local model that is downloaded once.",
    ),
    click.option(
        "--semantic-model", metavar="NAME", help="The ONNX model to use: a hub name or a folder."
    ),
)


class ProgressLine:
    """Shows embedding progress: one updating line on a terminal, elsewhere a line per tenth."""

    def __init__(self) -> None:
        self._tenth = -1

    def __call__(self, stage: str, done: int, total: int) -> None:
        line = f"{stage}: {done:,} of {total:,}"
        if not total:
            warn(stage)
        elif sys.stderr.isatty():
            click.echo(f"\r{line}", err=True, nl=done == total)
        elif done * 10 // total > self._tenth:
            self._tenth = done * 10 // total
            warn(line)


def _day(ctx: click.Context, param: click.Parameter, given: str | None) -> str:
    try:
        return day(given or "")
    except VaultgraphError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@budget_option
@list_option("--kind", "kinds", "Only notes of these kinds, such as paper,tweet.", get_args(Kind))
@click.option("--in", "folder", default="", metavar="FOLDER", help="Only sources in this folder.")
@click.option("--since", callback=_day, metavar="DATE", help="Only sources from this date on.")
@link_filters
@click.option("--context", "contexts", multiple=True, hidden=True)
@click.option("--seed", "seeds", multiple=True, metavar="NAME", help="Start from this note.")
@click.option(
    "--depth",
    type=click.IntRange(0, 6),
    metavar="N",
    help="List links this far from the best note: 1 by default, 3 with --dfs.",
)
@click.option("--dfs", is_flag=True, help="List one chain of links after another.")
@semantic_options
@json_option
@with_vault
def query(
    vault: Vault, words: tuple[str, ...], contexts: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Get the passages and links that answer a question.

    The vault remembers --semantic, --no-semantic and --semantic-model.
    """
    options["relations"] += [CONTEXTS.get(context, context) for context in contexts]
    answer = vault.query(" ".join(words), progress=ProgressLine(), **options)
    if as_json:
        print_json({key: getattr(answer, key) for key in _FIELDS})
    else:
        click.echo(answer.text, nl=False)
    if not (answer.passages or answer.links or answer.truncated):
        narrowed = options["kinds"] or options["folder"] or options["since"]
        raise NotFound("no passage has those words" + " and passes the filters" * bool(narrowed))
