"""What a query returns."""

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
    # The same content as plain text, within the budget.
    text: str
    # The ends of `links`.
    nodes: tuple[Node, ...] = ()
    # If the question asks what connects two things: the ids of the nodes from one to the other.
    # The links between them are the first of `links`.
    path: tuple[str, ...] = ()
    # What the reader should know, such as a spelling that was corrected.
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Trial:
    """One question of a benchmark. If it came with no answer, neither verdict is known."""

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
    # Shares of the questions that came with an answer.
    answered: float | None
    answered_by_bm25: float | None
    trials: tuple[Trial, ...]
