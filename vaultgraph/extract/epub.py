"""Reads EPUB books. A place is a chapter's position in the reading order."""

import posixpath
import re
from dataclasses import replace
from urllib.parse import unquote

from msgspec import structs

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.archive.images import ArchiveImages
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.extract.bylines import date_properties, split_names
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.html.blocks import Renderer
from vaultgraph.extract.html.inline import Inline
from vaultgraph.extract.html.tree import Element, check_nesting, parse, text_of, tidy
from vaultgraph.extract.options import Options
from vaultgraph.extract.safe_xml import declared_encoding, named, parse_xml
from vaultgraph.facts import Author, Block, Facts, Item
from vaultgraph.limits import Limits
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import clean, counted, one_line

# An HTML parser would take `<title/>` or `<a id="x"/>` to run to the end of the chapter.
_SELF_CLOSED = re.compile(r"<(?!br\b)([a-zA-Z][\w:-]*+)([^<>]*+)(?<=/)>")
_NOT_CONTENTS = ".//img | .//h1 | .//h2"
_LEAST_ENTRIES = 8
_LONGEST_ENTRY = 100  # on average; a book's notes may be links too
_NAVIGATION = "//nav | //*[@*[name() = 'epub:type'] = 'pagebreak' and string-length() < 9]"


def read(archive: ZipArchive, options: Options) -> Facts:
    limits = options.limits
    container, _ = parse_xml(archive.read("META-INF/container.xml"), limits)
    path = next((root.get("full-path", "") for root in named(container, "rootfile")), "")
    book, _ = parse_xml(archive.read(path), limits)
    chapters = _reading_order(book, posixpath.dirname(path))
    limits.check("pages", len(chapters), f"it has {len(chapters):,} chapters")
    if not _encrypted(archive, limits).isdisjoint(chapters):
        raise Unreadable("it is copy-protected (DRM)")
    present = [name for name in chapters if name in archive.names]
    archive.measure(present)
    images = ArchiveImages(archive)
    blocks = [
        structs.replace(block, place=f"p{number}")
        for number, name in enumerate(present, 1)
        for block in _chapter(archive.read(name), posixpath.dirname(name), images, limits)
    ]
    if not blocks:
        raise Unsupported("the book has no text")
    missing = len(chapters) - len(present)
    warnings = (f"the file lacks {counted(missing, 'chapter')}",) if missing else ()
    return Facts((replace(_item_from_metadata(book), text=tuple(blocks)),), warnings)


def _reading_order(book: Element, folder: str) -> list[str]:
    files = {
        item.get("id"): _member(folder, item.get("href", ""))
        for item in named(book, "item")
        if not item.get("media-type", "").startswith("image/")
    }
    listed = (files.get(entry.get("idref")) for entry in named(book, "itemref"))
    return list(dict.fromkeys(filter(None, listed)))


def _member(folder: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(address)))


def _encrypted(archive: ZipArchive, limits: Limits) -> set[str]:
    """Return the encrypted members. A book without DRM may still list its fonts as such."""
    if "META-INF/encryption.xml" not in archive.names:
        return set()
    root, _ = parse_xml(archive.read("META-INF/encryption.xml"), limits)
    return {unquote(entry.get("URI", "")) for entry in named(root, "CipherReference")}


def _chapter(data: bytes, folder: str, images: ArchiveImages, limits: Limits) -> list[Block]:
    html = decode(data, declared_encoding(data))
    root = parse(_SELF_CLOSED.sub(lambda tag: f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>", html))
    if root is None or root.find("body") is None:
        return []
    check_nesting(root, limits)
    for element in root.xpath(_NAVIGATION):
        element.drop_tree()
    for mark in root.xpath("//a[@*[name() = 'epub:type'] = 'noteref']"):
        mark.tag = "sup"
    _drop_contents(root.body)
    images.insert_into(root.body, lambda address: _member(folder, address))
    tidy(root)
    return Renderer(Inline(web_only=True)).render(root.body)


def _drop_contents(body: Element) -> None:
    """Remove tables of contents: they repeat the headings, and their links fail in a note."""
    for element in body.xpath(".//*[self::div or self::ul or self::ol or self::dl or self::table]"):
        links = element.xpath(".//a[@href and not(contains(@href, ':'))]")
        if len(links) >= _LEAST_ENTRIES and not element.xpath(_NOT_CONTENTS):
            linked = sum(len(text_of(link).replace(" ", "")) for link in links)
            is_all_links = linked > 0.9 * len(text_of(element).replace(" ", ""))
            if is_all_links and linked < _LONGEST_ENTRY * len(links):
                element.drop_tree()


def _item_from_metadata(book: Element) -> Item:
    def values(name: str) -> list[str]:
        texts = (one_line(clean(element.text or "")) for element in named(book, name))
        return [text for text in texts if text and text.lower() not in ("unknown", "untitled")]

    names = (name for creator in values("creator") for name in split_names(creator))
    properties = date_properties(" ".join(values("date")[:1]))
    if publishers := values("publisher"):
        properties["venue"] = publishers[0]
    found = (each.identifier for each in find_identifiers(" ".join(values("identifier"))))
    blurb = parse("".join(values("description")[:1]))
    about = "" if blurb is None else one_line(clean(" ".join(blurb.itertext())))
    return Item(
        "document",
        title="".join(values("title")[:1]),
        place="p1",
        identifiers=tuple(each for each in dict.fromkeys(found) if each.startswith("doi:")),
        authors=tuple(map(Author, dict.fromkeys(names))),
        properties=properties,
        summary=(Block("prose", about),) if about else (),
    )
