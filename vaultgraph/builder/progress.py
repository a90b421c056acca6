"""How a build tells what it is doing and what it did."""

from collections.abc import Callable
from dataclasses import dataclass, field

# Called with a stage's name, how much of it is done, and its total. Raising from it stops the
# build, which leaves every note whole.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback of those who do not watch."""


@dataclass(slots=True)
class BuildLog:
    """The paths of the notes that a build has changed, and what it has to say."""

    created: set[str] = field(default_factory=set)
    updated: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    # Those created since Home was last written, perhaps by a build that was stopped.
    arrivals: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
