"""Watches the source folders to update the vault, and the notes to refresh the index."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Unpack

from vaultgraph.api.arguments import ModelOptions
from vaultgraph.api.build import build_with
from vaultgraph.api.connection import Connection
from vaultgraph.deep.config import choose
from vaultgraph.errors import VaultgraphError
from vaultgraph.results.build import BuildResult
from vaultgraph.vault.index.index import Index

# Network drives send no events, so the notes are looked at this often in any case.
_LONGEST_WAIT = 60
_POLL_SECONDS = 2


def watch_sources(
    root: Path,
    report: Callable[[BuildResult | Exception], None],
    stop: threading.Event,
    spent: float,
    **model: Unpack[ModelOptions],
) -> None:
    """Update after each change to a source. What was `spent` before counts towards `max_cost`."""
    from vaultgraph.builder.watch import watch

    setup = choose(**model)

    def update() -> bool:
        nonlocal spent
        try:
            result = build_with(root, replace(setup, max_cost=max(0, setup.max_cost - spent)))
        except Exception as error:  # whatever went wrong, the next change deserves a try
            report(error)
            return False
        spent += (result.model.cost or 0) if result.model else 0
        report(result)
        return True

    watch(root, update, stop)


def watch_notes(db: Connection, changed: Callable[[], object], stop: threading.Event) -> None:
    """Refresh the index until `stop` is set, and call `changed` whenever notes have changed."""

    def stamps(index: Index) -> int:
        return hash(frozenset(index.db.execute("SELECT path, stamp FROM notes")))

    seen = db.run(stamps)
    for _ in _changes(db.root, stop):
        with suppress(VaultgraphError):  # a sync tool may be half-way through the settings
            if seen != (seen := db.run_refreshed(stamps)):
                changed()


def _changes(root: Path, stop: threading.Event) -> Iterator[None]:
    """Yield once the watch has begun, and after each burst of changes, until `stop` is set."""
    import watchfiles

    def is_visible(_: object, path: str) -> bool:
        return not any(part[0] == "." for part in Path(path.removeprefix(str(root))).parts)

    due = 0.0
    # The system may have no watches left, or the folder may be gone for a while.
    with suppress(OSError, RuntimeError):
        for changes in watchfiles.watch(
            root,
            watch_filter=is_visible,
            stop_event=stop,
            rust_timeout=400,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            if changes or monotonic() > due:
                yield
                due = monotonic() + _LONGEST_WAIT
    while not stop.wait(_POLL_SECONDS):
        yield
