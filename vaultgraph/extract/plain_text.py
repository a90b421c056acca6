"""Reads plain text files."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from vaultgraph.errors import Unreadable
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.options import Options
from vaultgraph.facts import Block, Facts, Item

_PARAGRAPH = re.compile(r"(?:^[^\S\n]*\S.*\n?)+", re.MULTILINE)
_UNDERLINE = re.compile(r"([=~-])\1{2,}")
_ENTRY = re.compile(r"\s*(?:[-*+•>|]|\[?\d+[.)\]])\s|.*\S(?:\t| {3})")
# Editors and mail programs wrap within these widths.
_WRAP_WIDTHS = range(55, 101)
_LONGEST_BLOCK = 60


def extract(data: bytes, options: Options) -> Facts:
    blocks = tuple(_blocks(decode(data)))
    if not blocks:
        raise Unreadable("it is empty")
    first = blocks[0]
    outranks = all(block.level > first.level for block in blocks[1:] if block.kind == "heading")
    title = first.text if first.kind == "heading" and outranks else ""
    return Facts((Item("document", title=title, place="L1", text=blocks),))


def _blocks(text: str) -> Iterator[Block]:
    line, position = 1, 0
    for paragraph in _PARAGRAPH.finditer(text):
        line += text.count("\n", position, paragraph.start())
        position = paragraph.start()
        lines = [row.rstrip() for row in textwrap.dedent(paragraph[0]).rstrip().split("\n")]
        start = 0
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and len(lines[0]) <= len(lines[1]) + 3:
            level = 1 if lines[1][0] == "=" else 2
            yield Block("heading", lines[0].strip(), f"L{line}", level)
            start = 2
        for at in range(start, len(lines), _LONGEST_BLOCK):
            yield Block("prose", _joined(lines[at : at + _LONGEST_BLOCK]), f"L{line + at}")


def _joined(lines: list[str]) -> str:
    """Join hard-wrapped lines into one. Verse, lists and tables keep their line breaks."""
    width = max(map(len, lines))
    wrapped = (
        width in _WRAP_WIDTHS
        and not any(map(_ENTRY.match, lines))
        and any(line[:1].islower() for line in lines[1:])
        and all(len(a) + len(b.split()[0]) + 8 > width for a, b in pairwise(lines))
    )
    return " ".join(line.strip() for line in lines) if wrapped else "\n".join(lines)
