"""Defines the small widgets that several panes use."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Key
from textual.widgets import Input, Static
from vaultgraph_tui.text import MUTED, line, styled


class Field(Input):
    # No pane binds enter with priority, or it would overtake letters typed just before it.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "Select")]

    def __init__(self, placeholder: str, id: str, value: str = "") -> None:
        super().__init__(value, placeholder, id=id)
        self.cursor_blink = False

    @property
    def content_width(self) -> int:
        """At least the field's width, so that typing does not trigger a layout on each key."""
        return max(super().content_width, self.size.width)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Let "?" in an empty field open the help, since no search or name starts with it."""
        asks_for_help = character == "?" and not self.value
        return not asks_for_help and super().check_consume_key(key, character)

    def on_key(self, event: Key) -> None:
        if event.is_printable and not self.check_consume_key(event.key, event.character):
            event.prevent_default()


class Chip(Static):
    """A clickable label that shows a key and runs that key's action."""

    ALLOW_SELECT = False

    def __init__(self, key: str, label: str, action: str, id: str) -> None:
        super().__init__(id=id)
        self._key, self._action = key, action
        self.show(label)

    def show(self, label: str, *, on: bool | None = None) -> None:
        self.update(Content.assemble(styled(f"{self._key} ", MUTED), line(label)))
        if on is not None:
            self.set_class(on, "-on")

    async def on_click(self) -> None:
        owner = next(node for node in self.ancestors if node.has_class("acts"))
        await self.app.run_action(self._action, owner)


class Advice(Static):
    """The message that an empty pane shows in place of its content."""
