"""Parses HTML, restores the TeX of formulas, and removes scripts and hidden elements."""

import re
from typing import Any, TypeAlias

from vaultgraph.extract.nesting import check_depth, tree_depth
from vaultgraph.limits import Limits
from vaultgraph.text.normalize import one_line

Element: TypeAlias = Any  # lxml ships no types

# The tag that stands for a formula once its TeX is known; its text has the dollar signs.
FORMULA = "tex-formula"
# The tag for a picture in a zip container, with the attributes `member` (a number) and `alt`.
PICTURE = "packed-picture"

_UNSEEN = (
    "script", "style", "template", "svg", "canvas", "select", "textarea", "button", "head",
    "title", "rp", "dialog",
)  # fmt: skip
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASSES = frozenset({"sr-only", "visually-hidden", "screen-reader-text"})
# lxml parses these references to control characters, and then refuses to move their text.
_CONTROL_REFERENCE = re.compile(
    r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)"
    r"|x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?",
    re.IGNORECASE,
)
# Old pages leave hundreds of these unclosed and still display well, so they may nest deeper.
_LEFT_OPEN = frozenset({"font", "b", "i", "u", "small", "big", "center"})
# The parser drops what lies deeper than about twice this.
_PARSER_DEPTH = 1000
_FORMULA_WRAPPERS = frozenset({"katex", "katex-display", "mwe-math-element"})


def parse(html: str) -> Element | None:
    """Return the root of the document, or None if it has no content."""
    from lxml import etree
    from lxml import html as lxml_html

    parser = lxml_html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        return lxml_html.document_fromstring(_CONTROL_REFERENCE.sub("", html).encode(), parser)
    except etree.ParserError:
        return None


def check_nesting(root: Element, limits: Limits) -> None:
    depth = tree_depth(root)
    if limits.nesting < depth < _PARSER_DEPTH:
        depth = tree_depth(root, _LEFT_OPEN)
    check_depth(depth, limits, "elements")


def classes(element: Element) -> list[str]:
    return str(element.get("class", "")).split()


def text_of(element: Element) -> str:
    return one_line(element.text_content())


def tidy(root: Element) -> None:
    """Turn formulas back into TeX, then drop scripts, controls and hidden elements."""
    _restore_formulas(root)
    for element in list(root.iterdescendants()):
        if element.tag in _UNSEEN or (element.tag != "body" and _is_hidden(element)):
            element.drop_tree()


def _is_hidden(element: Element) -> bool:
    if not element.attrib:
        return False
    hidden = (
        element.get("hidden") not in (None, "until-found")
        or _HIDING_STYLE.search(element.get("style", ""))
        or not _HIDING_CLASSES.isdisjoint(classes(element))
    )
    # Some pages hide the whole article until a script has run.
    return bool(hidden) and len(element.text_content()) < 2000


def _restore_formulas(root: Element) -> None:
    for script in root.xpath("//script[starts-with(@type, 'math/tex')]"):
        # MathJax 2 puts its rendering just before the source.
        for rendering in list(script.itersiblings(preceding=True)):
            if (rendering.tail or "").strip() or "MathJax" not in rendering.get("class", ""):
                break
            rendering.drop_tree()
        _replace_with_formula(script, script.text or "", "display" in script.get("type"))
    for math in list(root.iter("math")):
        annotations = math.xpath(".//annotation[contains(@encoding, 'tex')]")
        tex = annotations[0].text_content() if annotations else math.get("alttext")
        whole = math
        for outer in math.iterancestors():
            if outer.tag == "mjx-container" or not _FORMULA_WRAPPERS.isdisjoint(classes(outer)):
                whole = outer
        display = math.get("display") == "block" or "katex-display" in classes(whole)
        _replace_with_formula(whole, tex or _tex_of(math), display)
    for element in root.xpath("//d-math"):
        _replace_with_formula(element, element.text_content(), element.get("block") is not None)


def _replace_with_formula(element: Element, tex: str, display: bool) -> None:
    tex = one_line(re.sub(r"(?<!\\)%.*", "", tex))
    dollars = "$$" if display else "$"
    element.clear(keep_tail=True)
    element.tag = FORMULA
    element.text = f"{dollars}{tex}{dollars}" if tex else ""


_MATHML = {
    ("msup", 2): "{{{}}}^{{{}}}",
    ("msub", 2): "{{{}}}_{{{}}}",
    ("msubsup", 3): "{{{}}}_{{{}}}^{{{}}}",
    ("munder", 2): "{{{}}}_{{{}}}",
    ("munderover", 3): "{{{}}}_{{{}}}^{{{}}}",
    ("mover", 2): "\\overset{{{1}}}{{{0}}}",
    ("mfrac", 2): "\\frac{{{}}}{{{}}}",
    ("mroot", 2): "\\sqrt[{1}]{{{0}}}",
}


def _tex_of(element: Element) -> str:
    """Convert MathML that has no TeX annotation to TeX."""
    parts = [_tex_of(child) for child in element if not child.tag.startswith("annotation")]
    if pattern := _MATHML.get((element.tag, len(parts))):
        return pattern.format(*parts)
    content = re.sub(r"[{}%$#&]", r"\\\g<0>", (element.text or "").strip()) + " ".join(parts)
    return f"\\sqrt{{{content}}}" if element.tag == "msqrt" else content
