"""Reads Word documents, by way of the HTML that mammoth makes of them."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import structs

from vaultgraph.errors import Unsupported
from vaultgraph.extract.archive.images import ArchiveImages
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.extract.html.blocks import Renderer, caption
from vaultgraph.extract.html.inline import Inline
from vaultgraph.extract.html.tree import Element, parse
from vaultgraph.extract.markdown.document import title_of
from vaultgraph.extract.markdown.inline import plain_text
from vaultgraph.extract.office.equations import MATH, tex_of
from vaultgraph.extract.office.properties import read_properties
from vaultgraph.extract.options import Options
from vaultgraph.extract.safe_xml import parse_xml
from vaultgraph.facts import Block, Facts, Item, Ref
from vaultgraph.limits import Limits
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.text.reference_parser import looks_like_reference

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLES = r"""
p[style-name='Title'] => p.title:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Source Code'] => pre:separator('\n')
p[style-name='HTML Preformatted'] => pre:separator('\n')
p[style-name^='toc '] => !
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
comment-reference => sup
highlight => mark
""".strip()
_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_BOLD_LINE = re.compile(r"\*\*[^*\n]{3,150}(?<![.:])\*\*")
_HEADING = re.compile(
    r"[\d.\sIVX]*(?:references|bibliography|(?:works|literature) cited):?", re.IGNORECASE
)


def read(archive: ZipArchive, options: Options) -> Facts:
    import mammoth

    html = mammoth.convert_to_html(
        archive.markup_only(lambda name, xml: _with_equations_as_text(name, xml, options.limits)),
        style_map=_STYLES,
        include_embedded_style_map=False,
        external_file_access=False,
        convert_image=_picture,
    ).value
    root = parse(f"<body>{html}")
    if root is None:
        raise Unsupported("the document has no text")
    for backlink in root.xpath("//a[starts-with(@href, '#') and contains(@href, '-ref-')]"):
        backlink.drop_tree()
    titles = root.xpath("//p[@class='title']")[:1]
    title = one_line(clean(" ".join(titles[0].itertext()))) if titles else ""
    _show_pictures(root, archive)
    blocks = _numbered(Renderer(Inline(web_only=True)).render(root.body))
    if not blocks:
        raise Unsupported("the document has no text")
    item = read_properties(archive, options.limits)
    # The recorded title often stems from the file that this one was copied from.
    words = [block for block in blocks if block.kind not in ("crop", "aside")]  # not a letterhead
    title = title or title_of(words) or _bold_opening(words) or item.title
    return Facts((_with_references(replace(item, title=title, place="L1", text=tuple(blocks))),))


def _picture(picture: Any) -> list[Any]:
    from mammoth import html
    from mammoth.docx.files import InvalidFileReferenceError

    number = ""
    # It may be a link to a file on its author's disk, or be missing.
    with suppress(InvalidFileReferenceError, KeyError), picture.open() as file:
        number = file.read(20).decode("ascii", "replace")
    return [html.element("img", {"src": number, "alt": picture.alt_text or ""})]


def _show_pictures(root: Element, archive: ZipArchive) -> None:
    members = {str(number): name for number, name in enumerate(archive.names)}
    ArchiveImages(archive).insert_into(root, lambda number: members.get(number, ""))
    for image in root.iter("img"):
        if words := caption(image.attrib.pop("alt", "")):
            image.tail = f" ({words}) {image.tail or ''}"


def _with_equations_as_text(name: str, xml: bytes, limits: Limits) -> bytes:
    """Replace the equations in a part's XML with TeX text, because mammoth leaves them out."""
    from lxml import etree

    if not _TEXT_PART.fullmatch(name) or b":oMath>" not in xml:
        return xml
    root, _ = parse_xml(xml, limits)
    for tag, dollars in (("oMathPara", "$$"), ("oMath", "$")):
        for equation in list(root.iter(MATH + tag)):
            tex = one_line(tex_of(equation))
            equation.clear(keep_tail=True)
            equation.tag = f"{_WORD}r"
            etree.SubElement(equation, f"{_WORD}t").text = tex and f"{dollars}{tex}{dollars}"
    return bytes(etree.tostring(root))


def _numbered(blocks: list[Block]) -> list[Block]:
    """Give the blocks line numbers: one for each paragraph, list entry and table row."""
    line, placed = 1, []
    for block in blocks:
        placed.append(structs.replace(block, place=f"L{line}"))
        line += block.text.count("\n") + 1
    return placed


def _bold_opening(blocks: list[Block]) -> str:
    return plain_text(blocks[0].text) if blocks and _BOLD_LINE.fullmatch(blocks[0].text) else ""


def _with_references(item: Item) -> Item:
    blocks, refs, inside = [], [], False
    for block in item.text:
        if len(block.text) < 40 and _HEADING.fullmatch(plain_text(block.text)):
            inside = True
        elif block.kind == "heading":
            inside = False
        elif inside and block.kind == "markdown" and "\n" not in block.text:
            entry = plain_text(block.text).removeprefix("- ")
            # An entry with a link keeps it: the address may be all that identifies the work.
            if looks_like_reference(entry) and not _hides_address(block.text, entry):
                block = Block("item", entry, block.place)
                refs.append(Ref("cites", place=block.place, quote=entry))
        blocks.append(block)
    return replace(item, text=tuple(blocks), refs=(*item.refs, *refs))


def _hides_address(markdown: str, shown: str) -> bool:
    return "](" in markdown and not re.search(r"https?://|\b10\.\d{4}", shown)
