"""From the linker's drafts and claims to what each note is rendered from."""

from collections.abc import Iterable, Mapping
from datetime import date

from msgspec.structs import replace

from vaultgraph.builder.notes.assign import Assignment
from vaultgraph.link.drafts import Draft
from vaultgraph.link.steps import Graph
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.merge.link_edits import link_edits_of
from vaultgraph.vault.note.model_output import ModelOutput
from vaultgraph.vault.note.record import Record
from vaultgraph.vault.note.render import Backlink, RenderInput
from vaultgraph.vault.note.state import MODEL_STEP, StoredLink, StoredSource


class Subjects:
    def __init__(
        self, graph: Graph, cast: Assignment, records: Mapping[str, Record], resolver: LinkResolver
    ) -> None:
        self._graph, self._cast, self._records, self._resolver = graph, cast, records, resolver
        self._today = date.today().isoformat()
        self.attachments: dict[str, str] = {}  # by id
        self.links = {id: self._links_from(id, draft) for id, draft in cast.drafts.items()}
        self._backlinks: dict[str, list[Backlink]] = {}

    def collect_backlinks(self) -> None:
        """Papers and notes with no source show what links to them. The links must be final."""
        drafts, refs = self._cast.drafts, self._resolver.refs
        showing = {id for id, d in drafts.items() if not d.sources or d.item.kind == "paper"}
        found = [(id, link) for id, link in self._in_own_notes() if link.target in showing]
        for id, links in self.links.items():
            if shown := [link for link in links if link.target in showing]:
                rejected = self._rejections(id)
                found += ((id, link) for link in shown if link.rejection not in rejected)
        for id, link in found:
            name, kind = self._resolver.link_name(id), refs[id].kind
            quote = "" if link.unverified else link.quote
            backlink = Backlink(link.relation, name, kind, link.provenance, quote, link.origin)
            self._backlinks.setdefault(link.target, []).append(backlink)

    def into_concepts(self) -> Iterable[tuple[str, StoredLink]]:
        """The links to concepts that the user has not rejected, each with its note's id."""
        concepts = {id for id, draft in self._cast.drafts.items() if draft.item.kind == "concept"}
        for id, links in self.links.items():
            if found := [link for link in links if link.target in concepts]:
                rejected = self._rejections(id)
                yield from ((id, link) for link in found if link.rejection not in rejected)

    def subject(self, id: str, original: str, by_model: ModelOutput) -> RenderInput:
        draft, record = self._cast.drafts[id], self._records.get(id)
        old = record.state if record else None
        return RenderInput(
            id=id,
            symbol=draft.item.symbol if draft.sources else draft.key,
            item=draft.item,
            added=str(old.properties.get("added", self._today)) if old else self._today,
            sources=tuple(StoredSource(s.file.root, s.file.path, s.sha256) for s in draft.sources),
            links=tuple(self.links[id]),
            backlinks=tuple(
                sorted(self._backlinks.get(id, ()), key=lambda k: (k.name, k.relation))
            ),
            attachment=self.attachments.get(id, ""),
            corrected={
                key: record.properties[key]
                for key in ("authors", "year", "date", "venue")
                if record and key in record.properties and record.added_by_user(key)
            },
            original=original,
            # A file's warnings belong on its own note, not on each function or tweet in it.
            warnings=draft.sources[0].facts.warnings
            if draft.sources and not draft.item.symbol
            else (),
            inline=dict(self._inline(draft)),
            unscanned=bool(draft.sources) and draft.sources[0].facts.wants_ocr,
            by_model=by_model,
        )

    def renamed(self, link: StoredLink) -> StoredLink:
        return replace(link, name=self._resolver.link_name(link.target))

    def _links_from(self, id: str, draft: Draft) -> list[StoredLink]:
        links: dict[tuple[str, str], StoredLink] = {}
        for step, claim in self._graph.claims.get(draft.key, ()):
            target, own = self._cast.ids.get(claim.target), self._cast.own_ids.get(claim.target)
            # A link that was rejected does not come back by way of a merge.
            if target in (None, id) or (own and f"{claim.relation} {own}" in self._rejections(id)):
                continue
            assert target is not None
            rival = links.get((claim.relation, target))
            if rival is None or claim.provenance.doubt < rival.provenance.doubt:
                links[claim.relation, target] = StoredLink(
                    claim.relation,
                    target,
                    self._resolver.link_name(target),
                    step,
                    claim.provenance,
                    "model" if step == MODEL_STEP else "rule",
                    place=claim.place,
                    quote=claim.quote,
                )
        return list(links.values())

    def _in_own_notes(self) -> Iterable[tuple[str, StoredLink]]:
        """The links in notes that the user wrote, each with its note's id."""
        for id, record in self._records.items():
            for written in record.written if record.kind == "note" else ():
                target = self._resolver.node(self._resolver.resolve(written.target, record.path))
                yield id, StoredLink(written.relation, target or "", "", "", quote=written.quote)

    def _rejections(self, id: str) -> list[str]:
        record = self._records.get(id)
        return link_edits_of(record, self._resolver).rejections if record else []

    def _inline(self, draft: Draft) -> Iterable[tuple[str, tuple[str, bool]]]:
        for written, key in draft.inline.items():
            if id := self._cast.ids.get(key):
                picture = self._graph.drafts[key].item.kind == "image" and self.attachments.get(id)
                yield written, (picture or self._resolver.link_name(id), bool(picture))
