"""Links papers and documents whose most important terms are similar."""

from collections import Counter, defaultdict
from math import hypot

from vaultgraph.link.drafts import Claim, DraftView, Findings, Works
from vaultgraph.model import Provenance
from vaultgraph.text.digest import digest_of

_NEIGHBOURS = 3
_LEAST_SIMILARITY = 0.25
_FEWEST_SHARED = 3
# A term in more sources than this is uninformative, and comparing them all would be quadratic.
_MOST_HOLDERS = 60
_Vectors = dict[str, dict[str, float]]


def link_similar(drafts: DraftView, works: Works, linked: set[tuple[str, str]]) -> Findings:
    """Link mutual nearest neighbours by cosine similarity, unless they are `linked` already."""
    vectors = {}
    holders: dict[str, list[str]] = defaultdict(list)
    for key, draft in drafts.items():
        terms = digest_of(draft.item).terms
        if works.get(key, key) == key and (length := hypot(*(term.weight for term in terms))):
            vectors[key] = {term.key: term.weight / length for term in terms}
            for term in terms:
                holders[term.key].append(key)
    nearest = {key: _nearest(key, vectors, holders) for key in vectors}
    claims = []
    for key, others in nearest.items():
        for other in others:
            new = (key, other) not in linked and (other, key) not in linked
            if new and key < other and key in nearest[other]:
                term = next(t for t in digest_of(drafts[key].item).terms if t.key in vectors[other])
                evidence = Provenance.INFERRED, term.place, term.quote
                claims.append(Claim(key, other, "similar_to", *evidence))
    return Findings(tuple(claims))


def _nearest(key: str, vectors: _Vectors, holders: dict[str, list[str]]) -> list[str]:
    own = vectors[key]
    met = Counter(o for name in own if len(holders[name]) <= _MOST_HOLDERS for o in holders[name])
    del met[key]
    scored = []
    for other, _ in met.most_common(10 * _NEIGHBOURS):
        products = [weight * own[name] for name, weight in vectors[other].items() if name in own]
        if len(products) >= _FEWEST_SHARED and sum(products) >= _LEAST_SIMILARITY:
            scored.append((-sum(products), other))
    return [other for _, other in sorted(scored)[:_NEIGHBOURS]]
