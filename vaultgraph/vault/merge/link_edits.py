"""Works out which generated links the user kept or rejected, and which links they added."""

from dataclasses import dataclass, field

from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.names import name_key
from vaultgraph.vault.note.record import REJECTED, Record, Wikilink
from vaultgraph.vault.note.state import StoredLink


@dataclass(slots=True)
class LinkEdits:
    # `<relation> <id>`, whether recorded already or only missing from the properties.
    rejections: list[str] = field(default_factory=list)
    # Property items that stand for generated links, as (key, item), each with its link.
    ours: dict[tuple[str, str], StoredLink] = field(default_factory=dict)
    # The user's links, each with the id of the note that it leads to, if any.
    theirs: list[tuple[Wikilink, str | None]] = field(default_factory=list)

    def confirmed(self, resolver: LinkResolver) -> dict[tuple[str, str | None], Wikilink]:
        """The user's typed links, by relation and node."""
        return {
            (written.relation, resolver.node(target) or target): written
            for written, target in self.theirs
            if written.key
        }


def link_edits_of(record: Record, resolver: LinkResolver) -> LinkEdits:
    edits = LinkEdits(list(dict.fromkeys(record.properties.get(REJECTED, ()))))
    by_name = {(link.key, name_key(link.name)): link for link in record.links if not link.status}
    by_id = {(link.key, link.target): link for link in by_name.values()}
    generated: set[str | None] = set()
    if any(written.in_block for written in record.written):
        generated = generated_targets(record, resolver)
    for written in record.written:
        # Match by the name that we wrote first, since its note may have been renamed or deleted.
        link = by_name.get((written.key, name_key(written.target)))
        target = link.target if link else resolver.resolve(written.target, record.path)
        link = link or by_id.get((written.key, target or ""))
        if link and written.is_whole_item:
            edits.ours[written.key, written.item] = link
        elif not (written.in_block and target in generated):
            edits.theirs.append((written, target))
    if record.front_is_broken:
        edits.rejections = [link.rejection for link in record.links if link.status == "rejected"]
        return edits

    present, confirmed = set(edits.ours.values()), edits.confirmed(resolver)
    missing = [
        link
        for link in record.links
        if link.status != "rejected"
        and link not in present
        and link.rejection not in edits.rejections
        and (link.relation, resolver.node(link.target) or link.target) not in confirmed
    ]
    for link in missing:
        if not _adopt_stray(link, edits, resolver):
            edits.rejections.append(link.rejection)
    return edits


def generated_targets(record: Record, resolver: LinkResolver) -> set[str | None]:
    """The notes that we name inside this note's blocks."""
    named = record.state.named if record.state else ()
    ids = {resolver.resolve(name, record.path) for name in named} - {None}
    return {record.id, *ids, *(link.target for link in record.links)}


def _adopt_stray(link: StoredLink, edits: LinkEdits, resolver: LinkResolver) -> bool:
    """Treat a broken wikilink under the link's key as that link, if its note has gone or moved.

    This happens when Obsidian rewrote the link at one rename, and was not running at the next.
    """
    ref = resolver.refs.get(link.target)
    if ref is None or ref.name != link.name.rpartition("/")[2]:
        for written, target in edits.theirs:
            if target is None and written.key == link.key and written.is_whole_item:
                edits.theirs.remove((written, target))
                edits.ours[written.key, written.item] = link
                return True
    return False
