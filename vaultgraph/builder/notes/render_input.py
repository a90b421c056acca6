"""Collects what each note is rendered from: its item, links, backlinks and attachment."""

from collections.abc import Container, Iterator

from vaultgraph.builder.model.results import ModelResults
from vaultgraph.builder.notes.assign import Assignment
from vaultgraph.builder.notes.attachments import AttachmentPlanner
from vaultgraph.builder.notes.contents import VaultContents
from vaultgraph.builder.notes.links import NoteLinks
from vaultgraph.link.drafts import Draft
from vaultgraph.link.steps import Graph
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.note.render import Backlink, RenderInput
from vaultgraph.vault.note.state import StoredLink, StoredSource

# The byline follows the user's corrections of these.
_BYLINE_PROPERTIES = ("authors", "year", "date", "venue")


def render_inputs(
    graph: Graph,
    assignment: Assignment,
    vault: VaultContents,
    resolver: LinkResolver,
    links: NoteLinks,
    attachments: AttachmentPlanner,
    model: ModelResults,
    frozen: Container[str],
) -> Iterator[RenderInput]:
    backlinks = _backlinks(assignment, vault, resolver, links)

    def inline_links(draft: Draft) -> Iterator[tuple[str, tuple[str, bool]]]:
        for written, key in draft.inline.items():
            if id := assignment.ids.get(key):
                picture = graph.drafts[key].item.kind == "image" and attachments.names.get(id)
                yield written, (picture or resolver.link_name(id), bool(picture))

    for id, draft in assignment.drafts.items():
        if id in frozen:
            continue
        record, old = vault.records.get(id), vault.state(id)
        facts = draft.sources[0].facts if draft.sources else None
        yield RenderInput(
            id=id,
            symbol=draft.item.symbol if facts else draft.key,
            item=draft.item,
            added=str(old.properties.get("added", vault.today)) if old else vault.today,
            sources=tuple(StoredSource(s.file.root, s.file.path, s.sha256) for s in draft.sources),
            links=links.outgoing[id],
            backlinks=tuple(sorted(backlinks.get(id, ()), key=lambda k: (k.name, k.relation))),
            attachment=attachments.names.get(id, ""),
            corrected={
                key: record.properties[key]
                for key in _BYLINE_PROPERTIES
                if record and key in record.properties and record.added_by_user(key)
            },
            original=attachments.original(id),
            # A file's warnings belong on its own note, not on each function or tweet in it.
            warnings=facts.warnings if facts and not draft.item.symbol else (),
            inline=dict(inline_links(draft)),
            unscanned=bool(facts and facts.wants_ocr),
            by_model=model.output_for(id, resolver, attachments.names),
        )


def _backlinks(
    assignment: Assignment, vault: VaultContents, resolver: LinkResolver, links: NoteLinks
) -> dict[str, list[Backlink]]:
    """The links into each note that shows them: a paper, or a note with no source file."""
    showing = {id for id, d in assignment.drafts.items() if not d.sources or d.item.kind == "paper"}
    typed = [(id, link) for id, link in _in_user_notes(vault, resolver) if link.target in showing]
    found: dict[str, list[Backlink]] = {}
    for id, link in (*typed, *links.into(showing)):
        name, kind = resolver.link_name(id), resolver.refs[id].kind
        quote = "" if link.unverified else link.quote
        backlink = Backlink(link.relation, name, kind, link.provenance, quote, link.origin)
        found.setdefault(link.target, []).append(backlink)
    return found


def _in_user_notes(
    vault: VaultContents, resolver: LinkResolver
) -> Iterator[tuple[str, StoredLink]]:
    for id, record in vault.records.items():
        for link in record.written if record.kind == "note" else ():
            target = resolver.node(resolver.resolve(link.target, record.path))
            yield id, StoredLink(link.relation, target or "", "", "", quote=link.quote)
