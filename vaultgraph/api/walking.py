"""Questions about nodes and the links between them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from vaultgraph.api.base import VaultBase, link_filter
from vaultgraph.model import Node
from vaultgraph.vault.index.index import Index

if TYPE_CHECKING:
    from vaultgraph.results.graph import Explanation, Impact, Route


class Walking(VaultBase):
    def node(self, name: str) -> Node:
        """The node with this title, alias, id, source path or `file.py::Symbol`."""
        from vaultgraph.graph import lookup

        return self._ask(lambda index: lookup.find(index, name))

    def path(
        self,
        start: str,
        end: str,
        *,
        directed: bool = False,
        relations: Iterable[str] = (),
        provenances: Iterable[str] = (),
    ) -> Route | None:
        """The best route between two names, or None if no links join them."""
        from vaultgraph.graph import lookup, paths

        only = link_filter(relations, provenances)

        def find(index: Index) -> Route | None:
            ends = lookup.find(index, start), lookup.find(index, end)
            return paths.find_route(index, *ends, directed=directed, only=only)

        return self._ask(find)

    def explain(self, name: str) -> Explanation:
        """A note's summary, and its links in and out."""
        from vaultgraph.graph import lookup, neighbours

        return self._ask(lambda index: neighbours.explain(index, lookup.find(index, name)))

    def affected(
        self,
        name: str,
        *,
        depth: int = 2,
        relations: Iterable[str] = (),
        provenances: Iterable[str] = (),
    ) -> Impact:
        """What rests on a node: callers, importers, citing papers, notes."""
        from vaultgraph.graph import lookup, neighbours

        only = link_filter(relations, provenances)
        return self._ask(
            lambda index: neighbours.affected(index, lookup.find(index, name), depth, only)
        )
