"""`query`."""

from typing import Any, get_args

import click

from vaultgraph.api.arguments import CONTEXTS, day
from vaultgraph.api.vault import Vault
from vaultgraph.cli.options import (
    json_option,
    list_option,
    provenance_option,
    relation_option,
    with_vault,
)
from vaultgraph.cli.output import print_json
from vaultgraph.cli.query_options import ProgressLine, budget_option, semantic_options
from vaultgraph.errors import NotFound, VaultgraphError
from vaultgraph.model import Kind

_FIELDS = ("passages", "links", "truncated", "nodes", "path", "remarks")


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
@relation_option
@provenance_option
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
