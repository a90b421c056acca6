"""Tells which source files a vault covers and if they changed, quickly: no refresh or hashing."""

import os
import posixpath
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from vaultgraph.vault.layout import Layout
from vaultgraph.vault.settings import SourceFolder

# The staleness check looks at no more than this many known files.
_MOST_FILES = 20_000


class Coverage:
    """The coverage of one source folder. Paths are relative to it; "" is the folder itself."""

    def __init__(self, layout: Layout, source: SourceFolder) -> None:
        self._layout, self._name, self.folder = layout, source.name, layout.folder_of(source)
        written = [*layout.private.glob("cache.sqlite*"), layout.home / "graph.json"]
        self._built = max((_modified(path) for path in written), default=0)

    def holds(self, path: str) -> bool:
        """Whether this file, or any in this folder, is known to have a note."""
        return bool(self._files(path, 1))

    def is_newer(self, path: str) -> bool:
        try:
            return self._changed(os.stat(self.folder / path))
        except OSError:
            return False

    def is_stale(self) -> bool:
        """Whether a file was changed, added or removed since the last build."""
        known = self._files("", _MOST_FILES)
        folders = {"", *map(posixpath.dirname, known)}
        folders |= {above.as_posix() for folder in folders for above in Path(folder).parents[:-1]}
        missing = set(known)
        for folder in folders:
            with suppress(OSError), os.scandir(self.folder / folder) as entries:
                for entry in entries:
                    path = posixpath.join(folder, entry.name)
                    # Skip subfolders: most are the vault, or output that tools keep changing.
                    if path in missing or (entry.name[0] != "." and entry.is_file()):
                        if self._changed(entry.stat()):
                            return True
                        missing.discard(path)
        return bool(missing)

    def _changed(self, status: os.stat_result) -> bool:
        # A copied file keeps its old mtime, and one from a wrong clock may lie in the future.
        return status.st_ctime_ns > self._built or self._built < status.st_mtime_ns < time.time_ns()

    def _files(self, path: str, limit: int) -> list[str]:
        address = f"{(self._layout.private / 'index.sqlite').as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=0.2)) as db:
                rows = db.execute(
                    "SELECT DISTINCT path FROM sources WHERE root = ?1"
                    " AND (?2 = '' OR path = ?2 OR path > ?2 || '/' AND path < ?2 || '0') LIMIT ?3",
                    (self._name, path, limit),
                )
                return [file for (file,) in rows]
        except sqlite3.Error:  # the index may be deleted at any time
            return []


def _modified(path: Path) -> int:
    try:
        status = path.stat()
    except OSError:
        return 0
    return status.st_mtime_ns if status.st_size else 0
