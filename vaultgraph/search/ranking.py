"""Ranks passages as answers to a text, by BM25, similarity and the kind of passage."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from vaultgraph.model import CODE_KINDS
from vaultgraph.search import bm25, candidates
from vaultgraph.search.candidates import ANYWHERE, Candidate, NoteFilter
from vaultgraph.search.lexicon import Lexicon, QueryTerm
from vaultgraph.search.question import asks_how_much, identifiers_in, kinds_in, name_in
from vaultgraph.vault.index.index import Index

if TYPE_CHECKING:
    from vaultgraph.search.semantic.similarity import Similarity

_REFERENCES = re.compile(
    r"[\d.\s]*(references?( and notes)?|bibliogra\w+|(works|literature) cited|literatur\w*nis"
    r"|références|referencias|参考文献|참고\s?문헌)\W*",
    re.IGNORECASE,
)
# Multipliers of a passage's score. A card is the passage made of a note's title and properties.
_CARD_WEIGHT = 0.7
# Derived notes only repeat what their sources say.
_KIND_WEIGHTS = {"concept": 0.7, "person": 0.7, "package": 0.7, "reference": 0.5}
_BIBLIOGRAPHY_WEIGHT = 0.45
_FRAGMENTS_WEIGHT, _FRAGMENT_LENGTH = 0.8, 60  # table cells and chart labels
_USER_TEXT_WEIGHT = 1.25  # typed or highlighted by the user
_REPEAT_WEIGHT = 0.99  # per earlier passage of the same note, so that one paper cannot dominate
_MOST_REPEATS = 8
_ASKED_KIND_WEIGHT = 1.1  # the question mentions this kind of note
_AMOUNT_WEIGHT = 1.15  # the question asks how much, and the passage has an amount
# A number followed by a word, other than a year or the number of a table, figure or section.
_AMOUNT = re.compile(
    r"(?<![\w\[.-])(?<!Table )(?<!Figure )(?<!Section )(?!(?:19|20)\d\d\b)"
    r"\d[\d,.]*[%kKMBx×]?[ -][a-zA-Z]"
    r"|\b(?:three|four|five|six|seven|eight|nine|ten|hundred|thousand|million)\b"
)
_BM25_WEIGHT = 0.1  # in semantic search; low, because the embedding sees the same words
_SIMILAR = 0.5  # from this score on, a passage counts as found by similarity
POOL = 200


class Hit(NamedTuple):
    candidate: Candidate
    score: float
    found_by: tuple[str, ...]


class Ranker:
    """Ranks passages for one question, and caches lookups between its parts."""

    def __init__(self, index: Index, similarity: "Similarity | None" = None) -> None:
        self.index, self._similarity = index, similarity
        self.lexicon = Lexicon(index)
        self._relevance = cache(partial(bm25.note_relevance, index))

    def rank(
        self, text: str, only: NoteFilter = ANYWHERE, *, node: str = "", count: int = POOL
    ) -> list[Hit]:
        """Return about `count` passages of the vault, or of one node, best first."""
        terms = self.lexicon.terms(text)
        if node:
            pool = candidates.of_node(self.index, terms, only, count, node)
        else:
            pool = candidates.matching(self.index, terms, only, count)
        pooled = {candidate.number for candidate in pool}
        if self._similarity:
            among = candidates.allowed(self.index, only, node) if node or only else None
            nearest = self._similarity.nearest(text, 2 * count, among)
            pool += candidates.load(self.index, set(nearest) - pooled, only)
        pool = without_redundant_cards(pool, terms)
        fits = bm25.fit(terms, pool, self._relevance)
        close = self._similarity and self._similarity.scores(text, [c.number for c in pool])
        kinds, wants_amount, hits = kinds_in(text), asks_how_much(text), []
        for at, candidate in enumerate(pool):
            score = fits[at]
            found_by = ("words",) * (score > 0 and candidate.number in pooled)
            if close:
                score = close[at] + _BM25_WEIGHT * score
                found_by += ("similarity",) * (close[at] >= _SIMILAR or not found_by)
            score *= prior(candidate) * (_ASKED_KIND_WEIGHT if candidate.kind in kinds else 1)
            if wants_amount and _AMOUNT.search(candidate.text):
                score *= _AMOUNT_WEIGHT
            hits.append(Hit(candidate, score, found_by))
        hits = ordered(hit for hit in hits if hit.score > 0)
        return hits if node else with_named(self.index, self.lexicon.corrected(text), only, hits)

    def relevance(self, text: str, node: str) -> float:
        """Score from 0 to 1 how much a whole note is about `text`."""
        terms = self.lexicon.terms(text)
        total = sum(term.weight for term in terms) or 1
        return sum(term.weight * self._relevance(term).get(node, 0) for term in terms) / total


def named_in(index: Index, text: str) -> list[str]:
    """Return the notes that `text` names: as a whole, in "What is X?", or as an identifier."""
    exact = candidates.named(index, text.strip()) or candidates.named(index, name_in(text))
    symbols = (candidates.named(index, word, CODE_KINDS) for word in identifiers_in(text))
    return exact or next(filter(None, symbols), [])


def with_named(index: Index, text: str, only: NoteFilter, hits: list[Hit]) -> list[Hit]:
    """Put first the opening passage of each note that `text` names."""
    nodes = named_in(index, text)
    openings = candidates.openings(index, nodes, only)
    # The name of a concept says less than any passage that uses it.
    useful = [c for c in openings if not hits or (c.kind, c.role) != ("concept", "card")]
    best = hits[0].score if hits else 1
    first = [Hit(c, best * (1 + prior(c) / (4 + nodes.index(c.node))), ("words",)) for c in useful]
    return ordered([*first, *(hit for hit in hits if hit.candidate not in useful)])


def without_redundant_cards(pool: list[Candidate], terms: Sequence[QueryTerm]) -> list[Candidate]:
    """Drop each card that matches only by its title, if its note has another candidate."""
    shown = {candidate.node for candidate in pool if candidate.role != "card"}
    cards = [c for c in pool if c.role == "card" and c.node in shown]
    if not cards:
        return pool
    places = bm25.places_of(terms, [text for card in cards for text in (card.text, card.label)])
    redundant = {
        card.number
        for at, card in enumerate(cards)
        if not any(2 * at in where and 2 * at + 1 not in where for where in places)
    }
    return [candidate for candidate in pool if candidate.number not in redundant]


def prior(candidate: Candidate) -> float:
    """Return the multiplier of a passage's score that does not depend on the question."""
    if candidate.role == "user" or (candidate.kind, candidate.heading) == ("paper", "Highlights"):
        return _USER_TEXT_WEIGHT
    if is_reference_list(candidate):
        return _BIBLIOGRAPHY_WEIGHT
    if candidate.role == "card":
        return _CARD_WEIGHT * _KIND_WEIGHTS.get(candidate.kind, 1)
    is_fragments = candidate.text.count(" · ") * _FRAGMENT_LENGTH > len(candidate.text)
    return (_FRAGMENTS_WEIGHT if is_fragments else 1) * _KIND_WEIGHTS.get(candidate.kind, 1)


def is_reference_list(candidate: Candidate) -> bool:
    return bool(_REFERENCES.fullmatch(candidate.heading))


def ordered(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-round(hit.score, 9), hit.candidate))


def varied(hits: Sequence[Hit]) -> list[Hit]:
    """Discount repeated hits in one note, drop duplicate texts, and sort again."""
    repeats, kept = Counter[str](), dict[str, Hit]()
    for hit in hits:
        node, text = hit.candidate.node, hit.candidate.text
        score = hit.score * _REPEAT_WEIGHT ** min(repeats[node], _MOST_REPEATS)
        # A short text is worth showing in each note that has it.
        kept.setdefault(text if len(text) > 80 else node + text, hit._replace(score=score))
        repeats[node] += 1
    return ordered(kept.values())
