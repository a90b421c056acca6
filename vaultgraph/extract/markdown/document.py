"""Extracts a Markdown document: its properties, title, tags and text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from vaultgraph.errors import Unreadable
from vaultgraph.extract.bylines import date_properties, split_names
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.markdown.blocks import body_blocks
from vaultgraph.extract.markdown.frontmatter import SourceProperty, read_frontmatter
from vaultgraph.extract.markdown.inline import plain_text, tags_in
from vaultgraph.extract.options import Options
from vaultgraph.facts import Author, Block, Facts, Item, Ref
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.markup import INLINE, as_link, links_in
from vaultgraph.text.normalize import shorten
from vaultgraph.text.sentences import QUOTE_LENGTH

_DATE_KEYS = ("date", "published", "created")
_URL_KEYS = ("url", "source", "link", "canonical_url")
_SECTION = re.compile(
    r"(?:(?:\d\d?|[A-Z]|[IVX]+)[.)] .*|(?i:abstract|introduction|intro|overview|summary|background"
    r"|notes?|todo|tasks|agenda|contents|table of contents|highlights|metadata|references"
    r"|tl;?dr):?)"
)
# A line of tags or a byline may stand above a title; a paragraph may not.
_WORDS_ABOVE_TITLE = 8


def extract(data: bytes, options: Options) -> Facts:
    text = decode(data)
    if not text.strip():
        raise Unreadable("it is empty")
    lines = text.split("\n")
    front = read_frontmatter(text)
    body = body_blocks([""] * front.length + lines[front.length :], options.limits)
    item = Item("document", place="L1")
    asides, refs = [], []
    for field in _created_last(front.fields):
        updated = _with_field(item, field)
        quote = ""
        # An address stays in the text as well: it may be the evidence of a mention.
        if field.values and (updated is None or field.key.lower() in _URL_KEYS):
            line = f"{field.key}: {', '.join(map(_unlinked, field.values))}"
            asides.append(Block("aside", line, f"L{field.line}"))
            quote = shorten(line, QUOTE_LENGTH)
        refs += [Ref("links_to", target, f"L{field.line}", quote) for target in _targets(field)]
        item = updated or item
    asides.sort(key=lambda block: int(block.place[1:]))
    tagged = (block.text for block in body if block.kind in ("markdown", "heading"))
    tags = [*item.tags, *(tag for text in tagged for tag in tags_in(text))]
    item = replace(
        item,
        title=item.title or title_of(body),
        tags=tuple({tag.casefold(): tag for tag in tags}.values()),
        text=(*asides, *body),
        refs=tuple(refs),
    )
    return Facts((item,), front.warnings)


def _created_last(fields: tuple[SourceProperty, ...]) -> list[SourceProperty]:
    """Put `created` last, since the date of publication is preferred to that of clipping."""
    return sorted(fields, key=lambda field: field.key.lower() == "created")


def _with_field(item: Item, field: SourceProperty) -> Item | None:
    """Return the item with this field applied, or None if no property corresponds to it."""
    key, values = field.key.lower(), [_unlinked(value) for value in field.values]
    if not values:
        return None
    if key == "title":
        return replace(item, title=", ".join(values))
    if key in ("tags", "tag"):
        separator = "," if field.listed or "," in values[0] else " "
        written = (tag for value in values for tag in value.split(separator))
        tags = (re.sub(r"[^\w/-]+", "-", tag).strip("-/") for tag in written)
        return replace(item, tags=(*item.tags, *filter(None, tags)))
    if key in ("aliases", "alias"):
        aliases = values if field.listed else [alias.strip() for alias in values[0].split(",")]
        return replace(item, aliases=tuple(dict.fromkeys(filter(None, aliases))))
    if key in ("author", "authors"):
        names = (name for value in field.values for name in split_names(plain_text(value)))
        return replace(item, authors=tuple(map(Author, dict.fromkeys(names))))
    if key == "description":
        return replace(item, summary=(Block("prose", " ".join(values), f"L{field.line}"),))
    if key in _DATE_KEYS and not item.properties.keys() & {"date", "year"}:
        date = date_properties(values[0])
        return replace(item, properties=item.properties | date) if date else None
    if key in _URL_KEYS and "url" not in item.properties:
        return _with_address(item, values[0])
    return None


def _with_address(item: Item, text: str) -> Item | None:
    found = list(find_identifiers(text))
    page = next((each for each in found if each.identifier.startswith("url:")), None)
    if page is None:
        return None
    # The address of a paper or a tweet belongs to that, and not to a note about it.
    own = (page.identifier,) if len(found) == 1 else ()
    url = text[page.start : page.end]
    return replace(item, identifiers=own, properties={**item.properties, "url": url})


def _unlinked(value: str) -> str:
    def shown(match: re.Match[str]) -> str:
        link = as_link(match)
        if link is None:
            return match[0]
        return f"{link.label} ({link.target})" if link.remote else link.label or link.target

    return INLINE.sub(shown, value)


def _targets(field: SourceProperty) -> Iterator[str]:
    for value in field.values:
        yield from (link.target for link in links_in(value) if link.target)


def title_of(blocks: list[Block]) -> str:
    """Return the first heading, if it is the document's title and not just its first section."""
    headings = [block for block in blocks if block.kind == "heading"]
    if not headings:
        return ""
    first, position = headings[0], blocks.index(headings[0])
    above = " ".join(INLINE.sub("", block.text) for block in blocks[:position])
    if len(re.findall(r"(?<![#\w/-])\w{1,12}", above)) > _WORDS_ABOVE_TITLE or first.level > 3:
        return ""
    peers = [heading for heading in headings[1:] if heading.level <= first.level]
    if peers:
        # A heading directly followed by another of its level is not a section.
        bare = blocks[position + 1] is peers[0] and first.level == 1
        return first.text if bare and not _SECTION.fullmatch(first.text) else ""
    if _SECTION.fullmatch(first.text) and first.level > 1:
        return ""
    return first.text
