"""Opens the vault and shows the workspace, or shows why it cannot and keeps retrying."""

import gc
import os
from collections.abc import Callable
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.command import Provider
from textual.screen import Screen
from textual.widgets import Footer
from vaultgraph_tui.controls import Advice
from vaultgraph_tui.palette import Commands, Notes
from vaultgraph_tui.text import advice
from vaultgraph_tui.themes import THEMES
from vaultgraph_tui.workspace import Workspace

from vaultgraph import Vault, VaultgraphError

_SECONDS_BETWEEN_TRIES = 0.5


def reduce_garbage_collection() -> None:
    """Make garbage collection rare, since a full one is a visible pause. Affects the process."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 50)


class VaultApp(App[None]):
    TITLE = "vaultgraph"
    CSS_PATH = "app.tcss"
    COMMANDS: ClassVar[set[type[Provider] | Callable[[], type[Provider]]]] = {Commands, Notes}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "flip_theme", "Switch between dark and light", show=False),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, words: str = "", theme: str = "dark"
    ) -> None:
        super().__init__()
        self._path, self._words = path, words
        self.animation_level = "none"
        for custom in THEMES:
            self.register_theme(custom)
        self.theme = f"vaultgraph-{theme}"

    def on_mount(self) -> None:
        try:
            self.push_screen(self._workspace())
        except (VaultgraphError, OSError) as error:
            self.push_screen(NoVault(str(error)))
            self.set_timer(_SECONDS_BETWEEN_TRIES, self._try_again)

    def action_flip_theme(self) -> None:
        self.theme = "vaultgraph-light" if self.current_theme.dark else "vaultgraph-dark"

    async def action_quit(self) -> None:
        self.exit(return_code=int(any(isinstance(it, NoVault) for it in self.screen_stack)))

    def _workspace(self) -> Workspace:
        return Workspace(Vault(self._path, refresh=False), self._words)

    def _try_again(self) -> None:
        try:
            workspace = self._workspace() if isinstance(self.screen, NoVault) else None
        except (VaultgraphError, OSError):
            workspace = None
        if workspace:
            self.switch_screen(workspace)
        else:
            self.set_timer(_SECONDS_BETWEEN_TRIES, self._try_again)


class NoVault(Screen[None]):
    def __init__(self, cause: str) -> None:
        super().__init__(classes="-empty")
        self._cause = cause

    def compose(self) -> ComposeResult:
        cause = self._cause[:1].upper() + self._cause[1:]
        waiting = "If you do that in another terminal, the vault opens here. Press q to quit."
        yield Advice(advice("No vault is open", cause, "", waiting))
        yield Footer(compact=True)
