"""The state of a vault, and settling its doubtful links."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from vaultgraph.api.arguments import one_of
from vaultgraph.api.base import VaultBase
from vaultgraph.errors import AmbiguousName, NotFound
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import open_layout

if TYPE_CHECKING:
    from vaultgraph.results.status import Problem, ReviewItem, Status


class Upkeep(VaultBase):
    def status(self) -> Status:
        """What became of each file, what the vault holds, and what a model has yet to read."""
        from vaultgraph.deep.journal import work_left
        from vaultgraph.graph import status

        tasks, pending = work_left(open_layout(self.root))
        return replace(self._ask(status.status), tasks=tasks, pending=pending)

    def check(self) -> tuple[Problem, ...]:
        """Damage to markers, names, links and quotes. Empty for a sound vault."""
        from vaultgraph.graph import check

        return self._ask(check.check)

    def review(self, *, settled: bool = False) -> tuple[ReviewItem, ...]:
        """The doubtful links, or else the links that were accepted or rejected."""
        from vaultgraph.graph import review

        where = review.SETTLED if settled else review.DOUBTFUL
        return self._ask(lambda index: review.review_items(index, where))

    def find_link(self, source: str, target: str, relation: str = "") -> ReviewItem:
        """The generated link from one name to another, for `settle`."""
        from vaultgraph.graph import lookup, review

        def find(index: Index) -> tuple[ReviewItem, ...]:
            ids = lookup.find(index, source).id, lookup.find(index, target).id
            return review.review_items(
                index, f"source = ? AND target = ? AND {review.GENERATED}", ids
            )

        items = [item for item in self._ask(find) if relation in ("", item.link.relation)]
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
        self._ask(lambda index: settle(index, link.source, link.relation, link.target, verdict))

    def last_settled(self) -> ReviewItem | None:
        """The latest link given to `settle` on this machine whose verdict still stands."""
        from vaultgraph.vault.merge.review import decisions

        settled = {
            (it.link.source, it.link.relation, it.link.target): it
            for it in self.review(settled=True)
        }
        latest = reversed(decisions(open_layout(self.root)))
        return next((settled[link] for link in latest if link in settled), None)
