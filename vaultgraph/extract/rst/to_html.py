"""Converts a docutils tree to HTML elements that carry their source line numbers."""

from typing import Any

from docutils import nodes
from lxml import html

from vaultgraph.extract.html.tree import FORMULA, Element
from vaultgraph.text.normalize import clean, one_line

_TAGS = {
    "paragraph": "p", "emphasis": "em", "strong": "strong", "literal": "code",
    "title_reference": "em", "subscript": "sub", "superscript": "sup", "reference": "a",
    "bullet_list": "ul", "enumerated_list": "ol", "list_item": "li", "block_quote": "blockquote",
    "literal_block": "pre", "doctest_block": "pre", "image": "img", "table": "table",
    "row": "tr", "entry": "td", "field_list": "ul", "field": "li", "option_list": "ul",
    "option_list_item": "li", "option_group": "code", "field_name": "strong", "term": "strong",
    "title": "strong", "rubric": "strong",
}  # fmt: skip
_UNSEEN = (nodes.system_message, nodes.comment, nodes.substitution_definition, nodes.raw)
_UNWRAPPED = (nodes.tgroup, nodes.thead, nodes.tbody, nodes.field_body, nodes.description)
_LAST_LINE = 65_535  # that lxml can store


def as_html(document: nodes.document) -> Element:
    root = html.Element("div")
    root.sourceline = 1
    _add_children(root, document, 0)
    return root


def _add_children(parent: Element, node: nodes.Element, level: int) -> None:
    for child in node.children:
        if isinstance(child, nodes.Text):
            _write(parent, child.astext())
        elif isinstance(child, nodes.paragraph) and _runs_on(child):
            _write(parent, " ")
            _add_children(parent, child, level)
        elif isinstance(child, _UNWRAPPED):
            _add_children(parent, child, level)
        elif isinstance(child, nodes.Element) and not isinstance(child, _UNSEEN):
            _add(parent, child, level)


def _runs_on(paragraph: nodes.paragraph) -> bool:
    """Whether the paragraph belongs on the same line as the label before it."""
    outer = paragraph.parent
    if isinstance(outer, nodes.footnote | nodes.citation):
        return outer.index(paragraph) <= 1
    return isinstance(outer, nodes.field_body | nodes.description) and outer[0] is paragraph


def _add(parent: Element, node: nodes.Element, level: int) -> None:
    tag = _TAGS.get(node.tagname, "span" if isinstance(node, nodes.Inline | nodes.label) else "div")
    is_heading = node.tagname == "title" and isinstance(node.parent, nodes.section)
    element = html.Element(f"h{min(level, 6)}" if is_heading else tag)
    inner: Any = next((each for each in node.findall(nodes.paragraph) if each.line), None)
    line = (node.line or (inner and inner.line) or 0) - is_heading
    element.sourceline = min(max(line, 0) or parent.sourceline, _LAST_LINE)
    if isinstance(node, nodes.title) and isinstance(node.parent, nodes.table):
        element.tag = "caption"
    parent.append(element)
    if isinstance(node, nodes.math | nodes.math_block):
        dollars = "$" if isinstance(node, nodes.math) else "$$"
        formula = html.Element(FORMULA)
        formula.text = f"{dollars}{one_line(clean(node.astext()))}{dollars}"
        formula.sourceline = element.sourceline
        element.append(formula)
        return
    attributes = {
        "href": node.get("refuri"),
        "src": node.get("uri"),
        "alt": node.get("alt"),
        "start": node.get("start"),
        "class": node.get("language") and f"language-{node['language']}",
        "colspan": node.get("morecols", 0) + 1,
        "rowspan": node.get("morerows", 0) + 1,
    }
    element.attrib.update({key: clean(str(value)) for key, value in attributes.items() if value})
    if isinstance(node, nodes.Admonition):
        element.tag = "blockquote"
        if not isinstance(node, nodes.admonition):  # which has a title of its own
            element.append(label := html.Element("strong"))
            label.text, label.sourceline = node.tagname.capitalize(), element.sourceline
    bracketed = isinstance(node, nodes.label | nodes.footnote_reference | nodes.citation_reference)
    _write(element, "[" * bracketed)
    _add_children(element, node, level + isinstance(node, nodes.section))
    _write(element, "]" * bracketed + ":" * isinstance(node, nodes.field_name))


def _write(element: Element, text: str) -> None:
    if (last := next(reversed(element), None)) is not None:
        last.tail = (last.tail or "") + clean(text)
    else:
        element.text = (element.text or "") + clean(text)
