"""Estimates what a build would send to a model, by planning it on copies of the vault's caches."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from vaultgraph.builder.model.results import ModelResults
from vaultgraph.builder.pipeline import Build
from vaultgraph.builder.progress import BuildLog, Progress
from vaultgraph.builder.sources.cache import Cache
from vaultgraph.deep import pairs
from vaultgraph.deep.config import HOW_TO_ADD, Setup
from vaultgraph.deep.plan import PlanningContext, plan_reading
from vaultgraph.deep.prices import Usage
from vaultgraph.deep.summaries import plan_summaries
from vaultgraph.deep.synthesis import plan_syntheses
from vaultgraph.deep.tasks import Task
from vaultgraph.results.deep import Estimate, PlannedRequest
from vaultgraph.text.tokens import tokens
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import Layout

# The tokens that the instructions of such a request take, and its reply.
_COMPARISON = Usage(900, 500)
_SUMMARY = Usage(300, 150)


@dataclass(frozen=True, slots=True)
class _ScratchLayout(Layout):
    folder: Path

    @property
    def private(self) -> Path:
        return self.folder


def dry_run(layout: Layout, setup: Setup, progress: Progress) -> Estimate:
    if setup.backend == "none":
        return Estimate("none", "", "", (), 0, (f"No model is chosen: {HOW_TO_ADD}.",))
    with tempfile.TemporaryDirectory() as folder:
        for file in layout.private.glob("*.sqlite*"):
            with suppress(FileNotFoundError):
                shutil.copyfile(file, Path(folder, file.name))
        scratch = _ScratchLayout(layout.root, layout.settings, Path(folder))
        with closing(Cache(scratch)) as cache, closing(Index.for_writing(scratch)) as index:
            build = Build(index, cache, progress, BuildLog())
            build.scan_and_read()
            results = build.plan(last=True).model
    # OCR is too slow for a dry run.
    scans = layout.settings.build.ocr and any(it.outcome.wants_ocr for it in build.inventory.files)
    context = results.planning_context(setup.token_budget)
    reading = plan_reading(context).tasks
    requests = [*map(_planned, reading), *_summaries(context, reading)]
    remarks = ["Text that OCR has yet to read is not counted."] if scans else []
    if any(task.picture and not task.picture.is_screened for task in reading):
        remarks.append("Pictures are screened first, and one that shows a credential stays here.")
    if layout.settings.build.mode == "deep":
        if requests:
            remarks.append("Each shared concept that the model finds adds one small request.")
        requests += _across(results, setup)
    total = Usage(sum(it.input_tokens for it in requests), sum(it.output_tokens for it in requests))
    cost = setup.price.of(total) if setup.price else None
    address = setup.address or "the agent that runs `vaultgraph work next`"
    return Estimate(setup.backend, setup.model, address, tuple(requests), cost, tuple(remarks))


def _summaries(context: PlanningContext, reading: list[Task]) -> Iterator[PlannedRequest]:
    yield from map(_planned, plan_summaries(context).tasks)
    parts = {task.blanks[0].version: task.blanks[0].parts for task in reading}
    for unit in context.sources():
        if (count := parts.pop(unit.version, 1)) > 1:
            size = min(count * _SUMMARY.output, context.token_budget) + _SUMMARY.input
            yield PlannedRequest("summary", f"{unit.file} as a whole", size, _SUMMARY.output)


def _across(results: ModelResults, setup: Setup) -> Iterator[PlannedRequest]:
    """Count each comparison at its largest, since the pairs are chosen only after the reading."""
    context = results.planning_context(setup.token_budget)
    units = context.sources()
    sizes = sorted(tokens("".join(unit.paragraphs)) for unit in units)
    size = min(setup.token_budget, pairs.MOST_TOKENS, sum(sizes[-pairs.CANDIDATES - 1 :]))
    for unit in units if units[1:] else ():
        if pairs.is_compared(unit) and not context.claims.is_done(unit, "compare"):
            about = f"{unit.file} and its neighbours"
            yield PlannedRequest("compare", about, size + _COMPARISON.input, _COMPARISON.output)
    yield from map(_planned, plan_syntheses(context, results.concepts.values()))


def _planned(task: Task) -> PlannedRequest:
    usage = task.likely_usage()
    return PlannedRequest(task.kind, task.about, usage.input, usage.output)
