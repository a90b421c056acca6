"""Parses source code, runs the language's queries and groups the matches by subject.

`docs/code.md` lists the captures that a query file may use.
"""

from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Any, cast

from tree_sitter import Node, Parser, Query, QueryCursor
from tree_sitter_language_pack import get_language

from vaultgraph.extract.code.languages import LANGUAGES

# The nodes of each capture of one match.
Match = dict[str, list[Node]]
# What a pattern sets with `#set!`.
Settings = dict[str, str | None]
# Matches by their subject: the capture that says what a match is about.
Matches = dict[str, list[tuple[Node, Match, Settings]]]

_SUBJECTS = frozenset({
    "class", "function", "module", "namespace", "object", "extension", "scope", "lambda",
    "bind", "local", "field", "assign", "return", "cast", "call", "decorator", "import",
    "import.tree", "export", "declare", "comment", "doc", "prefix", "callback",
})  # fmt: skip


class Grammar:
    def __init__(self, name: str) -> None:
        language = get_language(cast(Any, name))
        folder = files(__package__) / "queries"
        parts = LANGUAGES[name].queries or (name,)
        text = "\n".join((folder / f"{part}.scm").read_text("utf-8") for part in parts)
        self._parser = Parser(language)
        self._query = Query(language, text)
        self._settings = [self._query.pattern_settings(n) for n in range(self._query.pattern_count)]

    def parse(self, source: bytes) -> Node:
        return self._parser.parse(source).root_node

    def matches(self, root: Node) -> Matches:
        found: Matches = defaultdict(list)
        for pattern, match in QueryCursor(self._query).matches(root):
            for capture, nodes in match.items():
                if capture in _SUBJECTS:
                    for node in nodes:
                        found[capture].append((node, match, self._settings[pattern]))
        return found


@cache
def grammar_of(name: str) -> Grammar:
    return Grammar(name)
