"""Escapes a source's text so that Obsidian shows it and acts on none of it, and reads it back.

Backslashes do most of the work. Where they do not (code, formulas, properties, and Templater,
which runs on rendered text), a zero-width space breaks the syntax up. Sources never hold one,
because `clean` removes them, so both are reversible.
"""

import html
import re
from collections.abc import Callable
from urllib.parse import quote

from vaultgraph.text.markup import INLINE, InlineLink, as_link
from vaultgraph.text.normalize import fold, one_line

GAP = "\u200b"

# Syntax that acts in any prose: HTML, links, code, maths, tags, comments, Dataview fields.
_LIVE = (
    r"[<`$]|\[(?=[\[^!])|(?<=\[)\[|(?<=\])[(:]|(?<![\w/&])#(?=[^\s#])|(?<=%)%|(?<=:):"
    r"|(?<=~)~(?=~)"
)
# What would merely restyle plain text.
_STYLE = r"[\\*]|(?<![^\W_])_|_(?![^\W_])|(?<==)=|(?<=~)~|&(?=#?\w+;)|(?<= )\^|^[>#+=|-]"
_IN_PLAIN = re.compile(rf"(?=[-<`$\[(:#%~\\*_=&^>+|])(?:{_LIVE}|{_STYLE})", re.MULTILINE)
# Much quicker to search for, and most text has none of it.
_MAYBE_LIVE = re.compile(r"[<`$\[\]#%~\\*_=&^>|\n:]")
# A callout's `[!note]` is layout that a Markdown source chose, so it stays.
_IN_MARKDOWN = re.compile(_LIVE.replace(r"[\[^!]", r"[\[^]") + r"|\\(?!\n)")
_OPENER = re.compile(r"(<(?=[%!\\&])|&(?:lt|#0*60|#x0*3c);)", re.IGNORECASE)
_BRACKETS = re.compile(r"(\[(?=\[)|\](?=\()|%(?=%)|<(?=[%!/a-zA-Z]))")
_DATAVIEW = re.compile(r"\A(\s*)(?=\$?=)")
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_INDENTED_QUERY = re.compile(r"^([ \t>]*(?: {4}|\t))(?=\$?=)", re.MULTILINE)
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_EMPHASIS = re.compile(r"\*+(?=\S)|(?<=\S)\*+|==(?=\S)|(?<=\S)==|~~|^[ \t]*(?:> ?)+", re.MULTILINE)
_MAYBE_MARKUP = re.compile(f"[\\\\`$\\[*=~>&{GAP}]")
_SAFE_SCHEME = re.compile(r"(?:https?|ftp|mailto):", re.IGNORECASE)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|svg|bmp|avif|heic|tiff?)$", re.IGNORECASE)
_TABLE_RULE = re.compile(r"^[ \t>]*\|? *:?-+:? *\|", re.MULTILINE)
# Plugins run fences by their language, so only names known to be inert are passed on.
_LANGUAGES = frozenset(
    """bash bibtex c cpp csharp css cuda diff dockerfile fortran go haskell html ini java javascript
    js json jsx julia kotlin latex lua make markdown matlab perl php py python r ruby rust scala sh
    shell sql swift tex text toml ts tsx typescript xml yaml zig zsh""".split()  # noqa: SIM905
)

# Gives the name to link to for a link in a source, and whether that is a picture to embed.
InlineResolver = Callable[[InlineLink], tuple[str, bool] | None]


def escape(text: str) -> str:
    """Escape plain text, so that as Markdown it shows just that text."""
    if "\n" in text or text[:1].isspace():
        text = _INDENT.sub("", text)
    if not _MAYBE_LIVE.search(text) and text[:1] not in "+-":
        return text
    return _break_openers(_IN_PLAIN.sub(_with_backslash, text))


def escape_inline(text: str) -> str:
    """As `escape`, for a piece that stands inside a line."""
    return escape(f".{text}.")[1:-1]


def unescape(markdown: str) -> str:
    if "\\" in markdown:
        markdown = _ESCAPED.sub(r"\1", markdown)
    return markdown.replace(GAP, "")


def inert(text: str) -> str:
    """Escape with zero-width spaces, where backslashes would show, as in a property's value."""
    return _BRACKETS.sub(_with_gap, text)


def fence(code: str, language: str = "") -> str:
    ticks = "```"
    while ticks in code:
        ticks += "`"
    language = language.lower() if language.lower() in _LANGUAGES else ""
    return f"{ticks}{language}\n{_inert_code(code)}\n{ticks}"


def escape_markdown(markdown: str, resolve: InlineResolver = lambda link: None) -> str:
    """Escape a source's Markdown, keeping its formatting and the links that `resolve` knows."""
    bar = r"\|" if _TABLE_RULE.search(markdown) else "|"
    pieces, position = [], 0
    for match in INLINE.finditer(markdown):
        pieces.append(_escape_markdown_prose(markdown[position : match.start()]))
        position = match.end()
        if link := as_link(match):
            pieces.append(_link(link, resolve, bar))
        elif match["code"]:
            span = match["span"]
            # A bar ends a table cell even inside code, and would leave the rest as prose.
            span = _inert_code(inert(span) if bar != "|" and "|" in span else span)
            pieces.append(f"{match['ticks']}{span}{match['ticks']}")
        elif match["math"]:
            pieces.append(_inert_math(match[0]))
        else:
            pieces.append(match[0] + GAP if match[0][1] in "<[%" else match[0])
    pieces.append(_escape_markdown_prose(markdown[position:]))
    return _INDENTED_QUERY.sub(rf"\1{GAP}", "".join(pieces))


def plain(markdown: str) -> str:
    """Return the text that Markdown displays: labels for links, and no emphasis or escapes."""
    if not _MAYBE_MARKUP.search(markdown):
        return markdown
    pieces, position = [], 0
    for match in INLINE.finditer(markdown):
        pieces.append(_plain_prose(markdown[position : match.start()]))
        position = match.end()
        if link := as_link(match):
            pieces.append(plain(_label(link)))
        else:
            pieces.append(match[0][1] if match["escape"] else match["span"] or match[0])
    pieces.append(_plain_prose(markdown[position:]))
    return "".join(pieces).replace(GAP, "")


class StoredText:
    """A note's text block, for asking whether quotes stand in it, whatever its markup."""

    def __init__(self, markdown: str) -> None:
        self._markdown = markdown
        self._as_written = fold(markdown)
        self._as_read: str | None = None

    def holds(self, quoted: str) -> bool:
        if fold(quoted) in self._as_written:
            return True
        if self._as_read is None:
            self._as_read = fold(plain(self._markdown))
        return fold(plain(quoted)) in self._as_read


def web_link(label: str, url: str) -> str:
    """A link to an outside address. `label` is Markdown already."""
    return f"[{label}]({quote(url, safe=':/?#@!&+,;=%~').replace('%%', '%25%')})"


def _label(link: InlineLink) -> str:
    if link.label:
        return link.label
    return "" if link.embed and (not link.wiki or _PICTURE.search(link.target)) else link.target


def _link(link: InlineLink, resolve: InlineResolver, bar: str) -> str:
    label = _label(link)
    if found := resolve(link):
        name, is_picture = found
        shown = inert(one_line(re.sub(r"[\[\]|`\\$]", " ", plain(label))))
        mark = "!" if link.embed and is_picture else ""
        return f"{mark}[[{name}{bar}{shown}]]" if shown else f"{mark}[[{name}]]"
    shown = re.sub(
        r"(?<!\\)[\[\]]", r"\\\g<0>", escape_markdown(plain(label) if "](" in label else label)
    )
    if link.embed and (not link.wiki or _PICTURE.search(link.target)):
        shown = f"🖼 {shown}".rstrip()
        if not _SAFE_SCHEME.match(link.target) and not link.target.startswith("data:"):
            # With a scheme, Obsidian draws no phantom note for the missing picture.
            return web_link(shown, f"file:{link.target.lstrip('/')}")
    if link.remote and _SAFE_SCHEME.match(link.target):
        return web_link(shown, link.target)
    # The gaps keep the label from joining its neighbours into new syntax.
    return shown if shown[:1].isalnum() and shown[-1:].isalnum() else f"{GAP}{shown}{GAP}"


def _escape_markdown_prose(text: str) -> str:
    text = _break_openers(_IN_MARKDOWN.sub(_with_backslash, text))
    # Whatever follows is a link or an escape, which these would change the meaning of.
    return text + GAP if text.endswith(("!", "[", "<")) else text


def _with_gap(match: re.Match[str]) -> str:
    return match[0] + GAP


def _with_backslash(match: re.Match[str]) -> str:
    return "\\" + match[0]


def _break_openers(text: str) -> str:
    return _OPENER.sub(rf"\1{GAP}", text) if "<" in text or "&" in text else text


def _inert_code(code: str) -> str:
    if "<" in code:
        code = re.sub(r"<(?=%|!--\s*vg:)", f"<{GAP}", code)
    return _DATAVIEW.sub(_with_gap, code) if _DATAVIEW.match(code) else code


def _inert_math(math: str) -> str:
    """Break up active syntax in a formula with ordinary spaces, which TeX ignores."""
    math = re.sub(r"`|~(?=~~)", lambda match: "'" if match[0] == "`" else "~ ", math)
    return re.sub(r"(\[(?=\[)|\](?=[(:])|%(?=%)|<(?=\S)|#(?=\w)|:(?=:))", r"\1 ", math)


def _plain_prose(text: str) -> str:
    text = _EMPHASIS.sub("", text)
    return html.unescape(text) if "&" in text and ";" in text else text


def as_read(quote: str, kind: str) -> str:
    """A quote from a node of this kind, without its source's Markdown."""
    return plain(quote) if kind in ("document", "note") else quote
