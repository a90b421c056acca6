"""Defines the results of `build` and `add`."""

from dataclasses import dataclass
from pathlib import Path

from vaultgraph.results.status import FileStatus, Pending


@dataclass(frozen=True, slots=True)
class ModelReport:
    backend: str
    model: str = ""
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # in US dollars; None if the model's price is not known
    quotes: int = 0
    quotes_found: int = 0
    pending: tuple[Pending, ...] = ()
    # For the agent backend: how many tasks `work next` has to hand out.
    tasks: int = 0
    # Why the pass ended early, and whether the cause was an error rather than a limit.
    stopped: str = ""
    failed: bool = False


@dataclass(frozen=True, slots=True)
class BuildResult:
    vault: Path
    files: tuple[FileStatus, ...]
    kinds: dict[str, int]
    links: int
    created: int
    updated: int
    removed: int
    warnings: tuple[str, ...]
    seconds: float
    model: ModelReport | None = None  # if the build had a backend


@dataclass(frozen=True, slots=True)
class Added:
    file: Path
    is_new: bool  # False if a source folder had these bytes already
    origin: str
    status: FileStatus | None  # whether the update could read it
    notes: tuple[str, ...]  # their paths in the vault
    build: BuildResult
