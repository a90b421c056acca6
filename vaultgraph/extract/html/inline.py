"""Converts inline HTML to Markdown: emphasis, links, pictures and formulas."""

import re
from dataclasses import dataclass
from urllib.parse import urljoin

from vaultgraph.extract.html.tree import FORMULA, PICTURE, Element, text_of
from vaultgraph.text.normalize import one_line

# Stands for <br> until the block is known. Cleaned text never holds this character.
BREAK = "\u2028"
BLOCK_TAGS = frozenset({
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4",
    "h5", "h6", "header", "hgroup", "hr", "li", "main", "nav", "ol", "p", "pre", "section",
    "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul", PICTURE,
})  # fmt: skip
MARKS = {
    "b": "**", "strong": "**", "i": "*", "em": "*", "cite": "*", "del": "~~", "s": "~~",
    "strike": "~~", "mark": "==",
}  # fmt: skip
CODE_TAGS = frozenset({"code", "kbd", "tt", "samp"})
PERMALINKS = frozenset({"#", "¶", "§", "🔗", "↩", "↩︎"})
PLAYERS = frozenset({"iframe", "video", "audio", "embed", "object"})

_SPACE = re.compile(r"[ \t\n\r\f]+")
_FORMULA_OR_SYNTAX = re.compile(
    r"\\\((?P<inline>.{1,2000}?)\\\)|\\\[(?P<display>.{1,5000}?)\\\]"
    r"|(?P<dollars>\$\$[^$]{1,5000}\$\$|\$(?![\s$])[^$]{1,500}(?<![\s\\])\$(?!\d))"
    r"|(?P<environment>\\begin\{(?P<name>\w+\*?)\}.{1,5000}?\\end\{(?P=name)\})"
    r"|[*`]|(?<!\w)_|_(?!\w)|\[(?=\[)|(?<=\[)\[|(?<=\])\(|\\(?=[!-/:-@\[-`{-~])"
)
_SCRIPTS = {
    "sup": ("0123456789+-−n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ"),
    "sub": ("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}
_NO_ADDRESS = ("#", "javascript:", "data:", "blob:", "about:", "vbscript:")
# Where browsers put the pictures of a page that they save.
_SAVED_BESIDE = re.compile(r"(?:\./)?[^/:]+[_.-](?:files|Dateien|fichiers|archivos)/")


def link(label: str, target: str, embed: bool = False) -> str:
    """Return a Markdown link in the form that `text.markup` reads."""
    target = one_line(target).replace("<", "%3C").replace(">", "%3E")
    if re.search(r"[\s()]", target):
        target = f"<{target}>"
    return f"{'!' * embed}[{label}]({target})"


def joined(parts: list[str]) -> str:
    """Join the parts, with a space between "!" and a link, which would otherwise be an image."""
    parts = list(filter(None, parts))
    for number in range(1, len(parts)):
        if parts[number][0] == "[" and parts[number - 1][-1] == "!":
            parts[number] = f" {parts[number]}"
    return "".join(parts)


def as_label(text: str) -> str:
    return re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", one_line(text))


def wrapped(text: str, before: str, after: str) -> str:
    """Put `text` between two marks, with its outer spaces outside them as Markdown requires."""
    core = text.strip()
    return text.replace(core, f"{before}{core}{after}", 1) if core else text


def code_span(code: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
    pad = " " if "`" in code else ""
    return f"{ticks}{pad}{code}{pad}{ticks}" if code else ""


def pipe_table(rows: list[list[str]]) -> str:
    """Write rows of escaped cells as a Markdown table, with the first as its header."""
    width = max(map(len, rows))
    rows = [rows[0], ["---"] * width, *rows[1:]]
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows)


def raised_or_lowered(tag: str, text: str) -> str:
    plain, shifted = _SCRIPTS[tag]
    if all(character in plain for character in text):
        return text.translate(str.maketrans(plain, shifted))
    return text


@dataclass(frozen=True, slots=True)
class Inline:
    base: str = ""  # the address that relative links start from
    in_markdown: bool = False  # the text between the tags is Markdown already
    web_only: bool = False  # drop other links: they point into a zip container

    def text(self, text: str | None) -> str:
        text = _SPACE.sub(" ", text or "")
        return text if self.in_markdown else _FORMULA_OR_SYNTAX.sub(_formula_or_escape, text)

    def content(self, element: Element) -> str:
        parts = [self.text(element.text)]
        for child in element:
            parts += self.element(child), self.text(child.tail)
        return joined(parts)

    def element(self, element: Element) -> str:
        tag = element.tag
        if tag == FORMULA:
            return str(element.text)
        if tag == "br":
            return BREAK
        if tag in ("img", "image"):  # browsers take both
            return self._picture(element)
        if tag in PLAYERS:
            return self._player(element)
        if tag == "input" and element.get("type") == "checkbox":
            return "[ ] " if element.get("checked") is None else "[x] "
        if (tag in CODE_TAGS or tag == "pre") and element.find(".//a[@href]") is None:
            return code_span(text_of(element))
        content = self.content(element)
        if tag == "a":
            return self._anchor(element, content)
        if tag in MARKS and BREAK not in content and not content.strip().startswith(MARKS[tag]):
            return wrapped(content, MARKS[tag], MARKS[tag])
        if tag in _SCRIPTS:
            return raised_or_lowered(tag, content)
        if tag == "q":
            return wrapped(content, "“", "”")
        return f" {content} " if tag in BLOCK_TAGS else content

    def address(self, written: str | None) -> str:
        address = (written or "").strip()
        if address.lower().startswith(_NO_ADDRESS) or not address:
            return ""
        if self.web_only and not address.lower().startswith(("http://", "https://", "mailto:")):
            return ""
        if _SAVED_BESIDE.match(address):
            return address
        try:
            return urljoin(self.base or ("https:" if address.startswith("//") else ""), address)
        except ValueError:
            return ""

    def _anchor(self, element: Element, content: str) -> str:
        if content.strip() in PERMALINKS:
            return ""
        target = self.address(element.get("href"))
        if not content.strip() or not target:
            return content
        pictures = [self._picture(picture) for picture in element.iter("img")]
        label = as_label(text_of(element) if pictures else content)
        if pictures and not label:
            if any(target in picture for picture in pictures):
                return content
            label = as_label(element.find(".//img").get("alt", "")) or "link"
        # A picture inside a label would be hidden from the linker, so it goes first.
        whole = " ".join([*filter(None, pictures), link(label, target)])
        return content.replace(content.strip(), whole, 1)

    def _picture(self, element: Element) -> str:
        alt = as_label(element.get("alt", ""))
        if element.get("width") in ("0", "1"):  # a tracking pixel
            return ""
        written = [element.get(name, "") for name in ("src", "data-src", "data-original")]
        written += element.get("srcset", "").split()[:1]
        source = next(filter(None, map(self.address, written)), "")
        return link(alt, source, embed=True) if source else alt

    def _player(self, element: Element) -> str:
        sources = element.xpath("@src | @data | source/@src")
        target = self.address(sources[0]) if sources else ""
        label = as_label(element.get("title", "")) or as_label(target.partition("?")[0])
        return f" {link(label, target)} " if target else ""


def _formula_or_escape(match: re.Match[str]) -> str:
    if match["inline"]:
        return f"${match['inline'].strip()}$"
    if display := match["display"] or match["environment"]:
        return f"$${display.strip()}$$"
    return match["dollars"] or f"\\{match[0]}"
