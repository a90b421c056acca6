"""Parses personal names, and decides which spellings can belong to one person."""

import re
from dataclasses import dataclass

from vaultgraph.text.normalize import fold, one_line

_PARTICLES = frozenset(
    {"van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "du", "la", "le", "ter"}
)
_GENERATIONS = frozenset({"jr", "sr", "ii", "iii", "iv"})
_HONORIFIC = re.compile(r"^(?:(?:Dr|Prof|Professor|Sir)\.? )+|,? (?:Ph\.? ?D|M\.D)\.?$|, MD$")
_DECORATION = re.compile(r"\([^()]*\)|[^\w\s.,'’-]")
# Letters that Unicode does not decompose into a base and an accent.
_STROKES = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NOBODY = frozenset(
    {"", "etal", "others", "anonymous", "anonymousauthors", "unknown", "admin", "author", "staff"}
)


@dataclass(frozen=True, slots=True)
class PersonName:
    """Folded parts. A given name with a hyphen has several pieces: (("jean", "paul"),)."""

    given: tuple[tuple[str, ...], ...]
    family: str
    generation: str = ""

    @property
    def spelling(self) -> str:
        """The same for names that differ only in accents, case, hyphens and order."""
        given = "".join(p + "." * _is_initial(p) for name in self.given for p in name)
        return " ".join(filter(None, (given, self.family, self.generation)))

    @property
    def spelled_out(self) -> bool:
        return bool(self.given) and not _is_initial(self.given[0][0])

    @property
    def words(self) -> tuple[str, ...]:
        """The given names that are more than initials."""
        return tuple("".join(name) for name in self.given if not _is_initial(name[0]))

    def key(self, middle_names: bool) -> str:
        given = self.given if middle_names or not self.spelled_out else self.given[:1]
        return " ".join(filter(None, (*map("".join, given), self.family, self.generation)))


def parse_name(written: str) -> PersonName | None:
    text = _HONORIFIC.sub("", one_line(_DECORATION.sub(" ", written)))
    if fold(text) in _NOBODY:
        return None
    parts = [part.replace(".", ". ").replace(". -", "-").split() for part in text.split(",")]
    generation = ""
    for part in parts:
        if part and fold(part[-1]) in _GENERATIONS and sum(map(len, parts)) > 2:
            generation = fold(part.pop())
    parts = [kept for part in parts if (kept := [word for word in part if fold(word)])]
    if not parts:
        return None
    words = [word for part in parts for word in part]
    if len(parts) == 2:  # Lovelace, Ada
        words = parts[1] + parts[0]
    elif len(words) > 1 and _are_initials(words[-1], text):  # Lovelace AA
        words = words[-1:] + words[:-1]
    split = len(words) - 1
    while split > 1 and words[split - 1].lower() in _PARTICLES:
        split -= 1
    given: list[tuple[str, ...]] = []
    for word in words[:split]:
        if _are_initials(word, text):
            given += [(_fold(letter),) for letter in word if letter.isalpha()]
        else:
            given.append(tuple(filter(None, map(_fold, word.split("-")))))
    return PersonName(tuple(given), _fold("".join(words[split:])), generation)


def can_be_same(one: PersonName, other: PersonName) -> bool:
    """Whether nothing in the two names conflicts. A middle name may be left out."""
    if (one.family, one.generation) != (other.family, other.generation):
        return False
    if not (one.given and other.given and _agree(one.given[0], other.given[0])):
        return False
    fewer, more = sorted((one.given[1:], other.given[1:]), key=len)
    remaining = iter(more)
    return all(any(_agree(name, candidate) for candidate in remaining) for name in fewer)


def _agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if "".join(one) == "".join(other):
        return True
    return any(
        len(short) <= len(full)
        and all(_is_initial(a) and b.startswith(a) for a, b in zip(short, full, strict=False))
        for short, full in ((one, other), (other, one))
    )


def _is_initial(piece: str) -> bool:
    return len(piece) == 1 and piece != piece.upper()  # one Chinese character is a whole name


def _are_initials(word: str, name: str) -> bool:
    letters = word.rstrip(".")
    return letters.isalpha() and letters.isupper() and len(letters) <= 2 and not name.isupper()


def _fold(text: str) -> str:
    return fold(text).translate(_STROKES)
