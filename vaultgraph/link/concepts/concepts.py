"""Chooses the terms that become concepts, and links each to the sources that are about it."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from msgspec import structs

from vaultgraph.facts import Block, Item
from vaultgraph.facts.digest import Term
from vaultgraph.link.concepts.short_texts import link_short_texts
from vaultgraph.link.drafts import Claim, Draft, DraftView, Findings, Works
from vaultgraph.model import Provenance
from vaultgraph.text.digest import digest_of
from vaultgraph.text.normalize import one_line, shorten
from vaultgraph.text.terms.english import key_of_term
from vaultgraph.text.terms.spelling import capitals
from vaultgraph.vault.note.escape import plain

_MOST_FOR_PAPER = 18
_MOST_FOR_OTHERS = 10
_MOST_ALIASES = 6
_LONGEST_TITLE = 200
# A term that two sources use only in passing is a common phrase, not a concept.
_SHARED_WEIGHT = 38
_WIDELY_SHARED_WEIGHT = 32
_LONG_ACRONYM = 4  # letters; shorter ones mean something else in each field
_DEFINITION = 3

Terms = dict[str, list[Term]]  # by a draft's key


def link_concepts(drafts: DraftView, works: Works) -> Findings:
    """Draft the concepts and link sources to them. A paper's versions count as one source."""
    terms = {key: list(own) for key, d in drafts.items() if (own := digest_of(d.item).terms)}
    _expand_acronyms(terms)
    users: dict[str, list[tuple[Draft, Term]]] = defaultdict(list)
    for key, found in terms.items():
        for term in found:
            users[term.key].append((drafts[key], term))
    eligible = {name for name, used in users.items() if _is_concept(used, works)}
    holders: dict[str, list[tuple[Draft, Term]]] = defaultdict(list)
    for key, found in terms.items():
        most = _MOST_FOR_PAPER if drafts[key].item.kind == "paper" else _MOST_FOR_OTHERS
        for term in [term for term in found if term.key in eligible][:most]:
            holders[term.key].append((drafts[key], term))
    names = sorted(name for name, held in holders.items() if _is_concept(held, works))
    concepts = {name: _concept(name, holders[name]) for name in names}
    kept = [(draft, term) for name in concepts for draft, term in holders[name]]
    claims = []
    for draft, term in sorted(kept, key=lambda pair: -pair[1].weight):
        sure = Provenance.EXTRACTED if term.keyword else Provenance.INFERRED
        concept = concepts[term.key]
        claims.append(Claim(draft.key, concept.key, "about", sure, term.place, term.quote))
    others, new = [d for d in drafts.values() if d.key not in terms], tuple(concepts.values())
    return Findings((*claims, *link_short_texts(others, new)), new)


def _expand_acronyms(terms: Terms) -> None:
    """Give each bare acronym the expansion that the most similar source uses."""
    meanings: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for found in terms.values():
        for term in found:
            if term.acronym:
                neighbours = meanings[key_of_term(term.acronym)].setdefault(term.key, set())
                neighbours.update(other.key for other in found)
    for key, found in terms.items():
        own = {term.key for term in found}
        if own.isdisjoint(meanings):
            continue
        merged: dict[str, Term] = {}
        for term in found:
            if term.key in meanings and not term.label.islower():
                shared, meaning = max((len(own & c), m) for m, c in meanings[term.key].items())
                if shared or (len(term.key) >= _LONG_ACRONYM and len(meanings[term.key]) == 1):
                    term = structs.replace(term, key=meaning)
            merged.setdefault(term.key, term)
        terms[key] = list(merged.values())


def _is_concept(used: list[tuple[Draft, Term]], works: Works) -> bool:
    if any(term.central for _, term in used):
        return True
    sources = len({works.get(draft.key, draft.key) for draft, _ in used})
    enough = _SHARED_WEIGHT if sources == 2 else _WIDELY_SHARED_WEIGHT
    return sources > 1 and any(term.weight >= enough for _, term in used)


def _concept(name: str, held: list[tuple[Draft, Term]]) -> Draft:
    votes: Counter[str] = Counter()
    for draft, term in held:
        # A bare acronym that was given this meaning is no longer its source's own term.
        if term.acronym or term in digest_of(draft.item).terms:
            votes[term.label] += term.weight
    label = min(votes, key=lambda text: (-votes[text], text), default=held[0][1].label)
    names = sorted({text for _, term in held for text in (term.label, *term.aliases)})
    if " " in label:  # prefer the spelling with the fewest capitals
        label = min((text for text in names if text.lower() == label.lower()), key=capitals)
    aliases = {text.lower(): text for text in names if text.lower() != label.lower()}
    item = Item("concept", title=label, aliases=tuple(aliases.values())[:_MOST_ALIASES])
    source, term = max(held, key=lambda pair: _definition_rank(pair[1]))
    if term.defining < _DEFINITION:
        return Draft(f"concept:{name}", item)
    sentence = term.quote if term.place.startswith("p") else plain(term.quote)
    title = shorten(one_line(re.sub(r"[\[\]|]", " ", source.item.title)), _LONGEST_TITLE)
    summary = Block("prose", sentence), Block("markdown", f"— [[source|{title}]]")
    return Draft(f"concept:{name}", replace(item, summary=summary), inline={"source": source.key})


def _definition_rank(term: Term) -> tuple[bool, int]:
    """Rank a clear definition first, then one from a source where the term weighs most."""
    return term.defining >= _DEFINITION, 15 * term.defining + term.weight + 20 * term.central
