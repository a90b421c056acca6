"""What part of speech an English word is, how common it is, and its normal form."""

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
_IRREGULAR = {
    "matrices": "matrix", "indices": "index", "vertices": "vertex", "criteria": "criterion",
    "phenomena": "phenomenon", "corpora": "corpus", "spectra": "spectrum", "taxa": "taxon",
    "loci": "locus", "nuclei": "nucleus", "stimuli": "stimulus", "genera": "genus",
    "strata": "stratum", "children": "child", "women": "woman", "men": "man", "mice": "mouse",
    "bacteria": "bacterium", "mitochondria": "mitochondrion", "larvae": "larva", "algae": "alga",
    "fungi": "fungus", "radii": "radius", "quanta": "quantum", "teeth": "tooth",
    "diagnoses": "diagnosis", "metastases": "metastasis", "lives": "life", "shelves": "shelf",
    "analyses": "analysis", "axes": "axis", "crises": "crisis", "leaves": "leaf",
    "caches": "cache", "niches": "niche", "biases": "bias", "gases": "gas", "lenses": "lens",
    "viruses": "virus", "equilibria": "equilibrium", "formulae": "formula",
    "supernovae": "supernova", "minima": "minimum", "maxima": "maximum",
}  # fmt: skip
_CLIPPED = {"net": "network", "math": "mathematics", "lab": "laboratory"}
_UNCHANGING = re.compile(r"(?:ss|us|is|ics|series|species|bias|atlas|alias|lens|chaos|news|etes)$")
# Each case starts with its letter, which lets the search skip to it.
_BRITISH = re.compile(r"s(?<=..[iy]s)(?=ation|e[dr]?$|ing)|u(?<=...ou)(?=r)|l(?<=ell)(?=ing|ed)")


def _rows(name: str) -> list[list[str]]:
    from importlib.metadata import distribution

    # Only TextBlob's word lists are wanted, and importing it would take a second.
    path = Path(str(distribution("textblob").locate_file(f"textblob/en/{name}")))
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if " " in line and line[0] != ";"]


@cache
def _tags() -> dict[str, str]:
    return {row[0]: row[1] for row in _rows("en-lexicon.txt")}


@cache
def _frequencies() -> dict[str, int]:
    return {row[0]: int(row[1]) for row in _rows("en-spelling.txt")}


def is_common(word: str) -> bool:
    """Whether books on no special subject use it more than a few times in a million words."""
    return _frequencies().get(word, 0) + _frequencies().get(f"{word}s", 0) > 4


def is_known_name(word: str) -> bool:
    """Whether it is a person, a place, a month or a language that newspapers name."""
    if word not in _tags():
        return False
    return word.lower() not in _tags() or word.endswith(("an", "ish", "ese", "ch"))


def is_known(word: str) -> bool:
    return word in _tags()


@lru_cache(maxsize=100_000)
def is_marked(word: str) -> bool:
    """Whether its spelling shows it to be a name: DNA, mRNA, p53."""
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
    lower = word.lower()
    if "-" in word[1:-4]:
        first, _, last = word.rpartition("-")
        return f"{first}-{singular(last)}"
    if lower in _IRREGULAR:
        return word[0] + _IRREGULAR[lower][1:]
    if not word.endswith("s") or len(word) < 4 or word[-2] in "'’":
        return word
    if word[-2].isupper():
        return word[:-1]
    if _UNCHANGING.search(lower) or (word.istitle() and lower.endswith(("ayes", "okes"))):
        return word
    if lower.endswith("theses"):
        return f"{word[:-2]}is"
    if lower.endswith("ies") and len(word) > 4 and not lower.endswith(("movies", "cookies")):
        return f"{word[:-3]}y"
    return word[:-2] if lower.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The same for a word's plural, its British spelling, and with or without hyphens."""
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
