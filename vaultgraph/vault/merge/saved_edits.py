"""Saves what a user typed inside a generated block, before that block is rewritten."""

import re

from vaultgraph.text.markup import INLINE, as_link, links_in
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.merge.link_edits import generated_targets
from vaultgraph.vault.note.link_list import listed_names
from vaultgraph.vault.note.note import PROSE, Note, Section
from vaultgraph.vault.note.record import Record, link_target
from vaultgraph.vault.note.text_block import paragraphs

KEPT = "## Kept from your edits"


def _looks_generated(match: re.Match[str], label: str, target: str) -> bool:
    """Whether a link has one of our forms: labelled, embedded or first in a list item."""
    before = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
    leads = re.fullmatch(r"(?:> )?- [a-z ]*", before) or match[0][0] == "!"
    return bool(leads or label) and not re.search(r"#(?!page=|t=)", target)


def is_retargeted(block: Section, record: Record, resolver: LinkResolver) -> bool:
    """Whether a link in a block was pointed elsewhere, which the block's hash does not show."""
    if record.state is None:
        return False
    if block.name == "links":
        targets = listed_names(block.text)
    elif block.name == "text" and record.state.markup:
        prose = (part.text for part in paragraphs(block.text) if part.kind == "prose")
        links = (link for text in prose for link in links_in(text))
        targets = {link_target(link) for link in links if link.wiki and not link.embed}
    else:
        return False
    targets -= {*record.state.named, *(link.name for link in record.links)}
    if not targets:
        return False
    known = generated_targets(record, resolver)
    # If a target was renamed, a broken link may be one that Obsidian rewrote, and not an edit.
    refs = resolver.refs
    if any(k.target not in refs or refs[k.target].name != k.name for k in record.links):
        known.add(None)
    return any(resolver.resolve(name, record.path) not in known for name in targets)


def names_other_notes(block: Section, new: str, record: Record, resolver: LinkResolver) -> bool:
    """Whether `new` links to a note in place of one in the block, which their hashes ignore."""
    held, due = (
        {
            resolver.resolve(target, record.path) or target
            for link in links_in(text)
            if link.wiki and (target := link_target(link))
        }
        for text in (block.text, new)
    )
    return bool(held - due and due - held)


def save_edits(
    note: Note, block: Section, new: str, record: Record, resolver: LinkResolver
) -> None:
    """Save, below the block, every part of the user's version that the new text lacks."""
    parts = {paragraph.text for paragraph in paragraphs(new)}
    lines = set(new.split("\n"))
    generated = generated_targets(record, resolver)
    stale = {link.name for link in record.links} | set(record.state.named if record.state else ())

    def unlink(match: re.Match[str]) -> str:
        link = as_link(match)
        if link and link.wiki and _looks_generated(match, link.label, link.target):
            target = link_target(link)
            if target in stale or resolver.resolve(target, record.path) in generated:
                return link.label or target
        return match[0]

    kept = []
    for paragraph in paragraphs(block.text):
        if paragraph.text in parts:
            continue
        if paragraph.kind == "code":
            kept.append(paragraph.text)
        elif changed := [line for line in paragraph.text.split("\n") if line not in lines]:
            kept.append(INLINE.sub(unlink, "\n".join(changed)))
    if kept:
        text = "\n\n".join([KEPT, *kept])
        at = next(at for at, section in enumerate(note.sections) if section is block)
        note.sections.insert(at + 1, Section(PROSE, f"\n{text}\n"))
