"""Shows the modal dialogs: a filterable list of choices, and the help on keys."""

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
from vaultgraph_tui.text import MUTED, SIGNS, line, styled

from vaultgraph import AmbiguousName

Choice = tuple[str, str, str]  # its value, its label, and a note beside it

_KEYS = {
    "Everywhere": (
        ("F1 … F5, 1 … 5", "Search, Note, Path, Review, Sources"),
        ("/", "Search"),
        ("tab", "Next field or list. Letters are keys outside fields."),
        ("↑ ↓, j k, g G", "Move; go to the first or the last"),
        ("ctrl+p", "Command palette, and notes by name"),
        ("d", "Dark or light"),
        ("q, ctrl+q", "Quit"),
    ),
    "On a note, a result or a link": (
        ("enter", "Read it, at the passage"),
        ("s", "Open the source at its page or line"),
        ("o, e", "Open the note in Obsidian, or in $EDITOR"),
        ("y", "Copy its wikilink"),
        ("p, t", "Find a path from it, or to it"),
        ("a", "Show what it affects (in Review: from the palette)"),
    ),
    "Search": (
        ("ctrl+k", "Only one kind of note"),
        ("ctrl+r, ctrl+t", "Only notes with links of a relation, a provenance"),
        ("esc", "Clear the words, then the filters"),
    ),
    "Note": (
        ("tab", "Between the text and the links"),
        ("space", "In the links: show the quote in the text"),
        ("b, f", "Back, forward (also alt+← and alt+→)"),
        ("z", "Hide or show the links"),
        ("esc", "Return to the pane that you came from"),
    ),
    "Path": (
        ("ctrl+n", "Next route"),
        ("ctrl+t", "EXTRACTED links only"),
        ("ctrl+r", "Swap the ends"),
        ("ctrl+s", "Save the route as a note"),
        ("+, -", "With To empty: a deeper or shallower tree"),
    ),
    "Review": (
        ("a, r", "Accept or reject the link to this candidate"),
        ("n, u", "Skip to the next; undo the last decision"),
    ),
    "Sources": (("u, c", "Update the vault; cancel the update"),),
}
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
        self._filter("")
        self._list.move_to(self._current)

    def on_input_changed(self, event: Field.Changed) -> None:
        self._filter(event.value.casefold())

    def on_input_submitted(self) -> None:
        self._list.action_select()

    def on_option_list_option_selected(self) -> None:
        if self.is_active:  # a double click chooses once
            self.dismiss(str(self._list.value))

    def action_move(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()

    def _filter(self, text: str) -> None:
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


def disambiguate(app: App[Any], error: AmbiguousName, then: Callable[[str], object]) -> None:
    choices = [(name, name, about) for name, about in error.candidates]
    choose(app, Chooser(f"{error}. Pick one", choices), then)


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark", "dismiss", "Close")]

    def compose(self) -> ComposeResult:
        rows = list[Content]()
        for title, keys in _KEYS.items():
            rows.append(line(title, "bold $text-accent"))
            rows += [styled(f"  {key:<16}", "bold") + styled(text) for key, text in keys]
            rows.append(Content())
        rows.append(line("Provenance", "bold $text-accent"))
        for (provenance, (mark, colour)), meaning in zip(SIGNS.items(), _MEANINGS, strict=True):
            rows.append(styled(f"  {mark} {provenance:<14}", colour) + styled(meaning))
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = "Keys", "↑↓ scroll · esc closes"
            yield Static(Content("\n").join(rows))
