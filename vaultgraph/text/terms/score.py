"""Scores how much a phrase looks like a term, from the way that its text uses it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log2
from typing import NamedTuple

from vaultgraph.facts import Item
from vaultgraph.text.terms import english
from vaultgraph.text.terms.english import (
    ADJECTIVE,
    is_marked,
    key_of_term,
    singular,
    stem,
    word_class,
)
from vaultgraph.text.terms.phrases import LONGEST, RUN, Phrase, Phrases, Use
from vaultgraph.text.terms.prose import words_in
from vaultgraph.text.terms.spelling import spellings
from vaultgraph.text.terms.stop_words import (
    DETERMINERS,
    EMPTY_HEADS,
    EMPTY_OPENERS,
    EVERYDAY,
    GENERAL,
    HEDGES,
)

_CITED = re.compile(r"et al|[(,] (?:1[89]|20)\d\d|(?:and|&) [A-Z]\S+ [(,\[] \d")
_INSTITUTION = re.compile(
    r"\b(?:University|Institute|Foundation|Department|Council|Press|Conference|Association"
    r"|Society|Journal|Cent(?:er|re)|Inc|Ltd|Agency|License)\b"
)
_ABSTRACT_NOUN = re.compile(r"(?:ion|ing|ity|ism|sis|[ea]nc[ey]|[gmph]y|ome)$")
_SURNAMES = re.compile(r"[A-Z][^\WA-Z\d]+(?:-[A-Z][^\WA-Z\d]+)?")
_CAMEL_PARTS = re.compile(r"[A-Z]?[a-z]+")
_TITLE_WORDS = 30
_LONG_TEXT = 4000  # words


class ScoredTerm(NamedTuple):
    weight: float
    names: list[str]
    # 2 if it is in the title, plus 1 each for a heading and the abstract.
    prominence: int


class TermScorer:
    def __init__(self, item: Item, phrases: Phrases, people: Iterable[str]) -> None:
        self._phrases = phrases
        self._title = _keys_in([item.title])
        headings = [b.text for b in item.text if b.kind == "heading" and b.text != item.title]
        self._headings = _keys_in(headings[:300])
        self._abstract = _keys_in(block.text[:3000] for block in item.summary)
        self._prominence = Counter([*self._title, *self._title, *self._headings, *self._abstract])
        self._title_words = set(words_in(item.title))
        self._people = {name.rpartition(" ")[2] for name in people}
        self._fewest = 3 if phrases.length < _LONG_TEXT else 4

    def weigh(self, phrase: Phrase) -> ScoredTerm | None:
        key, uses = phrase.key, phrase.uses
        prominence = self._prominence.get(key, 0)
        if len(uses) < 2 or len(uses) + prominence + (2 if phrase.acronym else 0) < self._fewest:
            return None
        whole = len([use for use in uses if use[1] == use[3] and use[2] == use[4]])
        if not phrase.acronym and not (
            whole and whole + prominence >= 2 and self._stands_alone(phrase)
        ):
            return None
        names = spellings(phrase, self._phrases)
        if not (kind := self._specificity(names[0], phrase)):
            return None
        own = len(uses) if phrase.acronym else whole + 0.4 * (len(uses) - whole)
        return ScoredTerm(kind * (log2(1 + own) + 1.2 * prominence), names, prominence)

    def _stands_alone(self, phrase: Phrase) -> bool:
        """Whether it is neither a fragment of longer phrases nor a verb with its object."""
        phrases, uses = self._phrases, phrase.uses
        index, first, end = uses[0][:3]
        if end - first == 1 and self._is_plain_word(phrases.words(uses[-1])[0], phrase):
            return False
        if 5 * len([use for use in uses if use[2] == use[4]]) < len(uses):
            return False
        if self._most_with_one_neighbour(uses) > 0.7 * len(uses):
            return False
        shape = phrases.classes[index][first:end]
        if shape[0] in "GP" and len(shape) > 1:
            nominal = sum(use[1] > use[3] or phrases.after_determiner(use) for use in uses)
            titled = phrase.key in self._headings and phrase.key in self._abstract
            return 4 * nominal >= len(uses) or titled
        if shape == "G":  # "by averaging the weights" tells what was done
            acting = sum(phrases.classes[u[0]][u[2] : u[2] + 1] in ("D", "A") for u in uses)
            return 3 * acting < len(uses)
        return True

    def _most_with_one_neighbour(self, uses: list[Use]) -> int:
        beside: dict[tuple[str, str], int] = defaultdict(int)
        for index, first, end, start, stop in uses:
            words = self._phrases.sentences[index].words
            if first > start:
                beside[stem(words[first - 1]), ""] += 1
            elif first > 1 and words[first - 1] == "to":  # the tail of "peer to peer lending"
                beside[stem(words[first - 2]), ""] += 1
            elif first > 1 and words[first - 1] == "and" and end - first == 1:  # "Watson and Crick"
                beside[words[first - 2], "and"] += words[first - 2].isalpha()
            if end < stop:
                beside["", stem(words[end])] += 1
            elif end + 1 < len(words) and words[end].isalpha():  # "second law of thermodynamics"
                beside[words[end], words[end + 1]] += words[end + 1] not in DETERMINERS
        return max(beside.values(), default=0)

    def _is_plain_word(self, word: str, phrase: Phrase) -> bool:
        common = word.islower() and english.is_common(singular(word))
        return common and phrase.key not in self._title

    def _specificity(self, label: str, phrase: Phrase) -> float:
        """Return 0 for a phrase that deserves no note, and about 1 for a typical term."""
        words = label.split()
        if _INSTITUTION.search(label) or "/" in label:
            return 0
        if self._is_modifier(words, phrase):
            return 0
        if phrase.acronym and not english.is_known(label):
            return 0 if phrase.acronym.lower() in EVERYDAY or "-to-" in words[-1] else 1.1
        if is_general(label):  # but there are papers on "time series" and "the standard model"
            announced = phrase.key in self._title and phrase.key in self._abstract
            return 0.6 if announced and len(words) > 1 and len(phrase.uses) > 7 else 0
        parts = _parts(label)
        if parts[-1] in EMPTY_HEADS or words[0] in EMPTY_OPENERS or len(set(words)) < len(words):
            return 0
        if parts[0] in HEDGES and phrase.key not in self._title:
            return 0
        if not label.islower() and self._is_person(words, phrase):
            return 0
        if len(words) == 1:
            return self._word_specificity(label, phrase)
        if parts[-1] in GENERAL and self._is_term_without_head(words, phrase):
            return 0
        if words[0] in GENERAL and len(words) > 2 and self._part_is_commoner(phrase, words[1:]):
            return 0
        specific = [part for part in parts if part not in GENERAL]
        rare = any(not english.is_common(part) for part in specific)
        weight = 0.8 + 0.1 * rare + 0.15 * (len(specific) > 1)
        if any(map(is_marked, words)):  # often a mere use of the named thing
            weight -= 0.2
        vague = not rare and parts[0] in GENERAL and len(specific) == 1  # "long wait"
        return 0.45 if vague and phrase.key not in self._title else weight

    def _is_modifier(self, words: list[str], phrase: Phrase) -> bool:
        """Whether it is an adjective or surname that mostly precedes a noun, as "Poisson" does."""
        is_surname = _SURNAMES.fullmatch(" ".join(words)) and phrase.key not in self._title
        if not is_surname and not (words[-1].islower() and word_class(words[-1]) == ADJECTIVE):
            return False
        ending = (use for use in phrase.uses if use[2] == use[4])
        heads = sum(not self._following(use).startswith(("and ", "or ")) for use in ending)
        return 5 * heads < 2 * len(phrase.uses)

    def _is_identifier(self, word: str, key: str) -> bool:
        """Whether it is a camel-case name from code that the title and abstract do not use."""
        pieces = _CAMEL_PARTS.findall(word)
        is_plain = "".join(pieces) == word and all(english.is_known(h.lower()) for h in pieces)
        return is_plain and key not in self._title and key not in self._abstract

    def _is_term_without_head(self, words: list[str], phrase: Phrase) -> bool:
        """Whether its last word adds nothing, as in "BERT model"."""
        if len(words) == 2:
            return is_marked(words[0])
        return self._part_is_commoner(phrase, words[:-1])

    def _part_is_commoner(self, phrase: Phrase, part: list[str]) -> bool:
        shorter = self._phrases.found.get(key_of_term(" ".join(part)))
        return shorter is not None and len(shorter.uses) > 1.5 * len(phrase.uses)

    def _word_specificity(self, word: str, phrase: Phrase) -> float:
        seen, count = self._phrases.vocabulary, len(phrase.uses)
        in_title, in_heading = phrase.key in self._title, phrase.key in self._headings
        if len(word) < 3 or word.lower() in EVERYDAY:
            return 0
        if is_marked(word):
            family, _, member = word.partition("-")
            variant = member and (family in self._title_words or len(member) > 1 < seen[family])
            all_caps = word.isupper() and (seen[word.lower()] > count or self._is_bracketed(phrase))
            symbol = len(word) < 4 and not word.isupper()
            if variant or all_caps or symbol or "." in word:
                return 0
            return 0.5 if self._is_identifier(word, phrase.key) else 0.85
        if "-" in word:
            heads = sum(use[2] == use[4] for use in phrase.uses)
            verb = f"{phrase.key.removesuffix('e')}ing" in self._phrases.found
            return 0.9 if 2 * heads > count and not verb and "-to-" not in word else 0
        if word[0].isupper():
            return 0 if english.is_known_name(word) and not in_title else 0.8
        if english.is_common(word):
            dense = 400 * count > self._phrases.length and count > 7
            return 0.7 if in_title and dense and not word.endswith("ing") else 0
        if in_title and (phrase.key in self._abstract or not english.is_known(word)):
            return 0.8
        if not _ABSTRACT_NOUN.search(word):
            return 0 if len(word) < 7 else 0.45 if english.is_known(word) else 0.6
        if english.is_known(word):
            return 0.55 if in_heading else 0.5
        return 0.8

    def _is_bracketed(self, phrase: Phrase) -> bool:
        before = (self._phrases.sentences[n].words[at - 1] for n, at, *_ in phrase.uses if at)
        return 2 * sum(word in "[<" for word in before) > len(phrase.uses)

    def _is_person(self, words: list[str], phrase: Phrase) -> bool:
        if not words[-1][0].isupper() or (len(words) == 1 and phrase.key in self._title):
            return False
        if words[-1] in self._people and not english.is_known(words[-1].lower()):
            return True
        if len(words) > 1 and words[-1].istitle() and english.is_known_name(words[0]):
            return not english.is_common(words[-1].lower())
        cited = sum(bool(_CITED.match(self._following(use))) for use in phrase.uses[:20])
        return not words[-1].isupper() and 2 * cited > len(phrase.uses[:20])

    def _following(self, use: Use) -> str:
        return " ".join(self._phrases.sentences[use[0]].words[use[2] : use[2] + 4])


def is_general(term: str) -> bool:
    return GENERAL.issuperset(_parts(term))


def _parts(term: str) -> list[str]:
    return [singular(part) for part in term.lower().replace("-", " ").split()] or [""]


def _keys_in(texts: Iterable[str]) -> set[str]:
    """Return the keys of the texts' phrases. One word counts only alone or as a name."""
    keys: set[str] = set()
    for words in map(words_in, texts):
        stems = [stem(word) or "." for word in words]
        for length in range(2, LONGEST + 2):
            keys.update("".join(stems[n : n + length]) for n in range(len(stems) - length + 1))
        runs = RUN.finditer("".join(map(word_class, words)))
        alone = (stems[run.start()] for run in runs if len(run[0]) == 1)
        keys.update(key for key in alone if stems.count(key) == 1 or len(words) > _TITLE_WORDS)
        keys.update(stem(w) for w in words if "-" in w or not english.is_known(singular(w).lower()))
    return keys
