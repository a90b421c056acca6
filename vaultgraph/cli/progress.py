"""Shows a build's progress on stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from vaultgraph.builder.progress import Progress
from vaultgraph.cli.output import warn


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Bars on a terminal; elsewhere one line as each slow stage starts."""
    if not sys.stderr.isatty():
        yield _announce
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage)
            bars.update(tasks[stage], completed=done, total=total)

        yield advance


def _announce(stage: str, done: int, total: int) -> None:
    if done == 0 and stage.startswith("Reading"):
        warn(f"{stage}: {total:,}")
