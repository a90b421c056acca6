"""Parses a file that may have syntax errors, so that the definitions around them are found.

A parser recovers from most mistakes, but an unclosed bracket can lose all that follows it. The
broken text is then replaced with spaces, which keeps every position, and the file is parsed again.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from vaultgraph.extract.code.grammar import Grammar, Matches
from vaultgraph.extract.code.languages import Language

_DEEPEST = 3
_LARGEST = 500_000
_LINE = re.compile(rb"^([ \t]*)(\S[^\n]*)", re.MULTILINE)
_CONTINUES = re.compile(rb"[)\]{}]|(?:else|elif|elseif|except|finally|catch|rescue|end|fi|done)\b")
_CLOSES = re.compile(rb"\n[ \t]*(?:[)\]}]+[;,]?|end)\s*\Z")
_VISIBLE = re.compile(rb"[^\n]")
# Macros that stand where a grammar expects a keyword or nothing.
_MACROS = re.compile(
    rb"(?:(?<=class )|(?<=struct ))[A-Z][A-Z\d_]+(?= +[A-Za-z_]\w*\s*(?:final\b|[:{]))"
    rb"|\b__(?:host|device|global|forceinline)__\b"
    rb"|^[ \t]*_*[A-Z][A-Z\d]*_[A-Z\d_]+(?=[ \t]*$|[ \t]+\w+(?:[ \t*&]+|::)[A-Za-z_])",
    re.MULTILINE,
)


def parse(grammar: Grammar, language: Language, source: bytes) -> tuple[Matches, tuple[str, ...]]:
    """Return the matches of the language's queries, and a warning if some code did not parse."""
    root = grammar.parse(source)
    if root.has_error and language.macros:
        source = _MACROS.sub(lambda macro: b" " * len(macro[0]), source)
        root = grammar.parse(source)
    matches = grammar.matches(root)
    if not root.has_error:
        return matches, ()
    position = _first_error(root).start_byte
    if len(source) < _LARGEST and not language.macros:
        mended = bytearray(source)
        opening = b"<?php\n" if source.startswith(b"<?php") else b""
        broken = list(_broken(grammar, source, 0, len(source), (opening, b""), 0))
        for start, end in broken:
            mended[start:end] = _VISIBLE.sub(b" ", source[start:end])
        again = grammar.matches(grammar.parse(bytes(mended)))
        if broken and _definitions(again) > _definitions(matches):
            matches, position = again, broken[0][0]
    line = source.count(b"\n", 0, position) + 1
    return matches, () if language.macros else (f"the code near line {line} could not be parsed",)


def _definitions(matches: Matches) -> int:
    return len({node.id for kind in ("class", "function") for node, _, _ in matches[kind]})


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _broken(
    grammar: Grammar, source: bytes, start: int, end: int, frame: tuple[bytes, bytes], depth: int
) -> Iterator[tuple[int, int]]:
    """Yield the smallest indented blocks that fail to parse in `frame`, the text around them."""
    before, after = frame
    for left, body, right in _blocks(source, start, end):
        if left == 0 and before:
            continue
        if grammar.parse(before + source[left:right] + after + b"\n").has_error:
            closing = _CLOSES.search(source, body, right)
            last = closing.start() if closing else right
            inner = before + source[left:body], source[last:right] + after
            may_descend = depth < _DEEPEST and body < last
            if may_descend and not grammar.parse(b"".join(inner) + b"\n").has_error:
                yield from _broken(grammar, source, body, last, inner, depth + 1)
            else:
                yield left, right


def _blocks(source: bytes, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Yield (start, start of body, end) for each line and the lines indented under it."""
    left, body, right, indent, decorated = None, end, start, 0, False
    for line in _LINE.finditer(source, start, end):
        deeper = left is not None and len(line[1]) > indent
        if deeper:
            body = min(body, line.start())
        elif left is None or not (decorated or _CONTINUES.match(line[2])):
            if left is not None:
                yield left, min(body, right), right
            left, body, indent = line.start(), end, len(line[1])
        right, decorated = line.end(), line[2].startswith(b"@")
    if left is not None:
        yield left, min(body, right), right
