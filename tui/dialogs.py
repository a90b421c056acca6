"""A choice among several, and the help."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.events import Click
from textual.screen import ModalScreen
from textual.widgets import Static
from vaultgraph_tui.controls import Field
from vaultgraph_tui.entry_list import EntryList, ListEntry, Row
from vaultgraph_tui.keys import HELP
from vaultgraph_tui.text import MUTED, SIGNS, line, styled

from vaultgraph import AmbiguousName

Choice = tuple[str, str, str]  # its value, its label, and a note beside it

_MEANINGS = (
    "The source states it, and the target is certain.",
    "Derived, with one best target.",
    "Several targets, or weak evidence: review it.",
)


class Dialog(ModalScreen[str | None]):
    def on_click(self, event: Click) -> None:
        is_inside = self.query_one(".dialog").region.contains(*event.screen_offset)
        if not is_inside and self.is_active:
            self.dismiss()


class Chooser(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
    ]

    def __init__(self, title: str, choices: Sequence[Choice], current: str = "") -> None:
        super().__init__()
        self._title, self._choices, self._current = title, choices, current
        self._list = EntryList(id="choices")
        self._list.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = line(self._title)
            box.border_subtitle = "enter picks · esc cancels"
            yield Field("Type to narrow the list", "narrow")
            yield self._list

    def on_mount(self) -> None:
        self._narrow("")
        self._list.move_to(self._current)

    def on_input_changed(self, event: Field.Changed) -> None:
        self._narrow(event.value.casefold())

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self) -> None:
        if self.is_active:  # a double click chooses once
            self.dismiss(str(self._list.value))

    def action_move(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()

    def _narrow(self, text: str) -> None:
        rows = (
            Row(ListEntry(line(label), line(note, MUTED)), value)
            for value, label, note in self._choices
            if text in f"{label} {note}".casefold()
        )
        self._list.fill(rows, keep=not text)


def choose(app: App[Any], chooser: Chooser, then: Callable[[str], object]) -> None:
    def chosen(value: str | None) -> None:
        if value is not None:
            then(value)

    app.push_screen(chooser, chosen)


def choose_namesake(app: App[Any], error: AmbiguousName, then: Callable[[str], object]) -> None:
    choices = [(name, name, about) for name, about in error.candidates]
    choose(app, Chooser(f"{error}. Pick one", choices), then)


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark", "dismiss", "Close")]

    def compose(self) -> ComposeResult:
        rows = list[Content]()
        for title, keys in HELP.items():
            rows.append(line(title, "bold $text-accent"))
            rows += [styled(f"  {key:<16}", "bold") + styled(text) for key, text in keys]
            rows.append(Content())
        rows.append(line("Provenance", "bold $text-accent"))
        for (provenance, (mark, colour)), meaning in zip(SIGNS.items(), _MEANINGS, strict=True):
            rows.append(styled(f"  {mark} {provenance:<14}", colour) + styled(meaning))
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Keys", "↑↓ scroll · esc closes"
            yield Static(Content("\n").join(rows))
