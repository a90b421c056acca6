"""Hands tasks to coding agents for `work`. It is not public: agents use the command's JSON."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from vaultgraph.api import build
from vaultgraph.deep.config import choose
from vaultgraph.results.deep import Handout, Submission
from vaultgraph.vault.layout import VaultBusy, open_layout

if TYPE_CHECKING:
    from vaultgraph.deep.task_queue import TaskQueue

# Seconds after which a task that was not answered is handed out again.
LEASE = 600


class AgentTasks:
    def __init__(self, root: Path) -> None:
        self.root = root

    def next_task(self, *, lease: float = LEASE) -> Handout:
        """Hand out a task. When none is left, update the vault, which may create more."""
        built_on = None
        while True:
            with closing(self._queue()) as queue:
                task, remaining = queue.hand_out(lease), queue.remaining()
                if task or remaining:
                    return Handout("task" if task else "wait", task, remaining)
                # Other agents may have emptied the queue that the last build filled. Then their
                # replies are not in the notes yet, and the next pass is not planned.
                if built_on == (built_on := queue.journal.settled()):
                    return Handout("done", pending=queue.journal.pending())
                budget = queue.journal.token_budget()
            try:
                build.build_with(self.root, choose(backend="agent", token_budget=budget))
            except VaultBusy:
                return Handout("wait")

    def submit(
        self, task: str, reply: str, *, final: bool = False, model: str = "agent"
    ) -> Submission:
        """Check an agent's reply. With `final`, keep claims with unverified quotes as doubtful."""
        with closing(self._queue()) as queue:
            return queue.submit(task, reply, final=final, model=model)

    def skip_task(self, task: str) -> None:
        """Leave a task undone until the next build with a model."""
        with closing(self._queue()) as queue:
            queue.skip(task)

    def _queue(self) -> TaskQueue:
        from vaultgraph.deep.task_queue import TaskQueue

        layout = open_layout(self.root)
        layout.make_private()
        return TaskQueue(layout)
