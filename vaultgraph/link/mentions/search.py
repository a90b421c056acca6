"""Finds every place where a text may name a paper, in one pass however many papers there are."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from enum import IntEnum, auto
from itertools import accumulate
from typing import NamedTuple

from vaultgraph.link.mentions.author_year import AuthorYears
from vaultgraph.link.mentions.paper_names import Form, MentionTarget, PaperName
from vaultgraph.link.string_search import Prefilter, StringFinder
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import fold

# Words, and single characters in scripts that do not space their words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_BARE_ARXIV = re.compile(r"\.(?<=(?<![\d.])\d{4}\.)\d{4,5}(?!\d|\.\d)")
_CITATION_KEY = re.compile(r"@([\w:.+/-]*\w)|\\[a-z]*cite[a-z]*\*?(?:\[[^\]]*\])*\{([^{}]+)\}")
_IDENTIFIER_HINT = ("arxiv", "://", "abs/", "huggingface.co")
_DOI_HINT = re.compile(r"10\.\d{4}")
_SINGLE_WORDS = (Form.COINAGE, Form.WORD)

Namesakes = list[tuple[MentionTarget, PaperName]]


class Sign(IntEnum):
    """Which of the searches may find something in a text."""

    TITLE = auto()
    NAME = auto()
    IDENTIFIER = auto()


class NameMatch(NamedTuple):
    start: int
    end: int
    namesakes: Namesakes


class Search:
    def __init__(self, works: Collection[MentionTarget]) -> None:
        titles: dict[str, Namesakes] = {}
        names: dict[str, Namesakes] = {}
        self._identifiers: dict[str, list[MentionTarget]] = {}
        self._keys: dict[str, list[MentionTarget]] = {}
        for work in works:
            for name in work.names():
                if name.form in _SINGLE_WORDS:
                    names.setdefault(_lowered(name.text), []).append((work, name))
                else:
                    titles.setdefault(fold(name.text), []).append((work, name))
            for identifier in work.item.identifiers:
                self._identifiers.setdefault(identifier, []).append(work)
            for key in (alias for alias in work.aliases if " " not in alias):
                self._keys.setdefault(key, []).append(work)
        self._titles, self._names = StringFinder(titles), StringFinder(names)
        self.author_years = AuthorYears(works)
        self.prefilter = Prefilter(
            [(title, Sign.TITLE) for title in titles]
            + [(name, Sign.NAME) for name in names]
            + [
                (text, Sign.IDENTIFIER)
                for text in (*map(_invariant_part, self._identifiers), *self._keys)
            ]
        )

    def identifiers(self, text: str) -> Iterator[tuple[int, int, list[MentionTarget]]]:
        """Find arXiv ids, DOIs, addresses and citation keys."""
        lower = text.lower()
        if any(hint in lower for hint in _IDENTIFIER_HINT) or _DOI_HINT.search(text):
            for identifier, start, end in find_identifiers(text):
                # Preprint servers put a version after the DOI.
                unversioned = re.sub(r"(?<=\d)v\d+(?:\.[a-z.-]+)?$", "", identifier)
                if works := self._identifiers.get(identifier) or self._identifiers.get(unversioned):
                    yield start, end, works
        for match in _BARE_ARXIV.finditer(text):
            start = match.start() - 4
            if works := self._identifiers.get(f"arxiv:{text[start : match.end()]}"):
                yield start, match.end(), works
        if "@" in text or "cite" in text:
            for match in _CITATION_KEY.finditer(text):
                for key in (match[1] or match[2]).split(","):
                    # On its own, @name is more often a person than a citation.
                    cited = match[2] or text[match.start() - 1 : match.start()] == "["
                    if (works := self._keys.get(key.strip())) and (cited or not key.isalpha()):
                        yield match.start(), match.end(), works

    def titles(self, text: str) -> Iterator[NameMatch]:
        """Find titles in any case, spacing or hyphenation, since PDFs and OCR change all three."""
        found = self._titles.find(fold(text))
        if not found:
            return
        words = list(_WORD.finditer(text))
        lengths = (len(w[0]) if w[0].isascii() else len(fold(w[0])) for w in words)
        offsets = [0, *accumulate(lengths)]
        for start, end, namesakes in found:
            first, after = bisect_left(offsets, start), bisect_left(offsets, end)
            if after < len(offsets) and offsets[after] == end and offsets[first] == start:
                yield NameMatch(words[first].start(), words[after - 1].end(), namesakes)

    def names(self, text: str) -> Iterator[NameMatch]:
        """Find short names that stand as whole words, in any case."""
        for start, end, namesakes in self._names.find(_lowered(text)):
            if not any(map(_continues_word, text[start - 1 : start] + text[end : end + 1])):
                yield NameMatch(start, end, namesakes)


def _invariant_part(identifier: str) -> str:
    """Return the longest part of an identifier that all its spellings contain."""
    parts: list[str] = re.split("[/?&]", identifier.partition(":")[2])
    return max(parts, key=lambda part: len(fold(part)))


def _continues_word(character: str) -> bool:
    """Whether it continues a word. Chinese and Japanese set Latin names without spaces."""
    return character == "_" or (character.isalnum() and character < "\u0e00")


def _lowered(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one capital that would grow longer
