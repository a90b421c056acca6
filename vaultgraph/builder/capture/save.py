"""Saves a capture in a source folder without overwriting anything, and finds existing copies."""

import os
from contextlib import suppress
from datetime import date
from pathlib import Path

from vaultgraph.builder.capture.local import Capture
from vaultgraph.builder.sources import origins
from vaultgraph.builder.sources.folders import not_sources
from vaultgraph.builder.sources.scan import scan
from vaultgraph.errors import Unreadable
from vaultgraph.text.secrets.mask import mask
from vaultgraph.vault import disk
from vaultgraph.vault.layout import Layout
from vaultgraph.vault.names import Namer


def find_copy(capture: Capture, layout: Layout) -> Path | None:
    """Find a source file with the same bytes as the capture."""
    size = capture.size
    for folder in map(layout.folder_of, layout.settings.sources):
        with suppress(Unreadable):
            for entry in scan(folder, leave_out=not_sources(layout, folder)).files:
                if entry.size == size and disk.sha256(folder / entry.path) == capture.sha256:
                    return folder / entry.path
    return None


def save(capture: Capture, folder: Path, root: Path, author: str, contributor: str) -> Path:
    """Save into `folder`, which is the source folder `root` or inside it. Hold the vault's lock."""
    folder.mkdir(parents=True, exist_ok=True)
    namer = Namer(os.listdir(folder))
    while True:
        path = folder / namer.file(mask(capture.stem).lstrip("~$"), capture.suffix)
        # Record the origin first, so that no build sees the file without it.
        origin = origins.Origin(
            path.relative_to(root).as_posix(),
            capture.sha256,
            mask(capture.origin),
            date.today().isoformat(),
            author,
            contributor,
        )
        origins.record(root, origin)
        with suppress(disk.ChangedMeanwhile):
            disk.create(path, capture.content, durable=True)
            return path
