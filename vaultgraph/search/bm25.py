"""Scores passages against a question with BM25."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from itertools import pairwise

from vaultgraph.search.candidates import Candidate
from vaultgraph.search.lexicon import QueryTerm
from vaultgraph.search.stems import scratch
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.tokenize import searchable

_K1 = 0.9
_B = 0.3  # low, because passages are of similar length
_USUAL_LENGTH = 330
# The share of a term's weight that a passage gets when the term occurs in its context.
_IN_HEADING = 0.45
_IN_TITLE = 0.4
_IN_NOTE = 0.4
_IN_PREVIOUS = 0.3
# The bonus for adjacent question terms that are at most _PHRASE_GAP words apart in the passage.
_PHRASE_BONUS = 0.3
_PHRASE_GAP = 3
_MOST_COUNTED = 2500  # a term in more passages says too little about any one note
_PASSAGES_PER_HIT = 60  # a note needs one more hit for each so many passages, to score the same

Relevance = Callable[[QueryTerm], Mapping[str, float]]


def note_relevance(index: Index, term: QueryTerm) -> dict[str, float]:
    """Score each note that has `term` from 0 to 1, by how many of its passages have it."""
    if term.count > _MOST_COUNTED:
        return {}
    rows = index.db.execute(
        "SELECT node, hits, (SELECT count(*) FROM passages WHERE note = notes.number) FROM"
        " (SELECT note, count(*) AS hits FROM words JOIN passages ON number = words.rowid"
        " WHERE words MATCH ? GROUP BY note) JOIN notes ON number = note ORDER BY path",
        (term.pattern,),
    )
    return {node: hits / (hits + 1 + size / _PASSAGES_PER_HIT) for node, hits, size in rows}


def fit(
    terms: Sequence[QueryTerm], candidates: Sequence[Candidate], relevance: Relevance | None = None
) -> list[float]:
    """Score each candidate from about 0 to 1: BM25, plus credit for phrases and context."""
    around = list(dict.fromkeys(text for c in candidates for text in (c.heading, c.label)))
    numbers = {text: number for number, text in enumerate(around, len(candidates))}
    places = places_of(terms, [*(candidate.text for candidate in candidates), *around])
    positions = {(c.note, c.number): number for number, c in enumerate(candidates)}
    notes = [relevance(term) if relevance else {} for term in terms]
    total, scores = sum(term.weight for term in terms) or 1, []
    for number, candidate in enumerate(candidates):
        length = len(candidate.text.encode()) / _USUAL_LENGTH
        damping = _K1 * (1 - _B + _B * length)
        heading, title = numbers[candidate.heading], numbers[candidate.label]
        before = positions.get((candidate.note, candidate.number - 1))
        score = 0.0
        for term, where, by_note in zip(terms, places, notes, strict=True):
            count = len(where.get(number, ()))
            context = max(
                _IN_HEADING * (heading in where),
                _IN_TITLE * (title in where),
                _IN_PREVIOUS * (before in where),
                _IN_NOTE * by_note.get(candidate.node, 0),
            )
            score += term.weight * (context + (1 - context) * count / (count + damping))
        for (a, firsts), (b, seconds) in pairwise(zip(terms, places, strict=True)):
            if number in firsts and number in seconds:
                gap = min(abs(y - x) for x in firsts[number] for y in seconds[number])
                if gap <= _PHRASE_GAP:
                    score += _PHRASE_BONUS * min(a.weight, b.weight) / max(1, gap) ** 0.5
        has_one = any(own in where for where in places for own in (number, heading, title))
        scores.append(score / total if has_one else 0)
    return scores


def places_of(terms: Sequence[QueryTerm], texts: Sequence[str]) -> list[dict[int, list[int]]]:
    """For each term, map the number of each text that contains it to its word offsets."""
    found: list[dict[int, list[int]]] = []
    with closing(scratch([searchable(text) for text in texts])) as db:
        for term in terms:
            found.append(defaultdict(list))
            query = "SELECT doc, offset FROM places WHERE term >= ? AND term <= ?"
            for number, offset in db.execute(query, term.span):
                found[-1][number].append(offset)
    return found
