"""Converts inline HTML and reference links to plain Markdown, keeping each line in place."""

import re
from dataclasses import dataclass, field
from html import escape, unescape

from vaultgraph.extract.html import inline
from vaultgraph.extract.html.inline import BLOCK_TAGS, BREAK, CODE_TAGS, MARKS, PLAYERS, Inline
from vaultgraph.extract.html.tree import check_nesting, parse, tidy
from vaultgraph.limits import Limits
from vaultgraph.text.markup import INLINE, as_link
from vaultgraph.text.normalize import clean, one_line

_OTHER_TAGS = {
    "a", "abbr", "big", "br", "button", "col", "colgroup", "font", "image", "img", "ins", "math",
    "noscript", "picture", "q", "script", "small", "source", "span", "style", "sub", "sup", "svg",
    "u", "wbr",
}  # fmt: skip
# Anything else in angle brackets is text, as in List<String> or <unk>.
_TAGS = "|".join(sorted(BLOCK_TAGS | CODE_TAGS | PLAYERS | MARKS.keys() | _OTHER_TAGS))
# Attributes need an equals sign, or "a<b and c>d" would hold a tag.
_ATTRIBUTES = r"""(?:\s[^<>=]*=(?:"[^"]*"|[^<>"])*+|\s+(?:open|controls))?\s*/?>"""
TAG = rf"</?(?P<name>{_TAGS}){_ATTRIBUTES}"
_WHOLE = "a|script|style|svg|math|iframe|video|audio|object|code|kbd|tt|samp|pre|sup|sub"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,500}"
_SYNTAX = re.compile(
    "|".join(
        (
            INLINE.pattern,
            r"(?P<comment><!--(?:(?!<!--)[\s\S])*?-->)",
            r"<(?P<auto>[a-zA-Z][\w+.-]+://[^\s<>]+|(?:mailto:)?[\w.+-]+@[\w-]+(?:\.[\w-]+)+)>",
            rf"(?P<whole>(?i:<(?P<outer>{_WHOLE}){_ATTRIBUTES}[\s\S]{{0,20000}}?</(?P=outer)\s*>))",
            rf"(?P<marked>(?i:<(?P<mark>{'|'.join(MARKS)}){_ATTRIBUTES}"
            r"(?P<inner>[\s\S]{0,5000}?)</(?P=mark)\s*>))",
            rf"(?P<tag>(?i:{TAG}))",
            # Links with a title in single quotes, or with spaces in or around a file's name.
            rf"(?P<loose>!?\[(?P<words>{_LABEL})\]\(\s*"
            r"(?P<path>[^\s()]{1,2000}|[^\n()'\"]{1,300}\.\w{2,4})"
            r"(?:\s+'[^'\n]*'|\s+=\d*x\d*)?\s*\))",
            rf"(?P<reference>!?\[(?P<shown>{_LABEL})\](?:\[(?P<key>[^\[\]]{{0,200}})\])?)",
            r"https?://[^\s<>\[\]\"`|]+",  # left alone: its &copy; is no entity
            r"(?P<entity>&(?:[a-zA-Z]{2,10}\d{0,2}|\#\d{1,7}|\#[xX][0-9a-fA-F]{1,6});)",
        )
    ),
    re.VERBOSE,
)
_PROTECTED = re.compile(rf"{INLINE.pattern}|(?P<tag>(?i:{TAG})|<!--)|<", re.VERBOSE)
_RAW_ELEMENT = re.compile(r"(<(script|style|pre|svg|math)\b.*?</\2\s*>)", re.DOTALL | re.IGNORECASE)
_EMPHASIS = re.compile(r"(\*{1,3}|(?<!\w)_{1,3}|~~|==)(?=\S)(.+?)(?<=\S)\1(?:(?<!_)|(?!\w))")
_TAG_OR_URL = re.compile(r"://\S+|(?<![^\s*(，。])#([\w/-]+)")


@dataclass(slots=True)
class Converter:
    limits: Limits = field(default_factory=Limits)
    # Link definitions by their normalised label, and the labels that the text has used.
    definitions: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)

    def convert(self, text: str) -> str:
        """Convert the text. `<br>` becomes `BREAK`, since its meaning depends on the block."""
        return _SYNTAX.sub(self._on_same_lines, text)

    def _on_same_lines(self, match: re.Match[str]) -> str:
        text = self._replacement(match)
        return text + "\n" * (match[0].count("\n") - text.count("\n"))

    def _replacement(self, match: re.Match[str]) -> str:
        if match["link"]:
            target = match["spaced"] or match["url"] or ""
            return self._link(match["label"], target, match[0]) if target else match[0]
        if match["loose"]:
            return self._link(match["words"], match["path"], match[0])
        if match["reference"]:
            key = label_key(match["key"] or match["shown"])
            if key not in self.definitions:
                opening = match[0].index("[") + 1
                return match[0][:opening] + self.convert(match[0][opening:])
            self.used.add(key)
            return self._link(match["shown"], self.definitions[key], match[0])
        if address := match["auto"]:
            scheme = "" if ":" in address else "mailto:"
            return inline.link(inline.as_label(address), scheme + address)
        if match["marked"]:
            mark = MARKS[match["mark"].lower()]
            return inline.wrapped(self.convert(match["inner"]), mark, mark)
        if match["tag"]:
            name = match["name"].lower()
            if name in ("img", "image", "br") or name in PLAYERS:
                return _from_html(match[0], self.limits)
            return " " if name in BLOCK_TAGS else ""
        if match["whole"]:
            return _from_html(match[0], self.limits)
        if match["entity"]:
            character = clean(unescape(match[0])).replace("\n", " ")
            return f"\\{character}" if character in tuple("*_[]`|#$") else character
        return "" if match["comment"] else match[0]

    def _link(self, label: str, target: str, written: str) -> str:
        label = self.convert(label).replace(BREAK, " ") if re.search(r"[<\[&]", label) else label
        # A picture inside a label would be hidden from the linker, so it goes first.
        pictures = [m[0] for m in INLINE.finditer(label) if m["link"] and m[0].startswith("!")]
        if pictures:
            label = inline.as_label(plain_text(label)) or "link"
        return " ".join([*pictures, inline.link(label, target, written.startswith("!"))])


def label_key(label: str) -> str:
    return one_line(label).casefold()


def as_html(markdown: str) -> str:
    """Escape the angle brackets that are not part of a tag, so that the text parses as HTML."""

    def protect(match: re.Match[str]) -> str:
        if match["tag"]:
            return match[0]
        if match["code"] or match["math"] or match[0] == "<":
            return escape(match[0], quote=False)
        return match[0].replace("](<", "](&lt;")

    parts = _RAW_ELEMENT.split(markdown)
    texts = [_PROTECTED.sub(protect, text) for text in parts[::3]]
    return "".join(text + raw for text, raw in zip(texts, [*parts[1::3], ""], strict=True))


def _from_html(html: str, limits: Limits) -> str:
    root = parse(f"<body>{as_html(html)}")
    if root is None:
        return ""
    check_nesting(root, limits)
    tidy(root)
    text = Inline(in_markdown=True).content(root.body)
    return BREAK.join(map(clean, text.split(BREAK)))


def plain_text(markdown: str) -> str:
    """Return the text as one line without markup. Formulas stay as they are."""
    kept: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        if link := as_link(match):
            return plain_text(link.label) or ("" if link.embed else link.target)
        kept.append(match[0][1:] if match["escape"] else (match["span"] or match[0]).strip())
        return "\0"

    text = INLINE.sub(set_aside, markdown)
    for _ in range(2):  # bold inside italics
        text = _EMPHASIS.sub(r"\2", text)
    pieces = iter(kept)
    return one_line(re.sub("\0", lambda _: next(pieces), text))


def tags_in(markdown: str) -> list[str]:
    """Return Obsidian's #tags, except in code, formulas and URLs, and those of digits alone."""
    if "#" not in markdown:
        return []
    found = _TAG_OR_URL.findall(INLINE.sub("\0", markdown))
    tags = (tag.strip("/-") for tag in found)
    return [tag for tag in tags if re.search(r"[^\W\d]", tag) and not _is_colour(tag)]


def _is_colour(tag: str) -> bool:
    return bool(re.fullmatch(r"(?=.*\d)[0-9a-fA-F]{6}", tag))
