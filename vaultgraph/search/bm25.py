"""How well the words of passages, and of total notes, fit those of a question."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from itertools import pairwise

from vaultgraph.search.candidates import Candidate
from vaultgraph.search.lexicon import QueryTerm
from vaultgraph.search.stems import scratch
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.tokenize import searchable

# BM25's two constants. Passages are of about one length, so length counts for little.
_SATURATION = 0.9
_LENGTH = 0.3
_USUAL_LENGTH = 330
# The share of a word's weight that a passage has for finding it nearby: in its heading, its title,
# all over its note, or in the passage before it.
_HEADING = 0.45
_TITLE = 0.4
_NOTE = 0.4
_BEFORE = 0.3
# Neighbours in the question that are neighbours in the text.
_PHRASE = 0.3
_NEAR = 3
# Commoner terms say too little of a note to be worth counting.
_MOST_COUNTED = 2500
# A note of this many passages needs one more that has a term, to be as much about it.
_SPREAD = 60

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
    return {node: hits / (hits + 1 + size / _SPREAD) for node, hits, size in rows}


def fit(
    terms: Sequence[QueryTerm], candidates: Sequence[Candidate], relevance: Relevance | None = None
) -> list[float]:
    """About 0 to 1: BM25 with a bonus for phrases, and part credit for words around a passage."""
    around = list(dict.fromkeys(text for c in candidates for text in (c.heading, c.label)))
    numbers = {text: number for number, text in enumerate(around, len(candidates))}
    places = places_of(terms, [*(candidate.text for candidate in candidates), *around])
    positions = {(c.note, c.number): number for number, c in enumerate(candidates)}
    notes = [relevance(term) if relevance else {} for term in terms]
    total, scores = sum(term.weight for term in terms) or 1, []
    for number, candidate in enumerate(candidates):
        length = len(candidate.text.encode()) / _USUAL_LENGTH
        damping = _SATURATION * (1 - _LENGTH + _LENGTH * length)
        heading, title = numbers[candidate.heading], numbers[candidate.label]
        before = positions.get((candidate.note, candidate.number - 1))
        score = 0.0
        for term, where, by_note in zip(terms, places, notes, strict=True):
            count = len(where.get(number, ()))
            context = max(
                _HEADING * (heading in where),
                _TITLE * (title in where),
                _BEFORE * (before in where),
                _NOTE * by_note.get(candidate.node, 0),
            )
            score += term.weight * (context + (1 - context) * count / (count + damping))
        for (a, firsts), (b, seconds) in pairwise(zip(terms, places, strict=True)):
            if number in firsts and number in seconds:
                gap = min(abs(y - x) for x in firsts[number] for y in seconds[number])
                score += _PHRASE * min(a.weight, b.weight) * (gap <= _NEAR) / max(1, gap) ** 0.5
        has_one = any(own in where for where in places for own in (number, heading, title))
        scores.append(score / total if has_one else 0)
    return scores


def places_of(terms: Sequence[QueryTerm], texts: Sequence[str]) -> list[dict[int, list[int]]]:
    """For each term, the number of each text that has it, and at which of its words."""
    found: list[dict[int, list[int]]] = []
    with closing(scratch([searchable(text) for text in texts])) as db:
        for term in terms:
            found.append(defaultdict(list))
            query = "SELECT doc, offset FROM places WHERE term >= ? AND term <= ?"
            for number, offset in db.execute(query, term.span):
                found[-1][number].append(offset)
    return found
