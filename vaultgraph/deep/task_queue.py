"""Hands tasks to the coding agents that ask for them, and checks their replies."""

import shutil
from pathlib import Path

from vaultgraph.deep import pictures, prompts
from vaultgraph.deep.journal import Journal
from vaultgraph.deep.names import ConceptNames
from vaultgraph.deep.replies import BadReply, schema_of
from vaultgraph.deep.tasks import Task, check_reply
from vaultgraph.errors import NotFound, Unreadable
from vaultgraph.results.deep import Submission, WorkTask
from vaultgraph.vault import disk
from vaultgraph.vault.layout import Layout

# Accept a reply after this many tries, so that an agent that cannot fix a quote moves on.
_MOST_TRIES = 3


class TaskQueue:
    def __init__(self, layout: Layout) -> None:
        self._folder = layout.private / "work"
        self.journal = Journal(layout)

    def close(self) -> None:
        self.journal.close()

    def remaining(self) -> int:
        return len(self.journal.listed("open"))

    def hand_out(self, lease: float) -> WorkTask | None:
        while task := self.journal.take(lease):
            try:
                paths = self._save_pictures(task)
            except Unreadable as error:  # the file has gone or changed since the build
                self.journal.skip(task.id, str(error))
                continue
            concepts = self.journal.concepts() if task.names_concepts else []
            return WorkTask(
                id=task.id,
                kind=task.kind,
                about=task.about,
                instructions=prompts.instructions(task.kind),
                text=task.text(ConceptNames(concepts).related(task.text())),
                pictures=tuple(map(str, paths)),
                schema=schema_of(task.kind),
            )
        return None

    def submit(self, id: str, reply: str, *, final: bool, model: str) -> Submission:
        task, state = self._find(id)
        if state == "done":
            return Submission(True, ("this task was answered already",), remaining=self.remaining())
        try:
            checked = check_reply(task, reply, model)
        except BadReply as error:
            return Submission(False, (str(error),), remaining=self.remaining())
        accepted = final or not checked.problems or self.journal.count_try(id) >= _MOST_TRIES
        if accepted:
            self.journal.keep(checked.readings, id)
            shutil.rmtree(self._folder / task.id, ignore_errors=True)
        problems = tuple(checked.problems)
        return Submission(accepted, problems, checked.quotes, checked.found, self.remaining())

    def skip(self, id: str) -> None:
        task, _ = self._find(id)
        self.journal.skip(id, "an agent skipped it")
        shutil.rmtree(self._folder / task.id, ignore_errors=True)

    def _find(self, id: str) -> tuple[Task, str]:
        if found := self.journal.task(id):
            return found
        raise NotFound(f'there is no task "{id}". Take one with `vaultgraph work next`.')

    def _save_pictures(self, task: Task) -> list[Path]:
        paths = []
        for number, picture in enumerate(pictures.prepare(task.picture) if task.picture else (), 1):
            paths.append(self._folder / task.id / f"{number}.{picture.media_type.split('/')[1]}")
            disk.write(paths[-1], picture.data)
        return paths
