"""Topics and hubs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from vaultgraph.api.base import VaultBase

if TYPE_CHECKING:
    from vaultgraph.results.graph import Hub, Topic


class Mapping(VaultBase):
    def god_nodes(self, *, limit: int = 10) -> tuple[Hub, ...]:
        """The best connected notes. People and packages are not among them."""
        from vaultgraph.graph.analysis.hubs import god_nodes

        return self._ask(lambda index: god_nodes(index, limit))

    def topics(self) -> tuple[Topic, ...]:
        """The topics, the largest first."""
        from vaultgraph.graph.analysis.topics import topics

        return self._ask(topics)

    def cluster(
        self, *, viz: bool | None = None, warn: Callable[[str], None] | None = None
    ) -> tuple[Topic, ...]:
        """Work out the topics, the views and the exports again, from the notes alone.

        This turns topics on for later updates, which also remember `viz`. `warn` is told of each
        note that had to be left alone.
        """
        from vaultgraph.builder.views.recluster import recluster

        for warning in recluster(self.root, viz):
            if warn:
                warn(warning)
        return self.topics()
