"""Converts an HTML tree to blocks of Markdown, each with the line that it starts on."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from msgspec import structs

from vaultgraph.extract.html.inline import BLOCK_TAGS, BREAK, PERMALINKS, Inline, joined, pipe_table
from vaultgraph.extract.html.tree import PICTURE, Element, text_of
from vaultgraph.facts import Block
from vaultgraph.text.markup import links_in
from vaultgraph.text.normalize import clean, one_line

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight-source|highlight)-([\w+#]+)")
_BLOCK_SYNTAX = re.compile(r"^(?:(\d+)(?=[.)] )|(?=[-+] |#{1,6} |>|[-=~]{3}))")
_WIDEST_SPAN = 50
# What programs fill in as a picture's alt text: its file's name, or a word that says nothing.
_NO_DESCRIPTION = re.compile(r".*\.[a-z]{3,4}|(?:image|picture|graphic|cover)?[\s\d]*", re.I)


def caption(alt: str) -> str:
    words = one_line(clean(alt))
    return "" if _NO_DESCRIPTION.fullmatch(words) else f"Picture: {words}"


@dataclass(frozen=True, slots=True)
class Renderer:
    inline: Inline
    lines_before: int = 0

    def render(self, root: Element) -> list[Block]:
        try:
            blocks = list(self._block(root))
        except RecursionError:  # hundreds of unclosed tags
            blocks = [Block("prose", one_line(" ".join(root.itertext())), self._place(root))]
        # Character references can produce any character, so the text is cleaned again.
        cleaned = [structs.replace(block, text=clean(block.text)) for block in blocks]
        return [
            block
            for block, after in zip_longest(cleaned, cleaned[1:])
            if (block.text.strip() or block.kind == "crop")
            # Alt text is often a copy of the caption below it.
            and not (block.kind == "aside" and after and block.text == caption(after.text))
        ]

    def _place(self, element: Element, lines_after: int = 0) -> str:
        return f"L{self.lines_before + (element.sourceline or 1) + lines_after}"

    def _block(self, element: Element) -> Iterator[Block]:
        tag = element.tag
        if tag in _HEADINGS:
            yield from self._heading(element)
        elif tag == "pre":
            yield from self._code(element)
        elif tag in ("ul", "ol"):
            yield from self._list(element)
        elif tag == "blockquote":
            for block in self._flow(element):
                yield _prefixed(block, "> ", "> ")
        elif tag == PICTURE and self.inline.web_only:
            place = self._place(element)
            yield Block("crop", "", place, area=(int(element.get("member")),))
            if words := caption(element.get("alt")):
                yield Block("aside", words, place)
        elif tag == "table":
            yield from self._table(element)
        else:
            yield from self._flow(element)

    def _flow(self, element: Element) -> Iterator[Block]:
        """Render mixed content. Text and inline elements between child blocks become paragraphs."""
        run = [self.inline.text(element.text)]
        place = self._place(element, _leading_lines(element.text))
        for child in element:
            if _is_block(child):
                yield from self._paragraphs(joined(run), place)
                yield from self._block(child)
                last = max(child.iter(), key=lambda inner: inner.sourceline or 0)
                run, place = [], self._place(last, _leading_lines(child.tail))
            else:
                if not any(part.strip() for part in run):
                    place = self._place(child)
                run.append(self.inline.element(child))
            run.append(self.inline.text(child.tail))
        yield from self._paragraphs(joined(run), place)

    def _paragraphs(self, text: str, place: str) -> Iterator[Block]:
        for paragraph in re.split(f"{BREAK}(?: *{BREAK})+", text):
            lines = list(filter(None, map(one_line, paragraph.split(BREAK))))
            if not self.inline.in_markdown:
                lines = [_BLOCK_SYNTAX.sub(r"\1\\", line, count=1) for line in lines]
            if lines:
                yield Block("markdown", "  \n".join(lines), place)

    def _heading(self, element: Element) -> Iterator[Block]:
        for anchor in list(element.iter("a")):
            if text_of(anchor) in PERMALINKS:
                anchor.drop_tree()
        markdown = one_line(self.inline.content(element))
        for line_break in element.iter("br"):
            line_break.tail = f" {line_break.tail or ''}"
        if text := text_of(element):
            yield Block("heading", text, self._place(element), _HEADINGS[element.tag])
        if links := [markdown[link.start : link.end] for link in links_in(markdown)]:
            yield Block("markdown", " ".join(links), self._place(element))

    def _code(self, element: Element) -> Iterator[Block]:
        for line_break in element.iter("br"):
            line_break.tail = f"\n{line_break.tail or ''}"
        around = [*element.iter("code"), element, *list(element.iterancestors())[:2]]
        language = _LANGUAGE.search(" ".join(near.get("class", "") for near in around))
        code = element.text_content()
        if code.strip():
            place = self._place(element, _leading_lines(code))
            text = textwrap.dedent(code).strip("\n").rstrip()
            yield Block("code", text, place, language=language[1] if language else "")

    def _list(self, element: Element) -> Iterator[Block]:
        """Yield a block for each entry, so that each reference in a long list has its own place."""
        start = element.get("start", "")
        number = int(start) if start.isdecimal() and len(start) < 9 else 1
        if any(child.tag != "li" for child in element) and element.find("li") is None:
            yield from self._flow(element)
            return
        for entry in element:
            marker = f"{number}. " if element.tag == "ol" else "- "
            number += entry.tag == "li"
            indent = " " * len(marker)
            parts: list[Block] = []
            for block in self._block(entry):
                if not parts:
                    parts.append(_prefixed(block, marker, indent))
                elif block.kind == "markdown" and len(parts) == 1 and parts[0].kind == "markdown":
                    gap = "\n" if re.match(r"- |1\. ", block.text) else "\n\n"
                    more = _prefixed(block, indent, indent).text
                    parts[0] = structs.replace(parts[0], text=f"{parts[0].text}{gap}{more}")
                else:
                    parts.append(block)
            yield from parts

    def _table(self, element: Element) -> Iterator[Block]:
        rows = element.xpath("tr | thead/tr | tbody/tr | tfoot/tr")
        cells = [row.xpath("td | th") for row in rows]
        if _is_layout(element, cells):
            yield from self._flow(element)
            return
        for caption in element.findall("caption"):
            yield from self._flow(caption)
        if grid := [row for row in self._grid(cells) if any(row)]:
            yield Block("markdown", pipe_table(grid), self._place(element))

    def _grid(self, cells: list[list[Element]]) -> Iterator[list[str]]:
        """Yield rows of text, padded with empty cells so that spanning cells shift no columns."""
        covered_until: dict[int, int] = {}
        for number, row in enumerate(cells):
            texts: list[str] = []
            for cell in row:
                while covered_until.get(len(texts), 0) > number:
                    texts.append("")
                text = re.sub(r"(?<!\\)\|", r"\\|", one_line(self.inline.content(cell)))
                for column in range(_span(cell, "colspan")):
                    covered_until[len(texts)] = number + _span(cell, "rowspan")
                    texts.append("" if column else text)
            yield texts


def _is_block(element: Element) -> bool:
    if element.tag in BLOCK_TAGS:
        return True
    if not len(element) or (element.tag == "a" and element.get("href")):
        return False
    return any(inner.tag in BLOCK_TAGS for inner in element.iterdescendants())


def _is_layout(table: Element, cells: list[list[Element]]) -> bool:
    """Whether the table is used for page layout rather than for data."""
    return (
        len(cells) < 2
        or max(map(len, cells)) < 2
        or table.get("role") == "presentation"
        or bool(table.xpath(".//table | .//pre | .//h1 | .//h2 | .//h3"))
        or any(len(cell.text_content()) > 1500 for row in cells for cell in row)
    )


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "")[:3]
    return min(max(int(written), 1), _WIDEST_SPAN) if written.isdecimal() else 1


def _leading_lines(text: str | None) -> int:
    text = text or ""
    return text.count("\n", 0, len(text) - len(text.lstrip()))


def _prefixed(block: Block, first: str, rest: str) -> Block:
    if block.kind != "markdown":
        return block
    return structs.replace(block, text=first + block.text.replace("\n", f"\n{rest}"))
