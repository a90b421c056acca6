"""Chooses how to write a term: in the singular, and without needless capitals."""

import re
from collections import defaultdict

from vaultgraph.text.terms.english import NOUN, PLURAL, is_known, is_marked, singular
from vaultgraph.text.terms.phrases import Phrase, Phrases

_STAYS_PLURAL = re.compile(r" of |-of-\S+$|least[ -]squares$", re.IGNORECASE)
_CAMEL_CASE = re.compile(r"[a-z]{3,}(?:[A-Z][a-z]+)+")
_MOST_USES_SAMPLED = 24
_NAME_USES = 5  # uses with a capital, after which an ordinary word is taken for a name


def spellings(phrase: Phrase, phrases: Phrases) -> list[str]:
    """Return up to three spellings of the phrase, the best first."""
    counts: dict[str, int] = defaultdict(int)
    modifying: dict[str, int] = defaultdict(int)
    for index, first, end, _, _ in (
        phrase.uses if phrase.acronym else phrase.uses[:_MOST_USES_SAMPLED]
    ):
        words = phrases.sentences[index].words[first:end]
        if phrase.acronym and len(words) == 1 and is_marked(words[0]):
            continue
        if first == 0 and not any(word.istitle() for word in words[1:]):
            words[0] = _uncapitalised(words[0], phrases)
        written = " ".join(words)
        counts[written] += 1
        if phrases.classes[index].startswith((NOUN, PLURAL), end):
            modifying[written] += 1
    forms: dict[str, int] = defaultdict(int)
    for written, count in counts.items():
        one = _in_singular(written, phrases)
        # "A proportional hazards model" shows that the plural is part of the term.
        fixed = modifying[written] > max(1, count // 8) and one not in counts
        # Before a noun a term gains hyphens that are not its own: "maximum-likelihood estimate".
        forms[written if fixed else one] += 4 * count - 3 * modifying[written]
    if len(forms) == 1:
        return list(forms)
    # Prefer lower case: authors capitalise a new term, but seldom write a name in lower case.
    several = " " in next(iter(forms), "")
    ranked = sorted(forms, key=lambda form: (several and capitals(form), -forms[form]))
    if any(" " in form for form in forms):  # camelCase is a function named after the term
        ranked.sort(key=lambda form: bool(_CAMEL_CASE.fullmatch(form)))
    return ranked[:3] or [phrase.spelt_out]


def in_running_text(text: str, phrases: Phrases) -> str:
    """Lower-case the words of a keyword or long form that are capitalised only for style."""
    words = [
        "-".join(_uncapitalised(part, phrases) for part in word.split("-")) for word in text.split()
    ]
    return " ".join(words)


def from_list(text: str, phrases: Phrases) -> str:
    return _in_singular(in_running_text(text, phrases), phrases)


def capitals(text: str) -> int:
    """Count the capitalised words, not counting acronyms."""
    return sum(word.istitle() for word in text.replace("-", " ").split())


def _uncapitalised(word: str, phrases: Phrases) -> str:
    lower, seen = word.lower(), phrases.vocabulary
    if is_marked(word) or len(word) < 2:
        return word
    if is_known(lower):
        return lower if seen[word] < _NAME_USES or 2 * seen[lower] > seen[word] else word
    return lower if 2 * seen[lower] >= seen[word] and seen[lower] else word


def _in_singular(term: str, phrases: Phrases) -> str:
    first, space, last = term.rpartition(" ")
    one = singular(last)
    # "Pancreas" and "Reynolds" only look like plurals.
    attested = one in phrases.vocabulary or is_known(one.lower().rpartition("-")[2])
    return (
        term
        if not (attested or one[-1].isupper()) or _STAYS_PLURAL.search(term)
        else f"{first}{space}{one}"
    )
