"""Runs the model pass: reads each source, sums up the long ones, then compares the sources."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial

from vaultgraph.builder.model.results import ModelResults
from vaultgraph.builder.model.secret_check import screen
from vaultgraph.builder.progress import Progress
from vaultgraph.deep.config import Setup
from vaultgraph.deep.journal import Journal, replies_kept
from vaultgraph.deep.names import ConceptNames
from vaultgraph.deep.pairs import plan_pairs
from vaultgraph.deep.plan import PlanningContext, TaskPlan, plan_reading
from vaultgraph.deep.runner import Runner
from vaultgraph.deep.summaries import plan_summaries
from vaultgraph.deep.synthesis import plan_syntheses
from vaultgraph.results.build import ModelReport
from vaultgraph.vault.index.index import Index


def run_model_pass(
    index: Index, setup: Setup, update: Callable[[], ModelResults], progress: Progress
) -> ModelReport:
    """Run each stage, and call `update` first and after new replies, to put them in the notes."""
    stages = {
        "Reading with a model": _reading,
        "Summing up long sources": _summing,  # before comparisons, which show the summaries
        "Reading across sources": _across,
    }
    replies, results = replies_kept(index.layout), update()
    limits, withheld, waiting = index.layout.settings.limits, [], 0
    with (
        closing(Journal(index.layout)) as journal,
        closing(Runner(setup, journal, ConceptNames(results.concept_names()))) as runner,
    ):
        for number, (stage, planner) in enumerate(stages.items(), 1):
            plan = planner(results.planning_context(setup.token_budget), results, index)
            journal.keep(plan.free)
            tasks, refused = screen(plan.tasks, journal, limits, progress)
            withheld += refused
            if setup.backend != "agent":
                journal.offer([], (), setup.token_budget)
                if tasks:
                    runner.run(tasks, partial(progress, stage))
            # Offering replaces the open tasks, so a finished stage must not offer its empty list.
            elif number == len(stages) or journal.awaits(tasks):
                journal.offer(tasks, results.concept_names(), setup.token_budget)
                # Counted once, and before the write: agents go on answering meanwhile, and a
                # later count of none would pass for a finished pass.
                waiting = len(journal.listed("open"))
            if journal.latest() != replies:
                replies, results = journal.latest(), update()
            if waiting or runner.report.stopped:
                break
        journal.leave([*withheld, *runner.report.pending], waiting)
        return replace(runner.report, tasks=waiting, pending=journal.pending())


def _reading(context: PlanningContext, results: ModelResults, index: Index) -> TaskPlan:
    return plan_reading(context)


def _summing(context: PlanningContext, results: ModelResults, index: Index) -> TaskPlan:
    return plan_summaries(context)


def _across(context: PlanningContext, results: ModelResults, index: Index) -> TaskPlan:
    if index.layout.settings.build.mode != "deep":
        return TaskPlan()
    plan = plan_pairs(context, index)
    plan.tasks += plan_syntheses(context, results.concepts.values())
    return plan
