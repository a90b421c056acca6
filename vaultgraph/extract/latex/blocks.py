"""Converts the body of a LaTeX file to blocks, each with the line that it starts on."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from msgspec import structs
from pylatexenc.latexwalker import LatexCharsNode, LatexCommentNode, LatexGroupNode, LatexMathNode

from vaultgraph.extract.html.inline import Inline, joined, link, pipe_table
from vaultgraph.extract.latex import inline
from vaultgraph.extract.latex.inline import SECTIONS, Node, macro_name
from vaultgraph.extract.latex.preprocess import LISTINGS
from vaultgraph.extract.markdown.inline import plain_text
from vaultgraph.facts import Block
from vaultgraph.text.normalize import clean, one_line

_FORMULAS = {
    "equation": "", "displaymath": "", "math": "", "align": "aligned", "flalign": "aligned",
    "eqnarray": "aligned", "gather": "gathered", "multline": "gathered",
}  # fmt: skip
_STATEMENTS = re.compile(r"theorem|lemma|proposition|corollary|definition|proof|remark|example")
_DRAWINGS = ("tikzpicture", "picture", "pspicture", "filecontents", "CCSXML")
_PICTURE = re.compile(r"[^{}\\#]+\.(?:png|jpe?g)", re.IGNORECASE)
_BLANK_LINE = re.compile(r"(\n[ \t]*\n\s*)")


def plain(nodes: Iterable[Node]) -> str:
    return plain_text(clean(inline.markdown(nodes)))


def environment_name(node: Node) -> str:
    return str(getattr(node, "environmentname", "")).rstrip("*")


class LatexBody:
    def __init__(self, source: str, code: list[Block]) -> None:
        self._line_ends = [match.start() for match in re.finditer("\n", source)]
        self._code = {block.place: block for block in code}
        self.abstract: list[Block] = []

    def blocks(self, nodes: Iterable[Node]) -> Iterator[Block]:
        run: list[str] = []
        piece: str | list[Block]
        start = 0
        for position, piece in chain(self._pieces(nodes), [(0, list[Block]())]):
            if isinstance(piece, str):
                if run or piece.strip():
                    start = start if run else position
                    run.append(piece)
                continue
            if text := one_line(clean(joined(run))):
                yield Block("markdown", re.sub(r"^(?=[#>+-])", r"\\", text), self._place(start))
            run = []
            yield from (block for block in piece if block.text.strip())

    def _place(self, position: int) -> str:
        return f"L{bisect_left(self._line_ends, position) + 1}"

    def _pieces(self, nodes: Iterable[Node]) -> Iterator[tuple[int, str | list[Block]]]:
        """Yield (position, piece): a string of running text, or blocks that end the paragraph."""
        for node in filter(None, nodes):
            if isinstance(node, LatexCharsNode):
                position = node.pos
                for number, part in enumerate(_BLANK_LINE.split(node.chars)):
                    indent = len(part) - len(part.lstrip())
                    yield position + indent, [] if number % 2 else inline.running_text(part)
                    position += len(part)
            elif isinstance(node, LatexCommentNode):
                continue
            elif macro_name(node) == "hypertarget":  # pandoc puts each heading in one
                yield from self._pieces(inline.content(node))
            elif isinstance(node, LatexGroupNode) and any(map(environment_name, node.nodelist)):
                yield from self._pieces(node.nodelist)
            else:
                blocks = self._structure(node)
                yield node.pos, inline.markdown([node]) if blocks is None else blocks

    def _structure(self, node: Node) -> list[Block] | None:
        name, place = macro_name(node), self._place(node.pos)
        if name in SECTIONS or name == "frametitle":
            level = SECTIONS.index(name) + 1 if name in SECTIONS else 4
            return [Block("heading", plain(inline.content(node)), place, level)]
        if name == "caption":
            return [Block("aside", plain(inline.content(node)), place)]
        if name == "includegraphics":
            file = one_line(inline.written(inline.content(node)))
            shown = _PICTURE.fullmatch(file)
            return [Block("markdown", link("", file, embed=True), place)] if shown else None
        if name == "par":
            return []
        if name == "vaultgraphcode":
            return [self._code[place]] if place in self._code else []
        if name == "resizebox":
            return list(self.blocks(inline.content(node)))
        if isinstance(node, LatexMathNode) and node.displaytype == "display":
            return [Block("markdown", inline.markdown([node]), place)]
        return list(self._environment(node, place)) if environment_name(node) else None

    def _environment(self, node: Node, place: str) -> Iterator[Block]:
        name, nodes = environment_name(node), list(filter(None, node.nodelist))
        if name in _FORMULAS:
            tex = inline.written(nodes)
            if name == "eqnarray":
                tex = re.sub(r"&([^&\n]{1,12})&", r"&\1 ", tex)
            if inner := _FORMULAS[name]:
                tex = rf"\begin{{{inner}}}{tex}\end{{{inner}}}"
            yield Block("markdown", inline.formula(tex, "$$"), place)
        elif name in ("itemize", "enumerate", "description"):
            yield from self._list(nodes, numbered=name == "enumerate")
        elif name.startswith("tabular") or name == "longtable":
            yield Block("markdown", _table(nodes), place)
        elif name == "thebibliography":
            yield Block("heading", "References", place, SECTIONS.index("section") + 1)
            for mark, entry in _split(nodes, lambda node: macro_name(node) == "bibitem")[1:]:
                key = one_line(inline.written(inline.content(mark)))
                yield Block("item", f"[{key}] {plain(entry)}", self._place(mark.pos))
        elif name == "abstract":
            self.abstract = list(self.blocks(nodes))
            yield Block("heading", "Abstract", place, SECTIONS.index("section") + 1)
            yield from self.abstract
        elif name in ("quote", "quotation"):
            for block in self.blocks(nodes):
                yield from _prefixed("> " * ("\n" not in block.text), [block])
        elif name not in _DRAWINGS:
            label = f"**{name.capitalize()}.** " if _STATEMENTS.fullmatch(name) else ""
            yield from _prefixed(label, list(self.blocks(nodes)))

    def _list(self, nodes: list[Node], numbered: bool) -> Iterator[Block]:
        entries = _split(nodes, lambda node: macro_name(node) == "item")[1:]
        for number, (mark, entry) in enumerate(entries, 1):
            term = plain(inline.content(mark))
            marker = f"{number}. " if numbered else "- "
            label = f"**{Inline().text(term)}** " if term else ""
            blocks = _prefixed(marker + label, list(self.blocks(entry)))
            while blocks[1:] and blocks[0].kind == blocks[1].kind == "markdown":
                inner = textwrap.indent(blocks.pop(1).text, " " * (len(str(number)) + 2))
                blocks[0] = structs.replace(blocks[0], text=f"{blocks[0].text}\n{inner}")
            yield from blocks


def set_code_aside(source: str) -> tuple[str, list[Block]]:
    """Replace code listings, which would confuse the parser, with a macro, and return them too."""
    code: list[Block] = []
    line, counted = 1, 0

    def marked(match: re.Match[str]) -> str:
        nonlocal line, counted
        line, counted = line + source.count("\n", counted, match.start()), match.start()
        named = re.search(r"(?:language=|^\{|\]\{)(\w+)", match[2])
        text = textwrap.dedent(match[3]).strip("\n").rstrip()
        code.append(Block("code", text, f"L{line}", language=named[1].lower() if named else ""))
        return r"\vaultgraphcode{}" + "%\n" * match[0].count("\n")

    listing = (
        rf"\\begin\{{({LISTINGS})\}}((?:\[[^\]]*\])?(?:\{{\w+\}})?)"
        r"(.*?)(?:\\end\{\1\}|\Z)"
    )
    return re.sub(listing, marked, source, flags=re.DOTALL), code


def _prefixed(lead: str, blocks: list[Block]) -> list[Block]:
    if blocks and blocks[0].kind == "markdown":
        blocks[0] = structs.replace(blocks[0], text=lead + blocks[0].text)
    return blocks


def _split(nodes: list[Node], is_mark: Callable[[Node], bool]) -> list[tuple[Node, list[Node]]]:
    """Split at the marks, into pairs of a mark and the nodes after it. The first has no mark."""
    parts: list[tuple[Node, list[Node]]] = [(None, [])]
    for node in nodes:
        if is_mark(node):
            parts.append((node, []))
        else:
            parts[-1][1].append(node)
    return parts


def _table(nodes: list[Node]) -> str:
    rows = [_cells(row) for _, row in _split(nodes, lambda node: macro_name(node) == "\\")]
    if not (rows := [row for row in rows if any(row)]):
        return ""
    if rows[1:2] == rows[:1]:  # a long table gives its header again for the following pages
        del rows[1]
    return pipe_table(rows)


def _cells(row: list[Node]) -> list[str]:
    cells = []
    for _, cell in _split(row, lambda node: getattr(node, "specials_chars", "") == "&"):
        text = one_line(clean(inline.markdown(cell)))
        span = re.search(r"\\multicolumn\{(\d\d?)\}", inline.written(cell))
        cells += [re.sub(r"(?<!\\)\|", r"\\|", text)] + [""] * (int(span[1]) - 1 if span else 0)
    return cells
