"""Passages in the order of their worth as an answer to one text."""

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
_CARD = 0.7
# Notes that we derive repeat what their sources say.
_KINDS = {"concept": 0.7, "person": 0.7, "package": 0.7, "reference": 0.5}
_LISTED = 0.45
# The cells of a table or the labels of a chart, with fewer than so many characters to each.
_SCRAPS, _SCRAP = 0.8, 60
# What the user typed or highlighted.
_MARKED = 1.25
# Each further passage of a note counts for this share of the one before, so that one long paper
# does not fill the answer.
_REPEAT = 0.99
_MOST_REPEATS = 8
# The question speaks of tweets, say, and this is one.
_KIND = 1.1
# The question asks how much, and this has an amount: a number with a word, and no year or label.
_COUNTS = 1.15
_AMOUNT = re.compile(
    r"(?<![\w\[.-])(?<!Table )(?<!Figure )(?<!Section )(?!(?:19|20)\d\d\b)"
    r"\d[\d,.]*[%kKMBx×]?[ -][a-zA-Z]"
    r"|\b(?:three|four|five|six|seven|eight|nine|ten|hundred|thousand|million)\b"
)
# Beside closeness in meaning, which already sees the same words.
_WORDS = 0.1
_CLOSE = 0.5
POOL = 200


class Hit(NamedTuple):
    candidate: Candidate
    score: float
    found_by: tuple[str, ...]


class Ranker:
    """Serves one question, whose parts share what has been looked up."""

    def __init__(self, index: Index, similarity: "Similarity | None" = None) -> None:
        self.index, self._similarity = index, similarity
        self.lexicon = Lexicon(index)
        self._relevance = cache(partial(bm25.note_relevance, index))

    def rank(
        self, text: str, only: NoteFilter = ANYWHERE, *, node: str = "", count: int = POOL
    ) -> list[Hit]:
        """About `count` passages of the vault, or of one node, best first."""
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
        pool = without_idle_cards(pool, terms)
        fits = bm25.fit(terms, pool, self._relevance)
        close = self._similarity and self._similarity.scores(text, [c.number for c in pool])
        kinds, wants_amount, hits = kinds_in(text), asks_how_much(text), []
        for at, candidate in enumerate(pool):
            score = fits[at]
            found_by = ("words",) * (score > 0 and candidate.number in pooled)
            if close:
                score = close[at] + _WORDS * score
                found_by += ("similarity",) * (close[at] >= _CLOSE or not found_by)
            score *= worth(candidate) * (_KIND if candidate.kind in kinds else 1)
            if wants_amount and _AMOUNT.search(candidate.text):
                score *= _COUNTS
            hits.append(Hit(candidate, score, found_by))
        hits = ordered(hit for hit in hits if hit.score > 0)
        return hits if node else with_named(self.index, self.lexicon.corrected(text), only, hits)

    def relevance(self, text: str, node: str) -> float:
        """How much of `text` a total note is about, from 0 to 1."""
        terms = self.lexicon.terms(text)
        total = sum(term.weight for term in terms) or 1
        return sum(term.weight * self._relevance(term).get(node, 0) for term in terms) / total


def named_in(index: Index, text: str) -> list[str]:
    """The notes whose name `text` is, or asks the meaning of, or holds as an identifier."""
    exact = candidates.named(index, text.strip()) or candidates.named(index, name_in(text))
    symbols = (candidates.named(index, word, CODE_KINDS) for word in identifiers_in(text))
    return exact or next(filter(None, symbols), [])


def with_named(index: Index, text: str, only: NoteFilter, hits: list[Hit]) -> list[Hit]:
    """The opening of a note that `text` names comes first."""
    nodes = named_in(index, text)
    openings = candidates.openings(index, nodes, only)
    # The name of a concept says less than any passage that uses it.
    telling = [c for c in openings if not hits or (c.kind, c.role) != ("concept", "card")]
    best = hits[0].score if hits else 1
    first = [Hit(c, best * (1 + worth(c) / (4 + nodes.index(c.node))), ("words",)) for c in telling]
    return ordered([*first, *(hit for hit in hits if hit.candidate not in telling)])


def without_idle_cards(pool: list[Candidate], terms: Sequence[QueryTerm]) -> list[Candidate]:
    """A card is idle if it matches by its title alone, and its note has a passage to show."""
    shown = {candidate.node for candidate in pool if candidate.role != "card"}
    cards = [c for c in pool if c.role == "card" and c.node in shown]
    if not cards:
        return pool
    places = bm25.places_of(terms, [text for card in cards for text in (card.text, card.label)])
    idle = {
        card.number
        for at, card in enumerate(cards)
        if not any(2 * at in where and 2 * at + 1 not in where for where in places)
    }
    return [candidate for candidate in pool if candidate.number not in idle]


def worth(candidate: Candidate) -> float:
    """How likely a passage is to be what someone wants, whatever they ask."""
    if candidate.role == "user" or (candidate.kind, candidate.heading) == ("paper", "Highlights"):
        return _MARKED
    if is_reference_list(candidate):
        return _LISTED
    if candidate.role == "card":
        return _CARD * _KINDS.get(candidate.kind, 1)
    is_scraps = candidate.text.count(" · ") * _SCRAP > len(candidate.text)
    return (_SCRAPS if is_scraps else 1) * _KINDS.get(candidate.kind, 1)


def is_reference_list(candidate: Candidate) -> bool:
    return bool(_REFERENCES.fullmatch(candidate.heading))


def ordered(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-round(hit.score, 9), hit.candidate))


def varied(hits: Sequence[Hit]) -> list[Hit]:
    """Ordered hits with other notes mixed in, and with no text twice."""
    repeats, kept = Counter[str](), dict[str, Hit]()
    for hit in hits:
        node, text = hit.candidate.node, hit.candidate.text
        score = hit.score * _REPEAT ** min(repeats[node], _MOST_REPEATS)
        # A short text is worth showing in each note that has it.
        kept.setdefault(text if len(text) > 80 else node + text, hit._replace(score=score))
        repeats[node] += 1
    return ordered(kept.values())
