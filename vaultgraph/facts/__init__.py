"""Defines the facts that an extractor finds in one file.

Facts are cached by the file's SHA-256, so they never depend on its name or folder. All text in
them is unescaped: making it safe for a note is the vault's job.
"""

from dataclasses import dataclass, field
from typing import Literal

from vaultgraph.facts.code import Module
from vaultgraph.facts.digest import Compact, Digest
from vaultgraph.model import Kind

Value = str | int | tuple[str, ...]


class Block(Compact, frozen=True):
    """A stretch of a source's text, starting at `place` (`L12`, `p3`, `t95`, or empty).

    heading   one line of plain text, at `level` 1 to 6
    prose     a plain paragraph; line breaks in it are kept
    item      a plain list entry, such as one reference
    aside     plain text beside the flow: a caption, a footnote, a table's cells
    markdown  a paragraph, list, table, quotation or formula, with no HTML and no code fence;
              its links are written inline, as `text.markup` reads them
    code      shown in a fence, as `language`
    mark      a reader's comment, if any, on the words `marked`, if any; shown first in the note
    crop      a picture of `area` on the page at `place`; it has no text
    """

    kind: Literal["heading", "prose", "item", "aside", "markdown", "code", "mark", "crop"]
    text: str
    place: str = ""
    level: int = 0
    language: str = ""
    marked: str = ""
    # Left, top, right and bottom in points, once the page is turned by the degrees that follow.
    # Empty for the whole page. In a zip container, the number of the member that is the picture.
    area: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Author:
    name: str = ""
    handle: str = ""  # on Twitter, without the @


class Ref(Compact, frozen=True):
    """A reference from an item to something else, which the linker may resolve.

    `cites` has the whole reference entry as its quote. `replies_to` and `quotes` have an
    identifier as their target. `links_to` has a link's target as written, for links that stand
    outside the text, such as in frontmatter.
    """

    relation: str
    target: str = ""
    place: str = ""
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    """The content of one future node."""

    kind: Kind
    # Tells the items of one file apart: a tweet's id, a qualified name. Empty for the file itself.
    symbol: str = ""
    # Empty when the content gives none; the file's name then stands in.
    title: str = ""
    place: str = ""
    # The item's own: `arxiv:1706.03762`, `doi:10.1000/x`, `tweet:20`, `url:example.org/a`.
    identifiers: tuple[str, ...] = ()
    authors: tuple[Author, ...] = ()
    # Shown as note properties: `year`, `date` (YYYY-MM-DD), `url`, `venue`, `language` and so on.
    properties: dict[str, Value] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # The abstract or signature, shown first. Only `text` is searched and quoted.
    summary: tuple[Block, ...] = ()
    text: tuple[Block, ...] = ()
    refs: tuple[Ref, ...] = ()
    # For papers, documents and recordings. `text.digest` adds it, not the extractors.
    digest: Digest | None = None


@dataclass(frozen=True, slots=True)
class BibEntry:
    """One BibTeX entry, with its LaTeX decoded."""

    key: str
    title: str
    place: str = ""
    authors: tuple[Author, ...] = ()
    identifiers: tuple[str, ...] = ()
    properties: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Facts:
    items: tuple[Item, ...] = ()
    # What was read only in part, as "page 2 gave no text". The run and the note both show it.
    warnings: tuple[str, ...] = ()
    # OCR has not run and would add text, so the file is read again in the last pass.
    wants_ocr: bool = False
    # The suffix that fits the bytes (".pdf", ".jpg"), if the note embeds or links a copy of them.
    attachment: str = ""
    # Obsidian cannot show the bytes, so the attachment is a picture of them, with that suffix.
    converted: bool = False
    bibliography: tuple[BibEntry, ...] = ()
    module: Module | None = None
