"""Defines the results of `query`, `search` and `benchmark`."""

from dataclasses import dataclass

from vaultgraph.model import Link, Node


@dataclass(frozen=True, slots=True)
class Passage:
    node: str
    label: str
    note: str
    # None for what the user typed in the note; the location is then the note's own line.
    source_root: str | None
    source_file: str | None
    source_location: str | None
    text: str
    line: int  # in the note
    # The (start, end) in `text` of each word that was searched for.
    matches: tuple[tuple[int, int], ...] = ()
    # One or more of "words", "links" and "similarity".
    found_by: tuple[str, ...] = ("words",)


@dataclass(frozen=True, slots=True)
class Answer:
    passages: tuple[Passage, ...]
    links: tuple[Link, ...]
    truncated: bool
    text: str  # the same content as plain text, within the budget
    nodes: tuple[Node, ...] = ()  # the ends of `links`
    # If the question asks what connects two things: the ids of the nodes from one to the other.
    # The links between them are the first of `links`.
    path: tuple[str, ...] = ()
    # What the reader should know, such as a spelling that was corrected.
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Trial:
    """One question of a benchmark. Both verdicts are None if it has no expected answer."""

    question: str
    kind: str
    tokens: int
    answered: bool | None
    answered_by_bm25: bool | None


@dataclass(frozen=True, slots=True)
class Benchmark:
    budget: int
    corpus_tokens: int
    answer_tokens: int  # the mean, where a miss costs the whole budget
    ratio: float
    # Fractions of the questions that have an expected answer.
    answered: float | None
    answered_by_bm25: float | None
    trials: tuple[Trial, ...]
