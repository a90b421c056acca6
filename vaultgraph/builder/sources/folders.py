"""Adds the folders named on the command line to the source folders that a vault remembers."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

from vaultgraph.builder.sources.origins import ORIGINS
from vaultgraph.errors import VaultgraphError
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import OUTPUT, Layout
from vaultgraph.vault.settings import SourceFolder


def checked(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    folders = []
    for path in map(Path, paths):
        if not path.expanduser().is_dir():
            cause = (
                "is a file; name the folder that holds it" if path.exists() else "does not exist"
            )
            raise VaultgraphError(f"{path} {cause}")
        folders.append(path.expanduser().resolve())
    return folders


def with_folders(layout: Layout, folders: Iterable[Path]) -> Layout:
    sources = list(layout.settings.sources)
    for folder in folders:
        if any(folder.is_relative_to(output) for output in own_output(layout)):
            raise VaultgraphError(f"{folder} is written by vaultgraph, so it cannot be a source")
        known = {source: layout.folder_of(source) for source in sources}
        if any(folder.is_relative_to(other) for other in known.values()):
            continue
        name = one_line(clean(folder.name)) or "root"
        # The new folder replaces source folders inside it, and its own entry if it has moved.
        sources = [
            source
            for source, other in known.items()
            if not other.is_relative_to(folder)
            and (source.name != name or other.is_dir() or not _has_moved(layout, name, folder))
        ]
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        name = next(free for free in names if all(free != source.name for source in sources))
        sources.append(SourceFolder(name, _relative(folder, layout.home)))
    return replace(layout, settings=replace(layout.settings, sources=tuple(sources)))


def own_output(layout: Layout) -> list[Path]:
    """List the paths that vaultgraph and Obsidian write, which a scan must never read."""
    beside = [layout.root / ".trash", layout.root / ".obsidian"]
    if layout.settings.nested:
        return [layout.home, *beside]
    return [*(layout.home / name for name in (*OUTPUT, ".vaultgraph")), *beside]


def not_sources(layout: Layout, folder: Path) -> list[Path]:
    """List the paths to leave out when scanning `folder`, including the vault if it is inside."""
    vault = [] if folder.is_relative_to(layout.root) else [layout.root]
    return [*own_output(layout), folder / ORIGINS, *vault]


def _has_moved(layout: Layout, name: str, folder: Path) -> bool:
    """Whether `folder` is the missing source folder `name`, judged by a sample of file hashes."""
    with closing(Index.for_reading(layout)) as index:
        states = (record.state for record in index.records() if record.state)
        known = {s.path: s.sha256 for state in states for s in state.sources if s.root == name}
    sample = sorted(known)[:: max(1, len(known) // 20)]
    return 2 * sum(disk.sha256(folder / path) == known[path] for path in sample) >= len(sample)


def _relative(folder: Path, home: Path) -> str:
    try:
        return Path(os.path.relpath(folder, home)).as_posix()
    except ValueError:  # another drive
        return folder.as_posix()
