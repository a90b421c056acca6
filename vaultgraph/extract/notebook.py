"""Reads the prose and code of Jupyter notebooks, without their outputs."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec import structs

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.markdown.blocks import body_blocks
from vaultgraph.extract.markdown.document import title_of
from vaultgraph.extract.nesting import check_json
from vaultgraph.extract.options import Options
from vaultgraph.facts import Author, Block, Facts, Item
from vaultgraph.limits import Limits
from vaultgraph.text.normalize import clean, one_line

# Jupyter writes each line of a cell on a line of the file, after this key.
_SOURCE = re.compile(r'(?<!\\)"(?:source|input)"\s*:\s*(?:\[\s*|(?="))')
# Jupyter shows an environment as a formula even without the dollar signs that Obsidian needs.
_BARE_FORMULA = re.compile(
    r"(`++).{1,5000}?\1|\$\$.{1,5000}?\$\$|\$(?!\s)[^$]{1,5000}\$|\$\s*\\begin[^$]{1,5000}\$"
    r"|\\begin\{(?P<name>\w+\*?)\}.{1,5000}?\\end\{(?P=name)\}",
    re.DOTALL,
)
_PASTED_PICTURE = re.compile(r"!\[[^\[\]]*\]\((?:attachment|data):[^()]*\)")


def extract(data: bytes, options: Options) -> Facts:
    text = decode(data)
    check_json(text, options.limits)
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise Unreadable(f"its JSON is damaged or cut off, from line {line}") from error
    sheets = [notebook, *_listed(notebook, "worksheets")]  # before version 4
    cells = [cell for sheet in sheets for cell in _listed(sheet, "cells")]
    about = _child(notebook, "metadata")
    language = _string(_child(about, "language_info"), "name")
    language = (language or _string(_child(about, "kernelspec"), "language")).lower()
    lines = list(_source_lines(text))
    if len(lines) != len(cells):
        lines = [1] * len(cells)
    blocks = [
        structs.replace(block, place=f"L{line + (int(block.place[1:]) - 1 if line > 1 else 0)}")
        for cell, line in zip(cells, lines, strict=True)
        for block in _cell(cell, language, options.limits)
    ]
    if not blocks:
        raise Unsupported("it has no notebook cells with text")
    names = (_string(author, "name") for author in _listed(about, "authors"))
    item = Item(
        "document",
        title=_string(about, "title") or title_of([b for b in blocks if b.kind != "code"]),
        place="L1",
        authors=tuple(Author(name) for name in names if name),
        properties={"language": language} if language else {},
        text=tuple(blocks),
    )
    return Facts((item,))


def _source_lines(text: str) -> Iterator[int]:
    line, counted = 1, 0
    for match in _SOURCE.finditer(text):
        line, counted = line + text.count("\n", counted, match.end()), match.end()
        yield line


def _cell(cell: dict[str, Any], language: str, limits: Limits) -> list[Block]:
    written = cell.get("source") or cell.get("input") or ""
    source = clean("".join(map(str, written)) if isinstance(written, list) else str(written))
    kind = cell.get("cell_type")
    if not source.strip():
        return []
    if kind == "heading":
        return [Block("heading", one_line(source), "L1", 1 if cell.get("level") == 1 else 2)]
    if kind != "markdown":
        language = (language or _string(cell, "language")) if kind == "code" else ""
        first = 1 + len(source) - len(source.lstrip("\n"))
        return [Block("code", source.lstrip("\n").rstrip(), f"L{first}", language=language)]
    source = _BARE_FORMULA.sub(lambda it: f"$${it[0]}$$" if it["name"] else it[0], source)
    lines = _PASTED_PICTURE.sub("", source).split("\n")
    return body_blocks(lines, limits)


def _child(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _listed(value: Any, key: str) -> list[dict[str, Any]]:
    entries = _child(value, key)
    return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []


def _string(value: Any, key: str) -> str:
    text = _child(value, key)
    return one_line(clean(text)) if isinstance(text, str) else ""
