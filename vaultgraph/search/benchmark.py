"""Measures how many tokens answers save and how often they are right, against plain BM25."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from vaultgraph.errors import VaultgraphError
from vaultgraph.results.query import Benchmark, Passage, Trial
from vaultgraph.search import candidates
from vaultgraph.search.answer import QueryRequest, answer
from vaultgraph.search.answer_text import AnswerText, cost
from vaultgraph.search.keyword import passage_of
from vaultgraph.search.lexicon import STOP_WORDS
from vaultgraph.search.ranking import Hit, Ranker
from vaultgraph.text.normalize import fold
from vaultgraph.text.tokens import tokens
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.tokenize import terms

if TYPE_CHECKING:
    from vaultgraph.search.semantic.similarity import Similarity

_MADE_UP = 10


@dataclass(frozen=True, slots=True)
class Question:
    q: str = ""
    question: str = ""  # another name for `q`
    # Text that one passage must contain. That passage must come from the last of `files`.
    answer: str | None = None
    files: tuple[str, ...] = ()
    kind: str = ""

    @property
    def text(self) -> str:
        return self.q or self.question


def read_questions(path: Path) -> list[Question]:
    """Read a JSON list of questions, either bare or under the key `questions`."""
    try:
        given = msgspec.json.decode(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        listed = given.get("questions") if isinstance(given, dict) else given
        entries = msgspec.convert(listed, list[Question | str])
    except (OSError, ValueError, msgspec.MsgspecError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise VaultgraphError(f"cannot read questions from {path}: {cause}") from error
    questions = [Question(entry) if isinstance(entry, str) else entry for entry in entries]
    if not questions:
        raise VaultgraphError(f"{path} holds no questions")
    for number, question in enumerate(questions, 1):
        if not question.text.strip():
            raise VaultgraphError(f'{path}: question {number} has no "q"')
        if question.answer is not None and not fold(question.answer):
            raise VaultgraphError(f"{path}: the answer to question {number} has no words")
    return questions


def _made_up_questions(index: Index) -> list[Question]:
    """Ask about each of the most linked notes. With no answers, this measures size only."""
    rows = index.db.execute(
        "SELECT label FROM nodes ORDER BY kind IN ('person', 'package', 'reference'),"
        " (SELECT count(*) FROM links WHERE target = id) DESC, path LIMIT ?",
        (_MADE_UP,),
    )
    return [Question(f"What is {label}?") for (label,) in rows]


def measure(
    questions: Sequence[Question] | None, budget: int, index: Index, similarity: "Similarity | None"
) -> Benchmark:
    texts = index.db.execute("SELECT text FROM passages WHERE role != 'card'")
    corpus = round(sum(cost(text) for (text,) in texts))
    if not corpus:
        raise VaultgraphError("this vault has no text to measure")
    trials, spent = [], 0
    for question in questions or _made_up_questions(index):
        found = answer(Ranker(index, similarity), QueryRequest(question.text, budget))
        ours = _holds(found.passages, question)
        plain = None if ours is None else _holds(_bm25(index, question.text, budget), question)
        trials.append(Trial(question.text, question.kind, tokens(found.text), ours, plain))
        # Charge a miss the whole budget, or finding nothing would count as the best saving.
        spent += budget if ours is False or not found.passages else tokens(found.text)
    return Benchmark(
        budget=budget,
        corpus_tokens=corpus,
        answer_tokens=round(spent / len(trials)),
        ratio=round(corpus * len(trials) / spent, 1),
        answered=_share([trial.answered for trial in trials]),
        answered_by_bm25=_share([trial.answered_by_bm25 for trial in trials]),
        trials=tuple(trials),
    )


def _bm25(index: Index, text: str, budget: int) -> list[Passage]:
    """Return the baseline: the passages that fit the budget, ranked by SQLite's own BM25."""
    words = [word for word in terms(text) if word not in STOP_WORDS] or terms(text)
    if not words:
        return []
    rows = index.db.execute(
        "SELECT rowid, rank FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?",
        (" OR ".join(f'"{word}"' for word in words), budget // 4),
    )
    ranks, output = dict(rows), AnswerText(budget)
    found = candidates.load(index, ranks, candidates.ANYWHERE)
    found.sort(key=lambda candidate: ranks[candidate.number])
    output.add_passages([passage_of(Hit(candidate, 0, ("words",))) for candidate in found])
    return output.passages


def _holds(passages: Sequence[Passage], question: Question) -> bool | None:
    if question.answer is None:
        return None
    wanted = fold(question.answer)
    return any(
        wanted in fold(passage.text)
        for passage in passages
        if not question.files or question.files[-1] in (passage.source_file, passage.note)
    )


def _share(results: Sequence[bool | None]) -> float | None:
    known = [result for result in results if result is not None]
    return round(sum(known) / len(known), 3) if known else None
