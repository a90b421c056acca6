"""Shows the Review pane, where the user accepts or rejects doubtful links one at a time."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import ClassVar, Literal

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import Static
from vaultgraph_tui.controls import Advice
from vaultgraph_tui.entry_list import EntryList, ListEntry, Row
from vaultgraph_tui.messages import DoubtsCounted, Location, Open
from vaultgraph_tui.pane import Pane
from vaultgraph_tui.text import MARKED, MUTED, advice, dotted, line, receipt, relation_label, styled

from vaultgraph import Doubt, ReviewItem, Vault

Verdict = Literal["confirmed", "rejected", ""]

_DONE = {"confirmed": "✓ Accepted", "rejected": "✗ Rejected", "": "↶ Undone"}


@dataclass
class VerdictWritten(Message, bubble=False):
    item: ReviewItem
    error: Exception | None


class ReviewPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "decide('confirmed')", "Accept"),
        Binding("r", "decide('rejected')", "Reject"),
        Binding("n,right,space", "skip(1)", "Skip"),
        Binding("left", "skip(-1)", "Previous link", show=False),
        Binding("u", "undo", "Undo"),
        Binding("enter", "read", "Read the source's note", show=False, priority=True),
    ]
    can_focus = True  # while there is nothing to review

    def __init__(self, vault: Vault, id: str) -> None:
        super().__init__(vault, id)
        self.queue: list[ReviewItem] = []
        self.candidates = EntryList(id="candidates")
        self._at = 0
        self._decided: list[ReviewItem] = []
        # One thread, so decisions are written in the order made. Unmounting waits for them all.
        self._writer = ThreadPoolExecutor(1)
        self.unwritten = 0
        self._quoted, self._quote = VerticalScroll(id="quoted", can_focus=False), Static()
        self._claim, self._last, self._advice = Static(id="claim"), Static(id="last"), Advice()
        self.add_class("-empty")

    def compose(self) -> ComposeResult:
        with Vertical(classes="content"):
            yield self._claim
            with self._quoted:
                yield self._quote
            yield self.candidates
        yield self._advice
        yield self._last

    def on_mount(self) -> None:
        self.reload()

    def on_unmount(self) -> None:
        self._writer.shutdown()

    def take_focus(self) -> None:
        self.can_focus = not self.queue
        (self.candidates if self.queue else self).focus()

    def reload(self) -> None:
        def show(items: tuple[ReviewItem, ...]) -> None:
            key = self.queue[self._at].key if self.queue else ""
            self.queue = list(items)
            self._show_item(next((at for at, it in enumerate(items) if it.key == key), self._at))

        if not self.unwritten:  # or decided links would come back for a moment
            self.jobs.start("queue", self.vault.review, show)

    def location(self) -> Location | None:
        item = self._chosen()
        return Location.of_link(item.link, item.source.id) if item else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("decide", "skip", "read") or bool(self.queue) or None

    def action_decide(self, verdict: Verdict) -> None:
        if item := self._chosen():
            self._decided.append(item)
            self._write(item, verdict)
            current = self.queue[self._at]
            self.queue = [it for it in self.queue if it.key != item.key]
            self._show_item(self.queue.index(current) if current in self.queue else self._at)

    def action_skip(self, step: int) -> None:
        self._show_item(self._at + step)

    def action_undo(self) -> None:
        if self._decided:
            self._undo(self._decided.pop())
        elif not self.unwritten:
            self.jobs.start("undo", self.vault.last_settled, self._undo)

    def action_read(self) -> None:
        if location := self.location():
            self.post_message(Open(location))

    def on_verdict_written(self, written: VerdictWritten) -> None:
        self.unwritten -= 1
        if written.error:
            self._decided = [item for item in self._decided if item.key != written.item.key]
            self._last.update(line("The decision was not written.", "$text-error"))
            self.jobs.report(written.error)
        self.reload()

    def _undo(self, item: ReviewItem | None) -> None:
        if item is None:
            self._last.update(line("There is nothing to undo.", MUTED))
            return
        self._write(item, "")
        self.queue.insert(self._at, item)
        self._show_item(self._at)

    def _write(self, item: ReviewItem, verdict: Verdict) -> None:
        def write() -> None:
            try:
                self.vault.settle(item, verdict)
            except Exception as error:  # shown to the user; the link stays in the queue
                self.post_message(VerdictWritten(item, error))
            else:
                self.post_message(VerdictWritten(item, None))

        self.unwritten += 1
        self.jobs.drop("queue")
        self._writer.submit(write)
        claim = f"{relation_label(item.link.relation)} {item.target.label}"
        self._last.update(line(_DONE[verdict], "bold") + " " + line(claim, MUTED))

    def _chosen(self) -> ReviewItem | None:
        return next((item for item in self.queue if item.key == self.candidates.value), None)

    def _show_item(self, at: int) -> None:
        self.post_message(DoubtsCounted(len(self.queue)))
        self.set_class(not self.queue, "-empty")
        self.refresh_bindings()
        if self.display:
            self.take_focus()
        self._at = at % len(self.queue) if self.queue else 0
        if not self.queue:
            self.jobs.drop("doubt")
            steps = "Doubtful links come here after an update.", "Press u to undo a decision."
            self._advice.update(advice("No link is in doubt", *steps))
            return
        item, rows = self.queue[self._at], self.candidates.rows
        count = styled(f"{self._at + 1:,} of {len(self.queue):,}  ", "bold $text-accent")
        self._claim.update(count + receipt(item.link, full=True))
        # Draw the link before its context loads, so that a key always acts on the link shown.
        if not rows or rows[0].value != item.key or self._chosen() is None:
            self.candidates.fill([])
            self._show(Doubt("", item.link.quote or "", "", ((item, ""),)))
        self.jobs.start("doubt", lambda: self.vault.doubt(item), self._show)

    def _show(self, doubt: Doubt) -> None:
        item, open_keys = doubt.candidates[0][0], {it.key for it in self.queue}
        self._quoted.border_title = line(item.source.label)
        self._quoted.border_subtitle = line(item.source.kind)
        quote = styled(doubt.quote, MARKED) if doubt.quote else styled("It has no quote.", MUTED)
        self._quote.update(Content.assemble(styled(doubt.before), quote, styled(doubt.after)))
        self.call_after_refresh(self._show_quote, doubt.before)
        rows = [_candidate_row(*it) for it in doubt.candidates if it[0].key in open_keys]
        which = "which of these?" if rows[1:] else "this?"
        self.candidates.border_title = line(f"… {relation_label(item.link.relation)} {which}")
        self.candidates.fill(rows, keep=True)

    def _show_quote(self, before: str) -> None:
        above = len(styled(before).wrap(max(10, self._quote.size.width)))
        self._quoted.scroll_to(y=max(0, above - 3), animate=False)


def _candidate_row(item: ReviewItem, summary: str) -> Row:
    node = item.target
    authors = node.authors[0] + (" and others" if node.authors[1:] else "") if node.authors else ""
    tail = line(dotted(node.kind, node.year), MUTED)
    body = line(dotted(authors, summary or node.source_file), MUTED)
    return Row(ListEntry(line(node.label, "bold"), tail, body, most=3), item.key)
