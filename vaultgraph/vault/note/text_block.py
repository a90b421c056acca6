"""Renders a source's text as Markdown, and maps a note's lines back to places in the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec import structs

from vaultgraph.facts import Block
from vaultgraph.text.normalize import one_line
from vaultgraph.vault.crop_names import crop_names
from vaultgraph.vault.note.escape import InlineResolver, escape, escape_markdown, fence
from vaultgraph.vault.note.link_list import parse_place, place_label

_MARK = re.compile(r"\*(\[\[[^\]|]+#(?:page|t)=\d+\|[^\]]+\]\]|p\. \d+|\d+:\d\d)\*")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r"#{1,6} ")


class Paragraph(NamedTuple):
    kind: Literal["prose", "heading", "code", "mark"]
    line: int  # of its first line, counted from 0
    text: str  # as written, with any fences or hashes


def render_blocks(blocks: Sequence[Block], resolve: InlineResolver = lambda link: None) -> str:
    return "\n\n".join(_render(block, resolve, 0) for block in blocks)


def render_text(
    blocks: Sequence[Block],
    heading: str,
    attachment: str,
    resolve: InlineResolver,
    one_listing: bool,
    crop_stem: str = "",
) -> tuple[str, tuple[int, ...]]:
    """The text block, and the table of its lines that `State.lines` holds.

    With `one_listing`, code blocks that follow each other share a fence.
    """
    shift = 3 - min((block.level for block in blocks if block.kind == "heading"), default=3)
    crops, blocks = crop_names(crop_stem, blocks), _marks_first(blocks, 3 - shift)
    pieces = [f"## {heading}\n"] if heading else []
    line, lines, distance = len(pieces), list[int](), None
    mark, previous = "", ""
    for run in _runs(blocks, one_listing):
        block = (
            structs.replace(run[0], text="\n".join(part.text for part in run))
            if run[1:]
            else run[0]
        )
        text = f"![[{crops[block]}]]" if block.kind == "crop" else _render(block, resolve, shift)
        if not text.strip():
            continue
        is_listed = block.kind == previous and previous in ("item", "mark")
        lead = "" if not previous or is_listed else "\n"
        if block.place[:1] in ("p", "t") and block.place != mark:
            mark = block.place
            gap = "\n" if previous else ""
            lead = f"{gap}*{place_label(mark, attachment)}*\n\n"
        line += lead.count("\n")
        at = line + (block.kind == "code")
        for part in run if block.place[:1] == "L" else ():
            if int(part.place[1:]) - at != distance:
                distance = int(part.place[1:]) - at
                lines += [at, at + distance]
            at += part.text.count("\n") + 1
        pieces.append(f"{lead}{text}\n")
        line += text.count("\n") + 1
        previous = block.kind
    return "".join(pieces) if previous else "", tuple(lines)


def source_line(lines: Sequence[int], line: int) -> str:
    """The place in the source of a line of the text block."""
    if not lines:
        return ""
    at = max(0, bisect_right(lines[::2], line) - 1) * 2
    return f"L{max(1, lines[at + 1] + line - lines[at])}"


def mark_place(paragraph: Paragraph) -> str:
    return parse_place(paragraph.text.strip().strip("*"))


def paragraphs(markdown: str) -> Iterator[Paragraph]:
    held: list[str] = []
    start, closer = 0, ""
    for number, line in enumerate([*markdown.split("\n"), None]):
        if closer and line is not None:
            held.append(line)
            if line.strip().startswith(closer) and not line.strip().strip(closer[0]):
                yield Paragraph("code", start, "\n".join(held))
                held, closer = [], ""
            continue
        line = line or ""
        opener = _FENCE.match(line)
        is_heading = line[:1] == "#" and _HEADING.match(line)
        is_mark = line[:1] == "*" and _MARK.fullmatch(line.rstrip())
        if held and (opener or is_heading or is_mark or not line.strip()):
            yield Paragraph("code" if closer else "prose", start, "\n".join(held))
            held = []
        if is_heading or is_mark:
            yield Paragraph("heading" if is_heading else "mark", number, line)
        elif line.strip():
            start = start if held else number
            held.append(line)
            closer = opener[1] if opener else ""


def _marks_first(blocks: Sequence[Block], level: int) -> Sequence[Block]:
    marks = [block for block in blocks if block.kind == "mark"]
    if not marks:
        return blocks
    rest = [block for block in blocks if block.kind != "mark"]
    # Some heading must end the section, or search would take the text for highlighted.
    if rest and rest[0].kind != "heading":
        rest.insert(0, Block("heading", "Full text", level=level))
    return [Block("heading", "Highlights", level=level), *marks, *rest]


def _runs(blocks: Sequence[Block], one_listing: bool) -> Iterator[list[Block]]:
    for is_code, group in groupby(blocks, key=lambda block: one_listing and block.kind == "code"):
        run = list(group)
        yield from [run] if is_code else ([block] for block in run)


def _render(block: Block, resolve: InlineResolver, shift: int) -> str:
    text = block.text.strip("\n")
    match block.kind:
        case "code":
            return fence(text, block.language)
        case "markdown":
            return escape_markdown(text, resolve)
        case "heading":
            return f"{'#' * max(3, min(6, block.level + shift))} {escape(one_line(text))}"
        case "item":
            return f"- {escape(one_line(text))}"
        case "mark":
            words = block.marked and f"“{escape(one_line(block.marked))}”"
            comment = text and f"**Comment:** {escape(one_line(text))}"
            return f"- {words} {comment}" if words and comment else f"- {words or comment}"
        case "aside":
            return "> " + escape(text).replace("\n", "\n> ")
    return escape(text)
