"""Shows the Note pane: a note's text, and its links in and out with their evidence."""

from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from vaultgraph_tui.controls import Advice
from vaultgraph_tui.dialogs import disambiguate
from vaultgraph_tui.entry_list import EntryList, ListEntry, Row, blank, heading
from vaultgraph_tui.jobs import error_message
from vaultgraph_tui.messages import LeavePane, Location
from vaultgraph_tui.pane import Pane
from vaultgraph_tui.reader import OpenPage, Position, Reader, block_of, read
from vaultgraph_tui.text import MUTED, about, advice, line, quotation, receipt, relation_label, sign

from vaultgraph import AmbiguousName, Explanation, Neighbour, NotFound, Vault

_NO_NOTE = advice("No note is open", "Press / to search, and enter to read.")


@dataclass(slots=True)
class Visit:
    """An entry in the history, with the scroll position and the link that the user left it at."""

    location: Location
    position: Position | None = None
    link: object = None
    in_links: bool = False


class NotePane(Pane):
    MAIN_JOB = "note"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "links", "Links"),
        Binding("b,backspace,alt+left", "step(-1)", "Back"),
        Binding("f,alt+right", "step(1)", "Forward"),
        Binding("space", "quote", "Show the link's quote in the text", show=False),
        Binding("z", "zoom", "Hide or show the links", show=False),
        Binding("escape", "leave", show=False),
    ]
    can_focus = True  # until there is a note

    def __init__(self, vault: Vault, id: str) -> None:
        super().__init__(vault, id)
        self.reader, self.links = Reader("text"), EntryList(id="links")
        self._history: list[Visit] = []
        self._at = -1  # the current index in the history
        self._shown: Visit | None = None
        self._quotes: dict[object, Location] = {}
        self._advice = Advice(_NO_NOTE)
        self.add_class("-empty")

    def compose(self) -> ComposeResult:
        with Container(classes="content"):
            yield self.reader
            yield self.links
        yield self._advice

    def take_focus(self) -> None:
        self.can_focus = self.has_class("-empty")
        in_links = self._shown and self._shown.in_links and self.links.display
        (self if self.can_focus else self.links if in_links else self.reader).focus()

    def open(self, location: Location) -> None:
        if self._shown is None:
            self._advice.update("")  # or "No note is open" would flash while the note loads
        self._load(Visit(location), is_new=True)

    def reload(self) -> None:
        if self._shown and not self.jobs.is_running("note"):
            self._load(self._shown)

    def location(self) -> Location | None:
        if self.has_class("-empty"):
            return None
        return (self.links.has_focus and self.links.location()) or self.reader.location()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "step":
            return 0 <= self._at + (1 if parameters == (1,) else -1) < len(self._history) or None
        return True

    def action_links(self) -> None:
        if self.links.option_count:
            self.remove_class("-zoomed")
            self.links.focus()

    def action_step(self, step: int) -> None:
        self._at += step
        self._load(self._history[self._at])

    def action_quote(self) -> None:
        opened, location = self.reader.opened, self._quotes.get(self.links.value)
        if opened and location and (block := block_of(opened.page, location)) is not None:
            self.reader.show(OpenPage(opened.page, location, block))
        elif self.links.location():
            self.notify("This link's quote is not in this note. Enter follows the link.")

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
        self.reader.focus()

    def action_leave(self) -> None:
        self.post_message(LeavePane())

    def on_option_list_option_selected(self) -> None:
        if location := self.links.location():
            self.open(location)

    def _save_position(self) -> None:
        if self._shown and not self.has_class("-empty"):
            self._shown.position, self._shown.link = self.reader.position, self.links.value
            if self.has_focus_within:
                self._shown.in_links = self.links.has_focus

    def _load(self, visit: Visit, *, is_new: bool = False) -> None:
        vault = self.vault

        def fetch() -> tuple[OpenPage, Explanation, list[Row]]:
            opened = read(vault, visit.location)
            found = vault.explain(opened.page.node.id)
            return opened, found, _link_rows(found)

        def fail(error: Exception) -> None:
            if isinstance(error, AmbiguousName):
                if self._shown is None:
                    self._advice.update(_NO_NOTE)
                disambiguate(self.app, error, lambda name: self.open(Location(name)))
                return
            self._record_visit(visit, is_new)
            title = "This note is gone" if isinstance(error, NotFound) else error_message(error)
            self._advice.update(advice(title, "Press b to go back, or / to search."))
            self.add_class("-empty")
            self._refocus()

        def show(fetched: tuple[OpenPage, Explanation, list[Row]]) -> None:
            self._record_visit(visit, is_new)
            self._show(visit, *fetched)

        self.jobs.start("note", fetch, show, fail)

    def _record_visit(self, visit: Visit, is_new: bool) -> None:
        self._save_position()
        self._shown = visit
        if is_new:
            self._history[self._at + 1 :] = [visit]
            self._at += 1
        self.refresh_bindings()

    def _show(self, visit: Visit, opened: OpenPage, found: Explanation, rows: list[Row]) -> None:
        page, links = opened.page, self.links
        self.remove_class("-empty")
        self.set_class(not rows, "-unlinked")
        self.set_class(not page.blocks, "-textless")
        self.reader.border_title = line(page.node.label)
        self.reader.border_subtitle = line(about(page.node))
        self.reader.show(opened, visit.position)
        links.border_title = f"Links: {len(found.outgoing):,} out, {len(found.incoming):,} in"
        links.fill(rows)
        links.move_to(visit.link or Location(""))
        self._quotes = {
            Location.of_link(it.link, it.node.id): Location.of_link(it.link, page.node.id)
            for it in found.outgoing
        }
        visit.in_links |= not page.blocks
        self._refocus()
        self.reader.load_pictures(self.jobs)

    def _refocus(self) -> None:
        if self.display:
            self.take_focus()


def _link_rows(found: Explanation) -> list[Row]:
    rows = list[Row]()
    for form, neighbours in (("{} →", found.outgoing), ("← {}", found.incoming)):
        for relation, group in groupby(neighbours, key=lambda it: it.link.relation):
            own = [_link_row(neighbour) for neighbour in group]
            title = heading(form.format(relation_label(relation)), f"{len(own):,}")
            rows += [blank(), title, *own]
    return rows[1:]


def _link_row(neighbour: Neighbour) -> Row:
    link, node = neighbour.link, neighbour.node
    head = sign(link.confidence) + " " + line(node.label, MUTED if node.orphaned else "")
    entry = ListEntry(head, receipt(link), quotation(link), most=4)
    return Row(entry, Location.of_link(link, node.id))
