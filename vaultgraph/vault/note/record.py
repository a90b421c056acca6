"""Reads a note into a record of its properties, state and wikilinks, which are not resolved yet."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

import msgspec

from vaultgraph.text.markup import InlineLink, links_in
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.text.sentences import quote_around
from vaultgraph.vault.names import mint
from vaultgraph.vault.note.escape import GAP
from vaultgraph.vault.note.frontmatter import Frontmatter
from vaultgraph.vault.note.link_list import with_evidence
from vaultgraph.vault.note.note import PROSE, STATE, Note
from vaultgraph.vault.note.state import State, StoredLink
from vaultgraph.vault.note.text_block import paragraphs

VIEW = "view"
# Notes of these kinds are about the graph, and no part of it.
VIEW_KINDS = frozenset({VIEW, "topic"})
REJECTED = "vg_rejected"
ORPHANED = "vg_orphaned"

_GENERATED_KEY = re.compile(r"_(?:extracted|inferred|ambiguous)$")
_BARE_LINK = re.compile(r"\[\[[^\[\]|#]*\]\]")
_OURS = frozenset({"vg_id", "vg_kind"})


class Wikilink(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """A link as it stands in a note: under a property's key, or with no key in the prose."""

    target: str
    key: str = ""
    item: str = ""  # the list item that holds it
    line: int = 0
    quote: str = ""
    in_block: bool = False

    @property
    def relation(self) -> str:
        return _GENERATED_KEY.sub("", self.key) or "links_to"

    @property
    def is_whole_item(self) -> bool:
        """Whether its list item is this wikilink, with no words before or after it."""
        return self.item.rfind("[[") == 0 and self.item.find("]]") == len(self.item) - 2


class Record(msgspec.Struct, frozen=True, gc=False, array_like=True):
    path: str
    id: str
    kind: str
    # The properties that hold text, as they stand now.
    properties: dict[str, tuple[str, ...]]
    # With each link's place and quote filled in. None for the user's own notes.
    state: State | None
    written: tuple[Wikilink, ...]
    problem: str = ""
    front_is_broken: bool = False
    # The user changed something other than the links among its properties.
    edited: bool = False

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2][:-3]

    @property
    def title(self) -> str:
        return self.text("title") or self.name

    @property
    def has_moved(self) -> bool:
        """Whether it was renamed or moved since we last wrote it."""
        state, folder = self.state, self.path.rpartition("/")[0]
        return state is not None and (state.folder, *state.names[-1:]) != (folder, self.name)

    @property
    def links(self) -> tuple[StoredLink, ...]:
        return self.state.links if self.state else ()

    @property
    def orphaned(self) -> bool:
        return self.state is not None and ORPHANED in self.state.properties

    def text(self, key: str) -> str:
        return ", ".join(self.properties.get(key, ()))

    def added_by_user(self, key: str) -> tuple[str, ...]:
        base = self.state.properties.get(key, ()) if self.state else ()
        ours = [item.replace(GAP, "") for item in ((base,) if isinstance(base, str) else base)]
        return tuple(item for item in self.properties.get(key, ()) if item not in ours)


decode_record = msgspec.msgpack.Decoder(Record).decode


def record_of(path: str, note: Note) -> Record:
    state, front = note.state, note.front
    if state and note.front_is_broken:
        front = Frontmatter()
        for key, value in state.properties.items():
            front.set(key, value)
    if state and (block := note.block("links")):
        links = with_evidence(state, block.text, note.is_edited(block))
        state = msgspec.structs.replace(state, links=links)
    written = [*_property_links(front), *_prose_links(note)]
    properties = dict(_text_properties(front))
    return Record(
        path=path,
        id=note.id or mint("note", path),
        kind=state.kind if state else (note.id and front.text("vg_kind")) or "note",
        properties=properties,
        state=state,
        written=tuple(written),
        problem=note.problem,
        front_is_broken=note.front_is_broken,
        edited=_is_edited(note, set(properties)),
    )


def link_target(link: InlineLink) -> str:
    """The note that a link in the vault names, or nothing for a link that leads elsewhere."""
    target = "" if link.remote else link.target.partition("#")[0].strip()
    return target if link.wiki else unquote(target)


def _text_properties(front: Frontmatter) -> Iterator[tuple[str, tuple[str, ...]]]:
    for key in front:
        items = front.items(key)
        if items and _GENERATED_KEY.search(key):
            items = tuple(item for item in items if not _BARE_LINK.fullmatch(item))
            if not items:
                continue
        if key not in _OURS:
            yield key, tuple(one_line(clean(item)) for item in items)


def _property_links(front: Frontmatter) -> Iterator[Wikilink]:
    for key in front:
        for item in front.items(key):
            if _BARE_LINK.fullmatch(item):
                yield Wikilink(item[2:-2].strip(), key, item)
            elif "[" in item:
                targets = filter(None, map(link_target, links_in(item)))
                yield from (Wikilink(target, key, item) for target in targets)


def _prose_links(note: Note) -> Iterator[Wikilink]:
    for first_line, section in note.numbered():
        if "[" not in section.text or (section.name != PROSE and not note.is_edited(section)):
            continue
        for paragraph in paragraphs(section.text):
            text = paragraph.text
            for link in links_in(text) if paragraph.kind != "code" else ():
                if target := link_target(link):
                    yield Wikilink(
                        target,
                        line=first_line + paragraph.line + text.count("\n", 0, link.start),
                        quote=clean(quote_around(text, link.start, link.end)),
                        in_block=section.name != PROSE,
                    )


def _is_edited(note: Note, keys: set[str]) -> bool:
    if note.state is None or note.problem or note.front.has_comments:
        return True
    base = note.state.properties
    return (
        any(note.front.get(key) != value for key, value in base.items())
        or any(key not in base for key in keys)
        or any(
            section.text.strip() if section.name == PROSE else note.is_edited(section)
            for section in note.sections
            if section.name != STATE
        )
    )
