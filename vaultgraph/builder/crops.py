"""The last step of a build: drawing crops, and the pictures that Obsidian cannot show as they are.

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
class _Order:
    """What is to be drawn of one file."""

    found: ScannedFile
    stem: str  # of its crops' names
    cuts: dict[str, CropRequest]  # by the vault path of each picture
    is_current: bool  # those that exist were drawn from the file as it is now


def draw_pictures(
    index: Index, inventory: Inventory, cache: Cache, progress: Progress, log: BuildLog
) -> None:
    layout, present = index.layout, set(index.layout.other_files())
    crops = crops_among(sorted(present), layout.prefix)
    jobs: dict[Job, tuple[_Order, list[str]]] = {}
    for order in _orders(index, inventory, cache, present):
        found = order.found
        # Without OCR, we know of fewer crops than the note may show.
        for path in () if found.outcome.wants_ocr else crops.get(order.stem, ()):
            if path not in order.cuts:
                disk.trash(layout.root, path)
        if due := [path for path in order.cuts if not (order.is_current and path in present)]:
            fields = asdict(found.job(False, layout.settings.limits))
            jobs[CropJob(**fields, crops=tuple(order.cuts[path] for path in due))] = order, due
        else:
            _remember(order, cache)
    if not jobs:
        return
    progress(_STAGE, 0, len(jobs))
    with closing(run_jobs(list(jobs), core_count())) as replies:
        for done, (job, reply) in enumerate(replies, 1):
            order, due = jobs[job]
            if reply.state == "read":
                pictures = msgspec.msgpack.decode(reply.payload, type=list[bytes])
                for path, picture in zip(due, pictures, strict=True):
                    if disk.read(layout.root / path) not in (None, picture):
                        disk.trash(layout.root, path)  # the user may have drawn on it
                    disk.write(layout.root / path, picture)
                _remember(order, cache)
            else:
                log.warn(f"{order.found.file.path}: its pictures are missing: {reply.reason}")
            progress(_STAGE, done, len(jobs))


def _orders(
    index: Index, inventory: Inventory, cache: Cache, present: set[str]
) -> Iterator[_Order]:
    files = {
        found.file: found
        for found in inventory.files
        if found.outcome.state == "read" and registry.has_crops(found.reader)
    }
    marks, prefix = cache.marks() if files else {}, index.layout.prefix
    by_name = paths_by_name(present, index.layout)
    rows = index.db.execute(
        "SELECT root, sources.path, notes.path FROM sources JOIN notes ON number = note ORDER BY 3"
    )
    for root, source, note in rows.fetchall() if files else ():
        found = files.get(SourceFile(root, source))
        state = index.record(note).state if found else None
        if not (found and state):
            continue
        if state.kind == "tweet":  # an archive has no pictures, and thousands more notes
            del files[found.file]
            continue
        if (state.sources[0].file, state.sources[0].sha256) != (found.file, found.sha256):
            continue  # a further copy, or a note that could not be brought up to date
        stem = crop_stem(state.attachment, state.id)
        key, *drawn = marks.get(_mark(stem), "").split("\n")
        if key == found.key and present.issuperset(drawn):
            continue
        facts, cuts = cache.facts(found.key), {}
        if facts.converted:
            name = state.attachment
            cuts[by_name.get(name, f"{prefix}{ATTACHMENTS}/{name}")] = CropRequest(1)
        for block, name in crop_names(stem, facts.items[0].text).items():
            cuts[by_name.get(name, f"{prefix}{CROPS}/{name}")] = CropRequest(
                page_of(block), block.area
            )
        yield _Order(found, stem, cuts, key == found.key)


def _mark(stem: str) -> str:
    return f"drawn {stem}"


def _remember(order: _Order, cache: Cache) -> None:
    cache.mark({_mark(order.stem): "\n".join([order.found.key, *order.cuts])})
