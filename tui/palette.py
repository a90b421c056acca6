"""Fills the command palette with the current pane's commands and with notes by name."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from textual.actions import parse
from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.dom import DOMNode
from vaultgraph_tui.messages import Location, Open
from vaultgraph_tui.text import MUTED, line, styled
from vaultgraph_tui.workspace import Workspace

from vaultgraph import VaultgraphError


class Commands(Provider):
    async def discover(self) -> Hits:
        for title, key, run in self._commands():
            yield DiscoveryHit(Content(title) + key, run, text=title)

    async def search(self, query: str) -> Hits:
        # Match the starts of words, since fuzzy matching would rank commands above every note.
        words = query.casefold().split()
        for title, key, run in self._commands():
            if all(f" {word}" in f" {title.casefold()}" for word in words):
                yield Hit(1 / len(title), Content(title) + key, run, text=title)

    def _commands(self) -> Iterator[tuple[str, Content, Callable[[], object]]]:
        screen = self.screen
        owners: list[DOMNode] = [screen.pane, screen] if isinstance(screen, Workspace) else []
        for owner in (*owners, self.app):
            for binding in type(owner).BINDINGS:
                if isinstance(binding, Binding) and _is_offered(binding, owner):
                    first = binding.with_key(binding.key.partition(",")[0])
                    key = styled(f"  {self.app.get_key_display(first)}", MUTED)
                    run = partial(self.app.run_action, binding.action, owner)
                    yield binding.tooltip or binding.description, key, run
        yield "Choose a theme", Content(), self.app.search_themes
        if isinstance(screen, Workspace):
            yield "Update the vault", Content(), screen.action_update


class Notes(Provider):
    async def search(self, query: str) -> Hits:
        if not isinstance(screen := self.screen, Workspace):
            return
        with suppress(VaultgraphError):
            nodes = await asyncio.to_thread(screen.vault.complete, query)
            for rank, node in enumerate(nodes):
                label = line(node.label).truncate(60, ellipsis=True)
                display = label + "  " + line(node.kind, MUTED)
                run = partial(screen.post_message, Open(Location(node.id)))
                # Rank below every matching command, in the order of the completions.
                yield Hit(0.001 / (1 + rank), display, run, text=node.id)


def _is_offered(binding: Binding, owner: DOMNode) -> bool:
    """Skip disabled keys, and navigation keys, which have no description or a `key_display`."""
    _, action, parameters = parse(binding.action)
    is_command = binding.description and not binding.key_display
    return bool(is_command and owner.check_action(action, parameters))
