"""Plans the tasks that sum up what several sources say about a concept, with checked quotes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vaultgraph.deep.claims import ModelClaims
from vaultgraph.deep.pairs import MOST_TOKENS
from vaultgraph.deep.plan import PlanningContext
from vaultgraph.deep.tasks import Task
from vaultgraph.deep.units import LocatedQuote, Unit
from vaultgraph.link.drafts import Draft
from vaultgraph.vault.names import digest
from vaultgraph.vault.note.model_readings import Reading

_MOST_SOURCES = 6
_TOKENS_A_SOURCE = 450


@dataclass(frozen=True, slots=True)
class ConceptSources:
    """A concept and the sources chosen for its synthesis, each with the quote of its link."""

    id: str
    concept: Draft
    sources: tuple[tuple[Unit, str], ...]

    @property
    def version(self) -> str:
        return digest(" ".join([self.id, *sorted(unit.version for unit, _ in self.sources)]))

    @property
    def needs_synthesis(self) -> bool:
        """Whether it has several sources, of which one is more than code, a picture or a tweet."""
        kinds = [unit.kind for unit, _ in self.sources]
        return len(kinds) > 1 and not {"paper", "document", "media"}.isdisjoint(kinds)


def choose_sources(id: str, concept: Draft, links: Iterable[tuple[Unit, str]]) -> ConceptSources:
    """Choose a concept's sources: the most important kinds first, then the oldest and newest."""
    sources = sorted({unit.version: (unit, quote) for unit, quote in links}.values(), key=_by_age)
    ends = {unit.version: min(at, len(sources) - 1.5 - at) for at, (unit, _) in enumerate(sources)}
    sources.sort(key=lambda pair: (pair[0].rank, ends[pair[0].version]))
    return ConceptSources(id, concept, tuple(sorted(sources[:_MOST_SOURCES], key=_by_age)))


def synthesis_of(it: ConceptSources, claims: ModelClaims) -> list[Reading]:
    """Return the up-to-date synthesis, or else the older one stored in the note."""
    key = it.concept.key
    return claims.current(key, "synthesis", it.version) or claims.stored(key, "synthesis")


def verified_sentences(
    readings: list[Reading], claims: ModelClaims
) -> Iterator[tuple[str, LocatedQuote]]:
    for finding in (it for reading in readings for it in reading.findings):
        if unit := claims.unit_of(finding.note):
            if found := unit.locate(finding.quote):
                yield finding.name, found
            elif unit.held:
                yield finding.name, LocatedQuote(unit.draft.key, "", finding.quote)


def plan_syntheses(context: PlanningContext, concepts: Iterable[ConceptSources]) -> Iterator[Task]:
    for it in concepts:
        is_current = context.claims.current(it.concept.key, "synthesis", it.version)
        if is_current or not it.needs_synthesis or any(unit.held for unit, _ in it.sources):
            continue
        item = it.concept.item
        names = (item.title, *item.aliases)
        share = min(_TOKENS_A_SOURCE, min(context.token_budget, MOST_TOKENS) // len(it.sources))
        shown = tuple(
            context.shown(unit, unit.excerpt(" ".join(names), share, [quote], names))
            for unit, quote in it.sources
        )
        blank = Reading("synthesis", it.version)
        yield Task("synthesis", f"the concept {item.title}", shown, (blank,), names)


def _by_age(pair: tuple[Unit, str]) -> tuple[str, str]:
    properties = pair[0].draft.item.properties
    return str(properties.get("date") or properties.get("year") or "9999"), pair[0].version
