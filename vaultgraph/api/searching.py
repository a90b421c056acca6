"""Asking a question."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from vaultgraph.api.arguments import day, known_kinds, several
from vaultgraph.api.base import AnyPath, VaultBase, link_filter
from vaultgraph.builder.progress import Progress, silent
from vaultgraph.errors import VaultgraphError
from vaultgraph.vault import settings
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import Layout, VaultBusy, open_layout

if TYPE_CHECKING:
    from vaultgraph.results.query import Answer, Benchmark, Passage
    from vaultgraph.search.ranking import Ranker
    from vaultgraph.search.semantic.embedding import Model

_T = TypeVar("_T")


class Searching(VaultBase):
    def query(
        self,
        question: str,
        *,
        budget: int = 2000,
        relations: Iterable[str] = (),
        provenances: Iterable[str] = (),
        kinds: Iterable[str] = (),
        folder: str = "",
        since: date | str = "",
        seeds: Iterable[str] = (),
        depth: int | None = None,
        dfs: bool = False,
        semantic: bool | None = None,
        semantic_model: AnyPath | None = None,
        progress: Progress = silent,
    ) -> Answer:
        """The passages and links that answer `question`, in at most `budget` tokens.

        `semantic` and `semantic_model` are remembered, and only a call that gives one may download.
        """
        from vaultgraph.search import answer
        from vaultgraph.search.candidates import NoteFilter
        from vaultgraph.search.semantic import model_files

        _check(budget)
        notes = NoteFilter(known_kinds(kinds), folder, day(since))
        links = link_filter(relations, provenances)
        request = answer.QueryRequest(question, budget, notes, links, several(seeds), depth, dfs)
        layout = open_layout(self.root)
        choice = _choice(layout, semantic, semantic_model)
        is_asked_for = bool(semantic or semantic_model)
        try:
            loaded = _load(layout, choice, is_asked_for, progress)
        except model_files.ModelUnavailable as error:
            if is_asked_for:
                raise
            loaded, request = None, replace(request, remarks=(f"By words alone: {error}.",))
        if choice != layout.settings.search:
            _remember(self.root, choice, progress)
        return self._ranking(loaded, progress, lambda ranker: answer.answer(ranker(), request))

    def search(
        self, text: str, *, limit: int = 20, kinds: Iterable[str] = (), prefix: bool = False
    ) -> tuple[Passage, ...]:
        """The passages with these words, best first.

        With `prefix`, `text` is still being typed: a last word of three letters or more may be
        unfinished, and a lone word such as "to" or "the" finds nothing yet.
        """
        from vaultgraph.search.keyword import search_passages

        only = known_kinds(kinds)
        return self._ask(
            lambda index: search_passages(index, text, limit=limit, kinds=only, prefix=prefix)
        )

    def _ranking(
        self, model: Model | None, progress: Progress, job: Callable[[Callable[[], Ranker]], _T]
    ) -> _T:
        """Run `job`, which makes a ranker for each of its questions."""
        from vaultgraph.search.ranking import Ranker

        def run(index: Index) -> _T:
            index.db.execute("BEGIN")  # a build that ends meanwhile must not change the tables
            if model is None:
                return job(lambda: Ranker(index))
            from vaultgraph.search.semantic.similarity import Similarity

            with closing(Similarity(index, model, progress)) as meaning:
                return job(lambda: Ranker(index, meaning))

        return self._ask(run)


class Measuring(Searching):
    """What `benchmark` does. It is no part of `Vault`."""

    def benchmark(
        self,
        questions: AnyPath | None = None,
        *,
        budget: int = 2000,
        semantic: bool | None = None,
        semantic_model: AnyPath | None = None,
        progress: Progress = silent,
    ) -> Benchmark:
        """Measure `query` on the questions in a JSON file. It changes no setting."""
        from vaultgraph.search import answer, benchmark

        _check(budget)
        given = benchmark.read_questions(Path(questions)) if questions else None
        layout = open_layout(self.root)
        choice = _choice(layout, semantic, semantic_model)
        loaded = _load(layout, choice, bool(semantic or semantic_model), progress)

        def measure(ranker: Callable[[], Ranker]) -> Benchmark:
            index = ranker().index
            return benchmark.measure(
                index,
                given or benchmark.made_up_questions(index),
                budget,
                lambda text: answer.answer(ranker(), answer.QueryRequest(text, budget)),
            )

        return self._ranking(loaded, progress, measure)


def _check(budget: int) -> None:
    from vaultgraph.search import answer

    if budget < answer.SMALLEST_BUDGET:
        raise VaultgraphError(f"the budget must be at least {answer.SMALLEST_BUDGET} tokens")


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


def _load(
    layout: Layout, choice: settings.SearchOptions, download: bool, progress: Progress
) -> Model | None:
    from vaultgraph.search.semantic import model_files

    if not choice.semantic:
        return None
    model_files.require_libraries()
    name = choice.model or model_files.DEFAULT_MODEL
    folder = model_files.locate(
        name, layout.home, download=download, announce=lambda text: progress(text, 0, 0)
    )
    from vaultgraph.search.semantic.embedding import load_model

    return load_model(folder)


def _remember(root: Path, choice: settings.SearchOptions, progress: Progress) -> None:
    """A vault that is busy or cannot be written still answers."""
    with suppress(OSError, VaultBusy), open_layout(root).locked(patience=1):
        layout = open_layout(root)
        settings.save(layout.home / settings.FILE_NAME, replace(layout.settings, search=choice))
        return
    progress("The vault cannot be written now, so this choice is not remembered", 0, 0)
