"""Divides a code file's text among the items for the file, its classes and its functions."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from textwrap import dedent

from vaultgraph.extract.code import comments
from vaultgraph.extract.code.docs import doc_blocks
from vaultgraph.extract.code.grammar import Matches
from vaultgraph.extract.code.outline import Outline, Partition, Region
from vaultgraph.facts import Block, Item
from vaultgraph.text.normalize import shorten

_LONGEST_SIGNATURE = 1200
_MOST_SIGNATURES = 8
# What shares a line with a definition and is part of it: `export const`, and a last `;`.
_LEAD = re.compile(rb"[\w \t]{0,200}")
_TAIL = re.compile(rb"[ \t;,]*(?:(?://|#|--)[^\n]*)?(?=\n|\Z)")
_ADJACENT = re.compile(rb"[ \t]*\n?[ \t]*")
_ONE_LINE_OFF = re.compile(rb"[ \t]*\n[ \t]*\n[ \t]*")
_BANNER = re.compile(rb"[-=*]{4}")
_PREAMBLE = re.compile(rb"\s*(?:<\?php\s*)?")
_ONLY_CLOSERS = re.compile(rb"(?:[\s)}\];,]|end\b)*+")


@dataclass(slots=True)
class _Remark:
    """A comment, a run of line comments, a docstring, or a line such as a decorator."""

    start: int
    end: int
    kind: str
    alone: bool  # nothing comes before it on its line


class Items:
    def __init__(self, source: bytes, language: str, matches: Matches, outline: Outline) -> None:
        self._source = source
        self._language = language
        self._outline = outline
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
        self._remarks = self._read_remarks(matches)
        self._ends = [remark.end for remark in self._remarks]
        self._docs: dict[int, _Remark] = {}
        self._shown = [r for r in outline.definitions if r.symbol and r.end > r.start]
        extents = [(*self._extent(region), region) for region in self._shown]
        self._parts = Partition(outline.file, sorted(extents, key=lambda e: (e[0], -e[1])))
        self.holder_at = self._parts.at
        self._find_file_doc()

    def line(self, position: int) -> int:
        return bisect_right(self._line_starts, position)

    def _text(self, start: int, end: int) -> str:
        return self._source[start:end].decode(errors="replace")

    def _with_lead(self, start: int) -> int:
        line_start = self._line_starts[self.line(start) - 1]
        return line_start if _LEAD.fullmatch(self._source, line_start, start) else start

    def _read_remarks(self, matches: Matches) -> list[_Remark]:
        source = self._source
        found = {
            (node.start_byte, node.end_byte, kind)
            for kind in ("comment", "doc", "prefix")
            for node, _, _ in matches[kind]
        }
        remarks: list[_Remark] = []
        for start, end, kind in sorted(found):
            end -= source[end - 1 : end] == b"\n"
            lead = self._with_lead(start)
            alone = (lead == 0 or source[lead - 1] == 10) and (
                kind == "prefix" or not source[lead:start].strip()
            )
            last = remarks[-1] if remarks else None
            if last and start < last.end:
                continue
            if last and alone and kind == last.kind == "comment" and self._runs_on(last, start):
                last.end = end
            else:
                remarks.append(_Remark(lead if kind == "prefix" else start, end, kind, alone))
        return remarks

    def _runs_on(self, last: _Remark, start: int) -> bool:
        source = self._source
        marks = source[last.start : last.start + 2], source[start : start + 2]
        lines = marks[0][0] == marks[1][0] and not {b"/*", b"#!"} & set(marks)
        return last.alone and lines and bool(_ADJACENT.fullmatch(source, last.end, start))

    def _words(self, remark: _Remark) -> str:
        text = self._text(remark.start, remark.end)
        is_string = remark.kind == "doc" or text.startswith('"')
        return comments.unquoted(text) if is_string else comments.uncommented(text)

    def _extent(self, region: Region) -> tuple[int, int]:
        """Return a definition's byte range, with its decorators and the doc comment above it."""
        start = first = self._with_lead(region.start)
        for index in range(bisect_right(self._ends, start) - 1, -1, -1):
            remark = self._remarks[index]
            allow_gap = remark.start > 0 and start == first
            if not (remark.alone and self._is_above(remark, start, allow_gap)):
                break
            if remark.kind == "doc":
                break  # the docstring of what surrounds it
            if remark.kind == "comment" and comments.is_documentation(self._words(remark)):
                self._docs[remark.start] = remark
            start = remark.start
        tail = _TAIL.match(self._source, region.end)
        ends_line = self._source[region.end - 1] == 10
        return start, tail.end() if tail and not ends_line else region.end

    def _is_above(self, remark: _Remark, start: int, allow_gap: bool) -> bool:
        """Whether the remark is directly above `start`. A block comment may be one line off."""
        if _ADJACENT.fullmatch(self._source, remark.end, start):
            return True
        if not (allow_gap and self._source.startswith(b"/*", remark.start)):
            return False
        is_banner = _BANNER.search(self._source, remark.start + 3, remark.end - 2)
        return not is_banner and bool(_ONE_LINE_OFF.fullmatch(self._source, remark.end, start))

    def _find_file_doc(self) -> None:
        """Record the first comment after the licence as the file's documentation."""
        position = 0
        for remark in self._remarks:
            opens_file = _PREAMBLE.fullmatch(self._source, position, remark.start)
            if remark.kind != "comment" or not opens_file:
                return
            if comments.is_documentation(self._words(remark)):
                self._docs[remark.start] = remark
                return
            position = remark.end

    def items(self) -> Iterator[Item]:
        text: dict[str, list[Block]] = defaultdict(list)
        cuts = []
        asides = []
        for remark in self._remarks:
            holder = self.holder_at(remark.start)
            is_own_docstring = remark.kind == "doc" and self._is_own(remark, holder)
            if remark.start in self._docs or is_own_docstring:
                line = self.line(remark.start)
                text[holder.symbol] += doc_blocks(self._words(remark), line, self._language)
                cuts.append(remark)
            elif remark.kind != "prefix" and comments.is_notable(words := self._words(remark)):
                asides.append((holder.symbol, comments.aside(words, self.line(remark.start))))
        for symbol, block in (*asides, *self._code(cuts)):
            text[symbol].append(block)
        yield Item(
            "file", place="L1", properties={"language": self._language}, text=tuple(text[""])
        )
        groups: dict[str, list[Region]] = defaultdict(list)
        for region in self._shown:
            if region.kind != "extension":
                groups[region.symbol].append(region)
        for symbol, regions in groups.items():
            yield self._item(regions, tuple(text[symbol]))

    def _is_own(self, docstring: _Remark, holder: Region) -> bool:
        """Whether it documents `holder`. A nested function's docstring stays in the code."""
        return not self._outline.at(docstring.start).nested or holder.kind == "file"

    def _code(self, cuts: list[_Remark]) -> Iterator[tuple[str, Block]]:
        source, parts = self._source, self._parts
        cuts = cuts[::-1]
        for start, end, region in zip(parts.starts, parts.starts[1:], parts.regions, strict=False):
            pieces = []
            while cuts and cuts[-1].start < end:
                cut = cuts.pop()
                pieces.append((start, cut.start))
                start = cut.end
            for left, right in (*pieces, (start, end)):
                if left < right and not _ONLY_CLOSERS.fullmatch(source, left, right):
                    yield region.symbol, self._code_block(left, right, region)

    def _code_block(self, start: int, end: int, region: Region) -> Block:
        text = self._text(start, end).rstrip()
        first = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
        line = self.line(start) + text.count("\n", 0, first)
        text = self._outdented(text[first:], region)
        return Block("code", text, f"L{line}", language=self._language)

    def _outdented(self, text: str, region: Region) -> str:
        lead = self._text(self._with_lead(region.start), region.start)
        indent = lead[: len(lead) - len(lead.lstrip())]
        return text.removeprefix(indent).replace("\n" + indent, "\n") if indent else text

    def _item(self, regions: list[Region], text: tuple[Block, ...]) -> Item:
        main = min(regions, key=lambda region: region.kind != "class")
        name = main.first("name")
        place = f"L{self.line(name.start_byte if name else main.start)}"
        signatures = dict.fromkeys(map(self._signature, regions[:_MOST_SIGNATURES]))
        return Item(
            "class" if main.kind == "class" else "function",
            main.symbol,
            main.symbol,
            place,
            properties={"language": self._language},
            summary=(Block("code", "\n".join(signatures), place, language=self._language),),
            text=text,
        )

    def _signature(self, region: Region) -> str:
        start, body = self._with_lead(region.start), region.first("body")
        end = body.start_byte if body else region.end
        for index in range(bisect_right(self._ends, end) - 1, -1, -1):
            remark = self._remarks[index]
            if remark.start <= start or self._source[remark.end : end].strip():
                break
            end = remark.start
        text = self._text(start, min(end, start + 2 * _LONGEST_SIGNATURE))
        if not body:
            text = _heading(text)
        text = text.rstrip().removesuffix("=>").rstrip("{:;= \t\n")
        return shorten(dedent(text) if "\n" in text else text.lstrip(), _LONGEST_SIGNATURE)


def _heading(definition: str) -> str:
    """Return a definition's first line, continued until its parentheses close."""
    lines, depth = [], 0
    for line in definition.split("\n"):
        lines.append(line)
        depth += line.count("(") - line.count(")")
        if depth <= 0 and not line.lstrip().startswith(("@", "[", "#[")):
            break
    return "\n".join(lines)
