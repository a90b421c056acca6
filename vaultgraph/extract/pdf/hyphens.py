"""Joins lines, and uses the document's own words to decide which line-end hyphens stay."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat

from vaultgraph.extract.pdf.glyphs import SOFT_HYPHEN
from vaultgraph.extract.pdf.layout import PdfPage

_HEAD = re.compile(r"[^\W\d_]+$")
_TAIL = re.compile(r"[^\W\d_]+")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
_ADDRESS = re.compile(r"(?:https?:|www\.|doi:|doi\.org|\b10\.\d{4,9}/|\b10\.$|arXiv:|abs/|\w@)\S*$")
_UNSPACED = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_SUSPENDING = frozenset({"and", "or", "und", "oder"})
_ALWAYS_HYPHENATED = frozenset({"self", "well", "cross", "half", "quasi", "non"})
_SUFFIXES = frozenset(
    {"able", "ally", "less", "ness", "ment", "ing", "ion", "ions", "ward", "ship"}
)
_ENDS_COMPOUNDS = frozenset({"based", "specific", "dependent", "related", "driven", "level"})
_PREFIXES = frozenset({"cor", "in", "inter", "multi", "un"})


class Vocabulary:
    def __init__(self, pages: list[PdfPage]) -> None:
        texts = []
        for page in pages:
            broken = False
            for line in page.lines:
                # Neither half of a broken word is evidence of a word.
                text = line.text.partition(" ")[2] if broken else line.text
                broken = line.text.endswith(("-", SOFT_HYPHEN))
                texts.append(text.rpartition(" ")[0] if broken else text)
        self._text = " ".join(texts)
        self._common: dict[str, bool] = {}

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(_words_of(self._text.lower()))

    @cached_property
    def _parts(self) -> set[str]:
        return {part for word in self._words if "-" in word for part in word.split("-")}

    def is_common(self, word: str) -> bool:
        """Whether the document has the word in lower case somewhere, so that it is not a name."""
        lower = word.lower()
        if lower not in self._common:
            self._common[lower] = lower.islower() and lower in _words_around(lower, self._text)
        return self._common[lower]

    def join(self, lines: Iterable[str]) -> str:
        text = ""
        for line in lines:
            text = self.attach(text, line) if text else line
        return text.removesuffix(SOFT_HYPHEN)

    def attach(self, text: str, line: str) -> str:
        last = text[-1]
        if last == SOFT_HYPHEN:
            return text[:-1] + line
        if last in "./:-_=" and _ADDRESS.search(text[-150:].rpartition(" ")[2]):
            runs_on = last in "-_=" or not (line[0].isupper() or line[0] in "([")
            if last == "." and line.startswith(("arXiv", "doi", "http", "url")):
                return f"{text} {line}"
            if runs_on or (last == "/" and " " not in line[:12].strip()):
                return text + line
        if last == "-" and text[-2:-1].strip():
            return self._unbreak(text, line)
        if (last in "–—/" and text[-2:-1].strip()) or _UNSPACED.match(last):
            return text + line
        return f"{text} {line}"

    def _unbreak(self, text: str, line: str) -> str:
        before, after = _HEAD.search(text[-41:-1]), _TAIL.match(line)
        if not before or not after:
            return text + line
        head, tail = before[0].lower(), after[0].lower()
        solid = self._words[head + tail] + (head + tail in self._parts)
        hyphenated = self._words[f"{head}-{tail}"]
        if solid or hyphenated:
            keep = hyphenated > solid
        elif tail in _SUFFIXES:
            keep = False
        elif tail in _SUSPENDING and line.startswith(f"{tail} "):
            return f"{text} {line}"
        elif after[0][0].isupper() != before[0].isupper():
            keep = True
        else:
            keep = (
                head in _ALWAYS_HYPHENATED
                or (text[-len(head) - 2 : -len(head) - 1] == "-" and head in self._words)
                or (tail in _ENDS_COMPOUNDS and head not in _PREFIXES)
                or (self._is_word(head) and self._is_word(tail) and len(head + tail) > 7)
                or (line[len(tail) : len(tail) + 1] == "-" and self._is_word(head))
            )
        return text + line if keep else text[:-1] + line

    def _is_word(self, word: str) -> bool:
        return len(word) > 2 and (word in self._words or word in self._parts)


def _words_of(text: str) -> Iterable[str]:
    return map(str.strip, text.split(), repeat(_PUNCTUATION))


def _words_around(letters: str, text: str) -> Iterator[str]:
    """Yield the words that contain `letters`. For a few look-ups this beats splitting the text."""
    end = 0
    while (at := text.find(letters, end)) >= 0:
        start, end = text.rfind(" ", 0, at) + 1, text.find(" ", at) + 1 or len(text)
        yield from _words_of(text[start:end])
