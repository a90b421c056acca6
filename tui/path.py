"""Shows the Path pane: the routes between two notes, or what depends on one note."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.events import DescendantFocus
from vaultgraph_tui import route_rows
from vaultgraph_tui.controls import Advice, Chip, Field
from vaultgraph_tui.dialogs import disambiguate
from vaultgraph_tui.entry_list import EntryList, ListEntry, Row
from vaultgraph_tui.jobs import error_message
from vaultgraph_tui.messages import Location, Open
from vaultgraph_tui.pane import Pane
from vaultgraph_tui.text import MUTED, about, advice, counted, line, safe

from vaultgraph import AmbiguousName, Impact, Node, NotFound, Route, Vault

_START = advice(
    "How are two notes joined?",
    "Type part of a name in From and in To, and pick each with enter.",
    "With To empty, you see what rests on From.",
)
_MAX_DEPTH = 9


class NameField(Field):
    """A field that remembers the node picked from the completions until its text is edited."""

    _picked = ("", "")

    def __init__(self, title: str, placeholder: str) -> None:
        super().__init__(placeholder, title.lower())
        self.border_title = title

    def pick(self, label: str, name: str) -> None:
        self._picked = (safe(label), name)
        with self.prevent(Field.Changed):
            self.value = safe(label)
        self.cursor_position = 0
        self.call_after_refresh(self.scroll_home, animate=False, force=True)

    @property
    def named(self) -> str:
        label, name = self._picked
        return name if self.value == label else self.value.strip()


class PathPane(Pane):
    MAIN_JOB = "trace"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("escape", "escape", show=False),
        Binding("ctrl+n", "next_route", "Next route"),
        Binding("ctrl+s", "save", "Save route"),
        Binding("ctrl+t", "certain", "EXTRACTED links only", show=False),
        Binding("ctrl+r", "swap", "Swap the ends", show=False),
        Binding("plus", "deepen(1)", "Deeper"),
        Binding("minus", "deepen(-1)", "Shallower", show=False),
    ]

    def __init__(self, vault: Vault, id: str) -> None:
        super().__init__(vault, id)
        self.start = NameField("From", "A title, a person, a function")
        self.end = NameField("To", "Leave empty for what rests on it")
        self.completions = EntryList(id="completions")
        self.completions.can_focus = False
        self.routes, self.chain = EntryList(id="routes"), EntryList(id="chain")
        self._advice = Advice(_START)
        self._completing = self.start
        self._extracted_only, self._depth = False, 2
        self._traced_ends: tuple[str, str] | None = None
        self.add_class("-empty")

    def compose(self) -> ComposeResult:
        with Horizontal(id="ends"):
            yield self.start
            yield self.end
        with Horizontal(classes="chips"):
            yield Chip("^t", "☐ EXTRACTED only", "certain", "certain")
            yield Chip("^r", "swap", "swap", "swap")
        yield self.completions
        with Vertical(classes="content"):
            yield self.routes
            yield self.chain
        yield self._advice

    def take_focus(self) -> None:
        (self.start if self.has_class("-empty") else self.chain).focus()

    def reload(self) -> None:
        if self._traced_ends and not self.jobs.is_running("trace"):
            self._trace(*self._traced_ends, keep=True)

    def location(self) -> Location | None:
        return None if self.has_class("-empty") else self.chain.location()

    def set_end(self, node: Node, role: str) -> None:
        """`role` is "from", "to" or "affected"."""
        (self.end if role == "to" else self.start).pick(node.label, node.id)
        if role == "affected":
            self.end.pick("", "")
        if role == "affected" or (self.start.named and self.end.named):
            self._trace_fields()
        else:
            (self.start if role == "to" else self.end).focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "deepen":
            return bool(self._traced_ends and not self._traced_ends[1])
        return self.routes.option_count > {"save": 0, "next_route": 1}.get(action, -1)

    def on_input_changed(self, event: Field.Changed) -> None:
        def offer(nodes: tuple[Node, ...]) -> None:
            entries = (ListEntry(line(node.label), line(about(node), MUTED)) for node in nodes)
            self.completions.fill(map(Row, entries, nodes))
            self.set_class(bool(nodes), "-completing")

        if event.input.has_focus:
            self._completing = self.start if event.input is self.start else self.end
            self.jobs.start("complete", lambda: self.vault.complete(event.value), offer)

    def on_input_submitted(self, event: Field.Submitted) -> None:
        field = self.start if event.input is self.start else self.end
        self.jobs.after("complete", lambda: self._submit(field))

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        if event.widget is not self._completing:
            self._stop_completing()

    def on_option_list_option_selected(self, event: EntryList.OptionSelected) -> None:
        if event.option_list is self.completions:
            self._submit(self._completing)
        elif event.option_list is self.routes:
            self.chain.focus()
        elif location := self.chain.location():
            self.post_message(Open(location))

    def on_option_list_option_highlighted(self, event: EntryList.OptionHighlighted) -> None:
        if event.option_list is self.routes and isinstance(route := self.routes.value, Route):
            self.chain.border_title = counted(len(route.links), "hop")
            self.chain.fill(route_rows.chain(route), keep=True)

    def action_move(self, step: int) -> None:
        if self.has_class("-completing"):
            names = self.completions
            (names.action_cursor_down if step > 0 else names.action_cursor_up)()
        elif step > 0 and not self.has_class("-empty"):
            self.chain.focus()

    def action_escape(self) -> None:
        if self.has_class("-completing"):
            self._stop_completing()
        elif isinstance(self.app.focused, Field):
            self.take_focus()
        else:
            self.start.focus()

    def action_next_route(self) -> None:
        self.routes.action_cursor_down()

    def action_certain(self) -> None:
        self._extracted_only = not self._extracted_only
        label = f"{'☑' if self._extracted_only else '☐'} EXTRACTED only"
        self.query_one("#certain", Chip).show(label, on=self._extracted_only)
        if self._traced_ends:
            self._trace(*self._traced_ends)

    def action_swap(self) -> None:
        start, end = (self.start.value, self.start.named), (self.end.value, self.end.named)
        self.start.pick(*end)
        self.end.pick(*start)
        self._trace_fields()

    def action_deepen(self, step: int) -> None:
        self._depth = max(1, min(_MAX_DEPTH, self._depth + step))
        if self._traced_ends:
            self._trace(*self._traced_ends, keep=True)

    def action_save(self) -> None:
        vault, route = self.vault, self.routes.value
        if isinstance(route, Route) and not self.jobs.is_running("save"):
            self.jobs.start(
                "save",
                lambda: vault.save_route(route).relative_to(vault.root).as_posix(),
                lambda path: self.notify(safe(f"Saved as {path}"), markup=False),
            )

    def _stop_completing(self) -> None:
        self.jobs.drop("complete")
        self.remove_class("-completing")

    def _submit(self, field: NameField) -> None:
        node = self.completions.value if self.has_class("-completing") else None
        if isinstance(node, Node):
            field.pick(node.label, node.id)
        self._stop_completing()
        if field is self.start and not self.end.named:
            self.end.focus()
        else:
            self._trace_fields()

    def _trace_fields(self) -> None:
        self._stop_completing()
        if self.start.named:
            self._trace(self.start.named, self.end.named)
        else:
            self._traced_ends = None
            self._advise(_START)
            self.start.focus()

    def _trace(self, start: str, end: str, keep: bool = False) -> None:
        self._traced_ends = start, end
        vault, depth, only = self.vault, self._depth, ["EXTRACTED"] if self._extracted_only else []
        reached = [self.start]  # the field whose name is being looked up

        def find() -> Impact | tuple[Route, ...]:
            if not end:
                return vault.affected(start, depth=depth, provenances=only)
            vault.node(start)
            reached[0] = self.end
            return vault.routes(start, end, provenances=only)

        def show(found: Impact | tuple[Route, ...]) -> None:
            if isinstance(found, Impact):
                self._show_impact(found, keep)
            else:
                self._show_routes(found, keep)
            if self.display and not keep:
                self.take_focus()

        self.jobs.start("trace", find, show, lambda error: self._fail(error, reached[0], keep))

    def _show_routes(self, routes: tuple[Route, ...], keep: bool) -> None:
        if not routes:
            more = "Press ctrl+t to allow inferred and doubtful links too."
            link = "To join them, link one note to the other in Obsidian."
            self._advise(advice("No path joins these two", more if self._extracted_only else link))
            return
        self._advise(None)
        if not keep:
            self.chain.fill([])
        self.routes.border_title = counted(len(routes), "route")
        self.routes.fill((route_rows.route_row(*it) for it in enumerate(routes, 1)), keep=keep)
        self.routes.display = len(routes) > 1

    def _show_impact(self, impact: Impact, keep: bool) -> None:
        if not impact.affected:
            title = f"Nothing rests on “{impact.node.label}”"
            self._advise(advice(title, "Put another name in To, to find a path to it."))
            return
        self._advise(None)
        self.routes.fill([])
        self.routes.display = False
        count = counted(len(impact.affected), "note")
        self.chain.border_title = f"Affected: {count} within {counted(self._depth, 'step')}"
        self.chain.fill(route_rows.tree(impact), keep=keep)

    def _fail(self, error: Exception, field: NameField, quietly: bool) -> None:
        def pick(name: str) -> None:
            field.pick(name, name)
            self._trace_fields()

        if isinstance(error, AmbiguousName):
            self._advise(advice(str(error), "Type more of the name, and pick one from the list."))
            if not quietly:
                disambiguate(self.app, error, pick)
        elif isinstance(error, NotFound):
            steps = "Type part of a name, and pick one from the list.", "F1 searches the text."
            self._advise(advice(f"No note is named “{field.value}”", *steps))
        else:
            self._advise(advice("The search for a path failed", error_message(error)))
        if self.display and not quietly:
            field.focus()

    def _advise(self, text: Content | None) -> None:
        self.set_class(text is not None, "-empty")
        if text is not None:
            self._advice.update(text)
            self.routes.fill([])
        self.refresh_bindings()
