"""What all parts of the facade share: an opened vault, and a current index for each call."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from vaultgraph.api.arguments import one_of, several
from vaultgraph.api.held import Held, NeedsRefresh
from vaultgraph.errors import VaultgraphError
from vaultgraph.graph.store import LinkFilter
from vaultgraph.model import Provenance
from vaultgraph.vault.index import database
from vaultgraph.vault.index.index import Index, discard_if_damaged, index_file
from vaultgraph.vault.layout import default_vault, open_layout

_T = TypeVar("_T")
AnyPath = str | os.PathLike[str]


class VaultBase:
    def __init__(self, path: AnyPath | None = None, *, refresh: bool = True) -> None:
        """With no `path`: `VAULTGRAPH_VAULT`, the vault around the working folder, or `./vault`.

        With `refresh=False`, questions do not look for changed notes first, which is most of their
        cost in a large vault. Run `follow` to stay current. Writes always look.
        """
        layout = open_layout(Path(path or default_vault()))
        self.root = layout.root
        self._held = None if refresh else Held(layout)

    def _ask(self, question: Callable[[Index], _T]) -> _T:
        if self._held:
            with suppress(NeedsRefresh, *database.FAILURES):
                return self._held.ask(question)
        return self._ask_afresh(question)

    def _ask_afresh(self, question: Callable[[Index], _T]) -> _T:
        if (held := self._held) is None:
            return self._ask_refreshed(question)

        def ask_and_keep(index: Index) -> _T:
            try:
                return question(index)
            finally:
                held.keep(index)

        with held.refreshing:
            return self._ask_refreshed(ask_and_keep)

    def _ask_refreshed(self, question: Callable[[Index], _T]) -> _T:
        layout = open_layout(self.root)

        def attempt(in_memory: bool) -> _T:
            with closing(Index.for_reading(layout, in_memory=in_memory)) as index:
                return question(index)

        try:
            return attempt(in_memory=False)
        except database.FAILURES as error:
            # A question that writes finds the index busy while a build runs.
            busy = database.is_unavailable(error)
            if not busy and not discard_if_damaged(layout, error):
                raise
        try:
            return attempt(in_memory=busy)
        except database.FAILURES as error:
            raise VaultgraphError(f"cannot use {index_file(layout)}: {error}") from error


def link_filter(relations: Iterable[str], provenances: Iterable[str]) -> LinkFilter:
    tags = [tag.value for tag in Provenance]
    wanted = [one_of(name.upper(), tags, "provenance") for name in several(provenances)]
    return LinkFilter(several(relations), wanted)
