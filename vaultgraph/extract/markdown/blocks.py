"""Splits the body of a Markdown file into blocks, keeping their line numbers."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from msgspec import structs

from vaultgraph.extract.html.blocks import Renderer
from vaultgraph.extract.html.inline import BREAK, Inline, as_label, link
from vaultgraph.extract.html.tree import check_nesting, parse, tidy
from vaultgraph.extract.markdown.inline import TAG, Converter, as_html, label_key, plain_text
from vaultgraph.extract.nesting import check_markdown
from vaultgraph.facts import Block
from vaultgraph.limits import Limits
from vaultgraph.text.markup import links_in

_STARTS_WITH_TAG = re.compile(rf"\s*(?:{TAG}|<!--|<(?:div|p|img|table|iframe)\b)", re.I)
_MARKDOWN_BLOCK = re.compile(r" {0,3}(?:#{1,6} |```|~~~|[-*+] |\d+\. |> |\||\$\$|\[[^\]]+\]: )")
_RUNS_TO_CLOSING_TAG = re.compile(r"<(table|pre|script|style|svg|iframe)\b|<!--", re.IGNORECASE)
_HEADING_ID = re.compile(r"\s*\{[#:][^{}]*\}$")
_QUOTE_MARKS = " \t>"
_LONGEST_ELEMENT = 2000


def body_blocks(lines: list[str], limits: Limits) -> list[Block]:
    check_markdown(lines, limits)
    tokens = _parser().parse("\n".join(lines))
    converter = Converter(limits)
    definitions = [token for token in tokens if token.type == "definition"]
    for token in definitions:
        converter.definitions.setdefault(label_key(token.meta["label"]), token.meta["url"])
    blocks = list(_blocks(lines, tokens, converter))
    for token in definitions:  # keep the URLs of unused link definitions too
        label, url = token.meta["label"], token.meta["url"]
        if label_key(label) not in converter.used and "://" in url and token.map:
            blocks.append(Block("markdown", link(as_label(label), url), f"L{token.map[0] + 1}"))
    return blocks


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 100})
    parser.enable("table").use(footnote_plugin, inline=False, move_to_end=False)
    parser.disable(["inline", "text_join"])
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", _html, {"alt": interrupts})
    parser.block.ruler.before("fence", "formula", _formula, {"alt": interrupts})
    # Addresses stay as written; the vault decides which of them become links.
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    return parser


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] : state.eMarks[number]]


def _formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a display formula, so that a line such as `=` or `- x` is not read as Markdown."""
    opening = _line(state, start).strip()
    if not opening.startswith("$$") or opening.count("$$") != 1 or state.is_code_block(start):
        return False
    for number in range(start + 1, end):
        if state.isEmpty(number):
            break
        if "$$" in _line(state, number):
            if not silent:
                state.line = number + 1
                state.push("formula", "", 0).map = [start, state.line]
            return True
    return False


def _html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse an HTML block, allowing blank lines inside it and Markdown right after it."""
    if state.level or not _STARTS_WITH_TAG.match(_line(state, start)):
        return False
    if not html_block(state, start, end, silent):
        return False
    if silent:
        return True
    number = start
    while number < end:
        number = _closing_line(state, number, end) + 1
        following = state.skipEmptyLines(number)
        if following >= end or _MARKDOWN_BLOCK.match(_line(state, following)):
            break
        line = _line(state, following)
        if following > number and not (line[0].isspace() and _STARTS_WITH_TAG.match(line)):
            break
        if _line(state, number - 1).rstrip().endswith("-->") and "<" not in line:
            break
        number = following
    state.line = number
    state.tokens[-1].map = [start, number]
    return True


def _closing_line(state: StateBlock, start: int, end: int) -> int:
    if opening := _RUNS_TO_CLOSING_TAG.search(_line(state, start)):
        closing = f"</{opening[1].lower()}" if opening[1] else "-->"
        for number in range(start, min(end, start + _LONGEST_ELEMENT)):
            if closing in _line(state, number).lower():
                return number
    return start


def _blocks(lines: list[str], tokens: list[Token], converter: Converter) -> Iterator[Block]:
    start = 0  # of the lines that are in no block yet
    for index, token in enumerate(tokens):
        if not token.map or token.map[0] < start:
            continue
        first, last = token.map
        special = _converted_blocks(token, tokens[index + 1 : index + 2], lines, converter)
        if special is not None or (token.level == 0 and first and not lines[first - 1].strip()):
            yield from _markdown(lines[start:first], start, converter)
            yield from special or ()
            start = first if special is None else last
    yield from _markdown(lines[start:], start, converter)


def _converted_blocks(
    token: Token, following: list[Token], lines: list[str], converter: Converter
) -> list[Block] | None:
    """Return the blocks for code, headings and HTML, or None for a token kept as written."""
    first, last = token.map or (0, 0)
    if token.type in ("fence", "code_block"):
        language = re.match(r"[{.\s]*([\w+#-]*)", token.info)
        place = f"L{first + 1 + (token.type == 'fence')}"
        code = Block("code", token.content.rstrip(), place, 0, language[1] if language else "")
        if code.language == "math" and code.text:
            return [Block("markdown", f"$$\n{code.text}\n$$", f"L{first + 1}")]
        return [code] if code.text else []
    if token.type == "heading_open" and token.level == 0:
        text = converter.convert(_HEADING_ID.sub("", following[0].content))
        return _heading(text.replace(BREAK, " "), int(token.tag[1]), f"L{first + 1}")
    if token.type == "html_block":
        return _html_blocks("\n".join(lines[first:last]), first, converter)
    return [] if token.type == "definition" else None


def _heading(markdown: str, level: int, place: str) -> list[Block]:
    found = list(links_in(markdown))
    words = markdown
    for picture in reversed(found):  # badges are no part of a title
        if picture.embed:
            twin = next((f for f in found if f.start == picture.end + 1), None)
            end = twin.end if twin and twin.label in (picture.label, "link") else picture.end
            words = words[: picture.start] + words[end:]
    text = plain_text(words)
    links = " ".join(markdown[each.start : each.end] for each in found)
    blocks = [Block("heading", text, place, level), Block("markdown", links, place)]
    return [block for block in blocks if block.text]


def _html_blocks(html: str, lines_before: int, converter: Converter) -> list[Block]:
    root = parse(f"<body>{as_html(html)}")
    if root is None:
        return []
    check_nesting(root, converter.limits)
    tidy(root)
    return [
        structs.replace(block, text=converter.convert(block.text).replace(BREAK, " "))
        if block.kind == "markdown" and converter.definitions
        else block
        for block in Renderer(Inline(in_markdown=True), lines_before).render(root.body)
    ]


def _markdown(lines: list[str], lines_before: int, converter: Converter) -> Iterator[Block]:
    if not any(line.strip() for line in lines):
        return
    converted = converter.convert("\n".join(lines)).split("\n")
    filled = [number for number, line in enumerate(converted) if line.strip(_QUOTE_MARKS + BREAK)]
    if filled:
        kept = _dedented(converted[filled[0] : filled[-1] + 1])
        text = "\n".join(map(_with_breaks, kept)).rstrip()
        yield Block("markdown", text, f"L{lines_before + filled[0] + 1}")


def _dedented(lines: list[str]) -> Iterator[str]:
    """Remove the indent of text after a list's code block, which would now read as code."""
    margin = len(lines[0])
    for line in lines:
        if line.strip():
            margin = min(margin, len(line) - len(line.lstrip()))
        yield line[margin:]


def _with_breaks(line: str) -> str:
    """Turn a final `<br>` into a hard break, and others into spaces to keep line numbers."""
    if line.rstrip(" ").endswith(BREAK):
        line = line.rstrip(" " + BREAK) + "  "
    return line.replace(BREAK, " ")
