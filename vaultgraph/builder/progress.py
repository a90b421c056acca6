"""Defines how a build reports its progress, its changes and its warnings."""

from collections.abc import Callable
from dataclasses import dataclass, field

# Called with a stage's name, how much of it is done, and its total. Raising from it stops the
# build, which leaves every note whole.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing. This is the default progress callback."""


@dataclass(slots=True)
class BuildLog:
    """The paths of the notes that a build has changed, and its warnings."""

    created: set[str] = field(default_factory=set)
    updated: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    # Those created since Home was last written, perhaps by a build that was stopped.
    arrivals: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
