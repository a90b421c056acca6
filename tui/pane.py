"""Defines the base class of the five panes."""

from textual.containers import Vertical
from vaultgraph_tui.jobs import JobDone, Jobs
from vaultgraph_tui.messages import Location

from vaultgraph import Vault


class Pane(Vertical):
    # The job whose result decides `location()`. Keys that act on a note wait for it to finish.
    MAIN_JOB = ""

    def __init__(self, vault: Vault, id: str) -> None:
        super().__init__(id=id, classes="acts")
        self.vault = vault
        self.jobs = Jobs(self)

    def on_job_done(self, done: JobDone) -> None:
        self.jobs.finish(done)

    def take_focus(self) -> None:
        raise NotImplementedError

    def reload(self) -> None:
        """Show the notes as they are now, keeping the user's place."""
        raise NotImplementedError

    def location(self) -> Location | None:
        """Return the selected note or passage, which the workspace's keys act on."""
        raise NotImplementedError
