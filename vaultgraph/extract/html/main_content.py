"""Finds the main content of a web page.

It prunes menus and the like from the page's own tree, because a library's rewritten copy would lose
line numbers, formulas, captions and reference lists.
"""

import copy
import re
import warnings
from collections import Counter

from vaultgraph.extract.html.tree import Element, classes, text_of

_CHROME_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "toolbar"}
)
_CHROME_NAME = re.compile(
    r"(?:^|[-_])(?:nav|navbar|navbox|navigation|menu|sidebar|breadcrumbs?|pagination|pager|share"
    r"|sharing|social|cookies?|consent|newsletter|subscribe|advert|advertisement|ads|promo|toc"
    r"|comments|disqus|related-(?:posts|articles|stories)|footer|editsection|headerlink|skip"
    r"|linenos?|gutter|noprint)(?:$|[-_])",
    re.IGNORECASE,
)
_CELL_NUMBER = re.compile(r"(?:In|Out)?\s*\[[\d\s]*\]:")  # in an exported notebook
_NOTES_NAME = re.compile(r"footnote|endnote|reference|bibliograph|citation|ref-list", re.IGNORECASE)
_MARKED_CONTENT = ("//*[@itemprop='articleBody']", "//article", "//main | //*[@role='main']")
_CONTAINERS = frozenset(
    {"div", "section", "article", "main", "center", "form", "font", "table", "tbody", "tr", "td"}
)
# A page shorter than this has nothing worth cutting away.
_SHORT_PAGE = 500


def main_content(root: Element) -> Element:
    """Return the element that holds the main content. The tree is pruned in place."""
    body = root.find("body")
    if body is None:
        return root
    _drop_chrome(body)
    total = _text_length(body)
    content = _marked(body, total)
    if content is None:
        content = _guessed(root, body) if total > _SHORT_PAGE else body
    _append_notes(content, body)
    return content


def _text_length(element: Element) -> int:
    """Count the characters of text outside links."""
    linked = sum(len(text_of(anchor)) for anchor in element.iterfind(".//a[@href]"))
    return len(text_of(element)) - linked


def _holds_notes(element: Element) -> bool:
    names = [*classes(element), element.get("id", ""), element.get("role", "")]
    return any(map(_NOTES_NAME.search, names))


def _drop_chrome(body: Element) -> None:
    total = _text_length(body)
    for element in list(body.iterdescendants()):
        if not _is_chrome(element) or element.xpath("ancestor::pre | ancestor::code"):
            continue
        # A wrapper may be called "has-sidebar", and a footer may hold the footnotes.
        wraps = _text_length(element) > total / 2 or element.xpath(".//main")
        if not wraps and not any(map(_holds_notes, element.iter())):
            element.drop_tree()


def _is_chrome(element: Element) -> bool:
    """Whether the element is part of the site around the content: a menu, banner or footer."""
    tag = element.tag
    if "prompt" in element.get("class", "").lower() and _CELL_NUMBER.fullmatch(text_of(element)):
        return True
    if tag in ("nav", "form") or element.get("role") in _CHROME_ROLES:
        return True
    if tag in ("header", "aside", "footer"):
        quoted = element.xpath("ancestor::blockquote | ancestor::figure")
        inside = element.xpath("ancestor::article | ancestor::main | ancestor::section")
        if not quoted and (tag == "footer" or not inside):
            return True
    if not element.attrib or tag in ("h1", "h2", "h3", "h4", "h5", "h6", "main", "article"):
        return False
    names = classes(element)
    # A section's id repeats its heading, so "social-learning" must not count as "social".
    if tag != "section" and "section" not in names and not re.search("-.*-", element.get("id", "")):
        names.append(element.get("id", "") if tag in ("div", "ul", "td", "table") else "")
    return any(map(_CHROME_NAME.search, names))


def _marked(body: Element, total: int) -> Element | None:
    for path in _MARKED_CONTENT:
        lengths = [(_text_length(element), element) for element in body.xpath(path)]
        length, element = max(lengths, key=lambda pair: pair[0], default=(0, None))
        if length > total * (0.4 if "main" in path else 0.7):
            return element
    return None


def _guessed(root: Element, body: Element) -> Element:
    """Return the innermost element that holds nearly all the text that trafilatura keeps."""
    with warnings.catch_warnings(action="ignore"):  # about downloading, which we never do
        import trafilatura

    kept = "".join((trafilatura.extract(copy.deepcopy(root), fast=True) or "").split())
    held: Counter[Element] = Counter()
    for element in body.iter():
        for text in (element.text, *(child.tail for child in element)):
            piece = "".join((text or "").split())
            if len(piece) >= 25 and piece[:60] in kept:
                held.update(dict.fromkeys((element, *element.iterancestors()), len(piece)))
    content = body
    while held[body]:
        inner = max(content, key=held.__getitem__, default=None)
        if inner is None or held[inner] < 0.95 * held[body] or inner.tag not in _CONTAINERS:
            break
        content = inner
    return content


def _append_notes(content: Element, body: Element) -> None:
    """Move footnotes and reference lists from outside the main content to its end."""
    around = set(content.iterancestors())
    for element in body.xpath(".//*[@class or @id or @role][.//li or .//p]"):
        outside = element not in around and content not in (element, *element.iterancestors())
        if outside and _holds_notes(element):
            element.tail = None
            content.append(element)
