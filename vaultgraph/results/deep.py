"""Defines the results of the calls that involve a model."""

from dataclasses import dataclass
from typing import Any, Literal

from vaultgraph.results.status import Pending


@dataclass(frozen=True, slots=True)
class PlannedRequest:
    kind: str
    about: str
    input_tokens: int
    output_tokens: int


@dataclass(frozen=True, slots=True)
class Estimate:
    """What a build would send to a model."""

    backend: str
    model: str
    address: str
    requests: tuple[PlannedRequest, ...]
    cost: float | None
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class WorkTask:
    id: str
    kind: str
    about: str
    instructions: str
    text: str
    pictures: tuple[str, ...]  # paths
    schema: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Handout:
    # "wait": other agents hold all that is left, or a build is running.
    state: Literal["task", "wait", "done"]
    task: WorkTask | None = None
    remaining: int = 0
    pending: tuple[Pending, ...] = ()  # once it is done: what was skipped or could not be shown


@dataclass(frozen=True, slots=True)
class Submission:
    accepted: bool
    problems: tuple[str, ...] = ()
    quotes: int = 0
    quotes_found: int = 0
    remaining: int = 0


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence of an answer, with the verified quote that supports it."""

    text: str
    label: str
    note: str
    source_file: str | None
    source_location: str | None
    quote: str


@dataclass(frozen=True, slots=True)
class Response:
    question: str
    statements: tuple[Statement, ...] = ()  # empty if the vault holds no answer
    dropped: int = 0  # sentences left out because their quotes were not found
    model: str = ""
    cost: float | None = None
    saved: str | None = None  # the note's path in the vault
