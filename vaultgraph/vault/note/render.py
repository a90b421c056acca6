"""Renders a node and its links as the note that we would write for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import structs

from vaultgraph.facts import Author, Block, Item
from vaultgraph.facts.digest import Compact
from vaultgraph.model import CODE_KINDS
from vaultgraph.text.markup import InlineLink
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.vault.crop_names import crop_stem
from vaultgraph.vault.note.escape import as_read, escape, escape_inline, inert, web_link
from vaultgraph.vault.note.frontmatter import Property
from vaultgraph.vault.note.model_output import ModelOutput, callout, seen_blocks
from vaultgraph.vault.note.note import Generated
from vaultgraph.vault.note.state import State, StoredLink, StoredSource
from vaultgraph.vault.note.text_block import render_blocks, render_text
from vaultgraph.vault.templates import Templates

# Raise this when the same input renders differently, so that existing notes are rewritten.
VERSION = 1

_PUBLIC_IDS = {"arxiv": ("arXiv:", "https://arxiv.org/abs/"), "doi": ("doi:", "https://doi.org/")}


class Backlink(Compact, frozen=True):
    """A link into a note, shown on that note."""

    relation: str
    name: str
    kind: str
    provenance: str
    quote: str = ""
    origin: str = "rule"


@dataclass(frozen=True, slots=True)
class RenderInput:
    """Everything that a note is made from."""

    id: str
    symbol: str
    item: Item
    added: str
    sources: tuple[StoredSource, ...] = ()
    links: tuple[StoredLink, ...] = ()
    backlinks: tuple[Backlink, ...] = ()
    attachment: str = ""
    # Properties that the user has corrected, which the byline follows.
    corrected: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # Where the source file is: a path in the vault, a `file:` address, or nothing.
    original: str = ""
    warnings: tuple[str, ...] = ()
    # For each resolved link in the source's Markdown: the name, and whether it is a picture.
    inline: dict[str, tuple[str, bool]] = field(default_factory=dict)
    unscanned: bool = False
    by_model: ModelOutput = field(default_factory=ModelOutput)


def render(input: RenderInput, templates: Templates) -> Generated:
    item = input.item

    def resolve(link: InlineLink) -> tuple[str, bool] | None:
        return input.inline.get(link.target)

    heading = "" if item.kind == "tweet" else "Source" if item.kind in CODE_KINDS else "Text"
    body = (*item.text, *seen_blocks(input.by_model))
    stem, is_code = crop_stem(input.attachment, input.id), item.kind in CODE_KINDS
    text, lines = render_text(body, heading, input.attachment, resolve, is_code, stem)
    original, by_model = _original(input), callout(input.by_model)
    shown = {**item.properties, **input.corrected}
    head = templates.render(
        "code" if item.kind in CODE_KINDS else item.kind,
        kind=item.kind,
        title=escape(item.title),
        authors=list(map(escape, input.corrected.get("authors") or map(_author, item.authors))),
        properties={key: escape(_text(value)) for key, value in shown.items()},
        addresses=_addresses(item),
        summary=render_blocks(item.summary, resolve),
        by_model=by_model,
        attachment=input.attachment,
        original=original,
        place=item.place,
        warnings=[escape(warning) for warning in input.warnings],
        backlinks=[
            structs.replace(link, quote=escape_inline(as_read(link.quote, link.kind)))
            for link in input.backlinks
        ],
    )
    if by_model not in head:  # a template need not know of it
        head = f"{by_model}\n{head}"
    named = [link.name for link in input.backlinks]
    named += [cited.name for cited in input.by_model.synthesis]
    named += [name for name, _ in input.inline.values()]
    linked = {link.name for link in input.links}
    state = State(
        id=input.id,
        kind=item.kind,
        symbol=input.symbol,
        sources=input.sources,
        place=item.place,
        identifiers=item.identifiers,
        attachment=input.attachment,
        warnings=input.warnings,
        lines=lines,
        named=tuple(name for name in dict.fromkeys(named) if name not in linked),
        markup=_has_markup(item.text),
        properties=_properties(input),
        links=input.links,
        unscanned=input.unscanned,
        readings=input.by_model.readings,
    )
    blocks: dict[str, str | None] = {"links": head}
    if input.sources or text:
        # A tweet is its own summary, so its text goes first.
        blocks = {"text": text, **blocks} if item.kind == "tweet" else {**blocks, "text": text}
    return Generated(state, blocks)


def _properties(input: RenderInput) -> dict[str, Property]:
    item = input.item
    public = [label for label, _ in _public_ids(item)]
    source, *copies = [source.path for source in input.sources] or [""]
    values: dict[str, str | int | tuple[str, ...]] = {
        "title": item.title,
        "aliases": tuple(dict.fromkeys([*item.aliases, *public])),
        "tags": tuple(
            dict.fromkeys([f"vg/{item.kind}", *(t for t in item.tags if t[:3] != "vg/")])
        ),
        "authors": tuple(map(_author, item.authors)),
        **item.properties,
        "added": input.added,
        "source": source,
        "also_in": tuple(copies),
    }
    return {
        key: tuple(map(inert, value)) if isinstance(value, tuple) else inert(str(value))
        for key, value in values.items()
        if value
    }


def _public_ids(item: Item) -> list[tuple[str, str]]:
    """The label and the address of each arXiv id and DOI."""
    pairs = (identifier.split(":", 1) for identifier in item.identifiers)
    return [
        (_PUBLIC_IDS[scheme][0] + value, _PUBLIC_IDS[scheme][1] + value)
        for scheme, value in pairs
        if scheme in _PUBLIC_IDS
    ]


def _addresses(item: Item) -> list[str]:
    found = _public_ids(item)
    url = _text(item.properties.get("url", ""))
    if not found and url.startswith(("http://", "https://")):
        found = [(url.split("/")[2].removeprefix("www."), url)]
    return [web_link(escape(label).replace("]", r"\]"), address) for label, address in found]


def _original(input: RenderInput) -> str:
    if not input.sources or (input.attachment and not input.original):
        return ""
    label = one_line(clean(input.sources[0].path))
    if not input.original:
        return escape(label)
    if input.original.startswith("file:"):
        return web_link(escape(label).replace("[", r"\[").replace("]", r"\]"), input.original)
    return f"[[{input.original}|{inert(label)}]]"


def _author(author: Author) -> str:
    if author.name and author.handle:
        return f"{author.name} (@{author.handle})"
    return author.name or f"@{author.handle}"


def _text(value: str | int | tuple[str, ...]) -> str:
    return ", ".join(value) if isinstance(value, tuple) else str(value)


def _has_markup(blocks: Sequence[Block]) -> bool:
    return any(block.kind == "markdown" for block in blocks)
