"""Runs a build. `Build` lists its stages: scan, read, link, plan, write, views, exports, crops."""

import gc
import hashlib
import importlib
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from vaultgraph import __version__
from vaultgraph.builder.crops import draw_crops
from vaultgraph.builder.progress import BuildLog, Progress
from vaultgraph.builder.sources.cache import CACHE_SCHEMA, Cache, cache_file
from vaultgraph.builder.sources.inventory import PENDING, Inventory, take_inventory
from vaultgraph.builder.sources.origins import origin_stamps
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
    from vaultgraph.builder.notes.plan import Plan

# While OCR works through many pictures, those that are done get their notes this often.
SECONDS_BETWEEN_PASSES = 60
COMFORTABLE_NOTES = 10_000


class Build:
    def __init__(
        self, index: Index, cache: Cache, progress: Progress, log: BuildLog, prune: bool = False
    ) -> None:
        self._index, self._cache, self._progress, self._log = index, cache, progress, log
        self._layout, self._prune = index.layout, prune
        self._templates = Templates(self._layout)
        self._started = time.monotonic()
        self.inventory = Inventory()
        # Why some files still lack their OCR text, for `Sources.md`.
        self._without_ocr = ""
        # The hashes of the files whose cached facts the last plan used.
        self._facts_in_use: set[str] = set()
        # As of the last plan: an agent may send a reply at any moment.
        self._replies = replies_kept(self._layout)

    def run(self, setup: Setup | None) -> ModelReport | None:
        self._layout.require_all_notes(self._index.listing)
        self._remove_temporary_files()
        self.scan_and_read()
        self._read_with_ocr()
        if setup and setup.backend != "none":
            return self._read_with_model(setup)
        self._update_if_changed(last=True)
        return None

    def scan_and_read(self) -> None:
        self.inventory = take_inventory(self._layout, self._cache, self._index.listing.notes)
        pending = (file for file in self.inventory.files if file.outcome == PENDING)
        limits = self._layout.settings.limits
        for _ in read_files(pending, self._cache, self._progress, limits, meanwhile=self._preload):
            pass

    def plan(self, *, last: bool) -> "Plan":
        """Link all facts and plan the notes. Unless it is the `last` pass, OCR is still to come."""
        # Imported here so that an update with nothing to do does not pay for the linker.
        from vaultgraph.builder.notes.contents import read_vault
        from vaultgraph.builder.notes.plan import plan_notes
        from vaultgraph.builder.sources.corpus import load_corpus
        from vaultgraph.link.steps import link

        self._progress("Linking", 0, 1)
        self._replies = replies_kept(self._layout)
        vault = read_vault(self._index)
        corpus = load_corpus(
            self._layout, self.inventory, vault.records.values(), self._cache, last, self._prune
        )
        graph = link(corpus.sources, vault.corrected_titles(), vault.settings.build.mode == "deep")
        corpus.release_modules(graph.drafts)
        plan = plan_notes(graph, corpus, vault)
        self._progress("Linking", 1, 1)
        self._facts_in_use = {source.sha256 for source in corpus.sources}
        return plan

    def _update(self, *, last: bool, for_model: bool = False) -> "ModelResults | None":
        """Bring the whole vault up to date with what has been read so far."""
        plan = self.plan(last=last)
        self._write_notes(plan)
        # A vault that is in use already is not shown a half-way state in its views.
        views_are_due = last or views.view_id("Home") not in plan.resolver.refs
        model = plan.model if for_model else None
        del plan  # it holds the whole graph, and the views need as much memory again
        if last:
            self._forget_unused_folders()
        if views_are_due:
            self._write_views()
            write_exports(self._index)
        if last:
            draw_crops(self._index, self.inventory, self._cache, self._progress, self._log)
            self._finish()
        return model

    def _update_if_changed(self, *, last: bool) -> None:
        if time.monotonic() - self._started > 2:  # otherwise it was refreshed just now
            self._index.refresh()
        if not self._is_current("all"):
            self._update(last=last)

    def _read_with_ocr(self) -> None:
        """Read pictures, scans and recordings. It is slow, so the vault is updated as it goes."""
        wanted = (file for file in self.inventory.files if file.outcome.wants_ocr)
        files = [file for file in wanted if not registry.missing_requirement(file.reader)]
        if not files:
            return
        if not self._layout.settings.build.ocr:
            self._without_ocr = "OCR is off"
            return
        if not ocr.available():
            self._without_ocr = "no OCR engine is installed"
            return
        self._without_ocr, started = "waiting for OCR", time.monotonic()
        self._update_if_changed(last=False)
        # Writing never takes more than a tenth of the time.
        pause = max(SECONDS_BETWEEN_PASSES, 10 * (time.monotonic() - started))
        due = time.monotonic() + pause
        limits = self._layout.settings.limits
        with closing(read_files(files, self._cache, self._progress, limits, ocr=True)) as reading:
            for _ in reading:
                if time.monotonic() > due:
                    self._update_if_changed(last=False)
                    due = time.monotonic() + pause
        self._without_ocr = ""

    def _read_with_model(self, setup: Setup) -> ModelReport:
        self._index.refresh()
        if self._is_current("model"):
            return ModelReport(setup.backend, setup.model)
        from vaultgraph.builder.model.run import run_model_pass

        def update() -> "ModelResults":
            self._index.refresh()
            model = self._update(last=True, for_model=True)
            assert model is not None
            return model

        report = run_model_pass(self._index, setup, update, self._progress)
        if not (report.pending or report.tasks or self._log.warnings):
            self._cache.save_fingerprints({"model": self._fingerprint()})
        return report

    def _remove_temporary_files(self) -> None:
        for path in self._index.listing.temporary:
            with suppress(OSError):
                (self._layout.root / path).unlink()

    def _preload(self) -> None:
        """Load what planning will need, while a worker reads the new file."""
        importlib.import_module("vaultgraph.builder.notes.write")
        self._index.resolver()
        read = (file for file in self.inventory.files if file.outcome.state == "read")
        self._cache.load_ahead(file.key for file in read if not file.outcome.wants_ocr)

    def _write_notes(self, plan: "Plan") -> None:
        from vaultgraph.builder.notes.write import write_notes

        # Saved until Home shows them, in case this build does not get that far.
        self._cache.add_arrivals(plan.new_paths)
        self._log.arrivals.update(self._cache.arrivals())
        known = self._cache.fingerprints()
        written = write_notes(plan, self._index, self._templates, known, self._progress, self._log)
        self._cache.save_fingerprints(written)
        for warning in plan.warnings:
            self._log.warn(warning)

    def _write_views(self) -> None:
        write_sources(self._index, self.inventory, self._without_ocr, self._templates, self._log)
        write_views(self._index, self._templates, self._log)
        self._cache.clear_arrivals()

    def _forget_unused_folders(self) -> None:
        """Drop from the settings each missing folder that no note comes from any more."""
        if not (missing := self.inventory.missing_folders):
            return
        in_use = {root for (root,) in self._index.db.execute("SELECT DISTINCT root FROM sources")}
        if unused := set(missing) - in_use:
            missing[:] = [name for name in missing if name in in_use]
            known = self._layout.settings
            kept = tuple(source for source in known.sources if source.name not in unused)
            settings.save(self._layout.home / settings.FILE_NAME, replace(known, sources=kept))

    def _finish(self) -> None:
        files = self.inventory.files
        hashes = self._facts_in_use | {file.sha256 for file in files}
        self._cache.keep_only(hashes, {file.location for file in files})
        if not self._log.warnings:  # or the next run would not repeat them
            self._index.listing.others = self._layout.other_files()
            self._cache.save_fingerprints({"all": self._fingerprint()})

    def _is_current(self, work: str) -> bool:
        return not self._prune and self._cache.fingerprints().get(work) == self._fingerprint()

    def _fingerprint(self) -> str:
        """Hash all that an update depends on. While that stays the same, there is nothing to do."""
        listing, inventory = self._index.listing, self.inventory
        state = (
            (__version__, render.VERSION, self._templates.fingerprint, self._layout),
            [(file.location, file.key, file.outcome) for file in inventory.files],
            (inventory.skipped, inventory.missing_folders, self._replies),
            origin_stamps(self._layout),
            (sorted(listing.notes.items()), sorted(listing.others)),
            disk.current_stamp(self._layout.home / "graph.json"),
        )
        return hashlib.sha256(repr(state).encode("utf-8", "replace")).hexdigest()


def run_build(
    layout: Layout, progress: Progress, *, prune: bool = False, setup: Setup | None = None
) -> BuildResult:
    """Run a build, and start again if the index or cache is damaged. Hold the vault's lock."""
    started, log = time.monotonic(), BuildLog()
    # The index comes first: it is the cheaper to make again, and an error may not name its file.
    suspects = {index_file(layout): schema.SCHEMA, cache_file(layout): CACHE_SCHEMA}
    while True:
        try:
            with (
                _rare_garbage_collection(),
                closing(Cache(layout)) as cache,
                closing(Index.for_writing(layout)) as index,
            ):
                report = Build(index, cache, progress, log, prune).run(setup)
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
def _rare_garbage_collection() -> Iterator[None]:
    """A build makes millions of objects and few cycles, so frequent collections are wasted."""
    thresholds = gc.get_threshold()
    gc.set_threshold(2_000_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def size_warnings(index: Index, kinds: dict[str, int]) -> list[str]:
    """Warn of a vault that has more notes than Obsidian handles well."""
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
