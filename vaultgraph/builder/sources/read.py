"""Reads the files whose facts are not in the cache, in worker processes."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing

from vaultgraph.builder.progress import Progress
from vaultgraph.builder.sources.cache import Cache, Outcome
from vaultgraph.builder.sources.inventory import ScannedFile
from vaultgraph.builder.workers.pool import core_count, run_jobs
from vaultgraph.limits import Limits


def read_files(
    files: Iterable[ScannedFile],
    cache: Cache,
    progress: Progress,
    limits: Limits,
    *,
    ocr: bool = False,
    meanwhile: Callable[[], None] | None = None,
) -> Generator[None, None, None]:
    """Set each file's outcome, yielding after each. Equal files are read once."""
    copies: dict[tuple[str, str], list[ScannedFile]] = {}
    # Large files go first so that the workers end together, but OCR takes the quick ones first.
    for found in sorted(files, key=lambda found: found.size, reverse=not ocr):
        copies.setdefault((found.sha256, found.reader), []).append(found)
    jobs = [first.job(ocr, limits) for first, *_ in copies.values()]
    if not jobs:
        return
    stage = "Reading pictures and scans" if ocr else "Reading files"
    progress(stage, 0, len(jobs))
    # An OCR engine takes a gigabyte and uses every core by itself.
    with closing(run_jobs(jobs, 1 if ocr else core_count(), meanwhile)) as replies:
        for done, (job, reply) in enumerate(replies, 1):
            outcome = Outcome(reply.state, reply.reason, reply.wants_ocr)
            same = copies[job.sha256, job.reader]
            key = same[0].cache_key(ocr)
            if ocr and reply.state != "read":  # what was read without OCR still stands
                outcome, key = Outcome("read", f"OCR failed: {reply.reason}", True), same[0].key
            elif reply.cacheable:
                cache.store(key, outcome, reply.payload)
            for found in same:
                found.outcome, found.key = outcome, key
            progress(stage, done, len(jobs))
            yield
