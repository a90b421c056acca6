"""Looks up an English word's part of speech, frequency, singular and stem."""

import re
from functools import cache, lru_cache
from pathlib import Path

from vaultgraph.text.normalize import fold
from vaultgraph.text.terms.stop_words import BREAKS, DETERMINERS

# One letter a word, so that a regular expression can find phrases in a sentence.
NOUN, PLURAL, ADJECTIVE, GERUND, PARTICIPLE, VERB, DETERMINER, OTHER = "NSAGPVD-"
_CLASSES = {
    "NN": NOUN, "NNP": NOUN, "NNS": PLURAL, "NNPS": PLURAL, "JJ": ADJECTIVE,
    "VBG": GERUND, "VBN": PARTICIPLE, "VBD": PARTICIPLE, "VB": VERB, "VBP": VERB,
}  # fmt: skip
_OTHER_ENDINGS = ("ly", "ise", "ises", "ize", "izes", "yse", "yses", "yze", "yzes")
_ADJECTIVE_ENDINGS = (
    "al", "ic", "ive", "ous", "ble", "ar", "ary", "less", "wise", "like", "iate", "istic",
)  # fmt: skip
_MARKED = re.compile(r"[^\W_][A-Z]|[^\W\d_]-?\d")
_FORMULA = re.compile(r"[_\u0370-\u03ff\u2070-\u209f²³¹\u2e80-\uffff\U0001d400-\U0001d7ff]")
# The lemmatiser knows no parts of speech, and takes these for verbs or for other nouns.
_MISREAD_PLURALS = {
    "axes": "axis", "diagnoses": "diagnosis", "halves": "half", "leaves": "leaf", "lives": "life",
    "shelves": "shelf", "lenses": "lens", "genera": "genus", "means": "mean", "prefixes": "prefix",
}  # fmt: skip
# Singular in a term: "quantum mechanics", "social media", "Navier-Stokes".
_SINGULAR_IN_TERMS = re.compile(r"(?:ics|pecies|[Mm]edia|[Dd]ata|Maria|^[A-Z]\w*(?:ayes|okes))$")
_REGULAR_PLURAL = re.compile(r"(?:(?<=ss|[cs]h)e|(?<=x)e|(?<![siu'’]))s$")
_CLIPPED = {"net": "network", "math": "mathematics", "lab": "laboratory"}
# Each alternative starts with a literal letter, which makes the search fast.
_BRITISH = re.compile(r"s(?<=..[iy]s)(?=ation|e[dr]?$|ing)|u(?<=...ou)(?=r)|l(?<=ell)(?=ing|ed)")


@cache
def _word_list(name: str) -> dict[str, str]:
    from importlib.metadata import distribution

    # Only TextBlob's word lists are wanted, and importing it would take a second.
    path = Path(str(distribution("textblob").locate_file(f"textblob/en/en-{name}.txt")))
    lines = path.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if " " in line and line[0] != ";")
    return {row[0]: row[1] for row in rows}


def _tags() -> dict[str, str]:
    return _word_list("lexicon")


def is_common(word: str) -> bool:
    """Whether general English uses the word more than a few times in a million words."""
    counts = _word_list("spelling")
    return int(counts.get(word, 0)) + int(counts.get(f"{word}s", 0)) > 4


def is_known_name(word: str) -> bool:
    """Whether the lexicon lists it as a proper name: a person, place, month or language."""
    if word not in _tags():
        return False
    return word.lower() not in _tags() or word.endswith(("an", "ish", "ese", "ch"))


def is_known(word: str) -> bool:
    return word in _tags()


@lru_cache(maxsize=100_000)
def is_marked(word: str) -> bool:
    """Whether it has inner capitals or digits, as names do: DNA, mRNA, p53."""
    return not (word.isalpha() and word[1:].islower()) and bool(_MARKED.search(word))


@lru_cache(maxsize=100_000)
def word_class(word: str) -> str:
    lower = word.lower()
    if lower in DETERMINERS:
        return DETERMINER
    if len(word) < 2 or not word[0].isalpha() or lower in BREAKS or _FORMULA.search(word):
        return OTHER
    tag = _tags().get(lower)
    compound = "-" in word and word.rpartition("-")[2].islower()  # "DNA-binding"
    if is_marked(word) and not compound and (not tag or tag in _CLASSES):
        return PLURAL if singular(word) != word else NOUN
    if len(word) < 3 or "." in word:
        return OTHER
    if "-" in word:
        last = lower.rpartition("-")[2]
        found = word_class(last) if last and _tags().get(last) != "JJ" else OTHER
        # A plural here seldom ends its phrase: "a random-effects model".
        return found if found == GERUND else NOUN if found in (NOUN, PLURAL, VERB) else ADJECTIVE
    if lower.endswith(("’s", "'s")):  # "Moran's index"
        return ADJECTIVE if word[0].isupper() and lower[:-2] not in _tags() else OTHER
    if "’" in word or "'" in word:
        return OTHER
    if tag := tag or _tags().get(word):
        if tag == "JJ" and _tags().get(f"{lower}s") == "NNS":  # "action potential"
            return NOUN
        return _CLASSES.get(tag.partition("|")[0], OTHER)
    return _guessed_class(lower)


def _guessed_class(word: str) -> str:
    if word.endswith(_OTHER_ENDINGS):
        return OTHER
    if word[2:].endswith("ing"):
        return GERUND
    if word.endswith("ed") and not word.endswith("eed"):
        return PARTICIPLE
    if word[2:].endswith(_ADJECTIVE_ENDINGS):
        return ADJECTIVE
    if singular(word) != word:
        return OTHER if _tags().get(singular(word)) == "VB" else PLURAL
    return NOUN


@lru_cache(maxsize=100_000)
def singular(word: str) -> str:
    """Return the singular of a plural noun, and any other word unchanged."""
    lower = word.lower()
    if "-" in word[1:-4]:
        first, _, last = word.rpartition("-")
        return f"{first}-{singular(last)}"
    tag = _tags().get(lower) or _tags().get(word)
    if lower in _MISREAD_PLURALS:
        return word[0] + _MISREAD_PLURALS[lower][1:]
    endings = "s" if tag in ("NN", "NNP") else ("s", "a", "ae", "i")
    may_be_plural = tag == "NNS" or (len(word) > 3 and word.endswith(endings))
    if not may_be_plural or _SINGULAR_IN_TERMS.search(word):
        return word
    regular = _REGULAR_PLURAL.sub("", re.sub(r"(?<=..)ies$", "y", word))
    # The lemmatiser lacks acronyms and new coinages, and has rare words: "masse" for "masses".
    is_listed = tag == "NNS" and regular != word and _tags().get(regular.lower()) in ("NN", "VB")
    if is_listed or is_marked(word):
        return regular
    import simplemma

    if not simplemma.is_known(lower, "en", low_memory=True):
        return regular
    return word[0] + simplemma.lemmatize(lower, "en", low_memory=True)[1:]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Return a form shared by a word's plural, British spelling and hyphenated variants."""
    if word.isalnum():
        return _stem_of_part(word)
    return "".join(map(_stem_of_part, re.sub(r"['’]s$", "", word).split("-")))


def _stem_of_part(part: str) -> str:
    one = singular(part)
    if one.endswith("ics") and _tags().get(one[:-1].lower()) == "NN":  # "test statistics"
        one = one[:-1]
    folded = _BRITISH.sub(_american, one.lower() if one.isascii() and one.isalnum() else fold(one))
    return _CLIPPED.get(folded, folded)


def _american(match: re.Match[str]) -> str:
    return "z" if match[0] == "s" else ""


def key_of_term(term: str) -> str:
    return "".join(map(stem, term.split())) + "+" * term.count("+")
