"""Finds the noun phrases of a text, and records where each is used."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress

from vaultgraph.text.terms.english import DETERMINER, NOUN, VERB, stem, word_class
from vaultgraph.text.terms.prose import ProseSentence

LONGEST = 4  # words
RUN = re.compile(r"[NAGP]*[NSG](?:(?<=S)N(?=[^NAGP]))?")
_FEWEST_USES = 2
_CACHE_SIZE = 100_000
_ARTICLES = frozenset({"the", "a"})

# The sentence's index, the phrase's start and end, and those of the noun phrase that holds it.
Use = tuple[int, int, int, int, int]


class _Memo(dict[str, str]):
    """A cache with faster hits than `lru_cache`, since nearly every word is looked up."""

    def __init__(self, work: Callable[[str], str]) -> None:
        self._work = work

    def __missing__(self, word: str) -> str:
        if len(self) > _CACHE_SIZE:
            self.clear()
        found = self[word] = self._work(word)
        return found


_CLASSES = _Memo(word_class)
_STEMS = _Memo(lambda word: stem(word) + "+" * word.count("+"))


@dataclass(slots=True)
class Phrase:
    """All uses of a phrase, whatever its spelling."""

    key: str
    uses: list[Use] = field(default_factory=list)
    acronym: str = ""
    spelt_out: str = ""  # what the acronym stands for, as written


class Phrases:
    def __init__(self, sentences: Sequence[ProseSentence]) -> None:
        self.sentences = sentences
        words = list(chain.from_iterable(sentence.words for sentence in sentences))
        self.length = len(words)
        self.vocabulary = Counter(words)
        classes = dict(
            zip(self.vocabulary, map(_CLASSES.__getitem__, self.vocabulary), strict=True)
        )
        # "Transform" is mostly a verb, but not in a text that speaks of "the transform".
        after_article = Counter(compress(words[1:], map(_ARTICLES.__contains__, words)))
        classes |= {w: NOUN for w, n in after_article.items() if n > 1 and classes[w] == VERB}
        self.classes = ["".join(map(classes.__getitem__, s.words)) for s in sentences]
        self.found = {
            key: Phrase(key, uses)
            for key, uses in self._uses().items()
            if len(uses) >= _FEWEST_USES
        }

    def words(self, use: Use) -> list[str]:
        return self.sentences[use[0]].words[use[1] : use[2]]

    def after_determiner(self, use: Use) -> bool:
        index, _, _, start, _ = use
        return self.classes[index][max(0, start - 1)] == DETERMINER

    def _uses(self) -> dict[str, list[Use]]:
        uses: dict[str, list[Use]] = defaultdict(list)
        for index, shape in enumerate(self.classes):
            words = self.sentences[index].words
            for start, end in map(re.Match.span, RUN.finditer(shape)):
                if end - start == 1:
                    uses[_STEMS[words[start]]].append((index, start, end, start, end))
                    continue
                for last in range(start, end):
                    if shape[last] in "AP":
                        continue
                    key = ""
                    for first in range(last, max(start - 1, last - LONGEST), -1):
                        key = _STEMS[words[first]] + key
                        uses[key].append((index, first, last + 1, start, end))
        return uses
