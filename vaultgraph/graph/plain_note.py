"""Converts a note to plain CommonMark, for viewers that do not know Obsidian's syntax."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from vaultgraph.errors import NotFound
from vaultgraph.graph import store
from vaultgraph.model import Node
from vaultgraph.results.page import Page, PageBlock
from vaultgraph.text.markup import INLINE, InlineLink, as_link, links_in
from vaultgraph.text.normalize import clean
from vaultgraph.vault import disk
from vaultgraph.vault.crop_names import CROPS
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.resolver import lookup_key
from vaultgraph.vault.layout import ATTACHMENTS, Layout
from vaultgraph.vault.note.escape import GAP, escape_inline
from vaultgraph.vault.note.link_list import HEADING, without_link_lines
from vaultgraph.vault.note.note import STATE, parse_note
from vaultgraph.vault.note.record import link_target
from vaultgraph.vault.note.text_block import Paragraph, mark_place, paragraphs, source_line

_CALLOUT = re.compile(r"^((?:> ?)+)\[!(\w+)\][-+]? *(.*)", re.MULTILINE)
# In the links block, a callout that lists notes, or that is empty without its link lines.
_LIST_OF_LINKS = re.compile(r"> \[!\w+\]-? [^\n]*\(\d+\)(?:\n> - |\s*\Z)")
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|bmp|avif|heic|tiff?)$", re.IGNORECASE)
_FRAGMENT = re.compile(r"#(p)age=(\d+)|#(t)=(\d+)")


def page(index: Index, node: Node) -> Page:
    data = disk.read(index.layout.root / node.note)
    if data is None:
        raise NotFound(f"{node.note} was moved or deleted")
    note = parse_note(data)
    lines, attachment = (note.state.lines, note.state.attachment) if note.state else ((), "")
    converter, blocks = _Converter(index, node, attachment), list[PageBlock]()
    for first, section in note.numbered():
        text, mark = section.text.replace("\r\n", "\n"), ""
        if section.name == "links":
            text = without_link_lines(text).replace(HEADING, "\n")
        for paragraph in paragraphs(text) if section.name != STATE else ():
            if section.name == "links" and _LIST_OF_LINKS.match(paragraph.text):
                continue
            if paragraph.kind == "mark":
                mark = mark_place(paragraph)
            place = (mark or source_line(lines, paragraph.line)) if section.name == "text" else ""
            blocks += converter.blocks(paragraph, first + paragraph.line, place)
    return Page(node, tuple(blocks))


def attached_file(layout: Layout, name: str, beside: str = "") -> Path | None:
    """Find the file that a link names: among the attachments, beside the note, or at the root."""
    ours = (layout.prefix + ATTACHMENTS, layout.prefix + CROPS)
    for folder in (*ours, posixpath.dirname(beside), ""):
        path = posixpath.normpath(posixpath.join(folder, name))
        file = layout.root / path
        try:
            if file.resolve().is_relative_to(layout.root) and file.is_file():
                return file
        except (OSError, ValueError):  # no file can have that name
            return None
    return None


def source_path(index: Index, root: str, file: str) -> Path | None:
    layout = index.layout
    for source in layout.settings.sources:
        folder = layout.folder_of(source)
        path = Path(os.path.normpath(folder / file))
        if source.name == root and path.is_relative_to(folder) and os.path.exists(path):
            return path
    notes = store.notes_of_source(index, root, file)
    state = index.record(notes[0]).state if notes else None
    return attached_file(layout, state.attachment) if state and state.attachment else None


def notes_named(index: Index, name: str) -> list[tuple[str, str]]:
    """Return the path and node id of each note with this file name."""
    key = lookup_key(name)
    rows = index.db.execute(
        "SELECT DISTINCT path, node FROM names JOIN notes ON number = note"
        " WHERE name = ? AND node NOT NULL ORDER BY length(path), path",
        (key,),
    )
    return [(path, id) for path, id in rows if lookup_key(path) == key]


class _Converter:
    def __init__(self, index: Index, node: Node, attachment: str) -> None:
        self._index, self._node, self._attachment = index, node, attachment

    def blocks(self, paragraph: Paragraph, line: int, place: str) -> Iterator[PageBlock]:
        text = paragraph.text
        if paragraph.kind == "code":
            opener, *code = text.split("\n")
            if code and re.fullmatch(r"\s*[`~]{3,}\s*", code[-1]):
                code.pop()
            yield PageBlock("code", clean("\n".join(code)), line, place, opener.strip("`~ "))
        elif paragraph.kind == "mark":
            yield PageBlock("mark", clean(text.strip("*] ").rpartition("|")[2]), line, place)
        else:
            for link in links_in(text) if "![" in text else ():
                if link.embed and _PICTURE.search(name := link_target(link)):
                    file = attached_file(self._index.layout, name, self._node.note)
                    yield PageBlock("picture", clean(name), line, place, picture=file)
            text = _CALLOUT.sub(lambda it: f"{it[1]}**{it[3].strip() or it[2].title()}**  ", text)
            # Remove GAP last, because it stops a source's text from being parsed as a link.
            if (text := clean(INLINE.sub(self._inline, text).replace(GAP, ""))).strip():
                yield PageBlock(paragraph.kind, text, line, place)

    def _inline(self, match: re.Match[str]) -> str:
        if match["math"]:  # or its stars and underscores would be read as emphasis
            return f"`` {' '.join(match[0].strip('$').split())} ``"
        link = as_link(match)
        if link and link.target.startswith("file:"):
            source = self._node.source_file
            if source and unquote(link.target).endswith(source):
                return f"[{link.label}](source:)"
            if not link.label.startswith("🖼"):
                return link.label
            # The picture is missing from the vault, so show its name.
            name = escape_inline(unquote(link.target).rpartition("/")[2])
            return f"▣ {link.label.removeprefix('🖼').strip() or name}"
        if link is None or link.remote:
            return match[0].removeprefix("!")
        if link.embed and _PICTURE.search(link_target(link)):
            return ""
        label = link.label or link.target
        if link.wiki:
            label = re.sub(r"[\\*_`<&~]", r"\\\g<0>", label)
        address = self._address(link)
        return f"[{label}]({address})" if address else label

    def _address(self, link: InlineLink) -> str:
        target = link_target(link)
        source = self._node.source_file
        if target and (target == self._attachment or (source and target.endswith(source))):
            place = _FRAGMENT.search(link.target)
            return "source:" + "".join(filter(None, place.groups()) if place else ())
        found = notes_named(self._index, target)
        exact = [id for path, id in found if path.removesuffix(".md") == target]
        return f"note:{exact[0] if exact else found[0][1]}" if found else ""
