"""Selects an item's highest-scoring terms, each with a quote."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import structs

from vaultgraph.facts import Item
from vaultgraph.facts.digest import Term
from vaultgraph.text.terms.declared import Keyword, acronyms_in, keywords_of
from vaultgraph.text.terms.english import (
    ADJECTIVE,
    is_common,
    is_known,
    is_marked,
    key_of_term,
    word_class,
)
from vaultgraph.text.terms.evidence import best_evidence, evidence_at
from vaultgraph.text.terms.phrases import Phrase, Phrases
from vaultgraph.text.terms.prose import sentences_of, words_in
from vaultgraph.text.terms.score import ScoredTerm, TermScorer, is_general
from vaultgraph.text.terms.spelling import capitals, from_list, in_running_text
from vaultgraph.text.terms.stop_words import GENERAL

_MOST_TERMS = 36
_MOST_CENTRAL = 9
_WORDS_PER_CENTRAL = 400
_FEWEST_WORDS = 150  # word counts are unreliable in a shorter text
_LEAST_WEIGHT = 2.0
_MODEST_WEIGHT = 3.0  # enough to join a concept, but not to make one
_CENTRAL_WEIGHT = 3.8
_KEYWORD_WEIGHT = 4.0
_DEFINITION = 5
_MANY_USES = 12
_ANNOUNCED = 3  # in the title, and in a heading or the abstract


def terms_of(item: Item, people: Iterable[str]) -> tuple[Term, ...]:
    """Return the item's terms. The names of `people`, its authors and those cited, are excluded."""
    keywords = {key_of_term(keyword.text): keyword for keyword in keywords_of(item)}
    sentences = sentences_of(item)
    if sum(len(sentence.words) for sentence in sentences) < _FEWEST_WORDS:
        if not keywords or item.kind != "paper":
            return ()
        sentences = []
    phrases = Phrases(sentences)
    _join_acronyms(phrases)
    scorer = TermScorer(item, phrases, people)
    terms = {term.key: term for term in _scored_terms(item, phrases, scorer)}
    long_keys = {key_of_term(t.acronym): t.key for t in terms.values() if t.acronym}
    for key, keyword in keywords.items():
        name, _, head = keyword.text.rpartition(" ")
        if is_marked(name) and is_general(head) and key_of_term(name) in (*terms, *long_keys):
            key = key_of_term(name)  # "ARIMA models" beside ARIMA
        key = long_keys.get(key, key)
        if key and (" " in keyword.text or not is_general(keyword.text)):
            terms[key] = _as_keyword(
                keyword, terms.get(key) or _keyword_term(key, keyword, phrases)
            )
    return tuple(sorted(terms.values(), key=lambda term: (-term.weight, term.key)))


def _join_acronyms(phrases: Phrases) -> None:
    """Count each use of an acronym as a use of what it stands for."""
    for short, index, first, end in acronyms_in(phrases.sentences):
        written = " ".join(phrases.sentences[index].words[first:end])
        key, same = key_of_term(written), phrases.found.pop(key_of_term(short), None)
        uses = [use for use in same.uses if is_marked(phrases.words(use)[0])] if same else []
        phrase = phrases.found.setdefault(key, Phrase(key))
        if not phrase.acronym:
            phrase.acronym, phrase.spelt_out = short, written
        own = [use for use in phrase.uses if use[:2] != (index, first)]
        phrase.uses = sorted([(index, first, end, first, end), *own, *uses])


def _scored_terms(item: Item, phrases: Phrases, scorer: TermScorer) -> Iterator[Term]:
    weighed = [
        (found, phrase)
        for phrase in phrases.found.values()
        if (found := scorer.weigh(phrase)) and found.weight >= _LEAST_WEIGHT
    ]
    weighed.sort(key=lambda pair: (-pair[0].weight, pair[1].key))
    room = min(_MOST_CENTRAL, 1 + phrases.length // _WORDS_PER_CENTRAL)
    earlier: list[list[str]] = []
    for found, phrase in islice(_distinct(weighed), _MOST_TERMS):
        if not (evidence := best_evidence(phrases, phrase.uses)):
            continue
        defined = evidence.defining >= _DEFINITION
        weight = found.weight + 0.8 * defined
        words = found.names[0].split()
        stated = defined or phrase.acronym or found.prominence >= _ANNOUNCED
        if not stated and _is_everyday(words):
            weight = min(weight, _MODEST_WEIGHT)
        stressed = found.prominence or len(phrase.uses) >= _MANY_USES
        if _is_vague(words):
            stressed = found.prominence > 1
        shown = stated or (stressed and not _is_variant(words, earlier))
        earlier.append(list(map(key_of_term, words)))
        central = room > 0 and weight >= _CENTRAL_WEIGHT and bool(shown)
        room -= central
        label, *aliases = _names(item, phrase, found, phrases)
        yield Term(
            phrase.key,
            label,
            tuple(aliases),
            phrase.acronym,
            weight=round(10 * weight),
            central=central,
            place=evidence.place,
            quote=evidence.quote,
            defining=evidence.defining,
        )


def _is_everyday(words: list[str]) -> bool:
    """Whether it is one ordinary word, or starts with a participle: "dried sample"."""
    first = words[0]
    if len(words) == 1:
        ordinary = is_known(first) if first.islower() else is_common(first.lower())
        return ordinary and not is_marked(first) and "-" not in first
    return first.endswith("ed") and not first.endswith("eed")


def _is_vague(words: list[str]) -> bool:
    """Whether it is an ordinary adjective and a general noun: "mathematical operation"."""
    is_adjective = is_known(words[0]) and word_class(words[0]) == ADJECTIVE
    return len(words) == 2 and is_adjective and is_general(words[1])


def _is_variant(words: list[str], better: list[list[str]]) -> bool:
    """Whether it is a variant of a higher-scoring term, each given as its words' keys."""
    keys = list(map(key_of_term, words))
    if any([key] in better for key in keys):
        return True
    return words[-1] in GENERAL and any(keys[:-1] == other[:-1] for other in better)


def _distinct(weighed: list[tuple[ScoredTerm, Phrase]]) -> Iterator[tuple[ScoredTerm, Phrase]]:
    """Drop terms that nearly repeat a higher-scoring one. `weighed` is sorted best first."""
    keys: set[str] = set()
    parts: set[str] = set()
    for found, phrase in weighed:
        label = found.names[0]
        words = label.split()
        if not phrase.acronym:
            # "Selection" beside "natural selection", and "enzyme system" beside "enzyme".
            if label.islower() and "-" not in label and phrase.key in parts:
                continue
            if words[-1] in GENERAL and key_of_term(" ".join(words[:-1])) in keys:
                continue
        keys.add(phrase.key)
        parts.update(map(key_of_term, words))
        yield found, phrase


def _names(item: Item, phrase: Phrase, found: ScoredTerm, phrases: Phrases) -> list[str]:
    """Return the label, then the aliases. The label is the acronym only if it is used as a name."""
    names = [name for name in found.names if not name.endswith(("’s", "'s"))] or found.names[:1]
    if short := phrase.acronym:
        is_name = len(short) > 3 and capitals(names[0]) > 2
        prefers_short = (
            is_name or words_in(item.title)[:2] == [short, ":"] or names[0].count(" ") > 4
        )
        if not prefers_short:
            names[0] = in_running_text(names[0], phrases)
        names.insert(0 if prefers_short else 1, short)
    return names


def _keyword_term(key: str, keyword: Keyword, phrases: Phrases) -> Term:
    place, quote, _ = evidence_at(keyword.block, keyword.start, keyword.start + len(keyword.text))
    return Term(key, from_list(keyword.text, phrases), place=place, quote=quote)


def _as_keyword(keyword: Keyword, term: Term) -> Term:
    # A keyword that the text hardly uses may be only a category: "Software", "Methods and tools".
    is_phrase = " " in keyword.text and " and " not in keyword.text
    central = term.weight > 0 or is_phrase or not keyword.text.isascii()
    weight = term.weight + round(10 * (_KEYWORD_WEIGHT if central else _LEAST_WEIGHT))
    return structs.replace(term, keyword=True, central=central, weight=weight)
