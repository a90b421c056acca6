"""What an interactive front end needs besides the questions."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from vaultgraph.api.arguments import known_kinds, several
from vaultgraph.api.base import VaultBase, link_filter
from vaultgraph.errors import NotFound, VaultgraphError
from vaultgraph.model import Node
from vaultgraph.vault.index.index import Index

if TYPE_CHECKING:
    from vaultgraph.results.graph import Route
    from vaultgraph.results.page import Doubt, Page
    from vaultgraph.results.status import ReviewItem


class Browsing(VaultBase):
    def page(self, name: str) -> Page:
        """A note's text, ready to be shown."""
        from vaultgraph.graph import lookup
        from vaultgraph.graph.plain_note import page

        return self._ask(lambda index: page(index, lookup.find(index, name)))

    def complete(self, text: str, *, limit: int = 10) -> tuple[Node, ...]:
        """The nodes that someone who has typed part of a name may mean, the likeliest first."""
        from vaultgraph.graph import listings

        return tuple(self._ask(lambda index: listings.complete(index, text, limit)))

    def recent(
        self,
        *,
        limit: int = 10,
        kinds: Iterable[str] = (),
        relations: Iterable[str] = (),
        provenances: Iterable[str] = (),
    ) -> tuple[Node, ...]:
        """What was added last, among the notes of these kinds that have such a link."""
        from vaultgraph.graph import listings

        wanted, only = known_kinds(kinds), link_filter(relations, provenances)
        return tuple(self._ask(lambda index: listings.recent(index, limit, wanted, only)))

    def linked(
        self, ids: Iterable[str], *, relations: Iterable[str] = (), provenances: Iterable[str] = ()
    ) -> frozenset[str]:
        """Those of the node ids that have such a link, in or out."""
        from vaultgraph.graph import listings

        among, only = several(ids), link_filter(relations, provenances)
        return self._ask(lambda index: listings.linked(index, among, only))

    def topic_sizes(self, *, limit: int = 10) -> dict[str, int]:
        """The names and sizes of the largest topics, at a small part of the cost of `topics`."""
        from vaultgraph.graph import listings

        return self._ask(lambda index: listings.topic_sizes(index, limit))

    def relations(self) -> dict[str, int]:
        """How many links each relation has, the commonest first."""
        from vaultgraph.graph import listings

        return self._ask(listings.relations)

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
        """The route that `path` gives, then others that are not much worse."""
        from vaultgraph.graph import lookup, paths

        only = link_filter(relations, provenances)

        def find(index: Index) -> list[Route]:
            ends = lookup.find(index, start), lookup.find(index, end)
            return paths.find_routes(index, *ends, directed=directed, only=only, limit=limit)

        return tuple(self._ask(find))

    def save_route(self, route: Route) -> Path:
        """Write a route into a new note of the user's own, and return its path."""
        from vaultgraph.graph.route_note import save_route

        return self._ask(lambda index: save_route(index, route))

    def doubt(self, item: ReviewItem) -> Doubt:
        """The words around a doubtful link's quote, and the notes that they may mean."""
        from vaultgraph.graph.review import doubt

        return self._ask(lambda index: doubt(index, item))

    def wikilink(self, name: str) -> str:
        """The link to a note, as one would type it in Obsidian."""
        from vaultgraph.graph import lookup
        from vaultgraph.graph.route_note import wikilink

        return self._ask(lambda index: wikilink(index, lookup.find(index, name)))

    def source_path(self, source_root: str, source_file: str) -> Path:
        """Where a source file is on this machine: in its folder, or else the vault's copy."""
        from vaultgraph.graph.plain_note import source_path

        found = self._ask(lambda index: source_path(index, source_root, source_file))
        if found is None:
            raise NotFound(f"{source_root}/{source_file} is not on this machine")
        return found

    def follow(self, changed: Callable[[], object], stop: threading.Event) -> None:
        """Keep the index current until `stop` is set, calling `changed` when notes have changed."""
        from vaultgraph.api.changes import moments_to_look

        def stamps(index: Index) -> int:
            return hash(frozenset(index.db.execute("SELECT path, stamp FROM notes")))

        seen = self._ask(stamps)
        for _ in moments_to_look(self.root, stop):
            with suppress(VaultgraphError):  # a sync tool may be half-way through the settings
                if seen != (seen := self._ask_afresh(stamps)):
                    changed()
