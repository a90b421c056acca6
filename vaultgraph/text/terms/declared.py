"""Finds the terms that a text declares: its keywords and the acronyms that it spells out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vaultgraph.facts import Block, Item
from vaultgraph.text.normalize import one_line
from vaultgraph.text.terms.english import OTHER, is_marked, singular, word_class
from vaultgraph.text.terms.prose import ProseSentence

_KEYWORDS = re.compile(
    r"(?:^|(?<=\. ))[*_]*(?:(?:Additional )?K(?i:ey[ -]?words?(?: and phrases)?)|I(?i:ndex terms)"
    r"|Mots[ -]cl[ée]f?s|Schlüsselwörter|Schlagwörter|Palabras clave|Palavras-chave"
    r"|Parole chiave|Ключевые слова|关键词|關鍵詞|キーワード)"
    r"[*_]*(?: ?[:：.—–][*_]* ?| (?=[A-Z])|$)",
    re.MULTILINE,
)
_LIST_END = re.compile(r"\.(?: |$)|。|\b(?:JEL|MSC|PACS|AMS)\b")
_SEPARATOR = re.compile(r"\s*(?:[,;·•|，；、]| [–—-] )\s*")
_KEYWORD = re.compile(r"([^\W\d_][\w'’+ -]{1,59}?)(?: \(\w+\))?")
_OPENING_BLOCKS = 40
_JOINING = frozenset({"of", "and", "from", "for", "in", "to", "the", "on", "by", "with"})


class Keyword(NamedTuple):
    text: str
    block: Block
    start: int


class Acronym(NamedTuple):
    short: str
    sentence: int
    first: int  # the words that it stands for
    end: int


def keywords_of(item: Item) -> Iterator[Keyword]:
    blocks = [block for block in item.text[:_OPENING_BLOCKS] if block.kind != "code"]
    for index, block in enumerate(blocks):
        if not (label := _KEYWORDS.search(block.text)):
            continue
        start = label.end()
        if start == len(block.text) and index + 1 < len(blocks):
            block, start = blocks[index + 1], 0
        listed = _LIST_END.split(block.text[start : start + 500])[0]
        parts = _SEPARATOR.split(listed)
        parts = parts if len(parts) > 1 else listed.split("\n")
        for part in parts[:12] if len(parts) > 1 else ():
            match = _KEYWORD.fullmatch(one_line(part).removeprefix("and "))
            if match and match[1].count(" ") < 5:
                yield Keyword(match[1], block, block.text.find(part, start))
        return


def acronyms_in(sentences: Sequence[ProseSentence]) -> Iterator[Acronym]:
    """Find "polymerase chain reaction (PCR)" and "PCR (polymerase chain reaction)"."""
    for index, sentence in enumerate(sentences):
        words = sentence.words
        for at in (at for at, w in enumerate(words[:-2]) if w == "(") if "(" in words else ():
            if words[at + 2] in "),;" and _is_acronym(words[at + 1]):
                short = singular(words[at + 1])
                starts = range(at - 1, max(-1, at - 9), -1)
                first = next((n for n in starts if _abbreviates(short, words[n:at])), None)
                if first is not None:
                    yield Acronym(short, index, first, at)
            elif at and _is_acronym(words[at - 1]) and ")" in words[at : at + 9]:
                short, end = singular(words[at - 1]), words.index(")", at)
                if _abbreviates(short, words[at + 1 : end]):
                    yield Acronym(short, index, at + 1, end)


def _is_acronym(word: str) -> bool:
    return 2 <= len(word) <= 10 and sum(map(str.isupper, word)) > 1 and is_marked(word)


def _abbreviates(short: str, words: list[str]) -> bool:
    """Whether the acronym takes its letters from these words in order, with each initial."""
    if not words or not all(word[0].isalpha() for word in words) or short in words:
        return False
    if words[0].lower() in _JOINING or word_class(words[-1]) == OTHER:
        return False
    letters = "".join(filter(str.isalpha, short.lower()))
    return len("".join(words)) > len(short) + 3 and _letters_match(
        letters, [w.lower() for w in words]
    )


def _letters_match(letters: str, words: list[str]) -> bool:
    if not words:
        return not letters
    word, rest = words[0], words[1:]
    if word in _JOINING and _letters_match(letters, rest):
        return True
    if letters[:1] != word[0]:
        return False
    position = 0
    for count, letter in enumerate(letters, 1):
        position = word.find(letter, position) + 1
        if not position:
            break
        if _letters_match(letters[count:], rest):
            return True
    return False
