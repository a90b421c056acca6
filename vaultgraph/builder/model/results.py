"""What models have read, brought into one pass of linking and writing."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from vaultgraph.builder.notes.assign import Assignment
from vaultgraph.builder.notes.identity import first_id, match
from vaultgraph.deep import synthesis
from vaultgraph.deep.claims import ModelClaims
from vaultgraph.deep.journal import kept_readings
from vaultgraph.deep.plan import PlanningContext
from vaultgraph.deep.units import Unit, units_of
from vaultgraph.link.steps import Graph
from vaultgraph.model import Provenance, SourceFile
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.layout import Layout
from vaultgraph.vault.note.escape import as_read
from vaultgraph.vault.note.model_output import CitedSentence, ModelOutput
from vaultgraph.vault.note.record import Record
from vaultgraph.vault.note.state import MODEL_STEP, StoredLink

_NOTHING = ModelOutput()


class ModelResults:
    """Made before the notes are cast, since it adds claims and concepts to the graph."""

    def __init__(
        self, layout: Layout, graph: Graph, records: Mapping[str, Record], held: set[SourceFile]
    ) -> None:
        self._layout, self._records, self._held = layout, records, held
        self.graph = replace(graph, steps=graph.steps | {MODEL_STEP})
        self._cast = Assignment()
        self._links: Iterable[tuple[str, StoredLink]] = ()
        self._arrived = kept_readings(layout)
        self.is_empty = not (
            self._arrived or any(r.state and r.state.readings for r in records.values())
        )
        for claim in () if self.is_empty else self.recall.claims(graph.drafts):
            graph.claims.setdefault(claim.source, []).append((MODEL_STEP, claim))

    @cached_property
    def recall(self) -> ModelClaims:
        drafts = self.graph.drafts
        ids = match(drafts, self._records)
        keys = {first_id(draft): key for key, draft in drafts.items() if key not in ids}
        keys |= {id: key for key, id in ids.items()}
        states = {id: it.state for id, it in self._records.items() if it.state}
        # A concept that a model named has no draft yet, and its note knows its key.
        stored = {
            it.symbol: it.readings for it in states.values() if it.readings and not it.sources
        }
        stored |= {keys[id]: it.readings for id, it in states.items() if it.readings and id in keys}
        return ModelClaims(units_of(drafts, self._held), stored, keys, self._arrived)

    def settle(self, cast: Assignment, links: Iterable[tuple[str, StoredLink]]) -> None:
        """`links` are the standing links into concepts, each with its note's id."""
        self._cast, self._links = cast, links

    def by_model(
        self, id: str, resolver: LinkResolver, attachments: Mapping[str, str]
    ) -> ModelOutput:
        if self.is_empty:
            return _NOTHING
        draft = self._cast.drafts[id]
        if draft.item.kind != "concept":
            return (
                self.recall.by_model(draft.key) if draft.key in self.recall.readings else _NOTHING
            )
        readings = synthesis.synthesis_of(self.shared[id], self.recall)
        cited = (
            CitedSentence(
                text,
                resolver.link_name(to),
                attachments.get(to, ""),
                it.place,
                as_read(it.quote, self.graph.drafts[it.draft].item.kind),
            )
            for text, it in synthesis.standing_sentences(readings, self.recall)
            if (to := self._cast.ids.get(it.draft))
        )
        return ModelOutput(tuple(readings), synthesis=tuple(cited))

    @cached_property
    def shared(self) -> dict[str, synthesis.Shared]:
        drafts = self._cast.drafts
        sources: dict[str, list[tuple[Unit, str]]] = {}
        for id, link in self._links:
            unit = self.recall.units.get(drafts[id].key) if id in drafts else None
            if unit and link.quote and link.provenance != Provenance.AMBIGUOUS:
                sources.setdefault(link.target, []).append((unit, link.quote))
        return {
            id: synthesis.shared(id, draft, sources.get(id, ()))
            for id, draft in drafts.items()
            if draft.item.kind == "concept"
        }

    def concept_names(self) -> Iterator[str]:
        """As the notes have them, so without those that the user merged or deleted."""
        return (d.item.title for d in self._cast.drafts.values() if d.item.kind == "concept")

    def setting(self, token_budget: int) -> PlanningContext:
        roots = {it.name: self._layout.folder_of(it) for it in self._layout.settings.sources}
        titles = {
            draft.key: draft.item.title
            for draft in self._cast.drafts.values()
            if draft.item.kind in ("paper", "reference", "document")
        }

        def linked(unit: Unit) -> dict[str, str]:
            claims = (it for d in unit.members for _, it in self.graph.claims.get(d.key, ()))
            return {claim.target: claim.quote for claim in claims}

        def path_of(unit: Unit) -> str:
            file = unit.draft.sources[0].file
            return str(roots[file.root] / file.path)

        drafts = self._cast.drafts.values()
        concepts = {it.key: it.item.title for it in drafts if it.item.kind == "concept"}
        return PlanningContext(
            self.recall, self._cast.ids, linked, titles, concepts, path_of, token_budget
        )
