"""Defines `Vault`, whose methods check their arguments and call the layers below."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, Unpack

from vaultgraph.api.arguments import (
    AnyPath,
    ExportFormat,
    ModelOptions,
    day,
    known_kinds,
    link_filter,
    one_of,
    several,
)
from vaultgraph.api.connection import Connection
from vaultgraph.builder.progress import Progress, silent
from vaultgraph.errors import AmbiguousName, NotFound, VaultgraphError
from vaultgraph.graph import listings, lookup, neighbours, paths
from vaultgraph.model import Link, Node
from vaultgraph.results.graph import Explanation, Hub, Impact, Route, Topic
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import open_layout

if TYPE_CHECKING:
    from networkx import MultiDiGraph

    from vaultgraph.results.build import Added, BuildResult
    from vaultgraph.results.deep import Response
    from vaultgraph.results.page import Doubt, Page
    from vaultgraph.results.query import Answer, Passage
    from vaultgraph.results.status import Problem, ReviewItem, Status


class Vault:
    """A built vault. Each call sees the notes as they are at that moment. Threads may share it."""

    def __init__(self, path: AnyPath | None = None, *, refresh: bool = True) -> None:
        """Open `path`, else `VAULTGRAPH_VAULT`, the vault around the working folder, or `./vault`.

        With `refresh=False`, reads skip the check for changed notes, which is most of their cost in
        a large vault. Run `follow` to stay current. Writes always check.
        """
        self._db = Connection(path, refresh=refresh)
        self.root = self._db.root

    # Building

    def update(
        self, *, prune: bool = False, progress: Progress = silent, **model: Unpack[ModelOptions]
    ) -> BuildResult:
        """Run `build` with the folders and options that the vault remembers."""
        from vaultgraph.api.build import build

        return build(vault=self.root, prune=prune, progress=progress, **model)

    def watch(
        self,
        report: Callable[[BuildResult | Exception], None],
        stop: threading.Event | None = None,
        **model: Unpack[ModelOptions],
    ) -> None:
        """Update after each change to the source folders, until `stop` is set.

        `report` gets each update's result or error. `max_cost` covers all of them together.
        """
        from vaultgraph.api.watch import watch_sources

        watch_sources(self.root, report, stop or threading.Event(), 0, **model)

    def add(
        self,
        what: AnyPath | BinaryIO,
        *,
        folder: AnyPath | None = None,
        author: str = "",
        contributor: str = "",
        progress: Progress = silent,
        **model: Unpack[ModelOptions],
    ) -> Added:
        """Save a web address, an arXiv id, a file or a stream as a source, and update the vault.

        It goes to `folder`, else to the source folder called `raw`, else to the first.
        """
        from vaultgraph.api.add import add

        return add(
            what,
            vault=self.root,
            folder=folder,
            author=author,
            contributor=contributor,
            progress=progress,
            **model,
        )

    def cluster(
        self, *, viz: bool | None = None, warn: Callable[[str], None] | None = None
    ) -> tuple[Topic, ...]:
        """Recompute the topics, the views and the exports from the notes, reading no source.

        This turns topics on for later updates, which also remember `viz`. `warn` is called for each
        note that could not be written.
        """
        from vaultgraph.builder.views.write import recluster

        for warning in recluster(self.root, viz):
            if warn:
                warn(warning)
        return self.topics()

    def export(self, format: ExportFormat = "json", output: AnyPath | None = None) -> Path:
        """Write the graph to the file or folder `output`, or to its usual file in the vault."""
        from vaultgraph.api.export import export_file

        return export_file(self._db, format, output)

    def export_bytes(self, format: ExportFormat = "json") -> bytes:
        """Return what `export` would write to a file outside the vault."""
        from vaultgraph.api.export import render_export

        return render_export(self._db, format, in_vault=False)

    def to_networkx(self) -> MultiDiGraph[str]:
        """Return a copy of the graph for NetworkX, with the fields of `graph.json`."""
        from vaultgraph.export import node_link, snapshot

        return node_link.to_networkx(self._db.run(snapshot.take_snapshot))

    # Asking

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
        """Return the passages and links that answer `question`, in at most `budget` tokens.

        `semantic` and `semantic_model` are remembered. Only a call that passes one may download.
        """
        from vaultgraph.api import query
        from vaultgraph.search.answer import QueryRequest
        from vaultgraph.search.candidates import NoteFilter

        notes = NoteFilter(known_kinds(kinds), folder, day(since))
        links = link_filter(relations, provenances)
        request = QueryRequest(question, budget, notes, links, several(seeds), depth, dfs)
        return query.answer_request(self._db, request, semantic, semantic_model, progress)

    def search(
        self, text: str, *, limit: int = 20, kinds: Iterable[str] = (), prefix: bool = False
    ) -> tuple[Passage, ...]:
        """Return the passages that contain these words, best first.

        With `prefix`, `text` is still being typed: a last word of three letters or more may be
        unfinished, and a lone word such as "to" or "the" finds nothing yet.
        """
        from vaultgraph.search.keyword import search_passages

        only = known_kinds(kinds)
        return self._db.run(
            lambda index: search_passages(index, text, limit=limit, kinds=only, prefix=prefix)
        )

    def ask(
        self,
        question: str,
        *,
        save: bool = False,
        budget: int = 4000,
        backend: str | None = None,
        model: str | None = None,
        max_cost: float | None = None,
        api_timeout: float | None = None,
    ) -> Response:
        """Have a model answer from `budget` tokens of passages. `save` stores it as a note."""
        from vaultgraph.deep import ask, config

        setup = config.choose(
            backend=backend, model=model, max_cost=max_cost, api_timeout=api_timeout
        )
        if not setup.url:
            raise VaultgraphError(
                "`ask` needs a model to call: add --backend anthropic, openai or ollama. "
                "`vaultgraph query` gives the passages without one."
            )
        found = self.query(question, budget=min(budget, setup.token_budget))
        earlier = self._db.run(lambda index: ask.saved_answers(index, found.passages))
        passages = [passage for passage in found.passages if passage.note not in earlier]
        response = ask.answer(setup, question, passages)
        if not (save and response.statements):
            return response
        saved = self._db.run_refreshed(lambda index: ask.save(index, response))
        return replace(response, saved=saved)

    def node(self, name: str) -> Node:
        """Return the node with this title, alias, id, source path or `file.py::Symbol`."""
        return self._db.run(lambda index: lookup.find(index, name))

    def explain(self, name: str) -> Explanation:
        """Return a note's summary, and its incoming and outgoing links."""
        return self._db.run(lambda index: neighbours.explain(index, lookup.find(index, name)))

    def path(
        self,
        start: str,
        end: str,
        *,
        directed: bool = False,
        relations: Iterable[str] = (),
        provenances: Iterable[str] = (),
    ) -> Route | None:
        """Return the best route between two names, or None if no links join them."""
        routes = self.routes(
            start, end, limit=1, directed=directed, relations=relations, provenances=provenances
        )
        return routes[0] if routes else None

    def affected(
        self,
        name: str,
        *,
        depth: int = 2,
        relations: Iterable[str] = (),
        provenances: Iterable[str] = (),
    ) -> Impact:
        """Return what depends on a node: callers, importers, citing papers and notes."""
        only = link_filter(relations, provenances)
        return self._db.run(
            lambda index: neighbours.affected(index, lookup.find(index, name), depth, only)
        )

    def god_nodes(self, *, limit: int = 10) -> tuple[Hub, ...]:
        """Return the best connected notes, other than people and packages."""
        from vaultgraph.graph.analysis.hubs import god_nodes

        return self._db.run(lambda index: god_nodes(index, limit))

    def topics(self) -> tuple[Topic, ...]:
        """Return the topics, the largest first."""
        from vaultgraph.graph.analysis.topics import topics

        return self._db.run(topics)

    def status(self) -> Status:
        """Report each file's state, the numbers of notes and links, and pending model work."""
        from vaultgraph.deep.journal import work_left
        from vaultgraph.graph import status

        tasks, pending = work_left(open_layout(self.root))
        return replace(self._db.run(status.status), tasks=tasks, pending=pending)

    def check(self) -> tuple[Problem, ...]:
        """Report damaged markers, names, links and quotes. A sound vault has none."""
        from vaultgraph.graph import check

        return self._db.run(check.check)

    # Editing

    def add_note(self, title: str, text: str) -> Node:
        """Write a new user note under `Notes/`. A title that is taken gets a number.

        `text` is Markdown. Wikilinks to existing notes are kept; other active syntax is escaped.
        """
        from vaultgraph.api.user_notes import add_note

        return add_note(self._db, title, text)

    def add_link(self, source: str, target: str, relation: str = "links_to") -> Link:
        """Add a link of the user's own to the properties of the source's note.

        A link that is there already is returned as it is, and one that was rejected is refused.
        """
        from vaultgraph.api.user_notes import add_link

        return add_link(self._db, source, target, relation)

    def review(self, *, settled: bool = False) -> tuple[ReviewItem, ...]:
        """Return the doubtful links or, with `settled`, those that were accepted or rejected."""
        from vaultgraph.graph import review

        where = review.SETTLED if settled else review.DOUBTFUL
        return self._db.run(lambda index: review.review_items(index, where))

    def find_link(self, source: str, target: str, relation: str = "") -> ReviewItem:
        """Return the generated link from one name to another, to pass to `settle`."""
        from vaultgraph.graph import review

        def find(index: Index) -> tuple[ReviewItem, ...]:
            ids = lookup.find(index, source).id, lookup.find(index, target).id
            where = f"source = ? AND target = ? AND {review.GENERATED}"
            return review.review_items(index, where, ids)

        items = [item for item in self._db.run(find) if relation in ("", item.link.relation)]
        if len(items) > 1:
            choices = tuple((f"--relation {it.link.relation}", it.link.quote or "") for it in items)
            raise AmbiguousName(f"{source} → {target}", choices)
        if not items:
            raise NotFound(f'no generated link leads from "{source}" to "{target}"')
        return items[0]

    def settle(self, item: ReviewItem, verdict: Literal["confirmed", "rejected", ""]) -> None:
        """Write a verdict into the link's note. The empty verdict undoes an earlier one."""
        from vaultgraph.vault.merge.review import settle

        one_of(verdict, ("confirmed", "rejected", ""), "verdict")
        link = item.link
        self._db.run(lambda index: settle(index, link.source, link.relation, link.target, verdict))

    def last_settled(self) -> ReviewItem | None:
        """Return the link last settled on this machine whose verdict has not been undone."""
        from vaultgraph.vault.merge.review import decisions

        items = self.review(settled=True)
        settled = {(it.link.source, it.link.relation, it.link.target): it for it in items}
        latest = reversed(decisions(open_layout(self.root)))
        return next((settled[link] for link in latest if link in settled), None)

    # For an interactive front end

    def follow(self, changed: Callable[[], object], stop: threading.Event) -> None:
        """Keep the index current until `stop` is set, calling `changed` when notes have changed."""
        from vaultgraph.api.watch import watch_notes

        watch_notes(self._db, changed, stop)

    def page(self, name: str) -> Page:
        """Return a note's text as CommonMark blocks, for display."""
        from vaultgraph.graph.plain_note import page

        return self._db.run(lambda index: page(index, lookup.find(index, name)))

    def complete(self, text: str, *, limit: int = 10) -> tuple[Node, ...]:
        """Return the nodes that match a partly typed name, the likeliest first."""
        return self._db.run(lambda index: listings.complete(index, text, limit))

    def recent(
        self,
        *,
        limit: int = 10,
        kinds: Iterable[str] = (),
        relations: Iterable[str] = (),
        provenances: Iterable[str] = (),
    ) -> tuple[Node, ...]:
        """Return the newest notes of these kinds that have a link that passes the filters."""
        wanted, only = known_kinds(kinds), link_filter(relations, provenances)
        return self._db.run(lambda index: listings.recent(index, limit, wanted, only))

    def linked(
        self, ids: Iterable[str], *, relations: Iterable[str] = (), provenances: Iterable[str] = ()
    ) -> frozenset[str]:
        """Return those of `ids` that have an incoming or outgoing link that passes the filters."""
        among, only = several(ids), link_filter(relations, provenances)
        return self._db.run(lambda index: listings.linked(index, among, only))

    def relations(self) -> dict[str, int]:
        """Count the links of each relation, the commonest first."""
        return self._db.run(listings.relations)

    def topic_sizes(self, *, limit: int = 10) -> dict[str, int]:
        """Return the names and sizes of the largest topics. It is much faster than `topics`."""
        return self._db.run(lambda index: listings.topic_sizes(index, limit))

    def routes(
        self,
        start: str,
        end: str,
        *,
        limit: int = 4,
        directed: bool = False,
        relations: Iterable[str] = (),
        provenances: Iterable[str] = (),
    ) -> tuple[Route, ...]:
        """Return the route that `path` gives, then alternatives that are not much worse."""
        only = link_filter(relations, provenances)

        def find(index: Index) -> list[Route]:
            ends = lookup.find(index, start), lookup.find(index, end)
            return paths.find_routes(index, *ends, directed=directed, only=only, limit=limit)

        return tuple(self._db.run(find))

    def save_route(self, route: Route) -> Path:
        """Write a route into a new note of the user's own, and return its path."""
        from vaultgraph.graph.route_note import save_route

        return self._db.run(lambda index: save_route(index, route))

    def doubt(self, item: ReviewItem) -> Doubt:
        """Return the text around a doubtful link's quote, and its possible targets."""
        from vaultgraph.graph.review import doubt

        return self._db.run(lambda index: doubt(index, item))

    def wikilink(self, name: str) -> str:
        """Return the link to a note, as one would type it in Obsidian."""
        from vaultgraph.graph.route_note import wikilink

        return self._db.run(lambda index: wikilink(index, lookup.find(index, name)))

    def source_path(self, source_root: str, source_file: str) -> Path:
        """Return a source file's path on this machine, or else that of the vault's copy."""
        from vaultgraph.graph.plain_note import source_path

        found = self._db.run(lambda index: source_path(index, source_root, source_file))
        if found is None:
            raise NotFound(f"{source_root}/{source_file} is not on this machine")
        return found
