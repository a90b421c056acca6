"""Lists the files in the source folders, with the reader, hash and cached outcome of each."""

import hashlib
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from vaultgraph import __version__
from vaultgraph.builder.sources.cache import Cache, Outcome
from vaultgraph.builder.sources.folders import not_sources
from vaultgraph.builder.sources.scan import FileStat, Skip, scan
from vaultgraph.builder.workers.protocol import Job
from vaultgraph.errors import OverLimit, Unreadable
from vaultgraph.extract import registry
from vaultgraph.limits import Limits
from vaultgraph.model import SourceFile
from vaultgraph.vault.layout import Layout

PENDING = Outcome("pending")
CODE_ONLY = Outcome("skipped", "not code, and this vault is built with --code-only")


@dataclass(slots=True)
class ScannedFile:
    file: SourceFile
    location: str
    size: int
    mtime_ns: int
    reader: str = ""
    sha256: str = ""
    outcome: Outcome = PENDING
    key: str = ""  # of its facts in the cache

    def cache_key(self, ocr: bool) -> str:
        return f"{self.sha256} {self.reader} {registry.version_of(self.reader)} {ocr:d}"

    def job(self, ocr: bool, limits: Limits) -> Job:
        return Job(self.location, self.sha256, self.reader, ocr, limits, (self.size, self.mtime_ns))


@dataclass(slots=True)
class Inventory:
    files: list[ScannedFile] = field(default_factory=list)
    # By source folder: what was left out before any reading.
    skipped: dict[str, tuple[Skip, ...]] = field(default_factory=dict)
    missing_folders: list[str] = field(default_factory=list)


def take_inventory(layout: Layout, cache: Cache, notes: Collection[str]) -> Inventory:
    """Scan the source folders. The vault's own `notes` are left out, wherever they lie."""
    inventory, seen, outcomes = Inventory(), cache.files(), cache.outcomes()
    fresh, limits = [], layout.settings.limits
    terms = f"{limits.file_megabytes} {limits.media_megabytes} {__version__}"
    for found, entry in _scan_all(layout, inventory, notes):
        inventory.files.append(found)
        stamp = f"{entry.size} {entry.mtime_ns} {entry.ctime_ns} {terms}"
        old_stamp, found.reader, found.sha256 = seen.get(found.location, ("", "", ""))
        if old_stamp != stamp:
            try:
                found.reader, found.sha256 = _identify(found, limits)
            except (OSError, OverLimit) as error:
                cause = getattr(error, "strerror", None) or str(error)
                found.outcome, found.sha256 = Outcome("failed", cause), ""
                continue
            fresh.append((found.location, stamp, found.reader, found.sha256))
        if not found.reader:
            suffix = os.path.splitext(entry.path)[1].lower()
            kind = f"{suffix} files" if suffix else "files of this kind"
            found.outcome = Outcome("skipped", f"vaultgraph does not read {kind}")
        elif layout.settings.build.code_only and not registry.is_code(found.reader):
            found.outcome = CODE_ONLY
        else:
            keys = (found.cache_key(ocr=True), found.cache_key(ocr=False))
            found.key = next((key for key in keys if key in outcomes), "")
            found.outcome = outcomes.get(found.key, PENDING)
    cache.remember_files(fresh)
    return inventory


def _scan_all(
    layout: Layout, inventory: Inventory, notes: Collection[str]
) -> Iterator[tuple[ScannedFile, FileStat]]:
    inside = layout.sources_inside()
    for source in layout.settings.sources:
        folder = layout.folder_of(source)
        leave_out = not_sources(layout, folder)
        try:
            result = scan(folder, exclude=layout.settings.build.exclude, leave_out=leave_out)
        except Unreadable:
            inventory.missing_folders.append(source.name)
            continue
        inventory.skipped[source.name] = result.skipped
        for entry in result.files:
            if source.name not in inside or inside[source.name] + entry.path not in notes:
                file = SourceFile(source.name, entry.path)
                location = os.path.join(folder, entry.path)
                yield ScannedFile(file, location, entry.size, entry.mtime_ns), entry


def _identify(found: ScannedFile, limits: Limits) -> tuple[str, str]:
    """A file's reader and SHA-256. One that we cannot read is not hashed."""
    with open(found.location, "rb") as file:
        reader = registry.choose(os.path.basename(found.location), file.read(registry.HEAD_BYTES))
        if not reader:
            return "", ""
        registry.check_size(reader, found.size, limits)
        file.seek(0)
        return reader, hashlib.file_digest(file, "sha256").hexdigest()
