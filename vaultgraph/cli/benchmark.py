"""Defines the `benchmark` command."""

from collections.abc import Sequence
from typing import Any

import click

from vaultgraph.agents.locate_vault import vault_named
from vaultgraph.api.query import run_benchmark
from vaultgraph.cli.options import json_option, vault_options
from vaultgraph.cli.output import print_json, say
from vaultgraph.cli.query import ProgressLine, budget_option, semantic_options
from vaultgraph.results.query import Benchmark, Trial
from vaultgraph.text.normalize import counted, one_line


@click.command()
@click.argument("questions", metavar="[QUESTIONS.json]", required=False)
@budget_option
@semantic_options
@click.option("--misses", is_flag=True, help="List the questions that were not answered.")
@json_option
@vault_options
def benchmark(
    questions: str | None,
    vault: str | None,
    graph: str | None,
    misses: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how small answers are, and how often right.

    QUESTIONS.json is a list of {"q": "...", "answer": "words that a passage must have"}.
    """
    if questions and questions.replace("\\", "/").rpartition("/")[2] == "graph.json":
        graph, questions = questions, None  # Graphify takes the graph as this argument
    result = run_benchmark(vault_named(vault, graph), questions, progress=ProgressLine(), **options)
    if as_json:
        print_json(result)
        return
    _print_sizes(result)
    if checked := [trial for trial in result.trials if trial.answered is not None]:
        _print_shares(checked, result.budget)
    else:
        say("\nThis measures size alone. To see whether the answers are right, give a file")
        say("of questions with their answers: vaultgraph benchmark QUESTIONS.json")
    for trial in checked:
        if misses and not trial.answered:
            say(f"Missed: {one_line(trial.question)}")


def _print_sizes(result: Benchmark) -> None:
    questions = counted(len(result.trials), "question")
    say(f"Corpus  {result.corpus_tokens:>11,} tokens")
    say(f"Answer  {result.answer_tokens:>11,} tokens, the mean of {questions}")
    say(f"Ratio   {result.ratio:>11,.1f} to 1, where a miss costs the whole budget")


def _print_shares(trials: Sequence[Trial], budget: int) -> None:
    kinds = dict.fromkeys(trial.kind for trial in trials if trial.kind)
    groups = [(one_line(kind), [t for t in trials if t.kind == kind]) for kind in kinds]
    say(f"\n{f'Answered in {budget:,} tokens':<28}{'vaultgraph':>16}{'plain BM25':>16}")
    for name, group in (*groups, ("all", list(trials))):
        counts = (
            sum(bool(trial.answered) for trial in group),
            sum(bool(trial.answered_by_bm25) for trial in group),
        )
        cells = (f"{count}/{len(group)} {count / len(group):4.0%}" for count in counts)
        say(f"{name:<28}" + "".join(f"{cell:>16}" for cell in cells))
