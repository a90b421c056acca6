"""Makes ids, and file names that work on every system and in a wikilink."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from vaultgraph.text.normalize import clean, one_line, shorten

# Encrypted disks allow 143 bytes. This leaves room for ".md" and a sync tool's conflict mark.
MAX_NAME_BYTES = 120

_FORBIDDEN = re.compile(r"[\\/*<>|#^`:]|%(?=%)|[\U0001f000-\U0001faff\u2600-\u27bf\ufe0f\u200d]")
_RESERVED = re.compile(
    r"(con(?:in\$|out\$)?|prn|aux|nul|(?:com|lpt)[0-9¹²³])\s*(?:\.|$)", re.IGNORECASE
)
# Most names of code need no change. No reserved name has over four letters.
_PLAIN = re.compile(r"\w{5,}(?:\.\w{3,})*", re.ASCII)
_REPLACED = str.maketrans({"[": "(", "]": ")", '"': None, "?": None})


def mint(*parts: str) -> str:
    return "n" + digest("\0".join(parts))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def name_key(name: str) -> str:
    """Return a key that is equal for names that a file system or Obsidian treats as the same."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def portable(title: str, room: int = MAX_NAME_BYTES) -> str:
    if len(title) <= room and _PLAIN.fullmatch(title):
        return title
    name = re.sub(r"\s*:\s+", " - ", clean(title)).translate(_REPLACED)
    name = one_line(_FORBIDDEN.sub(" ", name)).lstrip(". ")
    name = shorten(name, len(name.encode()[:room].decode(errors="ignore"))).rstrip(". -,")
    name = re.sub(r"\.(md)$", r" \1", name, flags=re.IGNORECASE)
    if reserved := _RESERVED.match(name):
        name = f"{reserved[1]}_{name[reserved.end(1) :]}"
    return name or "Untitled"


class Namer:
    """Hands out names that no note or file of the vault has."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name_key(name) for name in taken}

    def note(self, title: str, qualifiers: Iterable[str], *, bare: bool = True) -> str:
        """Return the title, with the first qualifier that makes it unique if it is taken."""
        endings = (f" ({portable(word, 48)})" for word in qualifiers if word)
        return self._first_free(title, chain([""] if bare else [], endings), "")

    def file(self, stem: str, suffix: str, qualifier: str = "") -> str:
        return self._first_free(stem, [qualifier and f" ({qualifier})"], suffix)

    def _first_free(self, title: str, endings: Iterable[str], suffix: str) -> str:
        numbered = (f" ({number})" for number in count(2))
        candidates = (
            portable(title, MAX_NAME_BYTES - len(ending.encode())) + ending + suffix
            for ending in chain(endings, numbered)
        )
        name = next(name for name in candidates if name_key(name) not in self._taken)
        self._taken.add(name_key(name))
        return name
