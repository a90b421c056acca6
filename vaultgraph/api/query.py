"""Runs `query` and `benchmark`, with the embedding model if search by meaning is on."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from vaultgraph.api.arguments import AnyPath
from vaultgraph.api.connection import Connection
from vaultgraph.builder.progress import Progress, silent
from vaultgraph.errors import VaultgraphError
from vaultgraph.results.query import Answer, Benchmark
from vaultgraph.search.answer import SMALLEST_BUDGET, QueryRequest, answer
from vaultgraph.search.ranking import Ranker
from vaultgraph.search.semantic import model_files
from vaultgraph.vault import settings
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import Layout, VaultBusy, open_layout

if TYPE_CHECKING:
    from vaultgraph.search.semantic.embedding import Model
    from vaultgraph.search.semantic.similarity import Similarity

_T = TypeVar("_T")
_Job = Callable[[Index, "Similarity | None"], _T]


def answer_request(
    db: Connection,
    request: QueryRequest,
    semantic: bool | None,
    semantic_model: AnyPath | None,
    progress: Progress,
) -> Answer:
    _check_budget(request.budget)
    layout = open_layout(db.root)
    choice = _choice(layout, semantic, semantic_model)
    is_asked_for = bool(semantic or semantic_model)
    try:
        model = _load_model(layout, choice, is_asked_for, progress)
    except model_files.ModelUnavailable as error:
        if is_asked_for:
            raise
        model, request = None, replace(request, remarks=(f"By words alone: {error}.",))
    if choice != layout.settings.search:
        _remember(db.root, choice, progress)
    return _run(db, model, progress, lambda index, sim: answer(Ranker(index, sim), request))


def run_benchmark(
    vault: AnyPath | None,
    questions: AnyPath | None = None,
    *,
    budget: int = 2000,
    semantic: bool | None = None,
    semantic_model: AnyPath | None = None,
    progress: Progress = silent,
) -> Benchmark:
    """Measure `query` on the questions in a JSON file. It changes no setting."""
    from vaultgraph.search import benchmark

    db = Connection(vault)
    _check_budget(budget)
    given = benchmark.read_questions(Path(questions)) if questions else None
    layout = open_layout(db.root)
    choice = _choice(layout, semantic, semantic_model)
    model = _load_model(layout, choice, bool(semantic or semantic_model), progress)
    return _run(db, model, progress, partial(benchmark.measure, given, budget))


def _run(db: Connection, model: Model | None, progress: Progress, job: _Job[_T]) -> _T:
    def run(index: Index) -> _T:
        index.db.execute("BEGIN")  # a build that ends meanwhile must not change the tables
        if model is None:
            return job(index, None)
        from vaultgraph.search.semantic.similarity import Similarity

        with closing(Similarity(index, model, progress)) as similarity:
            return job(index, similarity)

    return db.run(run)


def _check_budget(budget: int) -> None:
    if budget < SMALLEST_BUDGET:
        raise VaultgraphError(f"the budget must be at least {SMALLEST_BUDGET} tokens")


def _choice(layout: Layout, semantic: bool | None, model: AnyPath | None) -> settings.SearchOptions:
    choice = layout.settings.search
    if model:
        if semantic is False:
            raise VaultgraphError("a model is of use only with semantic search")
        name = os.fspath(model)
        if (folder := Path(os.path.expanduser(name)).absolute()).is_dir():
            inside = (folder := folder.resolve()).is_relative_to(layout.home)
            name = (folder.relative_to(layout.home) if inside else folder).as_posix()
        return replace(choice, semantic=True, model=name)
    return choice if semantic is None else replace(choice, semantic=semantic)


def _load_model(
    layout: Layout, choice: settings.SearchOptions, download: bool, progress: Progress
) -> Model | None:
    if not choice.semantic:
        return None
    name = choice.model or model_files.DEFAULT_MODEL
    folder = model_files.locate(
        name, layout.home, download=download, announce=lambda text: progress(text, 0, 0)
    )
    from vaultgraph.search.semantic.embedding import load_model

    return load_model(folder)


def _remember(root: Path, choice: settings.SearchOptions, progress: Progress) -> None:
    """Save the choice if possible: a vault that is busy or read-only must still answer."""
    with suppress(OSError, VaultBusy), open_layout(root).locked(timeout=1):
        layout = open_layout(root)
        settings.save(layout.home / settings.FILE_NAME, replace(layout.settings, search=choice))
        return
    progress("The vault cannot be written now, so this choice is not remembered", 0, 0)
