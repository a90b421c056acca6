"""Turns a question into search terms, with IDF weights and spelling corrections."""

import math
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vaultgraph.graph.store import ANY_OF, listed
from vaultgraph.search.stems import stems
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.tokenize import UNSPACED, terms

STOP_WORDS = frozenset(
    """a about also am an and any are as at be been being but by can could did didn do does doesn
    don for from had has have he her him his how i if in into is isn it its just many me might much
    my of on or our s she should shouldn so some such t than that the their them then there these
    they this those to us very was we were what when where which while who whom whose why will with
    would you your""".split()  # noqa: SIM905
)
_MOST_TERMS = 48
_MOST_CORRECTIONS = 4
# Shorter words resemble too many others to be corrected safely.
_CORRECTABLE = range(5, 25)
_GUESS_WEIGHT = 0.6


@dataclass(frozen=True, slots=True)
class QueryTerm:
    word: str
    stem: str
    is_prefix: bool = False  # also matches every term that starts with it
    count: int = 0  # of the passages that have it in their text, heading or title
    weight: float = 0

    @property
    def pattern(self) -> str:
        return f'"{self.word}"' + "*" * self.is_prefix

    @property
    def span(self) -> tuple[str, str]:
        """The first and last stem in the range that this term matches."""
        return self.stem, self.stem + "\U0010ffff" * self.is_prefix


class Lexicon:
    def __init__(self, index: Index) -> None:
        self._db = index.db
        self._db.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab (main, words, col)"
        )
        self.size: int = self._db.execute("SELECT count(*) FROM passages").fetchone()[0]
        # Each word that no note has, with the word that was searched for in its place.
        self.corrections: dict[str, QueryTerm] = {}
        self._known: dict[str, list[QueryTerm]] = {}
        self._texts: dict[str, list[QueryTerm]] = {}

    def terms(self, text: str, *, unfinished: bool = False) -> list[QueryTerm]:
        """Return the terms of `text` that occur in the vault, without stop words if possible."""
        if text in self._texts and not unfinished:
            return self._texts[text]
        words = terms(text)
        last = words[-1] if unfinished and words else ""
        words = [word for word in words if word not in STOP_WORDS] or words
        # The last character of an unspaced run is indexed only to serve one-character questions.
        ends = {run[-1] for run in UNSPACED.findall(text) if len(run) > 1}
        words = [word for word in words if word not in ends][:_MOST_TERMS]
        found: dict[str, QueryTerm] = {}
        for word, stem in stems(words).items():
            if word == last:
                self._known[word] = self._completed(word, stem)
            elif word not in self._known:
                self._known[word] = self._look_up(word, stem)
        for word in words:
            for term in self._known.get(word, ()):
                found.setdefault(term.stem, term)
        self._texts[text] = list(found.values())
        return self._texts[text]

    def corrected(self, text: str) -> str:
        """Return `text` with the spelling corrections applied."""
        fixes = {typed: term.word for typed, term in self.corrections.items()}
        return re.sub(r"\w+", lambda word: fixes.get(word[0].lower(), word[0]), text)

    def rarities(self, words: Sequence[str]) -> list[float]:
        """Return the IDF weight of each word, even if no passage contains it."""
        stem_of = stems(words)
        terms = (QueryTerm(w, stem_of.get(w, w), is_prefix=bool(UNSPACED.match(w))) for w in words)
        return [own[0].weight if own else self._idf(1) for own in map(self._weighted, terms)]

    def _look_up(self, word: str, stem: str) -> list[QueryTerm]:
        unspaced = bool(UNSPACED.match(word))
        if found := self._weighted(QueryTerm(word, stem, is_prefix=unspaced and len(word) == 1)):
            return found
        if unspaced:
            # The pair may be two one-character words, so try each ideograph. Skip kana.
            alone = (QueryTerm(letter, letter, True) for letter in word if letter >= "\u3400")
            return [term for each in alone for term in self._weighted(each, _GUESS_WEIGHT / 2)]
        if len(word) in _CORRECTABLE and word.isalpha():
            return self._corrected(word)
        return []

    def _completed(self, word: str, stem: str) -> list[QueryTerm]:
        """Match an unfinished word by prefix, or by a shorter stem, since the index has stems."""
        found = self._weighted(QueryTerm(word, stem, is_prefix=len(word) > 1 or not word.isascii()))
        shorter = [word[:end] for end in range(len(word) - 1, max(3, len(word) - 6), -1)]
        for start, own in sorted(stems(shorter).items(), reverse=True):
            found = found or self._weighted(QueryTerm(start, own))
        return found or self._look_up(word, stem)

    def _corrected(self, word: str) -> list[QueryTerm]:
        if len(self.corrections) >= _MOST_CORRECTIONS:
            return []
        spellings: dict[str, str] = {}
        near = _one_edit_from(word)
        stem_of = stems(near)
        for spelling in near:
            spellings.setdefault(stem_of.get(spelling, ""), spelling)
        found = self._db.execute(
            f"SELECT DISTINCT term FROM vocabulary WHERE term IN {ANY_OF}", (listed(spellings),)
        )
        guesses = [QueryTerm(spellings[stem], stem) for (stem,) in sorted(found)]
        known = [term for guess in guesses for term in self._weighted(guess, _GUESS_WEIGHT)]
        if not known:
            return []
        self.corrections[word] = max(known, key=lambda term: term.count)
        return [self.corrections[word]]

    def _weighted(self, term: QueryTerm, share: float = 1) -> list[QueryTerm]:
        """Return the term with its count and weight, or nothing if no passage contains it."""
        query = "SELECT col, sum(doc) FROM vocabulary WHERE term >= ? AND term <= ? GROUP BY col"
        counts = dict(self._db.execute(query, term.span))
        if not counts:
            return []
        # Count only the text column, because a title is indexed with every passage of its note.
        weight = share * self._idf(counts.get("text", 1))
        return [replace(term, count=sum(counts.values()), weight=weight)]

    def _idf(self, count: int) -> float:
        return math.log(1 + (max(0, self.size - count) + 0.5) / (count + 0.5))


def _one_edit_from(word: str) -> list[str]:
    """Return the spellings one edit from `word`. The first letter can only be swapped."""
    letters = sorted({*string.ascii_lowercase, *word})
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    swapped = [a + b[1] + b[0] + b[2:] for a, b in [("", word), *cuts] if len(b) > 1]
    dropped = [a + b[1:] for a, b in cuts if b]
    added = [a + letter + b for a, b in cuts for letter in letters]
    changed = [a + letter + b[1:] for a, b in cuts if b for letter in letters]
    return [*swapped, *dropped, *added, *changed]
