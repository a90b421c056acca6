"""Runs a pool of worker processes, each fed by a thread and replaced when it dies."""

import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from typing import BinaryIO, Generic, TypeVar, cast

import msgspec

from vaultgraph.builder.workers.protocol import Batch, Job, Reply, receive, send

# -P keeps the working folder, which may be someone's raw code, off the import path.
_COMMAND = [sys.executable, "-P", "-m", "vaultgraph.builder.workers.worker"]

_Task = TypeVar("_Task", Job, Batch)


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


def run_jobs(
    jobs: Sequence[Job], workers: int, meanwhile: Callable[[], None] | None = None
) -> Generator[tuple[Job, Reply], None, None]:
    """Yield each job with its reply, as they finish. Closing the generator ends the workers.

    `meanwhile` is called if the jobs leave a core idle.
    """
    with closing(Pool[Job](workers)) as pool:
        for job in jobs:
            pool.submit(job)
        if meanwhile and len(jobs) < workers:
            meanwhile()
        for _ in jobs:
            yield pool.next_reply()


class Pool(Generic[_Task]):
    """Starts a worker for each task that is submitted, up to its size."""

    def __init__(self, size: int) -> None:
        self.size, self.pending = size, 0
        self.waiting: queue.SimpleQueue[_Task | None] = queue.SimpleQueue()
        self.finished: queue.SimpleQueue[tuple[_Task, Reply]] = queue.SimpleQueue()
        self.closed = False
        self._workers: list[_Worker[_Task]] = []

    def submit(self, task: _Task) -> None:
        self.waiting.put(task)
        self.pending += 1
        if len(self._workers) < self.size:
            self._workers.append(_Worker(self))
            self._workers[-1].start()

    def next_reply(self) -> tuple[_Task, Reply]:
        self.pending -= 1
        while True:
            with suppress(queue.Empty):  # on Windows, Ctrl-C cannot end an endless wait
                return self.finished.get(timeout=0.5)

    def close(self) -> None:
        self.closed = True
        for worker in self._workers:
            self.waiting.put(None)
            worker.kill()


class _Worker(threading.Thread, Generic[_Task]):
    def __init__(self, pool: Pool[_Task]) -> None:
        super().__init__(daemon=True)
        self._pool: Pool[_Task] = pool
        self._process: subprocess.Popen[bytes] | None = None

    def run(self) -> None:
        while (task := self._pool.waiting.get()) and not self._pool.closed:
            self._pool.finished.put((task, self._ask(task)))
        self._stop_process()

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def _ask(self, task: Job | Batch) -> Reply:
        started = time.monotonic()
        try:
            self._process = self._process or subprocess.Popen(
                _COMMAND,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            send(cast(BinaryIO, self._process.stdin), task)
            return msgspec.msgpack.decode(receive(cast(BinaryIO, self._process.stdout)), type=Reply)
        except (OSError, EOFError, ValueError, msgspec.DecodeError):
            self._stop_process()
        if isinstance(task, Job) and time.monotonic() - started >= task.seconds:
            refusal = task.limits.refusal(task.time_limit, "reading it took too long")
            return Reply("failed", refusal, cacheable=False)
        return Reply("failed", "the reader crashed or ran out of memory", cacheable=False)

    def _stop_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError):
                process.communicate()
