"""Runs slow calls in threads. Of the jobs that share a name, only the latest delivers a result."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from textual.message import Message
from textual.widget import Widget
from vaultgraph_tui.text import safe

from vaultgraph import VaultgraphError

_T = TypeVar("_T")


@dataclass
class JobDone(Message, bubble=False):
    name: str
    ticket: object
    deliver: Callable[[], object]


def error_message(error: Exception) -> str:
    if isinstance(error, VaultgraphError | OSError):
        return safe(str(error))
    return safe(f"A fault in vaultgraph ({type(error).__name__}: {error})")


class Jobs:
    """Runs one widget's jobs. The widget must pass each `JobDone` message to `finish`."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._tickets: dict[str, object] = {}
        self._semaphores: dict[str, threading.Semaphore] = {}
        self._waiting: dict[str, Callable[[], object]] = {}

    def start(
        self,
        name: str,
        call: Callable[[], _T],
        then: Callable[[_T], object],
        failed: Callable[[Exception], object] | None = None,
        *,
        delay: float = 0,
    ) -> None:
        """Run `call` and give its result to `then` unless a newer job starts. `delay` debounces."""
        self.drop(name)
        ticket = self._tickets[name] = object()
        # Two at a time, so that a slow call does not block the next and typing builds no backlog.
        semaphore = self._semaphores.setdefault(name, threading.Semaphore(2))

        def work() -> None:
            time.sleep(delay)
            with semaphore:
                if self._tickets.get(name) is not ticket:
                    return
                try:
                    deliver = partial(then, call())
                except Exception as error:  # shown to the user; the app goes on
                    deliver = partial(failed or self.report, error)
            self._owner.post_message(JobDone(name, ticket, deliver))

        self._owner.run_worker(work, name, thread=True)

    def finish(self, done: JobDone) -> None:
        if self._tickets.get(done.name) is done.ticket:
            del self._tickets[done.name]
            waiting = self._waiting.pop(done.name, None)
            done.deliver()
            if waiting:
                waiting()

    def drop(self, name: str) -> None:
        self._tickets.pop(name, None)
        self._waiting.pop(name, None)

    def after(self, name: str, action: Callable[[], object]) -> None:
        """Run `action` once the job `name` has delivered, so that it sees the new result."""
        if name in self._tickets:
            self._waiting[name] = action
        else:
            action()

    def is_running(self, name: str | None = None) -> bool:
        return name in self._tickets if name else bool(self._tickets)

    def report(self, error: Exception) -> None:
        self._owner.notify(error_message(error), severity="error", markup=False)
