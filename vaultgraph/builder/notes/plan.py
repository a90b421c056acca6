"""Decides which notes an update writes, keeps and removes. It changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from vaultgraph.builder.model.results import ModelResults, with_model_claims
from vaultgraph.builder.notes.assign import assign_notes, place_notes
from vaultgraph.builder.notes.attachments import AttachmentCopy, AttachmentPlanner
from vaultgraph.builder.notes.contents import VaultContents
from vaultgraph.builder.notes.links import NoteLinks, frozen_notes, repaired_links
from vaultgraph.builder.notes.orphans import find_sourceless
from vaultgraph.builder.notes.render_input import render_inputs
from vaultgraph.builder.sources.corpus import Corpus
from vaultgraph.link.steps import Graph
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.layout import OUTPUT
from vaultgraph.vault.names import Namer
from vaultgraph.vault.note.record import Record
from vaultgraph.vault.note.render import RenderInput
from vaultgraph.vault.views import Deleted


class NoteToWrite(NamedTuple):
    path: str
    input: RenderInput
    moved_from: str  # its present path, if it moves to the folder of another kind
    copy: AttachmentCopy | None
    unused_files: tuple[str, ...]  # its former attachment and crops


class NoteToRepair(NamedTuple):
    """A note that is not rendered again, though its links or its state line need a change."""

    record: Record
    is_orphan: bool


class NoteToRemove(NamedTuple):
    record: Record
    unused_files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Plan:
    # The people, concepts and references that the user has deleted, and whether that list changed.
    deleted: tuple[Deleted, ...]
    deletions_changed: bool
    # Every note with a readable source or none. Writing skips those that are current.
    write: tuple[NoteToWrite, ...]
    repair: tuple[NoteToRepair, ...]
    remove: tuple[NoteToRemove, ...]
    new_paths: tuple[str, ...]
    warnings: tuple[str, ...]
    # Knows the new notes too.
    resolver: LinkResolver
    model: ModelResults


def plan_notes(graph: Graph, corpus: Corpus, vault: VaultContents) -> Plan:
    graph, model_claims = with_model_claims(graph, vault, corpus.unread)
    assignment = assign_notes(graph.drafts, vault)
    namer = Namer(_names_in_use(vault))
    resolver = place_notes(assignment, vault, namer)
    frozen = frozen_notes(assignment, vault, corpus.unread)
    attachments = AttachmentPlanner(vault, namer, assignment.drafts, frozen)

    sourceless = find_sourceless(vault, assignment, resolver, attachments)
    links = NoteLinks(graph, assignment, vault, resolver, frozen, sourceless.shared, corpus.partial)
    sourceless = sourceless.sparing(links.outgoing.values())
    going = sourceless.to_remove()
    model = ModelResults(graph, model_claims, vault, assignment, links)

    def to_write(input: RenderInput) -> NoteToWrite:
        id, path = input.id, resolver.refs[input.id].path
        was = vault.records[id].path if id in vault.records else path
        moved_from = was if was != path else ""
        return NoteToWrite(path, input, moved_from, attachments.copy(id), attachments.replaced(id))

    def needs_repair(record: Record) -> bool:
        becomes_orphan = record.id in sourceless.orphans and not record.orphaned
        has_stale_links = repaired_links(record.links, resolver, going) != record.links
        return record.has_moved or becomes_orphan or has_stale_links

    inputs = render_inputs(graph, assignment, vault, resolver, links, attachments, model, frozen)
    kept = (vault.records[id] for id in sorted(frozen | sourceless.kept()) if vault.state(id))
    return Plan(
        deleted=tuple(assignment.deleted),
        deletions_changed=assignment.deleted != vault.deleted,
        write=tuple(map(to_write, inputs)),
        repair=tuple(
            NoteToRepair(record, record.id in sourceless.orphans)
            for record in kept
            if not record.problem and needs_repair(record)
        ),
        remove=tuple(
            NoteToRemove(vault.records[id], attachments.files(id)) for id in sorted(going)
        ),
        new_paths=tuple(
            resolver.refs[id].path for id in assignment.drafts if id not in vault.records
        ),
        warnings=tuple(corpus.warnings),
        resolver=resolver,
        model=model,
    )


def _names_in_use(vault: VaultContents) -> Iterator[str]:
    for path in (*vault.listing.notes, *vault.listing.others, *OUTPUT):
        yield path.rpartition("/")[2].removesuffix(".md")
    for record in vault.records.values():
        if record.state:
            yield from (*record.state.names, record.state.attachment)
