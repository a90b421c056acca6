"""Displays a note's text. Only the visible blocks are typeset, so long notes open quickly."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from vaultgraph_tui.jobs import Jobs
from vaultgraph_tui.messages import Location
from vaultgraph_tui.text import fold, without_links

from vaultgraph import Page, PageBlock, Vault

if TYPE_CHECKING:
    from PIL.Image import Image
    from vaultgraph_tui.typesetter import Typesetter

Position = tuple[int, int]  # a block, and a line of it

_OPENING = 32  # leading letters to search for when the whole passage is not found
_PASSAGE_BLOCKS = 12
_MOST_PICTURES = 40
_WIDEST = 110


@dataclass(frozen=True, slots=True)
class OpenPage:
    page: Page
    location: Location
    block: int | None  # the block in which the location's passage starts


def read(vault: Vault, location: Location) -> OpenPage:
    """Load a page. Call it in a worker thread, which then also does the slow typesetter import."""
    import vaultgraph_tui.typesetter  # noqa: F401

    page = vault.page(location.name)
    return OpenPage(page, location, block_of(page, location))


def block_of(page: Page, location: Location) -> int | None:
    if location.line:
        at = bisect_right(page.blocks, location.line, key=lambda block: block.line) - 1
        return at if at >= 0 else None
    quote = fold(without_links(location.quote))
    if not quote:
        return None
    found = [at for at, it in enumerate(page.blocks) if quote in fold(without_links(it.text))]
    # The quote may also occur in the abstract or on another page, so take the nearest.
    return min(found, key=lambda at: _distance(page.blocks[at].place, location.place), default=None)


def _load_pictures(page: Page) -> "dict[Path, Image]":
    from vaultgraph_tui.pictures import load

    paths = [block.picture for block in page.blocks if block.picture][:_MOST_PICTURES]
    return {path: image for path in paths if (image := load(path))}


def _distance(a: str, b: str | None) -> int:
    if a[1:].isdecimal() and b and b[1:].isdecimal():
        return abs(int(a[1:]) - int(b[1:]))
    return 10**9


class Reader(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("space", "page_down", show=False),
        Binding("g,home", "edge(False)", show=False),
        Binding("G,end", "edge(True)", show=False),
    ]

    @dataclass
    class LinkClicked(Message):
        address: str
        node: str  # the note that holds the link

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.opened: OpenPage | None = None
        self._blocks: tuple[PageBlock, ...] = ()
        self._pictures: dict[Path, Image] = {}
        self._typesetter: Typesetter | None = None
        self._words: re.Pattern[str] | None = None
        self._typeset_blocks: dict[int, list[Strip]] = {}
        # Estimated for blocks that have not been typeset yet.
        self._heights: list[int] = []
        self._tops = [0]
        self._passage: list[Position] = []
        self._width = 0
        # The position to restore after a layout. None, until the user scrolls, means the passage.
        self._wanted: Position | None = None
        self._moving = False

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._restyle())

    def show(self, opened: OpenPage | None, position: Position | None = None) -> None:
        if not (opened and self.opened and opened.page == self.opened.page):
            self._pictures = {}
        self.opened, self._wanted = opened, position
        self._blocks = opened.page.blocks if opened else ()
        self._lay_out()

    def load_pictures(self, jobs: Jobs) -> None:
        jobs.drop("pictures")
        if self.opened and any(block.picture for block in self._blocks):
            page = self.opened.page
            jobs.start("pictures", lambda: _load_pictures(page), self._add_pictures)

    def _add_pictures(self, pictures: "dict[Path, Image]") -> None:
        self._pictures = pictures
        self._lay_out()

    @property
    def position(self) -> Position | None:
        """Where the user has scrolled to, if they have."""
        return self._wanted

    def location(self) -> Location | None:
        """Return the passage if it is visible, or else the first visible block."""
        if self.opened is None:
            return None
        location, node = self.opened.location, self.opened.page.node
        if not self._blocks or not self._width:
            return Location(node.id)
        view = range(self.scroll_offset.y, self.scroll_offset.y + self.size.height)
        if any(self._tops[at] + row in view for at, row in self._passage):
            block = self._blocks[self._passage[0][0]]
            line, place = location.line or block.line, location.place or block.place
            return Location(node.id, line, place=place)
        block = self._blocks[self._position_at(view.start)[0]]
        return Location(node.id, block.line, place=block.place)

    def on_resize(self) -> None:
        if self._text_width() != self._width:
            self._lay_out()

    def on_click(self, event: events.Click) -> None:
        if self.opened and (address := event.style.meta.get("address")):
            self.post_message(self.LinkClicked(address, self.opened.page.node.id))

    def action_edge(self, end: bool) -> None:
        if self._blocks and self._width:
            self._wanted = (len(self._blocks) - 1, 10**9) if end else (0, 0)
            self._scroll_to_position(self._wanted)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if self._moving or not self._blocks or not self._width:
            return
        # Typesetting corrects the estimated heights, so measure a short scroll from its start.
        distance = round(new_value) - round(old_value)
        if abs(distance) <= self.size.height:
            at, row = self._position_at(round(old_value))
            self._scroll_to_position((at, row + distance))
        else:
            self._scroll_to_position(self._position_at(round(new_value)))
        self._wanted = self._position_at(self.scroll_offset.y)

    def render_lines(self, crop: Region) -> list[Strip]:
        self.on_resize()  # the first paint may come before the event
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        width, style = self.scrollable_content_region.width, self.rich_style
        if y >= self._tops[-1] or self._typesetter is None:
            return Strip.blank(width, style)
        at, row = self._position_at(y)
        lines = self._lines(at)
        bar = Segment("▌" if (at, row) in self._passage else " ", self._typesetter.bar)
        strip = Strip([bar, *(lines[row] if row < len(lines) else ())])
        return strip.apply_style(style).adjust_cell_length(width, style)

    def _text_width(self) -> int:
        width = self.scrollable_content_region.width
        return max(8, min(_WIDEST, width - 2)) if width else self._width

    def _restyle(self) -> None:
        self._typesetter = None
        self._lay_out()

    def _lay_out(self) -> None:
        self._typeset_blocks, self._passage, self._tops = {}, [], [0]
        self._width = self._text_width()
        self.refresh()
        if not (self.opened and self._blocks and self._width):
            self.virtual_size = Size(0, 0)
            return
        from vaultgraph_tui.typesetter import Typesetter, word_pattern

        dark = self.app.current_theme.dark
        self._typesetter = self._typesetter or Typesetter(self.app.get_css_variables(), dark)
        self._words = word_pattern(self.opened.location.words)
        self._heights = [2 + b.text.count("\n") + len(b.text) // self._width for b in self._blocks]
        if self.opened.block is not None:
            self._passage = self._passage_lines(self.opened.block, self.opened.location.quote)
        at, row = self._passage[0] if self._passage else (0, 0)
        self._scroll_to_position(self._wanted or (at, row - self.size.height // 4))

    def _lines(self, at: int) -> list[Strip]:
        if at not in self._typeset_blocks:
            assert self._typesetter is not None
            block = self._blocks[at]
            lines = self._typesetter.lines(block, self._width, self._words)
            if block.picture in self._pictures:
                from vaultgraph_tui.pictures import draw

                rows = max(6, self.size.height * 3 // 5)
                lines = draw(self._pictures[block.picture], self._width, rows) + lines
            self._typeset_blocks[at] = [*lines, Strip([])]
            self._heights[at] = len(lines) + 1
        return self._typeset_blocks[at]

    def _passage_lines(self, first: int, quote: str) -> list[Position]:
        """Return the lines of the quoted passage, which starts in block `first`."""
        wanted, text, starts, places = fold(without_links(quote)), "", [], []
        start = -1
        for at in range(first, min(first + _PASSAGE_BLOCKS, len(self._blocks))):
            for row, strip in enumerate(self._lines(at)[:-1]):
                starts.append(len(text))
                places.append((at, row))
                text += fold(strip.text)
            start = text.find(wanted)
            start = text.find(wanted[:_OPENING]) if start < 0 else start
            if start >= 0 and len(text) >= start + len(wanted):
                break
        if start < 0 or not wanted:
            return [place for place in places if place[0] == first]
        return places[
            bisect_right(starts, start) - 1 : bisect_right(starts, start + len(wanted) - 1)
        ]

    def _scroll_to_position(self, position: Position) -> None:
        """Typeset everything that will be visible at `position`, then scroll there."""
        at, height = min(position[0], len(self._blocks) - 1), self.size.height
        row = min(position[1], len(self._lines(at)) + height)
        unfilled = self._typeset(range(at, len(self._blocks)), row + height)
        self._typeset(range(at - 1, -1, -1), max(-row, unfilled - row))
        self._tops = [0, *accumulate(self._heights)]
        self._moving = True
        self.virtual_size = Size(self._width, self._tops[-1])
        self.scroll_target_y = self.scroll_y = max(0, self._tops[at] + row)
        self._moving = False
        self.refresh()

    def _typeset(self, blocks: range, lines: int) -> int:
        """Typeset blocks until they fill `lines`. Return how many lines are still missing."""
        for at in blocks:
            if lines <= 0:
                break
            lines -= len(self._lines(at))
        return max(0, lines)

    def _position_at(self, y: int) -> Position:
        at = max(0, min(bisect_right(self._tops, y) - 1, len(self._blocks) - 1))
        return at, y - self._tops[at]
