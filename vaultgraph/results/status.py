"""Defines the results of `status`, `check` and `review`."""

from dataclasses import dataclass
from typing import Literal

from vaultgraph.model import Link, Node


@dataclass(frozen=True, slots=True)
class FileStatus:
    source_root: str
    source_file: str  # ends in "/" for a folder
    state: Literal["read", "skipped", "failed"]
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with a note."""

    note: str
    cause: str


@dataclass(frozen=True, slots=True)
class Pending:
    """Something that the model has not finished. The next run with a model takes it up."""

    about: str
    cause: str


@dataclass(frozen=True, slots=True)
class Status:
    files: tuple[FileStatus, ...]
    kinds: dict[str, int]  # how many notes of each
    links: int
    problems: tuple[Problem, ...]
    # Left over from the last run with a model on this machine.
    tasks: int = 0  # how many are waiting for an agent
    pending: tuple[Pending, ...] = ()


@dataclass(frozen=True, slots=True)
class ReviewItem:
    key: str  # a short handle for this link
    link: Link
    source: Node
    target: Node
    verdict: Literal["", "confirmed", "rejected"]
