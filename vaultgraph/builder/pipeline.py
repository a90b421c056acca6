"""A build from start to end: scan, read, link, write; then OCR and a model, and the same again."""

import gc
import hashlib
import importlib
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from vaultgraph import __version__
from vaultgraph.builder.crops import draw_pictures
from vaultgraph.builder.progress import BuildLog, Progress
from vaultgraph.builder.sources.cache import CACHE_SCHEMA, Cache, cache_file
from vaultgraph.builder.sources.corpus import worth_holding
from vaultgraph.builder.sources.inventory import PENDING, Inventory, ScannedFile, take_inventory
from vaultgraph.builder.sources.origins import origin_stamps, with_origins
from vaultgraph.builder.sources.read import read_files
from vaultgraph.builder.views.sources import write_sources
from vaultgraph.builder.views.write import write_views
from vaultgraph.deep.config import Setup
from vaultgraph.deep.journal import replies_kept
from vaultgraph.errors import VaultgraphError
from vaultgraph.export.files import write_exports
from vaultgraph.extract import ocr, registry
from vaultgraph.graph.status import status
from vaultgraph.results.build import BuildResult, ModelReport
from vaultgraph.vault import disk, settings, views
from vaultgraph.vault.index import database, schema
from vaultgraph.vault.index.index import Index, index_file
from vaultgraph.vault.layout import Layout
from vaultgraph.vault.note import render
from vaultgraph.vault.templates import Templates

if TYPE_CHECKING:
    from vaultgraph.builder.model.results import ModelResults

# While OCR works through many pictures, those that are done get their notes this often.
SECONDS_BETWEEN_PASSES = 60
COMFORTABLE_NOTES = 10_000


def run_build(
    layout: Layout, progress: Progress, *, prune: bool = False, setup: Setup | None = None
) -> BuildResult:
    """Call it holding the vault's lock, with its settings saved."""
    started, log = time.monotonic(), BuildLog()
    # The index comes first: it is the cheaper to make again, and an error may not name its file.
    suspects = {index_file(layout): schema.SCHEMA, cache_file(layout): CACHE_SCHEMA}
    while True:
        try:
            with (
                _lazy_collector(),
                closing(Cache(layout)) as cache,
                closing(Index.for_writing(layout)) as index,
            ):
                report = _Build(index, cache, progress, log, prune).run(setup)
                return _result(index, log, time.monotonic() - started, report)
        except database.FAILURES as error:
            for file, tables in suspects.items():
                # It may also have been deleted under us.
                if not file.exists() or database.is_damage(error, file, tables):
                    break
            else:
                raise VaultgraphError(f"cannot write to {layout.private}: {error}") from error
            del suspects[file]
            database.discard(file)
            layout.make_private()


class _Build:
    def __init__(self, index: Index, cache: Cache, progress: Progress, log: BuildLog, prune: bool):
        self._index, self._cache, self._progress, self._log = index, cache, progress, log
        self._layout, self._prune = index.layout, prune
        self._templates = Templates(self._layout)
        self._inventory, self._started = Inventory(), time.monotonic()
        # As of the last pass: an agent may send a reply at any moment.
        self._replies = replies_kept(self._layout)

    def run(self, setup: Setup | None) -> ModelReport | None:
        self._layout.require_all_notes(self._index.listing)
        for path in self._index.listing.litter:
            with suppress(OSError):
                (self._layout.root / path).unlink()
        self._inventory = take_inventory(self._layout, self._cache, self._index.listing.notes)
        files = self._inventory.files
        pending = (found for found in files if found.outcome == PENDING)
        limits = self._layout.settings.limits
        for _ in read_files(pending, self._cache, self._progress, limits, meanwhile=self._prepare):
            pass
        scans = [f for f in files if f.outcome.wants_ocr and not registry.lack(f.reader)]
        without_ocr = ""
        if scans and not self._layout.settings.build.ocr:
            without_ocr = "OCR is off"
        elif scans and not ocr.available():
            without_ocr = "no OCR engine is installed"
        elif scans:
            self._read_scans(scans)
        if setup and setup.backend != "none":
            return self._consult(setup, without_ocr)
        self._write_pass(without_ocr, last=True)
        return None

    def _prepare(self) -> None:
        """Load what linking will need, while a worker reads the new file."""
        importlib.import_module("vaultgraph.builder.notes.write")
        self._index.resolver()
        read = (found for found in self._inventory.files if found.outcome.state == "read")
        self._cache.load_ahead(found.key for found in read if not found.outcome.wants_ocr)

    def _consult(self, setup: Setup, without_ocr: str) -> ModelReport:
        self._index.refresh()
        if not self._prune and self._cache.marks().get("model") == self._fingerprint():
            return ModelReport(setup.backend, setup.model)
        from vaultgraph.builder.model.run import run_model_pass

        def write() -> "ModelResults":
            self._index.refresh()
            kept: list[ModelResults] = []
            self._write(without_ocr, last=True, remember=kept.append)
            return kept[0]

        report = run_model_pass(self._index, setup, write, self._progress)
        if not (report.pending or report.tasks or self._log.warnings):
            self._cache.mark({"model": self._fingerprint()})
        return report

    def _read_scans(self, scans: list[ScannedFile]) -> None:
        started = time.monotonic()
        self._write_pass("waiting for OCR", last=False)
        # Writing never takes more than a tenth of the time.
        pause = max(SECONDS_BETWEEN_PASSES, 10 * (time.monotonic() - started))
        due = time.monotonic() + pause
        limits = self._layout.settings.limits
        with closing(read_files(scans, self._cache, self._progress, limits, ocr=True)) as reading:
            for _ in reading:
                if time.monotonic() > due:
                    self._write_pass("waiting for OCR", last=False)
                    due = time.monotonic() + pause

    def _write_pass(self, without_ocr: str, *, last: bool) -> None:
        if time.monotonic() - self._started > 2:  # otherwise it was refreshed just now
            self._index.refresh()
        if self._prune or self._cache.marks().get("all") != self._fingerprint():
            self._write(without_ocr, last=last)

    def _write(
        self,
        without_ocr: str,
        *,
        last: bool,
        remember: Callable[["ModelResults"], None] | None = None,
    ) -> None:
        # Imported here so that an update with nothing to do does not pay for the linker.
        from vaultgraph.builder.notes.write import Sync
        from vaultgraph.builder.sources.corpus import gather
        from vaultgraph.builder.sources.tweet_filter import wanted_tweets

        index, marks = self._index, self._cache.marks()
        self._replies = replies_kept(self._layout)
        resolver = index.resolver()
        records = {r.id: r for r in index.records() if r.path not in resolver.copies}
        noted = worth_holding(records.values(), self._inventory) if last else records.values()
        corpus = gather(self._inventory, noted, self._cache, last_pass=last, prune=self._prune)
        hashes = {source.sha256 for source in corpus.sources}
        corpus.sources = wanted_tweets(corpus.sources, self._layout.settings.tweets)
        corpus.sources = with_origins(corpus.sources, self._layout)
        self._progress("Linking", 0, 1)
        sync = Sync(index, resolver, records, corpus, self._templates, self._log)
        self._progress("Linking", 1, 1)
        # Remembered until Home shows them, in case this build does not get that far.
        self._log.arrivals |= {*marks.get("arrivals", "").splitlines(), *sync.new_paths()}
        self._cache.mark({"arrivals": "\n".join(self._log.arrivals)})
        self._cache.mark(sync.write(marks, self._progress))
        for warning in corpus.warnings:
            self._log.warn(warning)
        if remember:  # it holds the whole graph, so only a model pass keeps it
            remember(sync.memory)
        if last and self._inventory.missing_folders:
            self._forget_unused_folders()
        # A vault that is in use already is not shown a half-way state in its overview.
        if last or views.view_id("Home") not in resolver.refs:
            del sync, corpus, records
            self._write_overview(without_ocr)
        if last:
            draw_pictures(index, self._inventory, self._cache, self._progress, self._log)
            self._finish(hashes)

    def _write_overview(self, without_ocr: str) -> None:
        write_sources(self._index, self._inventory, without_ocr, self._templates, self._log)
        write_views(self._index, self._templates, self._log)
        self._cache.mark({"arrivals": ""})
        write_exports(self._index)

    def _forget_unused_folders(self) -> None:
        """A missing folder that no note comes from any more has moved, or was pruned."""
        in_use = {root for (root,) in self._index.db.execute("SELECT DISTINCT root FROM sources")}
        missing, known = self._inventory.missing_folders, self._layout.settings
        if unused := set(missing) - in_use:
            missing[:] = [name for name in missing if name in in_use]
            kept = tuple(source for source in known.sources if source.name not in unused)
            settings.save(self._layout.home / settings.FILE_NAME, replace(known, sources=kept))

    def _finish(self, hashes: set[str]) -> None:
        files = self._inventory.files
        self._cache.keep_only(hashes | {f.sha256 for f in files}, {f.location for f in files})
        if not self._log.warnings:  # or the next run would not repeat them
            self._index.listing.others = self._layout.other_files()
            self._cache.mark({"all": self._fingerprint()})

    def _fingerprint(self) -> str:
        """Of all that a pass depends on: while it stays the same, there is nothing to do."""
        listing, inventory = self._index.listing, self._inventory
        state = (
            (__version__, render.VERSION, self._templates.fingerprint, self._layout),
            [(found.location, found.key, found.outcome) for found in inventory.files],
            (inventory.skipped, inventory.missing_folders, self._replies),
            origin_stamps(self._layout),
            (sorted(listing.notes.items()), sorted(listing.others)),
            disk.current_stamp(self._layout.home / "graph.json"),
        )
        return hashlib.sha256(repr(state).encode("utf-8", "replace")).hexdigest()


def _result(index: Index, log: BuildLog, seconds: float, report: ModelReport | None) -> BuildResult:
    now = status(index)
    warnings = log.warnings + [f"{it.note} was left alone: {it.cause}" for it in now.problems]
    warnings += size_warnings(index, now.kinds)
    return BuildResult(
        vault=index.layout.root,
        files=now.files,
        kinds=now.kinds,
        links=now.links,
        created=len(log.created),
        updated=len(log.updated - log.created),
        removed=len(log.removed),
        warnings=tuple(warnings),
        seconds=round(seconds, 2),
        model=report,
    )


@contextmanager
def _lazy_collector() -> Iterator[None]:
    """A build makes millions of objects and few cycles, so frequent collections are wasted."""
    thresholds = gc.get_threshold()
    gc.set_threshold(2_000_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def size_warnings(index: Index, kinds: dict[str, int]) -> list[str]:
    notes = sum(kinds.values())
    if notes <= COMFORTABLE_NOTES:
        return []
    sizes: Counter[str] = Counter()
    query = "SELECT source_file, count(*) FROM nodes WHERE source_file NOT NULL GROUP BY 1"
    for file, count in index.db.execute(query):
        parts = file.split("/")
        sizes["/".join(parts[:-1][:2]) + "/" if parts[1:] else file] += count
    largest = ", ".join(f"{name} ({count:,})" for name, count in sizes.most_common(5))
    warnings = [
        f"the vault has {notes:,} notes, and Obsidian slows down past about "
        f"{COMFORTABLE_NOTES:,}. The largest sources, which --exclude can leave out: {largest}"
    ]
    if kinds.get("tweet", 0) * 4 > notes:
        warnings.append(
            f"{kinds['tweet']:,} of the notes are tweets. Under [tweets] in vaultgraph.toml, "
            "`likes = false`, `retweets = false` or a year as `since` make them fewer."
        )
    return warnings
