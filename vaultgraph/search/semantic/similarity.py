"""Scores passages by how close they are to a question in meaning.

A passage's single vector loses detail, so it mainly selects candidates. Each word of the question
is then matched with the closest word in the candidate or its title (late interaction).
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from vaultgraph.search.lexicon import Lexicon
from vaultgraph.search.semantic.embedding import Model, Vectors
from vaultgraph.search.semantic.vectors import Progress, VectorStore
from vaultgraph.vault.index.index import Index

_PASSAGE_WEIGHT = 0.35  # of the passage's own vector, relative to its word vectors
_SIZE_PENALTY = 0.025  # a long source is likelier to have a passage that is close by chance
_SAMPLE = 48
_SIGN_COSINE = math.sqrt(2 / math.pi)  # the expected cosine of a vector with its signs


class _Question(NamedTuple):
    wholes: Vectors  # the cosine with each passage
    words: Vectors
    weights: Vectors


class Similarity:
    def __init__(self, index: Index, model: Model, progress: Progress) -> None:
        self._model, self._lexicon = model, Lexicon(index)
        rows = index.db.execute(
            "SELECT passages.number, text, title, path FROM notes JOIN passages"
            " ON note = notes.number WHERE node NOT NULL ORDER BY path, passages.number"
        ).fetchall()
        self._numbers, self._texts, self._titles, self._notes = (
            [row[column] for row in rows] for column in range(4)
        )
        self._rows = {number: row for row, number in enumerate(self._numbers)}
        self._sizes = Counter(self._notes)
        file = index.layout.private / "vectors.sqlite"
        self._store = VectorStore(file, model, {*self._texts, *self._titles}, progress)
        self._questions: dict[str, _Question] = {}
        self._scales: dict[str, tuple[float, float]] = {}

    def close(self) -> None:
        self._store.close()

    def nearest(self, text: str, count: int, among: Collection[int] | None = None) -> list[int]:
        """Return the numbers of the passages whose vectors are closest to that of `text`."""
        rows = np.arange(len(self._rows))
        if among is not None:
            rows = np.array(sorted(self._rows[n] for n in among if n in self._rows), int)
        best = np.argsort(-self._embed(text).wholes[rows], kind="stable")[:count]
        return [self._numbers[row] for row in rows[best]]

    def scores(self, text: str, numbers: Sequence[int]) -> list[float]:
        """Score passages from about 0, for a random one, to about 1, for the vault's closest."""
        if not numbers:
            return []
        if text not in self._scales:
            sample = self._numbers[:: len(self._numbers) // _SAMPLE + 1]
            usual = float(np.quantile(self._raw(text, sample), 0.4))
            best = max(self._raw(text, self.nearest(text, _SAMPLE)))
            self._scales[text] = usual, max(best - usual, 0.05)
        usual, spread = self._scales[text]
        return [max(0, score - usual) / spread for score in self._raw(text, numbers)]

    def _embed(self, text: str) -> _Question:
        if text not in self._questions:
            whole, words, each = self._model.embed(text, is_question=True)
            weights = np.array(self._lexicon.rarities(words) or [1], np.float32)
            self._questions[text] = _Question(
                self._store.closeness(self._texts, whole),
                each.T / np.float32(_SIGN_COSINE * math.sqrt(self._model.size)),
                weights / weights.sum(),
            )
        return self._questions[text]

    def _raw(self, text: str, numbers: Sequence[int]) -> list[float]:
        question = self._embed(text)
        rows = [self._rows[number] for number in numbers]
        texts = {text for row in rows for text in (self._texts[row], self._titles[row])}
        closest = {
            own: (signs @ question.words).max(axis=0) for own, signs in self._store.words(texts)
        }
        scores = []
        for row in rows:
            words = np.maximum(closest[self._texts[row]], closest[self._titles[row]])
            score = float(words @ question.weights + _PASSAGE_WEIGHT * question.wholes[row])
            scores.append(round(score, 5) - _SIZE_PENALTY * math.log(self._sizes[self._notes[row]]))
        return scores
