"""Plans the copies of PDFs and pictures that make embeds and page links work on any device."""

from collections.abc import Container, Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from vaultgraph.builder.notes.contents import VaultContents
from vaultgraph.link.drafts import Draft, Source
from vaultgraph.model import CODE_KINDS, SourceFile
from vaultgraph.vault.crop_names import crop_stem, crops_among
from vaultgraph.vault.layout import ATTACHMENTS
from vaultgraph.vault.names import Namer, portable
from vaultgraph.vault.note.state import State

_UNLINKABLE = frozenset("#|^[]")


class AttachmentCopy(NamedTuple):
    original: Path
    path: str  # in the vault
    # The hashes of the file at `path` that we may overwrite, and where any other one is moved to.
    replaceable: tuple[str | None, ...] = ()
    marked_up_path: str = ""


def paths_by_name(files: Iterable[str], prefix: str) -> dict[str, str]:
    """Find attachments by name, wherever the user moved them. Ours win over namesakes."""
    ours = f"{prefix}{ATTACHMENTS}/"
    ordered = sorted(files, key=lambda path: (path.startswith(ours), -path.count("/"), path))
    return {path.rpartition("/")[2]: path for path in ordered}


class AttachmentPlanner:
    """Names each note's attachment, and says which files to copy or trash. Notes go by id."""

    def __init__(
        self,
        vault: VaultContents,
        namer: Namer,
        drafts: Mapping[str, Draft],
        frozen: Container[str],
    ) -> None:
        self._vault, self._namer, self._drafts = vault, namer, drafts
        self._folder = f"{vault.prefix}{ATTACHMENTS}/"
        self._files = set(vault.listing.others)
        self._by_name = paths_by_name(self._files, vault.prefix)
        self._crops = crops_among(self._files, vault.prefix)
        self._in_use = {it.state.attachment for it in vault.records.values() if it.state}
        self.names: dict[str, str] = {}
        for id, draft in drafts.items():
            old = vault.state(id)
            if id in frozen:
                self.names[id] = old.attachment if old else ""
            elif draft.sources and draft.sources[0].facts.attachment:
                self.names[id] = self._name_for(draft.sources[0], old)

    def original(self, id: str) -> str:
        """The vault path or address by which a note with no attachment links to its file."""
        draft = self._drafts[id]
        if not draft.sources or draft.item.kind == "tweet" or draft.sources[0].facts.attachment:
            return ""
        file = draft.sources[0].file
        if path := self._in_vault(file):
            return path
        # The system opens such an address, and for a script that may mean to run it.
        if draft.item.kind in CODE_KINDS or not self._vault.settings.notes.file_links:
            return ""
        return (self._vault.source_folders[file.root] / file.path).as_uri()

    def copy(self, id: str) -> AttachmentCopy | None:
        """The copy to make, if the note's attachment is missing or is of an older version."""
        if not (name := self.names.get(id)):
            return None
        source, old = self._drafts[id].sources[0], self._vault.state(id)
        # A converted picture is drawn with the crops.
        if source.facts.converted or name == self._in_vault(source.file):
            return None
        original = self._vault.source_folders[source.file.root] / source.file.path
        path = self._by_name.get(name, self._folder + name)
        if path not in self._files:
            return AttachmentCopy(original, path)
        copied = old.sources[0].sha256 if old and old.sources else None
        if copied == source.sha256 or self._vault.sha256_of(path) == source.sha256:
            return None
        file = PurePosixPath(path)
        aside = file.with_name(self._namer.file(file.stem, file.suffix, "marked up"))
        return AttachmentCopy(original, path, (copied, None), str(aside))

    def is_marked_up(self, id: str) -> bool:
        """Whether the user has changed the copy of a note's PDF."""
        old = self._vault.state(id)
        path = self._by_name.get(old.attachment, "") if old else ""
        if not (old and old.sources and path.endswith(".pdf")):
            return False
        return self._vault.sha256_of(path) not in (None, old.sources[0].sha256)

    def files(self, id: str) -> tuple[str, ...]:
        """A note's present attachment and crops. None of them, if the user has marked it up."""
        old = self._vault.state(id)
        if old is None or self.is_marked_up(id):
            return ()
        crops = self._crops.get(crop_stem(old.attachment, id), ())
        return tuple(it for it in (*crops, self._folder + old.attachment) if it in self._files)

    def replaced(self, id: str) -> tuple[str, ...]:
        """The files that a note no longer needs once it is written again."""
        old = self._vault.state(id)
        if old is None or old.attachment == self.names.get(id, ""):
            return ()
        # An edited note whose file is gone keeps its text, which links to the attachment.
        is_shown = not self._drafts[id].sources and self._vault.records[id].edited
        return () if is_shown else self.files(id)

    def _name_for(self, source: Source, old: State | None) -> str:
        suffix, path = source.facts.attachment, self._in_vault(source.file)
        if not source.facts.converted and path.lower().replace(".jpeg", ".jpg").endswith(suffix):
            return path
        if old and old.attachment.endswith(suffix) and "/" not in old.attachment:
            return old.attachment
        stem = PurePosixPath(source.file.path).stem
        name = portable(stem) + suffix
        # A build that was killed may have made the copy and not the note.
        if name in self._in_use or self._vault.sha256_of(self._folder + name) != source.sha256:
            name = self._namer.file(stem, suffix)
        self._in_use.add(name)
        return name

    def _in_vault(self, file: SourceFile) -> str:
        prefix = self._vault.sources_inside.get(file.root)
        if prefix is None or not _UNLINKABLE.isdisjoint(prefix + file.path):
            return ""
        return prefix + file.path
