"""Works out how a code file's definitions and blocks are nested."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from vaultgraph.extract.code.annotations import type_name
from vaultgraph.extract.code.expressions import ExpressionReader
from vaultgraph.extract.code.grammar import Match, Matches
from vaultgraph.facts.code import FILE, Chain, DefinitionKind

RegionKind = DefinitionKind | Literal["file", "scope", "lambda"]

# If several patterns match one node, the first of these kinds wins.
_KINDS: tuple[RegionKind, ...] = (
    "class", "function", "extension", "object", "module", "namespace", "lambda", "scope",
)  # fmt: skip
TYPES = ("class", "extension", "object")
BODIES = ("function", "lambda", "scope")
_LONGEST_NAME = 200
_OPERATOR = re.compile(r"\boperator\b.*", re.DOTALL)
_PATH = re.compile(r"\.|::|\\")


@dataclass(slots=True, eq=False)
class Region:
    kind: RegionKind
    start: int
    end: int
    captures: Match = field(default_factory=dict)
    name: str = ""
    default_name: str = ""
    parent: "Region | None" = None
    # The number of this definition, or else of the one around it.
    number: int = FILE
    qualified: str = ""
    symbol: str = ""
    # It is inside a named function, and so is part of that function's item.
    nested: bool = False
    # The type that an extension extends.
    owner: Chain = ()

    def first(self, capture: str) -> Node | None:
        nodes = self.captures.get(capture)
        return nodes[0] if nodes else None


class Partition:
    """Finds the innermost of some nested ranges at any position."""

    def __init__(self, outermost: Region, ranges: Iterable[tuple[int, int, Region]]) -> None:
        """The ranges come in order of their start, and the outer one first."""
        self.starts, self.regions = [0], [outermost]
        stack = [(outermost.end + 1, outermost)]
        for start, end, region in (*ranges, (outermost.end, outermost.end, outermost)):
            while stack[-1][0] <= start:
                self.starts.append(stack.pop()[0])
                self.regions.append(stack[-1][1])
            stack.append((min(end, stack[-1][0]), region))
            self.starts.append(start)
            self.regions.append(region)

    def at(self, position: int) -> Region:
        return self.regions[bisect_right(self.starts, position) - 1]


class Outline:
    def __init__(self, matches: Matches, reader: ExpressionReader, length: int) -> None:
        self.file = Region("file", 0, length)
        self.definitions: list[Region] = []
        self._reader = reader
        self._extensions: dict[tuple[int, Chain], Region] = {}
        ranges = []
        stack = [self.file]
        for region in _regions(matches, length):
            while len(stack) > 1 and stack[-1].end <= region.start:
                stack.pop()
            if self._place(region, stack[-1]):
                stack.append(region)
                ranges.append((region.start, region.end, region))
        self.at = Partition(self.file, ranges).at
        self._give_symbols()

    def _place(self, region: Region, around: Region) -> bool:
        region.parent, region.number = around, around.number
        region.nested = around.nested or around.kind == "function"
        region.qualified = around.qualified
        if region.kind in ("scope", "lambda"):
            body = around.first("body")
            if body and around.kind == "module":  # its body may be written as a block
                return (region.start, region.end) != body.byte_range
            # In `f = () => {}` the definition and the lambda are one function.
            is_same = body and region.start < body.start_byte < region.end
            return not (is_same and around.kind == "function")
        if name := region.first("name"):
            region.name = self._reader.text(name).strip("\"'`")
        path: Chain = ()
        if owner := region.first("owner"):
            path = tuple(s for s in type_name(self._reader.text(owner)) if s != "prototype")
        elif name := region.first("path"):
            region.captures["name"] = [name]
            path, region.name = _split(self._reader.text(name))
        if region.kind == "extension":
            region.owner, region.name = path, path[-1] if path else "impl"
        elif path:
            region.parent = self._extension(path, around, region.start)
        if region.kind == "namespace":
            region.name = ".".join(_PATH.split(region.name))
        region.name = " ".join(region.name.split()) or region.default_name
        # There is no name if only a pattern for one of its parts matched, or after a parse error.
        if not region.name or len(region.name) > _LONGEST_NAME:
            return False
        self._number(region)
        return True

    def _extension(self, owner: Chain, around: Region, start: int) -> Region:
        """Return the scope for a method that is defined outside its type."""
        key = id(around), owner
        if key not in self._extensions:
            region = Region("extension", start, start, name=owner[-1], parent=around, owner=owner)
            region.nested = around.nested or around.kind == "function"
            self._number(region)
            self._extensions[key] = region
        return self._extensions[key]

    def _number(self, region: Region) -> None:
        region.number = len(self.definitions)
        self.definitions.append(region)
        if region.kind != "namespace" and region.parent:
            region.qualified = f"{region.parent.qualified}.{region.name}".lstrip(".")

    def _give_symbols(self) -> None:
        """Set the symbols. Definitions of one name in one namespace share an item, as overloads."""
        homes: dict[str, str] = {}
        for region in self.definitions:
            if region.kind in ("class", "function") and not region.nested:
                home = namespace_of(region)
                apart = homes.setdefault(region.qualified, home) != home
                region.symbol = f"{home}.{region.qualified}" if apart else region.qualified
        classes = {region.symbol for region in self.definitions if region.kind == "class"}
        for region in self.definitions:
            if region.kind == "extension" and region.qualified in classes and not region.nested:
                region.symbol = region.qualified


def _split(path: str) -> tuple[Chain, str]:
    """Split `Stack<T>::push` or `M.push` into the owner and the name."""
    operator = _OPERATOR.search(path)
    bare = re.sub(r"<.*>", "", path[: operator.start()] if operator else path, flags=re.DOTALL)
    *owner, name = (re.split(r"\s", part.strip())[-1] for part in re.split("[.:]+", bare))
    return tuple(filter(None, owner)), operator[0] if operator else name


def namespace_of(region: Region | None) -> str:
    names = []
    while region:
        if region.kind == "namespace":
            names.append(region.name)
        region = region.parent
    return ".".join(reversed(names))


def _regions(matches: Matches, length: int) -> list[Region]:
    """Return one region for each node, with the captures of all the patterns that matched it."""
    by_node: dict[int, Region] = {}
    for kind in _KINDS:
        for node, match, settings in matches[kind]:
            if known := by_node.get(node.id):
                for capture, nodes in match.items():
                    had = known.captures.get(capture, [])
                    known.captures[capture] = had + [n for n in nodes if n not in had]
            else:
                by_node[node.id] = Region(kind, node.start_byte, node.end_byte, dict(match))
            if name := settings.get("name"):
                by_node[node.id].default_name = name
    regions = sorted(by_node.values(), key=lambda region: (region.start, -region.end))
    for region in reversed(regions):
        if region.kind == "namespace" and "body" not in region.captures:
            region.end = length  # `package a;` holds what follows it
            if "alone" in region.captures:
                length = region.start
    return regions
