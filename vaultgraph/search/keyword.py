"""Searches passages by keyword, with no budget and no links."""

from collections.abc import Collection, Sequence

from vaultgraph.results.query import Passage
from vaultgraph.search import bm25, candidates, ranking
from vaultgraph.search.candidates import NoteFilter
from vaultgraph.search.lexicon import STOP_WORDS, Lexicon, QueryTerm
from vaultgraph.search.matches import Spans, matches
from vaultgraph.search.ranking import Hit
from vaultgraph.text.normalize import clean
from vaultgraph.vault.index.index import Index

# A shorter prefix matches too many words, and is slow to search.
_SHORTEST_PREFIX = 3


def search_passages(
    index: Index, text: str, *, limit: int = 20, kinds: Collection[str] = (), prefix: bool = False
) -> tuple[Passage, ...]:
    """Return the best passages for `text`. With `prefix`, its last word may be unfinished."""
    text, only = clean(text), NoteFilter(kinds)
    # A lone stop word such as "to" is probably the start of a longer word, so wait for more.
    if limit < 1 or (prefix and text.lower() in STOP_WORDS):
        return ()
    last = text.rpartition(" ")[2]
    is_long = len(last) >= _SHORTEST_PREFIX or not last.isascii()
    terms = Lexicon(index).terms(text, unfinished=prefix and is_long and last[-1].isalnum())
    pool = candidates.matching(index, terms, only, limit + 40)
    pool = ranking.without_redundant_cards(pool, terms)
    fits = zip(pool, bm25.fit(terms, pool), strict=True)
    hits = ranking.ordered(Hit(c, fit * ranking.prior(c), ("words",)) for c, fit in fits)
    return passages_of(ranking.varied(ranking.with_named(index, text, only, hits))[:limit], terms)


def passages_of(hits: Sequence[Hit], terms: Sequence[QueryTerm]) -> tuple[Passage, ...]:
    unfinished = next((term.word for term in terms if term.is_prefix and term is terms[-1]), "")
    found = matches([hit.candidate.text for hit in hits], [t.word for t in terms], unfinished)
    return tuple(passage_of(hit, spans) for hit, spans in zip(hits, found, strict=True))


def passage_of(hit: Hit, spans: Spans = ()) -> Passage:
    it = hit.candidate
    root, file = (None, None) if it.role == "user" else (it.source_root, it.source_file)
    return Passage(
        it.node, it.label, it.note, root, file, it.place, it.text, it.line, spans, hit.found_by
    )
