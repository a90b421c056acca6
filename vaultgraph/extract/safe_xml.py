"""Parses untrusted XML: no entity is resolved, nothing is fetched, and depth is limited."""

import re
from collections.abc import Iterable
from contextlib import suppress
from xml.parsers import expat

from vaultgraph.errors import Unreadable
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.html.tree import Element
from vaultgraph.extract.nesting import check_depth, tree_depth
from vaultgraph.limits import Limits

_ENCODING = re.compile(rb"<\?xml[^>]+encoding\s*=\s*[\"']([\w-]+)")
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[A-Za-z_:][\w.:-]*+;")


def declared_encoding(data: bytes) -> str:
    declared = _ENCODING.search(data, 0, 200)
    return declared[1].decode() if declared else ""


def parse_xml(data: bytes, limits: Limits) -> tuple[Element, bool]:
    """Return the root, and whether the XML was well formed. If not, read as much as possible."""
    from lxml import etree

    # Entity references are removed, so the file's declarations have no effect.
    text = _ENTITY.sub("_", decode(data, declared_encoding(data))).lstrip()
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        recover=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    root = None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(text.encode(), parser)
    if root is None:
        raise Unreadable("it is not valid XML")
    check_depth(tree_depth(root), limits, "elements")
    return root, not parser.error_log.filter_from_fatals()


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def named(root: Element, name: str) -> list[Element]:
    """Return the elements with this name, in any namespace."""
    return list(root.iter(f"{{*}}{name}"))


def vet_xml(chunks: Iterable[bytes], limits: Limits) -> None:
    """Refuse entities and deep nesting before a library parses the XML. It finds other faults."""
    depth = 0

    def enter(*_: object) -> None:
        nonlocal depth
        depth += 1
        check_depth(depth, limits, "elements")

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse(*_: object) -> None:
        raise Unreadable("its XML declares entities, which are never resolved")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.EntityDeclHandler = refuse
    with suppress(expat.ExpatError, ValueError, LookupError):
        for chunk in chunks:
            parser.Parse(chunk)
