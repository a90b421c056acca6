"""Merges three versions of a note: what we would write now, what we wrote last, and what it is."""

import re

from msgspec.structs import replace

from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.merge.blocks import Action, BlockVersions, choose_action
from vaultgraph.vault.merge.link_edits import LinkEdits, link_edits_of
from vaultgraph.vault.merge.saved_edits import is_retargeted, names_other_notes, save_edits
from vaultgraph.vault.note.frontmatter import Frontmatter, Property
from vaultgraph.vault.note.link_list import HEADING, in_order, render_links, with_evidence
from vaultgraph.vault.note.note import PROSE, STATE, Generated, Note, Section
from vaultgraph.vault.note.record import REJECTED, Record, record_of
from vaultgraph.vault.note.state import StoredLink, block_hash

_ENDING = re.compile(r"[|#].*")


def regenerated(note: Note, record: Record) -> Generated:
    """Rebuild what generated `note` from the note itself, to change it without its source."""
    assert record.state is not None
    blocks: dict[str, str | None] = dict.fromkeys(record.state.blocks)
    if block := note.block("links"):
        head, heading, _ = block.text.rpartition(HEADING)
        listed = heading and any(link.status != "rejected" for link in record.links)
        blocks["links"] = head if listed else block.text
    return Generated(record.state, blocks, read_from_note=True)


def merge(path: str, note: Note, generated: Generated, resolver: LinkResolver) -> None:
    """Bring `note` up to date in place. An empty `Note()` becomes a new one."""
    new, old = generated.state, note.state
    record = record_of(path, note) if old else None
    edits = link_edits_of(record, resolver) if record else LinkEdits()
    note.id = new.id
    note.front.set("vg_id", new.id)
    note.front.set("vg_kind", new.kind)
    properties = _merge_properties(note.front, old.properties if old else {}, new.properties)
    links = _merge_links(note.front, in_order(new.links), edits, resolver)

    shown = [link for link in links if link.status != "rejected"]
    hashes = _merge_blocks(note, record, generated, shown, resolver)

    folder, _, title = path[:-3].rpartition("/")
    note.state = replace(
        new,
        names=(*(name for name in (old.names if old else ()) if name != title), title),
        folder=folder,
        properties=properties,
        blocks=hashes,
        links=tuple(
            link if link.status == "rejected" else replace(link, place="", quote="")
            for link in links
        ),
    )
    if note.block(STATE) is None:
        note.sections.append(Section(STATE))


def _merge_blocks(
    note: Note,
    record: Record | None,
    generated: Generated,
    links: list[StoredLink],
    resolver: LinkResolver,
) -> dict[str, str]:
    """Apply `choose_action` to each block, and return the hashes that are the next base."""
    base = note.state.blocks if note.state else {}
    hashes = {}
    for name in {**generated.blocks, **base}:
        block, text = note.block(name) or _insert_block(note, name), generated.blocks.get(name)
        if name == "links" and text is not None:
            listed = render_links(links, generated.state.attachment, generated.state.markup)
            text = "\n\n".join(filter(None, (text.strip("\n"), listed.strip("\n")))) + "\n"
        is_dropped = name not in generated.blocks
        # Parsing the links is slow, and tells nothing about a block that is to stay the same.
        differs = is_dropped or (
            text is not None and (text != block.text or generated.read_from_note)
        )
        compared = record if differs else None
        versions = BlockVersions(
            base.get(name),
            block.text,
            text,
            is_dropped=is_dropped,
            note_is_edited=bool(record and record.edited),
            is_retargeted=bool(compared and is_retargeted(block, compared, resolver)),
            links_differ=bool(
                compared and text and _links_differ(note, block, text, links, compared, resolver)
            ),
            read_from_note=generated.read_from_note,
        )
        match choose_action(versions):
            case Action.KEEP:
                hashes[name] = base[name]
            case Action.REMOVE:
                _remove_block(note, name)
            case Action.REPLACE:
                assert text is not None
                block.text = block.merged = text
                hashes[name] = block_hash(text)
            case Action.SAVE_AND_REPLACE:
                assert text is not None and record is not None
                save_edits(note, block, text, record, resolver)
                block.text = text
                # Under the old hash, what the user typed in the new text still counts as theirs.
                hashes[name] = base[name] if generated.read_from_note else block_hash(text)
    return hashes


def _links_differ(
    note: Note,
    block: Section,
    new: str,
    links: list[StoredLink],
    record: Record,
    resolver: LinkResolver,
) -> bool:
    """Whether `new` names other notes than the block does, or gives a link other evidence."""
    if block.name == "text" or note.state is None:
        return False
    if names_other_notes(block, new, record, resolver):
        return True
    if block.name != "links":
        return False
    read = with_evidence(note.state, block.text, edited=True)
    found = {(link.rejection, link.name, link.place, link.quote) for link in read}
    return any((link.rejection, link.name, link.place, link.quote) not in found for link in links)


def _merge_properties(
    front: Frontmatter, base: dict[str, Property], new: dict[str, Property]
) -> dict[str, Property]:
    """Set what the user has not changed, and return the next base."""
    result: dict[str, Property] = {}
    for key in {**new, **base}:
        was, wanted = base.get(key), new.get(key)
        if front.get(key) == was and (was is not None or key not in front):
            front.set(key, wanted)
        elif isinstance(wanted or was, tuple):
            before, held = _as_list(was), front.items(key)
            theirs = [item for item in held if item not in before]
            wanted = tuple(item for item in _as_list(wanted) if item not in theirs)
            kept = [item for item in held if item in theirs or item in wanted]
            merged = (*kept, *(item for item in wanted if item not in before))
            if merged != held:
                front.set(key, merged)
        elif front.get(key) == wanted:
            wanted = was  # the user set this value before we did, so it stays theirs
        if wanted:
            result[key] = wanted
    return result


def _as_list(value: Property | None) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value or ()


def _merge_links(
    front: Frontmatter, links: list[StoredLink], edits: LinkEdits, resolver: LinkResolver
) -> list[StoredLink]:
    confirmed, rejections = edits.confirmed(resolver), set(edits.rejections)
    lists: dict[str, list[str]] = {key: [] for key, _ in edits.ours}
    # A label or heading that the user added to one of our links stays.
    endings = {
        link.rejection: found[0]
        for (_, item), link in edits.ours.items()
        if (found := _ENDING.search(item))
    }
    settled = []
    for link in links:
        theirs = confirmed.get((link.relation, link.target))
        if link.rejection in rejections:
            link = replace(link, status="rejected")
        elif theirs:
            link = replace(link, status="typed" if theirs.key == link.key else "")
        else:
            link = replace(link, status="") if link.status else link
            ending = endings.get(link.rejection, "]]")
            lists.setdefault(link.key, []).append(f"[[{link.name}{ending}")
        settled.append(link)
    # A link that we withdraw stays as the user's own, if they had given it a label.
    withdrawn = endings.keys() - {link.rejection for link in links}
    ours = {
        (key, item)
        for (key, item), link in edits.ours.items()
        if link.rejection not in withdrawn or not _ENDING.search(item)
    }
    for key, items in lists.items():
        held = front.items(key)
        merged = (*items, *(item for item in held if (key, item) not in ours))
        if sorted(merged) != sorted(held):
            front.set(key, merged)
    if tuple(edits.rejections) != front.items(REJECTED):
        front.set(REJECTED, tuple(edits.rejections))
    return settled


def _insert_block(note: Note, name: str) -> Section:
    block, state = Section(name), note.block(STATE)
    at = note.sections.index(state) if state else len(note.sections)
    note.sections[at:at] = [Section(PROSE, "\n"), block]
    return block


def _remove_block(note: Note, name: str) -> None:
    at = next(at for at, section in enumerate(note.sections) if section.name == name)
    has_gap = at > 0 and note.sections[at - 1] == Section(PROSE, "\n")
    del note.sections[at - has_gap : at + 1]
