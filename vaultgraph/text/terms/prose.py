"""Splits an item's running text into sentences and words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultgraph.facts import Block, Item
from vaultgraph.text.markup import INLINE
from vaultgraph.text.sentences import sentence_spans

# Bounds the work on a book, whose start is enough to find its terms.
_MOST_CHARACTERS = 300_000
_TOKEN = re.compile(r"\w+(?:[-'’./]\w+)*\+*|\S")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_ENGLISH = re.compile(r" (?:the|of|and|is|are|that|with|for|we|this|to|which|by) ")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table) ?\d")
_BACK_MATTER = re.compile(
    r"[\W\d]*(?:references|bibliography|works cited|literature cited|acknowledge?ments?|funding"
    r"|author contributions|competing interests?|conflicts? of interests?|affiliations?)\W*$",
    re.IGNORECASE,
)


class ProseSentence(NamedTuple):
    block: Block
    start: int
    text: str  # as it stands in the block
    words: list[str]


def words_in(text: str) -> list[str]:
    words = []
    for piece in text.replace("–", "-").split():
        if piece.isalnum():  # the common case, which needs no regex
            words.append(piece)
        elif piece[-1] in ",." and piece[:-1].isalnum():
            words += piece[:-1], piece[-1]
        else:
            words += _TOKEN.findall(piece)
    return words


def readable(block: Block, text: str) -> str:
    """Remove markup, code, formulas and URLs from part of a block."""
    if block.kind == "markdown":
        text = INLINE.sub(_label, text).replace("*", "")
    return _ADDRESS.sub("·", text) if "//" in text or "www." in text else text


def sentences_of(item: Item) -> list[ProseSentence]:
    """Return the English sentences outside the reference list and the acknowledgements."""
    return [
        ProseSentence(block, start, text, words_in(readable(block, text)))
        for block in _running_text(item)
        for start, end in sentence_spans(block.text)
        if _ENGLISH.search(text := block.text[start:end]) and not text.startswith("|")
    ]


def _running_text(item: Item) -> Iterator[Block]:
    left, skipping = _MOST_CHARACTERS, False
    entries = {ref.quote[:30] for ref in item.refs}
    for block in item.text:
        if block.kind == "heading":
            skipping = bool(_BACK_MATTER.match(block.text))
        elif skipping or block.kind == "code" or block.text[:30] in entries:
            continue
        elif block.kind != "aside" or _CAPTION.match(block.text):
            yield block if len(block.text) <= left else _cut(block, left)
            left -= len(block.text)
            if left <= 0:
                return


def _cut(block: Block, length: int) -> Block:
    return Block(block.kind, block.text[:length], block.place)


def _label(match: re.Match[str]) -> str:
    label = match["label"] or match["alias"] or match["page"]
    return label if label and not match[0].startswith("!") else "·"
