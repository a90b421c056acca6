"""How close passages are to a question in meaning.

One vector for a passage finds the subject but blurs the detail. So it only picks candidates, and
each word of the question then looks for its closest word in each of them, or in its title.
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

# The weight of a passage's one vector, beside that of its words.
_WHOLE = 0.35
# A long source has many chances to hold a passage that is close by luck.
_SIZE = 0.025
_SAMPLE = 48
# The cosine of a vector with its own signs.
_SIGNS = math.sqrt(2 / math.pi)


class _Asked(NamedTuple):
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
        self._asked: dict[str, _Asked] = {}
        self._scales: dict[str, tuple[float, float]] = {}

    def close(self) -> None:
        self._store.close()

    def nearest(self, text: str, count: int, among: Collection[int] | None = None) -> list[int]:
        """The numbers of the passages whose wholes are closest to `text`."""
        rows = np.arange(len(self._rows))
        if among is not None:
            rows = np.array(sorted(self._rows[n] for n in among if n in self._rows), int)
        best = np.argsort(-self._ask(text).wholes[rows], kind="stable")[:count]
        return [self._numbers[row] for row in rows[best]]

    def scores(self, text: str, numbers: Sequence[int]) -> list[float]:
        """About 0 for a passage picked at random, and about 1 for the closest in the vault."""
        if not numbers:
            return []
        if text not in self._scales:
            sample = self._numbers[:: len(self._numbers) // _SAMPLE + 1]
            usual = float(np.quantile(self._raw(text, sample), 0.4))
            best = max(self._raw(text, self.nearest(text, _SAMPLE)))
            self._scales[text] = usual, max(best - usual, 0.05)
        usual, reach = self._scales[text]
        return [max(0, score - usual) / reach for score in self._raw(text, numbers)]

    def _ask(self, text: str) -> _Asked:
        if text not in self._asked:
            whole, words, each = self._model.embed(text, is_question=True)
            weights = np.array(self._lexicon.rarities(words) or [1], np.float32)
            self._asked[text] = _Asked(
                self._store.closeness(self._texts, whole),
                each.T / np.float32(_SIGNS * math.sqrt(self._model.size)),
                weights / weights.sum(),
            )
        return self._asked[text]

    def _raw(self, text: str, numbers: Sequence[int]) -> list[float]:
        asked = self._ask(text)
        rows = [self._rows[number] for number in numbers]
        texts = {text for row in rows for text in (self._texts[row], self._titles[row])}
        closest = {
            own: (signs @ asked.words).max(axis=0) for own, signs in self._store.words(texts)
        }
        scores = []
        for row in rows:
            words = np.maximum(closest[self._texts[row]], closest[self._titles[row]])
            score = round(float(words @ asked.weights + _WHOLE * asked.wholes[row]), 5)
            scores.append(score - _SIZE * math.log(self._sizes[self._notes[row]]))
        return scores
