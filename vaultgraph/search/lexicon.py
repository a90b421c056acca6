"""The words of a question, with what the vault knows of each: how rare it is, how it is spelt."""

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
# Shorter words have too many neighbours for a guess to be safe.
_CORRECTABLE = range(5, 25)
_GUESS = 0.6


@dataclass(frozen=True, slots=True)
class QueryTerm:
    word: str
    stem: str
    # Also stands for every term that starts with it.
    is_prefix: bool = False
    count: int = 0  # of the passages that have it in their text, heading or title
    weight: float = 0

    @property
    def pattern(self) -> str:
        return f'"{self.word}"' + "*" * self.is_prefix

    @property
    def span(self) -> tuple[str, str]:
        """The first and the last stem that it stands for."""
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
        """The terms of `text` that some passage has. Stop words count if nothing else does."""
        if unfinished or text not in self._texts:
            self._texts[text] = self._terms(text, unfinished)
        return self._texts[text]

    def _terms(self, text: str, unfinished: bool) -> list[QueryTerm]:
        words = terms(text)
        last = words[-1] if unfinished and words else ""
        words = [word for word in words if word not in STOP_WORDS] or words
        # The last character of a run is a term only for the sake of one-character questions.
        ends = {run[-1] for run in UNSPACED.findall(text) if len(run) > 1}
        words = [word for word in words if word not in ends][:_MOST_TERMS]
        found: dict[str, QueryTerm] = {}
        for word, stem in stems(words).items():
            if word == last:
                self._known[word] = self._completed(word, stem)
            elif word not in self._known:
                self._known[word] = self._read(word, stem)
        for word in words:
            for term in self._known.get(word, ()):
                found.setdefault(term.stem, term)
        return list(found.values())

    def corrected(self, text: str) -> str:
        """`text` with the corrections that were made to its terms."""
        fixes = {typed: term.word for typed, term in self.corrections.items()}
        return re.sub(r"\w+", lambda word: fixes.get(word[0].lower(), word[0]), text)

    def rarities(self, words: Sequence[str]) -> list[float]:
        """The weight of each word, whether or not a passage has it."""
        stem_of = stems(words)
        terms = (QueryTerm(w, stem_of.get(w, w), is_prefix=bool(UNSPACED.match(w))) for w in words)
        return [own[0].weight if own else self._rarity(1) for own in map(self._weighed, terms)]

    def _read(self, word: str, stem: str) -> list[QueryTerm]:
        unspaced = bool(UNSPACED.match(word))
        if found := self._weighed(QueryTerm(word, stem, is_prefix=unspaced and len(word) == 1)):
            return found
        if unspaced:
            # A word of one character runs into its neighbour. Kana alone mean nothing.
            alone = (QueryTerm(letter, letter, True) for letter in word if letter >= "\u3400")
            return [term for each in alone for term in self._weighed(each, _GUESS / 2)]
        if len(word) in _CORRECTABLE and word.isalpha():
            return self._corrected(word)
        return []

    def _completed(self, word: str, stem: str) -> list[QueryTerm]:
        """The index holds stems, so a word that is nearly typed may be longer than its own."""
        found = self._weighed(QueryTerm(word, stem, is_prefix=len(word) > 1 or not word.isascii()))
        shorter = [word[:end] for end in range(len(word) - 1, max(3, len(word) - 6), -1)]
        for start, own in sorted(stems(shorter).items(), reverse=True):
            found = found or self._weighed(QueryTerm(start, own))
        return found or self._read(word, stem)

    def _corrected(self, word: str) -> list[QueryTerm]:
        if len(self.corrections) >= _MOST_CORRECTIONS:
            return []
        spellings: dict[str, str] = {}
        near = _near(word)
        stem_of = stems(near)
        for spelling in near:
            spellings.setdefault(stem_of.get(spelling, ""), spelling)
        found = self._db.execute(
            f"SELECT DISTINCT term FROM vocabulary WHERE term IN {ANY_OF}", (listed(spellings),)
        )
        guesses = [QueryTerm(spellings[stem], stem) for (stem,) in sorted(found)]
        known = [term for guess in guesses for term in self._weighed(guess, _GUESS)]
        if not known:
            return []
        self.corrections[word] = max(known, key=lambda term: term.count)
        return [self.corrections[word]]

    def _weighed(self, term: QueryTerm, share: float = 1) -> list[QueryTerm]:
        """The term with its weight, if any passage has it."""
        query = "SELECT col, sum(doc) FROM vocabulary WHERE term >= ? AND term <= ? GROUP BY col"
        counts = dict(self._db.execute(query, term.span))
        if not counts:
            return []
        # A title is indexed with each passage of its note, and is no commoner for that.
        weight = share * self._rarity(counts.get("text", 1))
        return [replace(term, count=sum(counts.values()), weight=weight)]

    def _rarity(self, count: int) -> float:
        return math.log(1 + (max(0, self.size - count) + 0.5) / (count + 0.5))


def _near(word: str) -> list[str]:
    """What is one slip away from `word`. People seldom miss the first letter."""
    letters = sorted({*string.ascii_lowercase, *word})
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    swapped = [a + b[1] + b[0] + b[2:] for a, b in [("", word), *cuts] if len(b) > 1]
    dropped = [a + b[1:] for a, b in cuts if b]
    added = [a + letter + b for a, b in cuts for letter in letters]
    changed = [a + letter + b[1:] for a, b in cuts if b for letter in letters]
    return [*swapped, *dropped, *added, *changed]
