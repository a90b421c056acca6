"""Sends tasks to a model server, a few at a time and within the budget."""

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from vaultgraph.deep import backends, pictures
from vaultgraph.deep.backends.base import Backend, Completion, Failure, ModelRequest
from vaultgraph.deep.config import Setup
from vaultgraph.deep.journal import Journal, concepts_in
from vaultgraph.deep.names import ConceptNames
from vaultgraph.deep.prices import Usage
from vaultgraph.deep.replies import BadReply
from vaultgraph.deep.tasks import Task, check_reply
from vaultgraph.errors import Unreadable
from vaultgraph.results.build import ModelReport
from vaultgraph.results.status import Pending
from vaultgraph.text.tokens import tokens

# Stop after this many consecutive failed requests, since the rest would fail too.
_MOST_FAILURES = 8
# Seconds for which an interrupted run waits for the replies that it has already paid for.
_GRACE = 20
# The factor by which a real tokenizer's count may exceed ours.
_MARGIN = 2


def worst_cost(setup: Setup, input_tokens: int) -> float:
    usage = Usage(input_tokens * _MARGIN, setup.max_output_tokens)
    return setup.price.of(usage) if setup.price else 0


class Runner:
    def __init__(self, setup: Setup, journal: Journal, concepts: ConceptNames) -> None:
        self._setup, self._journal, self._concepts = setup, journal, concepts
        self.report = ModelReport(setup.backend, setup.model, cost=0.0 if setup.price else None)
        self._backend: Backend | None = None
        self._stop = threading.Event()
        self._results: queue.Queue[tuple[Task, Completion | Exception]] = queue.Queue()
        self._in_flight: dict[str, float] = {}  # each request's worst-case cost, by task id
        self._lost_cost = 0.0  # the worst-case cost of the requests that got no reply
        self._failures = 0
        self._has_answered = False

    def close(self) -> None:
        if self._backend and not self._in_flight:
            self._backend.close()

    def run(self, tasks: list[Task], progress: Callable[[int, int], None]) -> None:
        """Send the tasks, storing each reply in the journal as soon as it arrives."""
        waiting = deque(tasks)
        try:
            progress(0, len(tasks))
            while self._start_requests(waiting):
                with suppress(queue.Empty):  # without a timeout, Windows would not see Ctrl-C
                    self._record(*self._results.get(timeout=1))
                    progress(len(tasks) - len(waiting) - len(self._in_flight), len(tasks))
        except BaseException:
            self._stop.set()
            deadline = time.monotonic() + _GRACE
            with suppress(queue.Empty):
                while self._in_flight:
                    self._record(*self._results.get(timeout=max(0, deadline - time.monotonic())))
            raise
        self._add_pending(*(Pending(task.about, "not sent") for task in waiting))

    def _start_requests(self, waiting: deque[Task]) -> bool:
        """Start as many requests as the limits allow. Return whether any is in flight."""
        # Send the first request alone, to test the key and fill the server's prompt cache.
        room = self._setup.concurrency if self._has_answered else 1
        while waiting and len(self._in_flight) < room and not self._stop.is_set():
            worst = worst_cost(self._setup, waiting[0].likely_usage().input)
            spent = (self.report.cost or 0) + self._lost_cost
            if spent + math.fsum(self._in_flight.values()) + worst > self._setup.max_cost:
                if not self._in_flight:
                    limit = f"--max-cost {self._setup.max_cost:g}"
                    self._halt(f"the next request may cost up to ${worst:.2f}, passing {limit}")
                break
            try:
                self._backend = self._backend or backends.connect(self._setup)
            except Failure as failure:
                self._halt(str(failure), failed=True)
                break
            task = waiting.popleft()
            known = self._concepts.related(task.text()) if task.names_concepts else []
            arguments = (self._backend, task, task.text(known))
            threading.Thread(target=self._ask, args=arguments, daemon=True).start()
            self._in_flight[task.id] = worst
        return bool(self._in_flight)

    def _ask(self, backend: Backend, task: Task, text: str) -> None:
        try:
            images = pictures.prepare(task.picture) if task.picture else ()
            request = ModelRequest(task.kind, text, images)
            self._results.put((task, backend.ask(request, self._stop)))
        except Exception as error:  # dealt with in the main thread
            self._results.put((task, error))

    def _record(self, task: Task, result: Completion | Exception) -> None:
        worst = self._in_flight.pop(task.id, 0)
        if isinstance(result, Completion):
            self._has_answered, self._failures = True, 0
            self._add_usage(result.usage or Usage(task.likely_usage().input, tokens(result.text)))
            self._accept(task, result)
            return
        if not isinstance(result, Failure | Unreadable):
            raise result
        self._add_pending(Pending(task.about, str(result)))
        if isinstance(result, Failure):
            self._lost_cost += worst if result.kind == "lost" else 0
            # A model without vision refuses every picture, and still reads the rest.
            self._failures += not task.picture
            if result.kind in ("fatal", "unreachable"):
                self._halt(str(result), failed=True)
            elif self._failures >= _MOST_FAILURES:
                self._halt(f"{self._failures} requests in a row failed: {result}", failed=True)

    def _accept(self, task: Task, reply: Completion) -> None:
        try:
            if reply.fault:
                raise BadReply(reply.fault)
            checked = check_reply(task, reply.text, self._setup.model)
        except BadReply as error:
            self._add_pending(Pending(task.about, str(error)))
            return
        self._journal.keep(checked.readings, task.id)
        self._concepts.add(name for it in checked.readings for name in concepts_in(it))
        self.report = replace(
            self.report,
            quotes=self.report.quotes + checked.quotes,
            quotes_found=self.report.quotes_found + checked.found,
        )

    def _add_usage(self, usage: Usage) -> None:
        report, price = self.report, self._setup.price
        self.report = replace(
            report,
            requests=report.requests + 1,
            input_tokens=report.input_tokens + usage.input + usage.cache_read + usage.cache_written,
            output_tokens=report.output_tokens + usage.output,
            cost=(report.cost or 0) + price.of(usage) if price else None,
        )

    def _add_pending(self, *pending: Pending) -> None:
        self.report = replace(self.report, pending=(*self.report.pending, *pending))

    def _halt(self, cause: str, failed: bool = False) -> None:
        if not self._stop.is_set():
            self._stop.set()
            self.report = replace(self.report, stopped=cause, failed=failed)
