"""Copies of PDFs and pictures in the vault, so that embeds and page links work on any device."""

import os
from collections.abc import Iterable
from pathlib import PurePosixPath

from vaultgraph.builder.progress import BuildLog
from vaultgraph.link.drafts import Source
from vaultgraph.model import CODE_KINDS, SourceFile
from vaultgraph.vault import disk
from vaultgraph.vault.crop_names import crop_stem, crops_among
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import ATTACHMENTS, Layout
from vaultgraph.vault.names import Namer, portable
from vaultgraph.vault.note.record import Record
from vaultgraph.vault.note.state import State

_UNLINKABLE = frozenset("#|^[]")


def paths_by_name(files: Iterable[str], layout: Layout) -> dict[str, str]:
    """The user may move an attachment, or have a namesake of one that is still in its place."""
    ours = f"{layout.prefix}{ATTACHMENTS}/"
    ordered = sorted(files, key=lambda path: (path.startswith(ours), -path.count("/"), path))
    return {path.rpartition("/")[2]: path for path in ordered}


class Attachments:
    def __init__(
        self, index: Index, records: Iterable[Record], namer: Namer, log: BuildLog
    ) -> None:
        layout = index.layout
        self._layout, self._namer, self._log = layout, namer, log
        self._folder = f"{layout.prefix}{ATTACHMENTS}/"
        self._inside = layout.sources_inside()
        self._roots = {source.name: layout.folder_of(source) for source in layout.settings.sources}
        self._files = set(index.listing.others)
        self._by_name = paths_by_name(self._files, layout)
        self._crops = crops_among(self._files, layout.prefix)
        self._in_use = {record.state.attachment for record in records if record.state}

    def original(self, file: SourceFile, kind: str) -> str:
        """What a link to a source file points at: its path in the vault, or its address."""
        if path := self._in_vault(file):
            return path
        # The system opens such an address, and for a script that may mean to run it.
        if kind in CODE_KINDS or not self._layout.settings.notes.file_links:
            return ""
        return (self._roots[file.root] / file.path).as_uri()

    def name_for(self, source: Source, old: State | None) -> str:
        """What the note links to for the file's own bytes."""
        suffix = source.facts.attachment
        if not suffix:
            return ""
        path = self._in_vault(source.file)
        if (
            path
            and not source.facts.converted
            and path.lower().replace(".jpeg", ".jpg").endswith(suffix)
        ):
            return path
        if old and old.attachment.endswith(suffix) and "/" not in old.attachment:
            return old.attachment
        stem = PurePosixPath(source.file.path).stem
        name = portable(stem) + suffix
        # A build that was killed may have made the copy and not the note.
        if (
            name in self._in_use
            or disk.sha256(self._layout.root / self._folder / name) != source.sha256
        ):
            name = self._namer.file(stem, suffix)
        self._in_use.add(name)
        return name

    def supply(self, source: Source, name: str, old: State | None) -> None:
        """Make sure that the copy called `name` is there, and is of the file as it is now."""
        # A converted picture is drawn in the last step.
        if not name or source.facts.converted or name == self._in_vault(source.file):
            return
        path = self._by_name.get(name, self._folder + name)
        copied = old.sources[0].sha256 if old and old.sources else None
        if path in self._files:
            if copied == source.sha256:
                return
            now = disk.sha256(self._layout.root / path)
            if now == source.sha256:
                return
            if now not in (copied, None):  # the user has marked up the copy
                self._set_aside(path)
        original = self._roots[source.file.root] / source.file.path
        if os.path.isfile(original):
            disk.copy(original, self._layout.root / path)

    def is_marked_up(self, old: State) -> bool:
        """Whether the user has changed the copy of a note's PDF."""
        path = self._by_name.get(old.attachment, "")
        if not (path.endswith(".pdf") and old.sources):
            return False
        return disk.sha256(self._layout.root / path) not in (None, old.sources[0].sha256)

    def discard(self, old: State) -> None:
        """Move a note's attachment and its crops to the trash, unless the user has marked it up."""
        if self.is_marked_up(old):
            return
        crops = self._crops.get(crop_stem(old.attachment, old.id), ())
        for path in (*crops, self._folder + old.attachment):
            if path in self._files and os.path.exists(self._layout.root / path):
                disk.trash(self._layout.root, path)

    def _set_aside(self, path: str) -> None:
        old = PurePosixPath(path)
        new = old.with_name(self._namer.file(old.stem, old.suffix, "marked up"))
        disk.rename(self._layout.root / old, self._layout.root / new)
        self._log.warn(f"{path} has a new version, so the copy that you marked up is now {new}")

    def _in_vault(self, file: SourceFile) -> str:
        prefix = self._inside.get(file.root)
        if prefix is None or not _UNLINKABLE.isdisjoint(prefix + file.path):
            return ""
        return prefix + file.path
