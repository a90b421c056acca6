"""Adds the stored replies of a model to the graph and the notes. It sends no request."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property

from vaultgraph.builder.notes.assign import Assignment
from vaultgraph.builder.notes.contents import VaultContents
from vaultgraph.builder.notes.identity import first_id, match
from vaultgraph.builder.notes.links import NoteLinks
from vaultgraph.deep import synthesis
from vaultgraph.deep.claims import ModelClaims
from vaultgraph.deep.plan import PlanningContext
from vaultgraph.deep.units import Unit, units_of
from vaultgraph.link.drafts import Drafts
from vaultgraph.link.steps import Graph
from vaultgraph.model import Provenance, SourceFile
from vaultgraph.text.terms.english import key_of_term
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.note.escape import as_read
from vaultgraph.vault.note.model_output import CitedSentence, ModelOutput
from vaultgraph.vault.note.state import MODEL_STEP

_NOTHING = ModelOutput()


def with_model_claims(
    graph: Graph, vault: VaultContents, unread: set[SourceFile]
) -> tuple[Graph, Callable[[], ModelClaims]]:
    """Return the graph with the model's links and concepts, and a function that gives its claims.

    They are worked out on first use, so that a vault with no replies does not pay for them.
    """
    model_claims = cache(lambda: _model_claims(graph.drafts, vault, unread))
    drafts, claims = graph.drafts, graph.claims
    if _has_replies(vault):
        drafts, claims = dict(drafts), {key: list(made) for key, made in claims.items()}
        for claim in model_claims().claims(drafts):
            claims.setdefault(claim.source, []).append((MODEL_STEP, claim))
    steps = graph.steps | {MODEL_STEP}
    return replace(graph, drafts=drafts, claims=claims, steps=steps), model_claims


def _has_replies(vault: VaultContents) -> bool:
    return bool(vault.replies) or any(
        it.state and it.state.readings for it in vault.records.values()
    )


def _model_claims(drafts: Drafts, vault: VaultContents, unread: set[SourceFile]) -> ModelClaims:
    ids = match(drafts, vault.records)
    keys = {first_id(draft): key for key, draft in drafts.items() if key not in ids}
    keys |= {id: key for key, id in ids.items()}
    states = {id: it.state for id, it in vault.records.items() if it.state and it.state.readings}
    # A concept that a model named has no draft yet, and its note knows its key.
    stored = {it.symbol: it.readings for it in states.values() if not it.sources}
    # That key may have another singular than today's, if an earlier release made it.
    for it in (it for id, it in states.items() if it.kind == "concept" and id not in keys):
        stored.setdefault(
            f"concept:{key_of_term(str(it.properties.get('title', '')))}", it.readings
        )
    stored |= {keys[id]: it.readings for id, it in states.items() if id in keys}
    return ModelClaims(units_of(drafts, unread), stored, keys, vault.replies)


class ModelResults:
    """Gives the model's words for each note, and what planning further requests needs."""

    def __init__(
        self,
        graph: Graph,
        claims: Callable[[], ModelClaims],
        vault: VaultContents,
        assignment: Assignment,
        links: NoteLinks,
    ) -> None:
        self._graph, self._claims, self._assignment, self._links = graph, claims, assignment, links
        self._folders, self._has_replies = vault.source_folders, _has_replies(vault)

    def output_for(
        self, id: str, resolver: LinkResolver, attachments: Mapping[str, str]
    ) -> ModelOutput:
        if not self._has_replies:
            return _NOTHING
        draft, claims = self._assignment.drafts[id], self._claims()
        if draft.item.kind != "concept":
            return claims.by_model(draft.key) if draft.key in claims.readings else _NOTHING
        readings = synthesis.synthesis_of(self.concepts[id], claims)
        cited = (
            CitedSentence(
                text,
                resolver.link_name(to),
                attachments.get(to, ""),
                it.place,
                as_read(it.quote, self._graph.drafts[it.draft].item.kind),
            )
            for text, it in synthesis.verified_sentences(readings, claims)
            if (to := self._assignment.ids.get(it.draft))
        )
        return ModelOutput(tuple(readings), synthesis=tuple(cited))

    @cached_property
    def concepts(self) -> dict[str, synthesis.ConceptSources]:
        """Each concept by its id, with the sources that link to it."""
        drafts = self._assignment.drafts
        concepts = {id: draft for id, draft in drafts.items() if draft.item.kind == "concept"}
        sources: dict[str, list[tuple[Unit, str]]] = {}
        for id, link in self._links.into(concepts):
            unit = self._claims().units.get(drafts[id].key)
            if unit and link.quote and link.provenance != Provenance.AMBIGUOUS:
                sources.setdefault(link.target, []).append((unit, link.quote))
        return {
            id: synthesis.choose_sources(id, it, sources.get(id, ())) for id, it in concepts.items()
        }

    def concept_names(self) -> Iterator[str]:
        """The concepts that have notes, so not those that the user merged or deleted."""
        return iter(self._titles("concept").values())

    def planning_context(self, token_budget: int) -> PlanningContext:
        def linked(unit: Unit) -> dict[str, str]:
            claims = (it for d in unit.members for _, it in self._graph.claims.get(d.key, ()))
            return {claim.target: claim.quote for claim in claims}

        def path_of(unit: Unit) -> str:
            file = unit.draft.sources[0].file
            return str(self._folders[file.root] / file.path)

        works, concepts = self._titles("paper", "reference", "document"), self._titles("concept")
        return PlanningContext(
            self._claims(), self._assignment.ids, linked, works, concepts, path_of, token_budget
        )

    def _titles(self, *kinds: str) -> dict[str, str]:
        drafts = self._assignment.drafts.values()
        return {draft.key: draft.item.title for draft in drafts if draft.item.kind in kinds}
