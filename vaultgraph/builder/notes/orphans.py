"""Decides whether a note that nothing generates any more is trashed, or kept as an orphan."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from msgspec import structs

from vaultgraph.builder.notes.assign import Assignment
from vaultgraph.builder.notes.attachments import AttachmentPlanner
from vaultgraph.builder.notes.contents import VaultContents
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.layout import FOLDERS
from vaultgraph.vault.merge.link_edits import link_edits_of
from vaultgraph.vault.note.record import ORPHANED, VIEW_KINDS, Record
from vaultgraph.vault.note.state import State, StoredLink


@dataclass(frozen=True, slots=True)
class Sourceless:
    """The ids of the generated notes that have no draft in this build."""

    ids: frozenset[str]
    # Those that never had a file: people, concepts, references and packages.
    shared: frozenset[str]
    # The user edited these or linked to them.
    orphans: frozenset[str]
    # Damaged notes, and shared notes that a kept link still points to.
    spared: frozenset[str]

    def sparing(self, links: Iterable[Iterable[StoredLink]]) -> "Sourceless":
        """The same, but the shared notes that `links` point to stay, and are not orphans."""
        linked = self.shared and self.shared & {link.target for some in links for link in some}
        return replace(self, orphans=self.orphans - linked, spared=self.spared | linked)

    def kept(self) -> frozenset[str]:
        return self.orphans | self.spared

    def to_remove(self) -> frozenset[str]:
        return self.ids - self.kept()


def find_sourceless(
    vault: VaultContents,
    assignment: Assignment,
    resolver: LinkResolver,
    attachments: AttachmentPlanner,
) -> Sourceless:
    records, kinds = vault.records.values(), FOLDERS.keys() - VIEW_KINDS
    found = [
        it for it in records if it.state and it.kind in kinds and it.id not in assignment.drafts
    ]
    linked = vault.linked_by_user | {
        resolver.resolve(link.target, view.path)
        for view in records
        if view.kind in VIEW_KINDS
        for link in view.written
        if not link.in_block
    }

    def is_wanted(record: Record) -> bool:
        is_changed = _was_changed(record, resolver, vault.prefix)
        return record.id in linked or is_changed or attachments.is_marked_up(record.id)

    return Sourceless(
        ids=frozenset(it.id for it in found),
        shared=frozenset(it.id for it in found if it.state and not it.state.sources),
        orphans=frozenset(it.id for it in found if not it.problem and is_wanted(it)),
        spared=frozenset(it.id for it in found if it.problem),
    ).sparing(record.links for record in records if record.problem)


def as_orphan(state: State) -> State:
    tags = tuple(dict.fromkeys([*state.properties.get("tags", ()), "vg/orphaned"]))
    return structs.replace(state, properties={**state.properties, "tags": tags, ORPHANED: "true"})


def _was_changed(record: Record, resolver: LinkResolver, prefix: str) -> bool:
    assert record.state is not None
    edits = link_edits_of(record, resolver)
    moved = not record.path.startswith(f"{prefix}{FOLDERS[record.kind]}/")
    renamed = record.state.names != (record.name,)
    return bool(record.edited or moved or renamed or edits.theirs or edits.rejections)
