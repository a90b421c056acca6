"""Shows the Search pane: results as you type, or an overview while the field is empty."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from vaultgraph_tui.controls import Advice, Chip, Field
from vaultgraph_tui.dialogs import Choice, Chooser, choose
from vaultgraph_tui.entry_list import EntryList, ListEntry, Row, blank, heading, node_row
from vaultgraph_tui.jobs import error_message
from vaultgraph_tui.messages import Location, Open
from vaultgraph_tui.pane import Pane
from vaultgraph_tui.reader import OpenPage, Reader, read
from vaultgraph_tui.text import (
    MUTED,
    SIGNS,
    advice,
    counted,
    excerpt,
    line,
    place_label,
    relation_label,
)

from vaultgraph import Passage, Provenance, Vault

_RESULTS = 30
# With fewer letters, it is too early to say that nothing matches.
_FEW_LETTERS = 3
# Link filters apply after the search, so fetch this many passages, then more if too few pass.
_DEPTHS = (300, 5000)
_PREVIEW_DELAY = 0.2


@dataclass(frozen=True, slots=True)
class Filters:
    """The search filters. An empty value matches everything."""

    kind: str = ""
    relation: str = ""
    provenance: str = ""

    def as_lists(self) -> list[list[str]]:
        return [[value] if value else [] for value in (self.kind, self.relation, self.provenance)]


class SearchPane(Pane):
    MAIN_JOB = "results"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "results('cursor_down')", "Move", key_display="↑↓"),
        Binding("up", "results('cursor_up')", show=False),
        Binding("pagedown", "results('page_down')", show=False),
        Binding("pageup", "results('page_up')", show=False),
        Binding("escape", "clear", "Clear"),
        Binding("ctrl+k", "filter('kind')", "Filter by kind", show=False, priority=True),
        Binding("ctrl+r", "filter('relation')", "Filter by relation", show=False),
        Binding("ctrl+t", "filter('provenance')", "Filter by provenance", show=False),
    ]

    def __init__(self, vault: Vault, id: str) -> None:
        super().__init__(vault, id)
        self.filters = Filters()
        self.field = Field("Search your vault", "words")
        self.results, self.preview = EntryList(id="results"), Reader("preview")
        self.preview.can_focus = False
        self._advice = Advice()
        self._topic: str | None = None
        self._overview = _cached_overview(vault)
        self.shown_for: str | None = None  # the search text that the shown results belong to

    def compose(self) -> ComposeResult:
        yield self.field
        with Horizontal(classes="chips"):
            for key, name in (("^k", "kind"), ("^r", "relation"), ("^t", "provenance")):
                yield Chip(key, f"any {name}", f"filter('{name}')", name)
        with Horizontal(classes="content"):
            yield self.results
            yield self.preview
        yield self._advice

    def on_mount(self) -> None:
        self._run_search()

    def take_focus(self) -> None:
        self.field.focus()

    def reload(self) -> None:
        self._overview = _cached_overview(self.vault)
        self._run_search(keep=True)

    def location(self) -> Location | None:
        return self.results.location()

    def on_input_changed(self) -> None:
        self._topic = None
        self._run_search()

    def on_input_submitted(self) -> None:
        self.jobs.after("results", self._open)

    def on_option_list_option_highlighted(self) -> None:
        self._preview()

    def on_resize(self) -> None:
        self._preview()

    def on_option_list_option_selected(self) -> None:
        self._open()

    async def action_results(self, action: str) -> None:
        await self.results.run_action(action)

    def action_clear(self) -> None:
        if self._topic:
            self._topic = None
            self._run_search()
        elif not self.field.has_focus:
            self.field.focus()
        elif self.field.value:
            self.field.clear()
        else:
            self._set_filters(Filters())

    def action_filter(self, name: str) -> None:
        def offer(choices: list[Choice]) -> None:
            choices = [("", f"any {name}", ""), *choices]
            chooser = Chooser(name.capitalize(), choices, getattr(self.filters, name))
            choose(
                self.app, chooser, lambda it: self._set_filters(replace(self.filters, **{name: it}))
            )

        self.jobs.start("choices", lambda: _choices(self.vault, name), offer)

    def _set_filters(self, filters: Filters) -> None:
        self.filters, self._topic = filters, None
        for chip in self.query(Chip):
            value = getattr(filters, str(chip.id))
            chip.show(relation_label(value) or f"any {chip.id}", on=bool(value))
        self._run_search()

    def _open(self) -> None:
        value = self.results.value
        if isinstance(value, str):
            self._topic = value
            self._run_search()
        elif isinstance(value, Location):
            self.post_message(Open(value))

    def _run_search(self, keep: bool = False) -> None:
        vault, text, filters, topic = self.vault, self.field.value, self.filters, self._topic
        overview, room = self._overview, 2 * (self.results.size.width or 74) - 12

        def find() -> tuple[str, list[Row]]:
            if topic:
                members = [n for it in vault.topics() if it.name == topic for n in it.members]
                return f"Topic: {topic}", [node_row(node) for node in members]
            if text.strip():
                found = _search(vault, text, filters)
                if not found and " " not in text and filters == Filters():
                    return "Names", [node_row(it) for it in vault.complete(text, limit=_RESULTS)]
                title = counted(len(found), "passage")
                rows = [_passage_row(passage, room) for passage in found]
                return f"Best {title}" if len(found) == _RESULTS else title, rows
            if filters == Filters():
                return "Start here", overview()
            return _filtered_notes(vault, filters)

        def show(found: tuple[str, list[Row]]) -> None:
            self.shown_for, (title, rows) = text, found
            self.results.border_title = line(title)
            self.results.fill(rows, keep=keep)
            self._advise(None if rows else _no_results(text, filters))

        def fail(error: Exception) -> None:
            self.results.fill([])
            self._advise(advice("The search failed", error_message(error)))

        self.jobs.drop("preview")
        self.jobs.start("results", find, show, fail)

    def _advise(self, text: Content | None) -> None:
        self.set_class(text is not None, "-empty")
        if text is not None:
            self._advice.update(text)
            if self.results.has_focus:
                self.field.focus()

    def _preview(self) -> None:
        location = self.location()

        def show(opened: OpenPage | None) -> None:
            self.preview.border_title = line(opened.page.node.label if opened else "")
            self.preview.show(opened)
            self.preview.load_pictures(self.jobs)

        if location and self.preview.display:
            load = partial(read, self.vault, location)
            self.jobs.start("preview", load, show, lambda _: show(None), delay=_PREVIEW_DELAY)
        else:
            self.jobs.drop("preview")
            show(None)


def _search(vault: Vault, text: str, filters: Filters) -> list[Passage]:
    kinds, relations, provenances = filters.as_lists()
    if not relations and not provenances:
        return list(vault.search(text, limit=_RESULTS, kinds=kinds, prefix=True))
    for depth in _DEPTHS:
        found = vault.search(text, limit=depth, kinds=kinds, prefix=True)
        ids = vault.linked({it.node for it in found}, relations=relations, provenances=provenances)
        kept = [passage for passage in found if passage.node in ids]
        if len(kept) >= _RESULTS or len(found) < depth:
            break
    return kept[:_RESULTS]


def _passage_row(passage: Passage, room: int) -> Row:
    folder = passage.note.removeprefix("vaultgraph/").rpartition("/")[0].partition("/")[0]
    where = f"{folder} {place_label(passage.source_location)}"
    text = excerpt(passage.text, passage.matches, room)
    entry = ListEntry(line(passage.label, "bold $text-primary"), line(where, MUTED), text, most=2)
    return Row(entry, Location.of_passage(passage))


def _cached_overview(vault: Vault) -> Callable[[], list[Row]]:
    """Return a function that builds the overview once, because that reads the whole graph."""
    return cache(partial(_overview, vault))


def _overview(vault: Vault) -> list[Row]:
    sections = {
        "Hubs": [
            node_row(hub.node, counted(hub.degree, "link")) for hub in vault.god_nodes(limit=5)
        ],
        "Topics": [
            Row(ListEntry(line(name), line(counted(size, "note"), MUTED)), name)
            for name, size in vault.topic_sizes(limit=8).items()
        ],
        "Added lately": [node_row(node) for node in vault.recent(limit=20)],
    }
    rows = [row for name, own in sections.items() if own for row in (blank(), heading(name), *own)]
    return rows[1:]


def _filtered_notes(vault: Vault, filters: Filters) -> tuple[str, list[Row]]:
    kinds, relations, provenances = filters.as_lists()
    nodes = vault.recent(limit=500, kinds=kinds, relations=relations, provenances=provenances)
    return f"{counted(len(nodes), 'note')}, the newest first", [node_row(node) for node in nodes]


def _choices(vault: Vault, name: str) -> list[Choice]:
    if name == "provenance":
        return [(it.value, f"{SIGNS[it][0]} {it.value}", "") for it in Provenance]
    counts = vault.status().kinds if name == "kind" else vault.relations()
    return [(value, relation_label(value), f"{count:,}") for value, count in counts.items()]


def _no_results(text: str, filters: Filters) -> Content:
    filtered = ["Filters are on. With the field empty, esc clears them."] * (filters != Filters())
    if 0 < len(text) < _FEW_LETTERS and text.isascii():
        return advice("Keep typing", *filtered)
    if text.strip():
        return advice(
            f"Nothing matches “{text.strip()}”",
            "Try fewer words, or other ones. Esc clears the field.",
            *filtered,
            "If a file seems to be missing, F5 tells what became of it.",
        )
    if filtered:
        return advice("No note passes these filters", "Esc clears them.")
    return advice(
        "This vault is empty",
        "Put papers, pictures, tweets or code in its source folder.",
        "Then press F5 for Sources, and u to update.",
    )
