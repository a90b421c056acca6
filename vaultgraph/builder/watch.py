"""Watches the source folders, and updates the vault after each change."""

import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from vaultgraph.builder.sources.folders import not_sources
from vaultgraph.errors import VaultgraphError
from vaultgraph.vault import disk
from vaultgraph.vault.layout import Layout, open_layout

# A file counts as fully copied once it has not changed for this long.
QUIET_SECONDS = 1.5
RETRY_SECONDS = 5
_NEVER_READ = frozenset({".git", ".obsidian", "node_modules", "__pycache__", ".venv"})


def watch(root: Path, update: Callable[[], bool], stop: threading.Event) -> None:
    """Call `update` at the start and after each change, and retry soon if it returns False."""
    while not stop.is_set():
        try:
            _follow(root, update, stop)
        except (OSError, RuntimeError, VaultgraphError):
            # The settings are being edited, or a folder went away. `update` says which.
            update()
            stop.wait(RETRY_SECONDS)


def _follow(root: Path, update: Callable[[], bool], stop: threading.Event) -> None:
    """Watch for changed files until a source folder is added, removed or replaced."""
    import watchfiles

    layout = open_layout(root)
    folders = _folders(layout)
    if not folders:
        raise VaultgraphError("no source folder is there")
    unread = {folder: not_sources(layout, folder) for folder, _ in folders}

    def matters(_: object, path: str) -> bool:
        file = Path(path)
        return not file.name.startswith(".vaultgraph-") and any(
            file.is_relative_to(folder)
            and _NEVER_READ.isdisjoint(file.relative_to(folder).parts)
            and not any(map(file.is_relative_to, output))
            for folder, output in unread.items()
        )

    events = watchfiles.watch(
        *(folder for folder, _ in folders),
        watch_filter=matters,
        stop_event=stop,
        rust_timeout=500,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    due = True  # whatever changed before the watcher started
    for changes in events:
        if changes or due:
            _wait_until_quiet([path for _, path in changes], stop)
            due = not stop.is_set() and not update()
            stop.wait(RETRY_SECONDS if due else 0)
        if _folders(open_layout(root)) != folders:
            return


def _folders(layout: Layout) -> list[tuple[Path, int]]:
    """Each source folder that is there, with its inode: one that is replaced needs a new watch."""
    paths = map(layout.folder_of, layout.settings.sources)
    return [(path, path.stat().st_ino) for path in paths if path.is_dir()]


def _wait_until_quiet(paths: Iterable[str], stop: threading.Event) -> None:
    def stamps() -> dict[Path, str | None]:
        files = [Path(path) for path in paths]
        files += [
            Path(top, name) for path in paths for top, _, names in os.walk(path) for name in names
        ]
        return {file: disk.current_stamp(file) for file in files}

    before = stamps()
    # A log that is written without end must not hold up the other files for ever.
    for _ in range(40 if before else 0):
        if stop.wait(QUIET_SECONDS) or before == (before := stamps()):
            return
