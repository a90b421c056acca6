"""Shows the main screen: five panes, and the keys that act on the selected note in any of them."""

import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.screen import Screen
from textual.widgets import Footer, Static
from vaultgraph_tui import launch
from vaultgraph_tui.controls import Chip
from vaultgraph_tui.dialogs import Help, disambiguate
from vaultgraph_tui.jobs import JobDone, Jobs, error_message
from vaultgraph_tui.messages import DoubtsCounted, Location, NotesChanged, Open
from vaultgraph_tui.note import NotePane
from vaultgraph_tui.pane import Pane
from vaultgraph_tui.path import PathPane
from vaultgraph_tui.reader import Reader
from vaultgraph_tui.review import ReviewPane
from vaultgraph_tui.search import SearchPane
from vaultgraph_tui.sources import SourcesPane
from vaultgraph_tui.text import line, place_label, safe

from vaultgraph import AmbiguousName, Node, Vault, VaultgraphError

_T = TypeVar("_T")

PANES: dict[str, type[Pane]] = {
    "search": SearchPane,
    "note": NotePane,
    "path": PathPane,
    "review": ReviewPane,
    "sources": SourcesPane,
}


class Workspace(Screen[None]):
    AUTO_FOCUS = "#words"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(f"f{number},{number}", f"show('{name}')", f"Go to {name.title()}", show=False)
            for number, name in enumerate(PANES, 1)
        ),
        Binding("slash", "show('search')", show=False),
        Binding("s", "source", "Source", tooltip="Open the source at its page or line"),
        Binding("o", "obsidian", "Obsidian", tooltip="Open the note in Obsidian"),
        Binding("e", "edit", "Edit the note in $EDITOR", show=False),
        Binding("y", "copy", "Copy the note's wikilink", show=False),
        Binding("p", "trace('from')", "Find a path from this note", show=False),
        Binding("t", "trace('to')", "Find a path to this note", show=False),
        Binding("a", "trace('affected')", "Show what this note affects", show=False),
        Binding("question_mark", "help", "Help"),
    ]

    def __init__(self, vault: Vault, words: str) -> None:
        super().__init__(classes="acts")
        self.vault, self.jobs = vault, Jobs(self)
        search = SearchPane(vault, "search")
        search.field.value = words
        # The others are made when they are first shown, which keeps the start quick.
        self.panes: dict[str, Pane] = {"search": search}
        self.pane: Pane = search
        self._previous = "search"
        self._outdated: set[Pane] = set()
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._follow_changes, daemon=True)

    def compose(self) -> ComposeResult:
        with Horizontal(id="tabs"):
            for number, name in enumerate(PANES, 1):
                tab = Chip(f"F{number}", name.title(), f"show('{name}')", f"tab-{name}")
                yield tab.set_class(name == "search", "-on")
            yield Static(line(self.vault.root.name), id="vault")
        yield Container(self.pane, id="panes")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._watcher.start()
        self._count_doubts()

    def on_unmount(self) -> None:
        self._stop.set()
        self._watcher.join(1)  # a watcher that is still running can crash Python as it exits

    def on_job_done(self, done: JobDone) -> None:
        self.jobs.finish(done)

    def on_notes_changed(self) -> None:
        self._outdated = set(self.panes.values()) - {self.pane}
        self.pane.reload()
        self._count_doubts()

    def on_doubts_counted(self, doubts: DoubtsCounted) -> None:
        label = f"Review {doubts.count:,}" if doubts.count else "Review"
        self.query_one("#tab-review", Chip).show(label)

    async def on_open(self, message: Open) -> None:
        await self.action_show("note")
        if isinstance(self.pane, NotePane):
            self.pane.open(message.location)

    async def on_leave_pane(self) -> None:
        await self.action_show(self._previous)

    def on_reader_link_clicked(self, link: Reader.LinkClicked) -> None:
        scheme, _, rest = link.address.partition(":")
        if scheme == "note":
            self.post_message(Open(Location(rest)))
        elif scheme == "source":
            self._open_source(Location(link.node, place=rest))
        elif scheme.lower() in ("http", "https"):
            self.jobs.start("launch", lambda: launch.open_with_system(link.address), lambda _: None)

    async def action_show(self, name: str) -> None:
        if name != self.pane.id:
            self._previous, self.pane.display = str(self.pane.id), False
            if name not in self.panes:
                self.panes[name] = PANES[name](self.vault, name)
                await self.query_one("#panes").mount(self.panes[name])
            self.pane = self.panes[name]
            self.pane.display = True
            for tab in self.query("#tabs Chip"):
                tab.set_class(tab.id == f"tab-{name}", "-on")
        if self.pane in self._outdated:
            self._outdated.remove(self.pane)
            self.pane.reload()
        self.pane.take_focus()

    async def action_update(self) -> None:
        await self.action_show("sources")
        await self.app.run_action("update", self.pane)

    def action_help(self) -> None:
        self.app.push_screen(Help())

    def action_obsidian(self) -> None:
        def start(node: Node) -> None:
            launch.open_with_system(launch.obsidian_address(self.vault.root / node.note))

        self._with_node(start, lambda _: self._say("Sent to Obsidian"))

    def action_edit(self) -> None:
        def edit(location: Location) -> None:
            at_line = partial(self._edit, number=location.line)
            self._resolve(location.name, lambda node: self.vault.root / node.note, at_line)

        self._with_location(edit)

    def action_copy(self) -> None:
        def copy(wikilink: str) -> None:
            self.app.copy_to_clipboard(wikilink)
            with suppress(OSError):
                launch.copy(wikilink)
            self._say(f"Copied {wikilink}")

        self._with_node(lambda node: self.vault.wikilink(node.id), copy)

    def action_trace(self, role: str) -> None:
        async def trace(node: Node) -> None:
            await self.action_show("path")
            if isinstance(self.pane, PathPane):
                self.pane.set_end(node, role)

        self._with_node(lambda node: node, lambda node: self.call_next(trace, node))

    def action_source(self) -> None:
        self._with_location(self._open_source)

    def _open_source(self, location: Location) -> None:
        def find() -> tuple[Path, str]:
            root, file, place = location.source_root, location.source_file, location.place
            if not (root and file):
                node = self.vault.node(location.name)
                root, file = node.source_root, node.source_file
                place = place or node.source_location
            if not (root and file):
                raise VaultgraphError("This note has no source file. Press e to edit the note.")
            return self.vault.source_path(root, file), place or ""

        def start(found: tuple[Path, str]) -> None:
            file, place = found
            if file.suffix.lower() not in launch.VIEWED or file.is_dir():
                self._edit(file, int(place[1:]) if place[:1] == "L" else 0)
                return
            try:
                is_there = launch.view(file, place)
            except (VaultgraphError, OSError) as error:
                self.jobs.report(error)
            else:
                where = f"{' at' if is_there else '. Go to'} {place_label(place)}"
                self._say(f"Opened {file.name}{where if place[:1] in ('p', 't') else ''}")

        self.jobs.start("launch", find, start)

    def _with_location(self, action: Callable[[Location], object]) -> None:
        def act() -> None:
            if location := self.pane.location():
                action(location)
            else:
                self._say("Move to a note first")

        self.pane.jobs.after(self.pane.MAIN_JOB, act)

    def _with_node(self, call: Callable[[Node], _T], then: Callable[[_T], object]) -> None:
        self._with_location(lambda location: self._resolve(location.name, call, then))

    def _resolve(self, name: str, call: Callable[[Node], _T], then: Callable[[_T], object]) -> None:
        def fail(error: Exception) -> None:
            if isinstance(error, AmbiguousName):
                disambiguate(self.app, error, lambda name: self._resolve(name, call, then))
            else:
                self.jobs.report(error)

        if name:
            self.jobs.start("launch", lambda: call(self.vault.node(name)), then, fail)
        else:
            self._say("This file has no note. Press s to open the file itself.")

    def _edit(self, file: Path, number: int) -> None:
        try:
            command = launch.editor_command(file, number)
        except VaultgraphError as error:
            self.jobs.report(error)
            return

        def run() -> None:
            try:  # caught inside `suspend`, which an exception would leave suspended
                subprocess.run(command, check=False)
            except OSError as error:
                self.jobs.report(error)

        try:
            with self.app.suspend():
                run()
        except SuspendNotSupported:
            run()

    def _say(self, text: str) -> None:
        self.notify(safe(text), markup=False, timeout=3)

    def _count_doubts(self) -> None:
        def count() -> DoubtsCounted:
            return DoubtsCounted(len(self.vault.review()))

        # The delay lets the pane's own query run first. It also reports any failure to read.
        self.jobs.start("doubts", count, self.post_message, lambda _: None, delay=0.2)

    def _follow_changes(self) -> None:
        try:
            self.vault.follow(lambda: self.post_message(NotesChanged()), self._stop)
        except Exception as error:  # the app still works without live updates
            if not self._stop.is_set():
                text = f"Changes will not show until a restart. {error_message(error)}"
                self.notify(text, severity="warning", markup=False)
