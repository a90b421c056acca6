"""Reads import statements: the module that each loads and the name that it binds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from vaultgraph.extract.code.expressions import ExpressionReader
from vaultgraph.extract.code.grammar import Match, Matches, Settings
from vaultgraph.facts.code import EVERYTHING, IMPORT, Chain

_TOKEN = re.compile(r"=>|[\w$]+|[{},*]")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_KEYWORDS = frozenset({"import", "use", "using", "static", "function", "const", "namespace"})
_VERSION = re.compile(r"[/.]v\d+$")
# What a script puts before a path to find its own folder: `$DIR/`, `$(dirname "$0")/`.
_COMPUTED_FOLDER = re.compile(r".*(?:[)}]|\$\w+)[\"']?/")


class Import(NamedTuple):
    node: Node
    target: Chain
    name: str  # empty if it binds none
    value: Chain


def imports_in(matches: Matches, reader: ExpressionReader) -> Iterator[Import]:
    for node, match, settings in matches["import"]:
        yield _plain(node, match, settings, reader)
    for node, match, settings in matches["import.tree"]:
        for path, name in _leaves(reader.text(node)):
            if "import.alias" in match:
                name = reader.text(match["import.alias"][0])
            elif settings.get("binds") == "all":
                name = EVERYTHING
            target = (IMPORT + path[0], *path[1:])
            yield Import(node, target, name, target)


def _plain(node: Node, match: Match, settings: Settings, reader: ExpressionReader) -> Import:
    written = _COMPUTED_FOLDER.sub("./", reader.text(node)).strip("\"'`")
    module = (settings.get("before") or "") + written
    target: Chain = (IMPORT + module,)
    name = ""
    if "import.name" in match:
        node = match["import.name"][0]
        name = reader.text(node)
        target += (name,)
    elif member := settings.get("member"):
        target += (member,)
    value = target
    if "import.alias" in match:
        name = reader.text(match["import.alias"][0])
    elif (binds := settings.get("binds")) == "all":
        name = EVERYTHING
    elif binds == "first":
        name = module.partition(".")[0]
        value = (IMPORT + name,)
    elif binds == "last":
        name = re.split("[/.-]", _VERSION.sub("", module).removesuffix("-go"))[-1]
    if "import.value" in match:
        reader.known[match["import.value"][0].id] = [target]
    return Import(node, target, name, value)


def _leaves(text: str) -> Iterator[tuple[list[str], str]]:
    """Yield each path in a tree such as `a::{b, c::{self, d as e}, *}`, and the name it binds."""
    tokens = _TOKEN.findall(_COMMENT.sub("", text))
    while len(tokens) > 1 and tokens[0] in _KEYWORDS:
        del tokens[0]
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    name, renaming = "", False
    for token in (*tokens, ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
            path, name = [], ""
        elif token in ("}", ","):
            if name and (prefixes[-1] or path):
                yield prefixes[-1] + path, name
            if token == "}" and len(prefixes) > 1:
                prefixes.pop()
            path, name, renaming = [], "", False
        elif renaming:
            name = token
        elif token in ("as", "=>"):
            renaming = True
        elif token in ("*", "_"):
            name = EVERYTHING
        elif token == "self" and prefixes[-1]:
            name = prefixes[-1][-1]
        else:
            path.append(token)
            name = token
