"""Draws the list widget of every pane: each entry has a title, a note at its right and a body."""

import math
from collections.abc import Iterable
from typing import ClassVar

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option
from vaultgraph_tui.messages import Location
from vaultgraph_tui.text import MUTED, dotted, line

from vaultgraph import Node

_NOTHING = Content()


class ListEntry(Visual):
    """One entry. `lead` prefixes each line of the body; `most` limits the number of lines."""

    def __init__(
        self,
        head: Content,
        tail: Content = _NOTHING,
        body: Content = _NOTHING,
        *,
        lead: Content | str = "  ",
        most: int | None = None,
    ) -> None:
        self.head, self.tail, self.body, self._most = head, tail, body, most
        self._lead = Content(lead) if isinstance(lead, str) else lead

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        if not self.body:
            return 1
        room = self._room(width)
        if self._most is None:
            return 1 + len(self.body.wrap(room))
        # Estimate, because the list asks every entry for its height and wrapping is slow.
        length = self.body.cell_length
        return 1 + min(self._most, 1 if length <= room else math.ceil(length / (room * 0.95)))

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        spare = max(width // 2, width - self.head.cell_length - 2)
        tail = self.tail.truncate(spare, ellipsis=True)
        gap = Content(" ") if tail else _NOTHING
        head = self.head.truncate(max(1, width - (gap + tail).cell_length), ellipsis=True, pad=True)
        count, room = self.get_height(options.rules, width) - 1, self._room(width)
        body = self.body.wrap(room) if self.body else []
        if len(body) > count:
            last = body[count - 1].rstrip() + " " + body[count]
            body[count - 1 :] = [last.truncate(room, ellipsis=True)]
        body += [_NOTHING] * (count - len(body))
        rows = [head + gap + tail, *(self._lead + row for row in body)]
        runs = (row.render(style, end="", parse_style=options.get_style) for row in rows)
        return [Strip(Segment(text, own.rich_style) for text, own in run) for run in runs]

    def _room(self, width: int) -> int:
        return max(4, width - self._lead.cell_length)


class Row(Option):
    """An entry and the value that selecting it gives. The cursor skips rows with no value."""

    def __init__(self, entry: ListEntry, value: object = None) -> None:
        super().__init__(entry, disabled=value is None)
        self.entry, self.value = entry, value


def heading(title: str, note: str = "") -> Row:
    return Row(ListEntry(line(title, "bold $text-accent"), line(note, MUTED)))


def blank() -> Row:
    return Row(ListEntry(_NOTHING))


def node_row(node: Node, note: str = "") -> Row:
    entry = ListEntry(line(node.label), line(dotted(note, node.kind, node.year), MUTED))
    return Row(entry, Location(node.id))


class EntryList(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Open"),
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("g", "first", show=False),
        Binding("G", "last", show=False),
    ]

    @property
    def rows(self) -> list[Row]:
        return [row for row in self.options if isinstance(row, Row)]

    @property
    def value(self) -> object:
        row = self.highlighted_option
        return row.value if isinstance(row, Row) else None

    def location(self) -> Location | None:
        return self.value if isinstance(self.value, Location) else None

    def fill(self, rows: Iterable[Row], *, keep: bool = False) -> None:
        """Replace the rows. With `keep`, the cursor stays on its row if that still exists."""
        value, offset = self.value if keep else None, self.scroll_y
        self.set_options(rows)
        self.refresh()
        if value is not None and self.move_to(value):
            self.scroll_y = offset
            self.scroll_to_highlight()
        else:
            self.action_first()

    def move_to(self, value: object) -> bool:
        at = next((at for at, row in enumerate(self.rows) if row.value == value), None)
        if at is not None:
            self.highlighted = at
        return at is not None

    def scroll_to_highlight(self, top: bool = False) -> None:
        super().scroll_to_highlight(top)
        if all(row.disabled for row in self.options[: self.highlighted or 0]):
            self.scroll_y = 0  # or the first heading could never be seen again
