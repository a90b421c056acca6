"""Reads the text of an SVG drawing, and embeds the drawing if it has no active content."""

import re
from collections.abc import Iterator

from vaultgraph.errors import Unreadable
from vaultgraph.extract.html.tree import Element
from vaultgraph.extract.options import Options
from vaultgraph.extract.safe_xml import declared_encoding, local_name, named, parse_xml
from vaultgraph.facts import Block, Facts, Item
from vaultgraph.text.normalize import clean, one_line

_SVG = "{http://www.w3.org/2000/svg}"
_DRAWING = re.compile(
    r"svg|g|defs|symbol|use|switch|title|desc|metadata|style|path|rect|circle|ellipse|line"
    r"|polyline|polygon|text|tspan|textPath|image|marker|pattern|mask|clipPath|filter|fe[A-Z]\w+"
    r"|linearGradient|radialGradient|stop|flowRoot|flowRegion|flowPara|flowSpan"
)
# The namespaces of drawing programs' own metadata, which a browser ignores.
_EDITORS = re.compile(
    r"\{https?://(?:www\.)?(?:inkscape\.org|(?:sodipodi|inkscape)\.sourceforge\.net|purl\.org/dc"
    r"|(?:web\.resource|creativecommons)\.org|w3\.org/1999/02/22-rdf-syntax-ns)[/#]"
)
_INSIDE = re.compile(r"#|data:image/(?:png|jpeg|gif|webp);base64,")
# CSS that can fetch a resource. A backslash counts, as an escape could hide any of the others.
_FETCHES = re.compile(r"\\|@import|(?:image-set|image|src)\(|url\(\s*+[\"']?+(?!#)", re.IGNORECASE)
# Processing instructions, and declarations that could add content that we do not check.
_PROLOGUE = re.compile(rb"<\?(?!xml\s)|<!(?:ENTITY|ATTLIST)|[\x00-\x08\x0e-\x1f]")
_NOT_SHOWN = "the drawing is not embedded, since it holds scripts, links or other active content"


def extract(data: bytes, options: Options) -> Facts:
    root, is_sound = parse_xml(data, options.limits)
    if local_name(root) != "svg":
        raise Unreadable("it is not an SVG drawing")
    title = next((_words(child) for child in root if local_name(child) == "title"), "")
    lines: dict[str, int] = {}
    for words, line in _labels(root):
        lines.setdefault(words, line)
    text = tuple(Block("item", words, f"L{line}") for words, line in lines.items() if words)
    # Editors name a drawing after its layer or its file.
    item = Item("image", title=title if " " in title.rstrip(" 0123456789") else "", text=text)
    if not is_sound:
        return Facts((item,), ("its XML is damaged, so it is not embedded and may lack text",))
    if not _is_passive(root, data):
        return Facts((item,), (_NOT_SHOWN,))
    return Facts((item,), attachment=".svg")


def _labels(root: Element) -> Iterator[tuple[str, int]]:
    for element in root.iter("{*}title", "{*}desc", "{*}text", "{*}flowPara", "{*}foreignObject"):
        name, parent = local_name(element), element.getparent()
        if name in ("title", "desc") and parent is not root:
            continue  # tooltips, and the ids that Graphviz puts in them
        # In a switch, the text repeats the HTML before it, cut short.
        if name != "text" or local_name(parent) != "switch" or not named(parent, "foreignObject"):
            yield _words(element), element.sourceline or 1


def _words(element: Element) -> str:
    return one_line(clean("".join(_pieces(element))))


def _pieces(element: Element) -> Iterator[str]:
    name = local_name(element)
    if name not in ("script", "style"):
        starts_line = name in ("div", "p", "br") or element.get("x") or element.get("dy")
        yield f"{' ' if starts_line else ''}{element.text or ''}"
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""


def _is_passive(root: Element, data: bytes) -> bool:
    """Whether it has only known drawing elements, and a browser will parse it as we did."""
    if _PROLOGUE.search(data) or declared_encoding(data).lower() not in ("", "utf-8", "iso-8859-1"):
        return False
    for element in root.iter():
        tag = str(element.tag)
        if not (tag.startswith(_SVG) and _DRAWING.fullmatch(tag, len(_SVG))):
            if _EDITORS.match(tag) and not any(key[:2].lower() == "on" for key in element.attrib):
                continue
            return False
        if tag == f"{_SVG}style" and _FETCHES.search("".join(element.itertext())):
            return False
        for key, value in element.attrib.items():
            name = key.rpartition("}")[2].lower()
            leads_outside = name == "base" or (name == "href" and not _INSIDE.match(value))
            if name.startswith("on") or leads_outside:
                return False
            if not _EDITORS.match(key) and _FETCHES.search(value):
                return False
    return True
