"""Shows the Sources pane, which lists the state of each source file and updates the vault."""

import threading
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import ProgressBar, Static
from vaultgraph_tui.controls import Advice, Chip, Field
from vaultgraph_tui.entry_list import EntryList, ListEntry, Row, blank, heading
from vaultgraph_tui.jobs import error_message
from vaultgraph_tui.messages import Location, Open
from vaultgraph_tui.pane import Pane
from vaultgraph_tui.text import MUTED, advice, counted, dotted, line, safe, styled

from vaultgraph import BuildResult, Status, Vault

_STATES = {
    "failed": ("✗", "$text-error"),
    "skipped": ("–", "$text-warning"),
    "read": ("✓", "$text-success"),
}
_MOST_ROWS = 2000  # of each state; the field finds the others
_SECONDS_BETWEEN_REPORTS = 0.05


class Cancelled(Exception):
    pass


@dataclass
class UpdateProgress(Message, bubble=False):
    stage: str
    done: int
    total: int


class SourcesPane(Pane):
    MAIN_JOB = "rows"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "update", "Update"),
        Binding("c,escape", "cancel", "Cancel the update"),
        Binding("slash", "narrow", "Find a file"),
        Binding("down,escape", "leave_field", show=False),
    ]

    def __init__(self, vault: Vault, id: str) -> None:
        super().__init__(vault, id)
        self.files, self.field = EntryList(id="files"), Field("Find a file", "file")
        self._status: Status | None = None
        self._cancel = threading.Event()
        self._stage, self._bar = Static(id="stage"), ProgressBar(show_eta=False)
        self._outcome, self._advice = Static(id="outcome"), Advice()

    def compose(self) -> ComposeResult:
        yield self.field
        with Horizontal(classes="chips", id="idle"):
            yield Chip("u", "update", "update", "update")
            yield self._outcome
        with Horizontal(classes="chips", id="busy"):
            yield Chip("c", "cancel", "cancel", "cancel")
            yield self._stage
            yield self._bar
        yield self.files
        yield self._advice

    def on_mount(self) -> None:
        self.reload()

    def on_unmount(self) -> None:
        self._cancel.set()

    def take_focus(self) -> None:
        self.files.focus()

    def reload(self) -> None:
        def show(status: Status) -> None:
            self._status = status
            self._list_files()

        self.jobs.start("status", self.vault.status, show)

    def location(self) -> Location | None:
        return self.files.location()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_updating = self.has_class("-updating")
        return {"update": not is_updating, "cancel": is_updating}.get(action, True)

    def on_input_changed(self) -> None:
        self._list_files()

    def on_input_submitted(self) -> None:
        self.take_focus()

    def on_option_list_option_selected(self) -> None:
        location = self.files.location()
        if location and location.name:
            self.post_message(Open(location))
        elif location:
            self.notify("This file has no note. Press s to open the file itself.")

    def on_update_progress(self, step: UpdateProgress) -> None:
        if not self._cancel.is_set():
            count = f" {step.done:,}/{step.total:,}" if step.total > 1 else ""
            self._stage.update(line(step.stage + count))
        self._bar.update(total=step.total or None, progress=step.done)

    def action_narrow(self) -> None:
        self.field.focus()

    def action_leave_field(self) -> None:
        self.take_focus()

    def action_cancel(self) -> None:
        self._cancel.set()
        self._stage.update("Stopping after this step")

    def action_update(self) -> None:
        due, last_stage = 0.0, ""

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal due, last_stage
            if self._cancel.is_set():
                raise Cancelled
            if stage != last_stage or time.monotonic() > due:
                due, last_stage = time.monotonic() + _SECONDS_BETWEEN_REPORTS, stage
                self.post_message(UpdateProgress(stage, done, total))

        self._cancel.clear()
        self.add_class("-updating")
        self.refresh_bindings()
        self.on_update_progress(UpdateProgress("Looking for changes", 0, 0))
        # One key press must not spend money, so no model is called.
        update = partial(self.vault.update, progress=progress, backend="none")
        self.jobs.start("update", update, self._done, self._failed)

    def _done(self, result: BuildResult) -> None:
        counts = {"new": result.created, "changed": result.updated, "removed": result.removed}
        changes = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        self._finish(f"Notes: {changes}." if changes else "The vault is up to date.")
        for warning in result.warnings[:3]:
            self.notify(safe(warning), severity="warning", markup=False)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self._finish("Cancelled. Every note is whole; update again to finish.")
        else:
            self._finish(f"The update failed: {error_message(error)}")
            self.jobs.report(error)

    def _finish(self, outcome: str) -> None:
        self.remove_class("-updating")
        self._bar.update(total=1, progress=0)  # or it would go on animating unseen
        self.refresh_bindings()
        self._outcome.update(line(outcome))
        if not self.display:
            self.notify(outcome, markup=False)
        self.reload()

    def _list_files(self) -> None:
        if (status := self._status) is None:
            return
        text = self.field.value.strip().casefold()

        def show(rows: list[Row]) -> None:
            states = Counter[str](file.state for file in status.files)
            files = (f"{states[state]:,} {state}" for state in _STATES if states[state])
            self.files.border_title = dotted(*files) or "No files"
            notes = counted(sum(status.kinds.values()), "note")
            self.files.border_subtitle = dotted(notes, counted(status.links, "link"))
            self.files.fill(rows, keep=True)
            self.set_class(not rows, "-empty")
            if text:
                self._advice.update(advice("No file has that in its name", "Try fewer letters."))
            else:
                steps = "Put files in the vault's source folder, and press u to update."
                self._advice.update(advice("No file has been read", steps))

        self.jobs.start("rows", lambda: _rows(status, text), show)


def _rows(status: Status, text: str) -> list[Row]:
    rows = list[Row]()
    if problems := [it for it in status.problems if text in it.note.casefold()]:
        rows += [blank(), heading("Notes left alone until you repair them")]
        for it in problems:
            head = styled("! ", "$text-warning") + line(it.note)
            rows.append(Row(ListEntry(head, body=line(it.cause, MUTED), most=3), Location(it.note)))
    for state, (mark, colour) in _STATES.items():
        files = [
            (path, file)
            for file in status.files
            if file.state == state
            and text in (path := f"{file.source_root}/{file.source_file}").casefold()
        ]
        count = f"the first {_MOST_ROWS:,} of " * (len(files) > _MOST_ROWS) + f"{len(files):,}"
        rows += [blank(), heading(state.capitalize(), count)] if files else []
        for path, file in files[:_MOST_ROWS]:
            head, reason = styled(f"{mark} ", colour) + line(path), line(file.reason or "", MUTED)
            name = path if state == "read" else ""
            location = Location(name, source_root=file.source_root, source_file=file.source_file)
            rows.append(Row(ListEntry(head, body=reason, most=3), location))
    return rows[1:]
