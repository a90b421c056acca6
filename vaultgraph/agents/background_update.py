"""Runs the update that a git hook starts. Hooks that fire close together share one update."""

import os
import sys
import time
from contextlib import suppress
from datetime import datetime

import filelock

from vaultgraph.agents.git_hooks import Repository
from vaultgraph.api.build import build
from vaultgraph.errors import VaultgraphError
from vaultgraph.text.normalize import one_line
from vaultgraph.vault import disk
from vaultgraph.vault.layout import Layout, VaultBusy

_LOG = "hook.log"
# Stop waiting for a rebase after this long. It fires a hook of its own when it finishes.
_LONGEST_REBASE_SECONDS = 3600


def update_vaults(repository: Repository) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # so that closing the terminal does not end the update
            os.setsid()
    os.environ.pop("VAULTGRAPH_BACKEND", None)
    for vault in repository.vaults():
        with suppress(VaultgraphError, OSError):
            if layout := repository.vault_layout(vault):
                _queue_update(repository, layout)


def last_update(layout: Layout) -> str:
    """Return the log line that says when the hooks last updated this vault, and the outcome."""
    return (disk.read(layout.private / _LOG) or b"").decode(errors="replace").strip()


def _queue_update(repository: Repository, layout: Layout) -> None:
    """Update after any running update. Exit if another process waits: it will see our changes."""
    layout.make_private()
    waiting = filelock.FileLock(layout.private / "hook-waiting", timeout=0)
    try:
        waiting.acquire()
    except filelock.Timeout:
        return
    with filelock.FileLock(layout.private / "hook-running"):
        while True:
            # Half-way through a rebase, files are missing, and a changed vault could stop git.
            give_up = time.monotonic() + _LONGEST_REBASE_SECONDS
            while repository.is_rewriting() and time.monotonic() < give_up:
                time.sleep(0.2)
            waiting.release()
            if repository.is_rewriting() and time.monotonic() >= give_up:
                return
            with suppress(VaultBusy):
                _log(layout, _update(layout))
                return
            _log(layout, "waiting for another vaultgraph to finish")


def _update(layout: Layout) -> str:
    try:
        result = build(vault=layout.root, backend="none")
    except VaultBusy:
        raise
    except Exception as error:  # this runs unattended, so every error goes to the log
        return f"failed: {error}"
    counts = f"{result.created:,} new, {result.updated:,} changed, {result.removed:,} removed"
    return " ".join([f"done: {counts}.", *result.warnings[:3]])


def _log(layout: Layout, outcome: str) -> None:
    line = f"{datetime.now():%Y-%m-%d %H:%M:%S} {one_line(outcome)}\n"
    disk.write(layout.private / _LOG, line.encode(errors="replace"))
