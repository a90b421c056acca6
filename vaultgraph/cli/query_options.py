"""What `query` and `benchmark` share: their options, and progress while passages are embedded."""

import sys

import click

from vaultgraph.cli.options import Command
from vaultgraph.cli.output import warn
from vaultgraph.search.answer import SMALLEST_BUDGET

budget_option = click.option(
    "--budget",
    type=click.IntRange(SMALLEST_BUDGET),
    default=2000,
    metavar="TOKENS",
    help="The most to print, 2000 by default. A token is 4 ASCII characters or 1 other.",
)


def semantic_options(command: Command) -> Command:
    flag = click.option(
        "--semantic/--no-semantic",
        default=None,
        help="Also find passages by meaning, with a local model that is downloaded once.",
    )
    model = click.option(
        "--semantic-model", metavar="NAME", help="The ONNX model to use: a hub name or a folder."
    )
    return flag(model(command))


class ProgressLine:
    """One line that counts up on a terminal. Elsewhere, a line for each tenth of a long job."""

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
