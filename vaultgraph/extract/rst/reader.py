"""Reads reStructuredText and Sphinx's additions. Includes and raw markup are dropped."""

import re
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives, languages, roles

from vaultgraph.errors import Unreadable
from vaultgraph.extract.bylines import date_properties, split_names
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.html.blocks import Renderer
from vaultgraph.extract.html.inline import Inline
from vaultgraph.extract.html.tree import check_nesting
from vaultgraph.extract.markdown.document import title_of
from vaultgraph.extract.nesting import check_indentation, check_markdown
from vaultgraph.extract.options import Options
from vaultgraph.extract.rst.to_html import as_html
from vaultgraph.facts import Author, Facts, Item
from vaultgraph.text.normalize import one_line

_SETTINGS = {
    "_disable_config": True,  # or a docutils.conf in the working folder could undo the rest
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "warning_stream": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "line_length_limit": 100_000,
}
# `date` would differ from day to day, and `role` would outlast the file that declares it.
_DROPPED = re.compile(
    r"include|literalinclude|raw|date|role|default-role|contents|sectnum|index|highlight|meta"
    r"|(?:\w+:)?(?:current)?module|tabularcolumns|testsetup|testcleanup"
)
_CODE = ("code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "ipython")
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_CODE_ROLE = re.compile(r"(?:\w+:)?(?:func|meth|class|mod|attr|data|exc|obj|file|command|samp)")
_FIELD = re.compile(r"^:(Authors?|Date): +(.+)", re.MULTILINE | re.IGNORECASE)


def extract(data: bytes, options: Options) -> Facts:
    text = decode(data)
    if not text.strip():
        raise Unreadable("it is empty")
    lines = text.split("\n")
    check_markdown(lines, options.limits)
    check_indentation(lines, options.limits)
    if max(map(len, lines)) > 100_000:
        raise Unreadable("it has a line of over 100,000 characters")
    _register_unknown(text)
    try:
        root = as_html(publish_doctree(text, settings_overrides=_SETTINGS))
    except RecursionError as error:
        raise Unreadable("it is nested too deeply to be parsed") from error
    check_nesting(root, options.limits)
    blocks = Renderer(Inline()).render(root)
    fields = _FIELD.findall(text, 0, 2000)
    dates = [value for key, value in fields if key.lower() == "date"]
    names = [n for key, value in fields if key.lower() != "date" for n in split_names(value)]
    item = Item(
        "document",
        title=title_of(blocks),
        place="L1",
        authors=tuple(map(Author, dict.fromkeys(names))),
        properties=date_properties("".join(dates[:1])),
        text=tuple(blocks),
    )
    return Facts((item,))


def _register_unknown(text: str) -> None:
    """Register the text's unknown directives and roles, which docutils would otherwise drop."""
    english: Any = languages.get_language("en")
    for name in map(str.lower, re.findall(r"\.\. +(?:\|[^|\n]+\| +)?([\w:.+-]+?) ?::", text)):
        standard = english.directives.get(name)
        if not standard or standard in _CODE or _DROPPED.fullmatch(standard) or name == "math":
            directives.register_directive(name, _AnyDirective)
    for name in map(str.lower, re.findall(r"(?<![\w:]):([\w:.+-]{1,40}):`", text)):
        if name not in english.roles:
            roles.register_local_role(name, _any_role)


class _AnyDirective(Directive):
    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower()
        argument = self.block_text.partition("::")[2].partition("\n")[0].strip()
        skipped = int(bool(argument))
        while skipped < len(self.content) and _OPTION.match(self.content[skipped]):
            skipped += 1
        body = self.content[skipped:]
        if _DROPPED.fullmatch(name) or name == "restructuredtext-test-directive":
            return []
        node: nodes.Element = nodes.container()
        if name == "math":
            node = nodes.math_block(text="\n".join([argument, *body]))
        elif name in _CODE:
            node = nodes.literal_block(text="\n".join(body), language=argument)
        elif name == "toctree":
            entries = (_document_link(line) for line in body if line.strip() and "*" not in line)
            items = (nodes.list_item("", nodes.paragraph("", "", entry)) for entry in entries)
            node = nodes.bullet_list("", *items)
        else:
            if argument and name != "only":
                node += nodes.paragraph("", "", nodes.literal(text=f"{name}: {argument}"))
            self.state.nested_parse(body, self.content_offset + skipped, node)
        node.line = self.lineno
        return [node]


def _any_role(name: str, raw: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    text = text.replace("\0", "")  # docutils' mark for a backslash
    if name == "doc":
        return [_document_link(text)], []
    if re.fullmatch(r"(?:foot)?cite(?::\w+)?", name):
        keys = "; ".join(f"@{key.strip()}" for key in text.split(","))
        return [nodes.Text(f"[{keys}]")], []
    label = _label_and_target(text)[0].lstrip("~!")
    return [nodes.literal(text=label) if _CODE_ROLE.fullmatch(name) else nodes.Text(label)], []


def _document_link(written: str) -> nodes.reference:
    label, target = _label_and_target(written)
    address = target if "://" in target else f"{target.removesuffix('.rst').lstrip('/')}.rst"
    return nodes.reference(text=label, refuri=address)


def _label_and_target(written: str) -> tuple[str, str]:
    label, _, target = one_line(written).partition(" <")
    return label, target.removesuffix(">") or label
