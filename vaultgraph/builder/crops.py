"""Draws the crops of figures, and converts the pictures that Obsidian cannot show as they are.

The notes embed these files already. What was drawn is remembered in the cache alone: without it,
everything is drawn again, comes out the same and is left as it is.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import msgspec
from msgspec.structs import asdict

from vaultgraph.builder.notes.attachments import paths_by_name
from vaultgraph.builder.progress import BuildLog, Progress
from vaultgraph.builder.sources.cache import Cache
from vaultgraph.builder.sources.inventory import Inventory, ScannedFile
from vaultgraph.builder.workers.pool import core_count, run_jobs
from vaultgraph.builder.workers.protocol import CropJob, Job
from vaultgraph.extract import registry
from vaultgraph.extract.crop_request import CropRequest
from vaultgraph.model import SourceFile
from vaultgraph.vault import disk
from vaultgraph.vault.crop_names import CROPS, crop_names, crop_stem, crops_among, page_of
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import ATTACHMENTS

_STAGE = "Drawing figures"


@dataclass(frozen=True, slots=True)
class _FileCrops:
    """The crops that the note of one file embeds."""

    file: ScannedFile
    stem: str  # of its crops' names
    requests: dict[str, CropRequest]  # by the vault path of each picture
    is_current: bool  # those that exist were drawn from the file as it is now


def draw_crops(
    index: Index, inventory: Inventory, cache: Cache, progress: Progress, log: BuildLog
) -> None:
    layout, present = index.layout, set(index.layout.other_files())
    crops = crops_among(sorted(present), layout.prefix)
    jobs: dict[Job, tuple[_FileCrops, list[str]]] = {}
    for wanted in _wanted_crops(index, inventory, cache, present):
        file = wanted.file
        # Without OCR, we know of fewer crops than the note may show.
        for path in () if file.outcome.wants_ocr else crops.get(wanted.stem, ()):
            if path not in wanted.requests:
                disk.trash(layout.root, path)
        if due := [path for path in wanted.requests if not (wanted.is_current and path in present)]:
            fields = asdict(file.job(False, layout.settings.limits))
            jobs[CropJob(**fields, crops=tuple(wanted.requests[path] for path in due))] = (
                wanted,
                due,
            )
        else:
            _remember(wanted, cache)
    if not jobs:
        return
    progress(_STAGE, 0, len(jobs))
    with closing(run_jobs(list(jobs), core_count())) as replies:
        for done, (job, reply) in enumerate(replies, 1):
            wanted, due = jobs[job]
            if reply.state == "read":
                pictures = msgspec.msgpack.decode(reply.payload, type=list[bytes])
                for path, picture in zip(due, pictures, strict=True):
                    if disk.read(layout.root / path) not in (None, picture):
                        disk.trash(layout.root, path)  # the user may have drawn on it
                    disk.write(layout.root / path, picture)
                _remember(wanted, cache)
            else:
                log.warn(f"{wanted.file.file.path}: its pictures are missing: {reply.reason}")
            progress(_STAGE, done, len(jobs))


def _wanted_crops(
    index: Index, inventory: Inventory, cache: Cache, present: set[str]
) -> Iterator[_FileCrops]:
    files = {
        file.file: file
        for file in inventory.files
        if file.outcome.state == "read" and registry.has_crops(file.reader)
    }
    known, prefix = cache.fingerprints() if files else {}, index.layout.prefix
    by_name = paths_by_name(present, prefix)
    rows = index.db.execute(
        "SELECT root, sources.path, notes.path FROM sources JOIN notes ON number = note ORDER BY 3"
    )
    for root, source, note in rows.fetchall() if files else ():
        file = files.get(SourceFile(root, source))
        state = index.record(note).state if file else None
        if not (file and state):
            continue
        if state.kind == "tweet":  # an archive has no pictures, and thousands more notes
            del files[file.file]
            continue
        if (state.sources[0].file, state.sources[0].sha256) != (file.file, file.sha256):
            continue  # a further copy, or a note that could not be brought up to date
        stem = crop_stem(state.attachment, state.id)
        key, *drawn = known.get(_fingerprint_key(stem), "").split("\n")
        if key == file.key and present.issuperset(drawn):
            continue
        facts, requests = cache.facts(file.key), {}
        if facts.converted:
            name = state.attachment
            requests[by_name.get(name, f"{prefix}{ATTACHMENTS}/{name}")] = CropRequest(1)
        for block, name in crop_names(stem, facts.items[0].text).items():
            requests[by_name.get(name, f"{prefix}{CROPS}/{name}")] = CropRequest(
                page_of(block), block.area
            )
        yield _FileCrops(file, stem, requests, key == file.key)


def _fingerprint_key(stem: str) -> str:
    return f"drawn {stem}"


def _remember(wanted: _FileCrops, cache: Cache) -> None:
    cache.save_fingerprints(
        {_fingerprint_key(wanted.stem): "\n".join([wanted.file.key, *wanted.requests])}
    )
