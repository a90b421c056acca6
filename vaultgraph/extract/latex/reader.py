"""Reads a LaTeX file on its own: `\\input` is not followed."""

import logging
import re
from collections.abc import Iterator

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.bylines import date_properties
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.html.inline import as_label, link
from vaultgraph.extract.latex import inline
from vaultgraph.extract.latex.blocks import LatexBody, environment_name, plain, set_code_aside
from vaultgraph.extract.latex.inline import Node, macro_name
from vaultgraph.extract.latex.preprocess import prepared
from vaultgraph.extract.nesting import check_braces
from vaultgraph.extract.options import Options
from vaultgraph.facts import Author, Block, Facts, Item, Ref

_BEGIN = re.compile(r"^[^\n\\]*\\begin *\{document\}|\\begin *\{document\}(?= *%?$)", re.MULTILINE)
_ABOUT = re.compile(r"\\(?:title|author|date)\b")
_ENCODING = re.compile(rb"\\usepackage\[([\w-]+)\]\{inputenc\}")
_OTHER_FILES = re.compile(r"\\(input|include|bibliography|addbibresource) *\{([^{}\\#\n]+)\}")
_NEXT_AUTHOR = ("and", "And", "AND")
_INSTITUTION = re.compile(r"[\d@]|Univ|Institut|Department|Laborator|College|School")
_LONGEST_BYLINE = 6000


def extract(data: bytes, options: Options) -> Facts:
    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    declared = _ENCODING.search(data)
    source, code = set_code_aside(prepared(decode(data, declared[1].decode() if declared else "")))
    check_braces(source, options.limits)
    body = LatexBody(text := _body_text(source), code)
    try:
        blocks = tuple(body.blocks(inline.parse(text)))
        about = list(_about(source))
        title, date = (_first(about, name) for name in ("title", "date"))
        names = [n for node in about if macro_name(node) == "author" for n in _names(node)]
    except RecursionError as error:
        raise Unreadable("it is nested too deeply to be parsed") from error
    if not blocks and not title:
        raise Unsupported("it has no text, only commands")
    entries = (block for block in blocks if block.kind == "item")
    cited = (Ref("cites", place=entry.place, quote=entry.text) for entry in entries)
    parts = list(_other_files(source))
    item = Item(
        "paper" if title and names and body.abstract else "document",
        title=title,
        place="L1",
        authors=tuple(map(Author, dict.fromkeys(names))),
        properties=date_properties(date),
        summary=tuple(body.abstract),
        text=tuple(sorted((*blocks, *parts), key=lambda block: int(block.place[1:]))),
        refs=tuple(cited),
    )
    return Facts((item,))


def _body_text(source: str) -> str:
    """Return the document body, with blank lines for the preamble, which we cannot parse."""
    begin = _BEGIN.search(source) or re.search(r"\\begin *\{document\}", source)
    start = begin.end() if begin else 0
    end = source.rfind(r"\end{document}", start)
    return "\n" * source.count("\n", 0, start) + source[start : end if end >= 0 else None]


def _about(source: str) -> Iterator[Node]:
    for command in _ABOUT.finditer(source):
        stretch = source[command.start() : command.start() + _LONGEST_BYLINE]
        yield from filter(None, inline.parse(stretch, most=1))


def _first(about: list[Node], name: str) -> str:
    return next((plain(inline.content(node)) for node in about if macro_name(node) == name), "")


def _names(author: Node) -> Iterator[str]:
    """Yield the authors' names. Between `\\and`s, lines after the first are addresses."""
    groups: list[list[Node]] = [[]]
    in_address = False
    for node in filter(None, inline.content(author)):
        if macro_name(node) in _NEXT_AUTHOR:
            groups.append([])
            in_address = False
        elif macro_name(node) == "\\":
            in_address = bool(plain(groups[-1]))
        elif macro_name(node) in ("quad", "qquad", "IEEEauthorblockA") and not in_address:
            groups.append([])
        elif not (in_address or environment_name(node) or _is_mark(node)):
            groups[-1].append(node)
    for group in groups:
        for name in re.split(r",| and |&", plain(group)):
            if " " in (name := name.strip(" *†‡")) and not _INSTITUTION.search(name):
                yield name


def _is_mark(node: Node) -> bool:
    return hasattr(node, "displaytype") or macro_name(node) in ("footnote", "textsuperscript")


def _other_files(source: str) -> Iterator[Block]:
    """Yield a link for each included file or bibliography, since those get their own notes."""
    line, counted = 1, 0
    for command in _OTHER_FILES.finditer(source):
        line, counted = line + source.count("\n", counted, command.start()), command.start()
        label, suffix = ("Bibliography", ".bib") if "bib" in command[1] else ("Includes", ".tex")
        names = (name.strip() for name in command[2].split(","))
        files = [name if re.search(r"\.\w+$", name) else name + suffix for name in names if name]
        links = ", ".join(link(as_label(file), file) for file in files)
        yield Block("markdown", f"{label}: {links}", f"L{line}")
