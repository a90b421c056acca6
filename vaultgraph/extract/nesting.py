"""Checks the `nesting` limit before text reaches a recursive parser."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from vaultgraph.limits import Limits

_NEXT_BRACKET = re.compile(r'(?:"(?:[^"\\\n]++|\\.)*+"?|[^"\[\]{}]++)*+([\[\]{}]|\Z)')
_MARKER = re.compile(r"[ \t]*+(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])")
_RULE = re.compile(r"[-*+ \t]*+")


def check_depth(depth: int, limits: Limits, things: str) -> None:
    if depth > limits.nesting:
        limits.check("nesting", depth, f"its {things} lie more than {limits.nesting} levels deep")


def check_json(text: str, limits: Limits) -> None:
    depth = 0
    for match in _NEXT_BRACKET.finditer(text):
        if match[1] in ("[", "{"):
            depth = 1 if _starts_record(match[0]) else depth + 1
            check_depth(depth, limits, "lists and objects")
        elif depth:
            depth -= 1


def _starts_record(stretch: str) -> bool:
    """Whether `{` starts a JSON Lines record, so that a cut-off one above adds no depth."""
    if not stretch.endswith("\n{"):
        return False
    before = stretch[:-1].rstrip()
    return bool(before) and (before[-1] not in ",:" or before.count('"') % 2 == 1)


def check_markdown(lines: Iterable[str], limits: Limits) -> None:
    """Check lists and quotations, which nest by indentation or by several markers on a line."""
    columns: list[int] = []
    for line in lines:
        position = 0
        if not _MARKER.match(line) or _RULE.fullmatch(line):
            continue
        while marker := _MARKER.match(line, position):
            position = marker.end()
            while columns and columns[-1] >= position:
                columns.pop()
            columns.append(position)
            check_depth(len(columns), limits, "lists or quotations")


def tree_depth(root: Any, uncounted: Collection[str] = ()) -> int:
    from lxml import etree

    depth = deepest = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if element.tag not in uncounted:
            depth += 1 if event == "start" else -1
            deepest = max(deepest, depth)
    return deepest


def check_indentation(lines: Iterable[str], limits: Limits) -> None:
    columns: list[int] = []
    for line in filter(str.strip, lines):
        column = len(line) - len(line.lstrip())
        while columns and columns[-1] >= column:
            columns.pop()
        columns.append(column)
        check_depth(len(columns), limits, "indented blocks")


def check_braces(text: str, limits: Limits) -> None:
    """Check TeX groups: braces and environments."""
    depth = 0
    for match in re.finditer(r"\\begin\b|\\end\b|\\.|[{}]", text):
        if match[0] in ("{", r"\begin"):
            depth += 1
            check_depth(depth, limits, "groups")
        elif match[0] in ("}", r"\end"):
            depth = max(0, depth - 1)
