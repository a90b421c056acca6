"""Converts expressions to chains. It goes by punctuation, so it works for every grammar."""

import re

from tree_sitter import Node

from vaultgraph.extract.code.annotations import type_chains
from vaultgraph.extract.code.languages import Language
from vaultgraph.facts.code import CALL, ITEM, MANY, Chain

MOST_VALUES = 6
_DEEPEST = 40
_DOTTED = re.compile(rb"[$@#]?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*")
_NAME = re.compile(r"[$@#.]?(?:[^\W\d]|\$)[\w$.:-]*[?!]?")
_LITERALS = frozenset(
    {b"None", b"True", b"False", b"null", b"nil", b"true", b"false", b"undefined"}
)
_PREFIXES = frozenset({"await", "try", "try?", "try!", "&", "*", "mut", "::", "\\", "@import"})
# Operators whose result is one of their operands.
_OPERATORS = frozenset({"or", "||", "??", "?:", "||=", "if", "?", "=", ":=", "as", "satisfies"})
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class ExpressionReader:
    def __init__(self, source: bytes, language: Language) -> None:
        self._source = source
        self._separators = language.separators
        self._dotted = "." in language.separators
        self._unwrap = language.unwrap
        # The values that queries have already found, by node id: casts, `new` and `require`.
        self.known: dict[int, list[Chain]] = {}

    def text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def starts_with(self, node: Node, text: str) -> bool:
        return self._source.startswith(text.encode(), node.start_byte)

    def types(self, node: Node) -> list[Chain]:
        return list(type_chains(self.text(node)))

    def chains(self, node: Node, depth: int = 0) -> list[Chain]:
        """Return the chains that the expression may stand for, or none if it is not a chain."""
        if match := _DOTTED.fullmatch(self._source, node.start_byte, node.end_byte):
            if match[0] in _LITERALS:
                return []
            name = match[0].decode()
            return [tuple(name.split(".")) if self._dotted else (name,)]
        if node.id in self.known:
            return self.known[node.id]
        parts = [child for child in node.children if not child.is_extra]
        if not parts:
            name = self.text(node)
            return [(name,)] if _NAME.fullmatch(name) else []
        return self._sequence(parts, depth + 1)[:MOST_VALUES] if depth < _DEEPEST else []

    def callee_before(self, arguments: Node) -> list[Chain]:
        """Return the callee, in grammars that have only a row of tokens before the arguments."""
        parts, node = [arguments], arguments.prev_sibling
        while node and len(parts) < _DEEPEST and (node.is_named or node.type in self._separators):
            parts.append(node)
            node = node.prev_sibling
        chains = self._sequence(parts[::-1], 0) if len(parts) > 1 else []
        return [chain[:-1] for chain in chains if chain[-1] == CALL]

    def _sequence(self, parts: list[Node], depth: int) -> list[Chain]:
        while len(parts) > 1 and self._is_prefix(parts[0]):
            parts = parts[1:]
        if len(parts) > 2 and parts[0].type == "(":
            return self.chains(parts[1], depth) if len(parts) == 3 else []
        if len(parts) > 2 and parts[0].type == "[":
            elements = [part for part in parts[1 : 2 * MOST_VALUES] if part.is_named]
            found = (chain for element in elements for chain in self.chains(element, depth))
            return [(*chain, MANY) for chain in found]
        chains = self.chains(parts[0], depth)
        rest = parts[:0:-1]
        while rest:
            part = rest.pop()
            mark = self.text(part) if part.child_count == 0 else ""
            result = self._operation(mark, chains, rest, depth) if mark in _OPERATORS else None
            if result is not None:
                return result
            steps = self._steps(part, mark, rest, depth) if chains else None
            if steps is None:
                return []
            # A trailing lambda is part of the call before it.
            if steps != (CALL,) or chains[0][-1] != CALL or self._opening(part) == "(":
                chains = [chain + steps for chain in chains]
        return chains

    def _is_prefix(self, node: Node) -> bool:
        return node.end_byte - node.start_byte < 8 and self.text(node) in _PREFIXES

    def _operation(
        self, mark: str, left: list[Chain], rest: list[Node], depth: int
    ) -> list[Chain] | None:
        """Evaluate `left MARK rest`, with `rest` in reverse order. None if the mark is a suffix."""
        if not rest or (mark == "?" and len(rest) != 3):
            return None
        if mark == "satisfies":
            return left
        if mark == "as":
            return left if self.text(rest[0]) == "const" else self.types(rest[0])
        last = self.chains(rest[0], depth)
        if mark == "?":
            return self.chains(rest[-1], depth) + last
        return last if mark in ("=", ":=") else left + last

    def _opening(self, node: Node) -> str:
        return self._source[node.start_byte : node.start_byte + 1].decode("latin-1")

    def _steps(self, part: Node, mark: str, rest: list[Node], depth: int) -> Chain | None:
        """Return the steps that `part` adds to a chain, and pop the nodes it uses from `rest`."""
        if mark in self._separators:
            if not rest or self._opening(rest[-1]) in "([<":
                return ()
            member = rest.pop()
            if self.text(member) in ("await", "?", "*"):
                return ()
            if self.text(member).isdecimal():  # a field of a tuple
                return (self.text(member),)
            names = self.chains(member, depth)
            return names[0] if names else None
        if mark in ("?", "!", "!!"):
            return (ITEM,) if mark == self._unwrap else ()
        opening = self._opening(part)
        if opening in _CLOSERS:
            sliced = False
            while mark and rest and (inner := rest.pop().type) != _CLOSERS[opening]:
                sliced |= inner in ("slice", ":", "range_expression")
            return () if sliced and opening == "[" else (ITEM,) if opening == "[" else (CALL,)
        if opening == "<" and part.is_named and not mark:
            return ()
        if opening in ".?" and not mark:  # a suffix node that holds the separator and the name
            rest.extend(reversed(part.children))
            return ()
        return None
