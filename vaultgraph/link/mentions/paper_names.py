"""Works out the names by which a paper may be mentioned: titles, short names and authors."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from vaultgraph.link.drafts import Draft
from vaultgraph.text.normalize import fold, one_line
from vaultgraph.text.surnames import surname

FUNCTION_WORDS = frozenset({
    "a", "an", "and", "are", "as", "at", "by", "can", "do", "for", "from", "how", "in", "into",
    "is", "it", "not", "of", "on", "or", "over", "the", "through", "to", "toward", "towards",
    "under", "using", "via", "we", "what", "when", "why", "with", "without", "you", "your",
})  # fmt: skip
_IN_NOUN_PHRASES = frozenset({"a", "an", "and", "in", "of", "the"})
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_SUBTITLE = re.compile(r"\s*[:：]\s*|\s+[–—-]\s+|(?<=\?)\s+")
_NAME = r"[\"“‘']?(?P<name>[^\W\d_]\w*(?:[-.]\w+)*\+*(?: [A-Z][\w-]+){0,2})[\"”’']?"
_COINING = re.compile(
    r"\b(?:we|this (?:paper|work|article|study))(?:(?: \w+){0,2}| .{0,150} and) "
    r"(?:propos|introduc|present|develop|describ|releas|call|name|term)|\bour\b",
    re.IGNORECASE,
)
_COINED = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\b(?:called|named|dubbed|termed|coined|[Ww]e (?:call|name|term|dub)(?: it| this)?)"
        rf",? (?:the )?{_NAME}(?=[,.;:]| \(| (?:that|which|for|to)\b)",
        rf"\b(?:propose|introduce|present|develop|describe|release)s? (?:the )?{_NAME}[,:(] ?",
        rf"\b(?:(?:propose|introduce|present)s? an? |Our )(?:[\w-]+ ){{0,5}}[\w-]+, "
        rf"(?:the )?{_NAME},",
    )
)
_ABBREVIATED = re.compile(rf"(?P<long>(?:[\w-]+ ){{1,7}}[\w-]+)(?: ?\(|, or ){_NAME}[),.]")


class Form(Enum):
    TITLE = "a title that no one would write by chance"
    PHRASE = "a title that is also a term"
    SUBTITLE = "a long part of a title"
    TERM = "a short name of several ordinary words, such as Batch Normalization"
    COINAGE = "a short name that is no word, such as BERT"
    WORD = "a short name that is also a word or a given name, such as Adam"


class PaperName(NamedTuple):
    text: str
    form: Form


def is_untitled(draft: Draft) -> bool:
    """Whether its title is only the name of its file."""
    return any(
        not item.title and draft.item.title in source.file.path
        for source in draft.sources[:1]
        for item in source.facts.items
    )


def stems(text: str) -> frozenset[str]:
    """Return the prefixes of the longer words, so that "optimizer" matches "optimization"."""
    words = re.findall(r"[^\W\d_]{5,}", text.casefold())
    return frozenset(word[:6].removesuffix("s") for word in words if word not in FUNCTION_WORDS)


def word_count(text: str) -> int:
    """Count the words, taking two characters for a word in scripts without spaces."""
    spaced, unspaced = _UNSPACED.subn(" ", text)
    return len(re.findall(r"\w[\w'’-]*", spaced)) + unspaced // 2


class MentionTarget:
    """A paper as a target of mentions."""

    def __init__(self, draft: Draft) -> None:
        item = draft.item
        self.key, self.item, self.aliases = draft.key, item, draft.aliases
        # A file's name such as "paper" or "scan 1" is no title to search for.
        self._titled = not is_untitled(draft) or word_count(item.title) > 3
        self.surnames = tuple(surname(author.name) for author in item.authors)
        year = item.properties.get("year")
        self.year = year if isinstance(year, int) else None
        self.topic = stems(item.title)
        # Files with the same title and first author are versions of one work.
        self.identity = (fold(item.title) if self._titled else draft.key, self.surnames[:1])

    @cached_property
    def _opening(self) -> str:
        """The start of the paper's prose, which shows how it spells and uses its terms."""
        parts, length = [], 0
        for block in (*self.item.summary, *self.item.text):
            if block.kind in ("prose", "markdown") and length < 20_000:
                parts.append(block.text)
                length += len(block.text)
        return " ".join(parts).replace("\n", " ")

    def names(self) -> Iterator[PaperName]:
        further = (a for a in self.aliases if word_count(a) > 1 and " " in a.strip())
        seen = set()
        for title in map(one_line, (self.item.title if self._titled else "", *further)):
            for name in (*self._names_in(title), *self._coined()):
                if len(folded := fold(name.text)) >= 3 and folded not in seen:
                    seen.add(folded)
                    yield name

    def uses_as_word(self, name: str) -> bool:
        """Whether the paper itself writes its name in lower case, as "dropout"."""
        return f" {name.lower()} " in self._opening

    def _names_in(self, title: str) -> Iterator[PaperName]:
        if word_count(title) == 1 and self._short_form(title) is Form.COINAGE:
            yield PaperName(title, Form.COINAGE)
        yield PaperName(title, Form.PHRASE if self._is_term(title) else Form.TITLE)
        main, *rest = _SUBTITLE.split(title, maxsplit=1)
        if not rest or not rest[0]:
            return
        yield PaperName(main, self._short_form(main) if self._is_term(main) else Form.SUBTITLE)
        # After a bare name, the subtitle is what says which paper it is.
        if word_count(main) <= 2 and word_count(rest[0]) >= 6:
            yield PaperName(rest[0], Form.SUBTITLE)

    def _is_term(self, text: str) -> bool:
        """Whether people could write these words without meaning the paper."""
        count, lower = word_count(text), text.lower()
        if count <= 3:
            return True
        # A short noun phrase, as opposed to a sentence or a question.
        words = [word for word in lower.split() if word not in _IN_NOUN_PHRASES]
        if FUNCTION_WORDS.isdisjoint(words) and (count == 4 or 2 <= len(words) <= 3):
            return True
        return count <= 7 and self._opening.count(lower) >= 2

    def _short_form(self, name: str) -> Form:
        words = name.split()
        if len(words) > 1:
            marked = len(words) == 2 and any(map(_is_marked, words)) and not name.isupper()
            return Form.COINAGE if marked and name.lower() not in self._opening else Form.TERM
        if _UNSPACED.search(name):
            return Form.TERM
        # Capitals in a title set in capitals say nothing; the paper's prose shows the spelling.
        shouted = name.isalpha() and self.item.title.isupper() and name not in self._opening
        if not _is_marked(name) or shouted or (name.isupper() and name.isalpha() and len(name) < 4):
            return Form.TERM if "-" in name else Form.WORD
        return Form.COINAGE

    def _coined(self) -> Iterator[PaperName]:
        abstract = one_line(" ".join(block.text for block in self.item.summary))
        for sentence in re.split(r" (?<=[.!?] )(?=[A-Z])", abstract):
            if not _COINING.search(sentence):
                continue
            found = [match["name"] for pattern in _COINED for match in pattern.finditer(sentence)]
            # An abbreviation is the paper's own only if it abbreviates what the title announces.
            found += [
                match["name"]
                for match in _ABBREVIATED.finditer(sentence)
                if _is_marked(match["name"]) and self._spells_title(match["name"], match["long"])
            ]
            for name in found:
                if name[0].isupper() or (" " not in name and _is_marked(name)):
                    yield PaperName(name, self._short_form(name))

    def _spells_title(self, name: str, long: str) -> bool:
        """Whether the title starts with what the name stands for, or ends with it after a colon."""
        words, title = long.split(), fold(self.item.title)
        for count in range(2, len(words) + 1):
            phrase = fold(" ".join(words[-count:]))
            fits = phrase[:1] == fold(name)[:1] and phrase in title
            if fits and (title.startswith(phrase) or 2 * len(phrase) > len(title)):
                return True
        return False


def _is_marked(word: str) -> bool:
    """Whether its spelling sets it apart from words: RoFormer, GPT-2, word2vec."""
    letters = sum(map(str.isalpha, word))
    return letters >= 2 and bool(re.search(r"[^\W_][A-Z]|\d", word))
