"""Plans the tasks that compare each source, once, with the few sources most related to it."""

from collections.abc import Collection
from functools import cache

from vaultgraph.deep.plan import PlanningContext, TaskPlan
from vaultgraph.deep.tasks import Shown, Task
from vaultgraph.deep.units import Unit
from vaultgraph.model import CODE_KINDS
from vaultgraph.search.keyword import search_passages
from vaultgraph.text.normalize import shorten
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.tokenize import terms
from vaultgraph.vault.note.model_readings import Reading

CANDIDATES = 4
MOST_TOKENS = 4_000  # of excerpts, in one request
_PASSAGES = 60


class _Relatedness:
    def __init__(self, context: PlanningContext) -> None:
        self._context = context
        self._linked = cache(self._linked_from)
        self._weigh = cache(self._weight)

    def are_related(self, one: Unit, other: Unit) -> bool:
        return self._weigh(*sorted((one.draft.key, other.draft.key))) > 1

    def _weight(self, one: str, other: str) -> int:
        """Score two sources: 2 for a link between them, or for a concept that both have.

        A one-word concept that only one of them links to scores 1, because the word may mean
        something else in the other's field.
        """
        if one in self._linked(other) or other in self._linked(one):
            return 2
        concepts, units, weight = self._context.concepts, self._context.claims.units, 0
        for key in self._linked(one) | self._linked(other):
            lacking = [units[it] for it in (one, other) if key not in self._linked(it)]
            if (name := concepts.get(key)) and all(unit.has_term(name) for unit in lacking):
                weight += 1 + (len(terms(name)) > 1 or not lacking)
            if weight > 1:
                break
        return weight

    def _linked_from(self, key: str) -> frozenset[str]:
        """A link to a function counts as one to its file."""
        units = self._context.claims.units
        targets = self._context.linked(units[key])
        return frozenset(units[it].draft.key if it in units else it for it in targets)


def is_compared(unit: Unit) -> bool:
    """Whether the unit gets its own comparison task. A tweet can only appear in another's."""
    return unit.kind != "tweet" and (bool(unit.paragraphs) or unit.kind == "image")


def plan_pairs(context: PlanningContext, index: Index) -> TaskPlan:
    claims, plan, relatedness = context.claims, TaskPlan(), _Relatedness(context)
    units = {context.ids[unit.draft.key]: unit for unit in context.sources()}
    keys = {id: key for key, id in context.ids.items()}
    waiting = {
        id: unit
        for id, unit in units.items()
        if is_compared(unit)
        and claims.is_done(unit, "read")
        and not claims.is_done(unit, "compare")
    }
    # Track compared pairs, so that two new sources are not compared in both directions.
    judged = {
        (id, other)
        for id, unit in units.items()
        for reading in claims.current(unit.draft.key, "compare", unit.version)
        for other in reading.judged
        if other in waiting and not claims.stored(keys[other], "compare")
    }
    for id, unit in {unit.version: (id, unit) for id, unit in waiting.items()}.values():
        nearest = (context.ids[key] for key in _nearest(context, index, unit, keys, relatedness))
        others = [other for other in nearest if other in units and (other, id) not in judged]
        judged.update((id, other) for other in others)
        blank = Reading("compare", unit.version, judged=tuple(others))
        if others:
            shown = _excerpts(context, unit, [units[other] for other in others])
            plan.tasks.append(Task("compare", f"{unit.file} and its neighbours", shown, (blank,)))
        else:
            plan.free.append(blank)
    return plan


def _search_text(context: PlanningContext, unit: Unit) -> str:
    read = [r for r in context.claims.readings[unit.draft.key] if r.kind == "read"]
    names = dict.fromkeys(it.name for reading in read for it in reading.findings)
    return " ".join([unit.title, *list(names)[:12], read[0].summary if read else ""])


def _nearest(
    context: PlanningContext,
    index: Index,
    unit: Unit,
    keys: dict[str, str],
    relatedness: _Relatedness,
) -> list[str]:
    """Pick the candidates, with slots for each kind so that notes on a paper cannot fill all."""
    subject, linked = _search_text(context, unit), context.linked(unit)

    def ranked(kinds: Collection[str]) -> list[str]:
        scores: dict[str, float] = {}
        found = search_passages(index, subject, limit=_PASSAGES, kinds=kinds)
        for rank, passage in enumerate(found):
            other = context.claims.units.get(keys.get(passage.node, ""))
            if (
                other
                and other is not unit
                and other.draft.key in context.ids
                and relatedness.are_related(unit, other)
            ):
                # Count only a source's best passage, and discount tweets, as short texts rank high.
                weight = (0.4 if other.kind == "tweet" else 1) * (1 + (other.draft.key in linked))
                scores.setdefault(other.draft.key, weight / (rank + 10))
        return sorted(scores, key=lambda key: (-scores[key], key))

    # Compare code only with prose, since the linker's rules already relate code to code.
    code = [] if unit.kind == "file" else ranked(tuple(CODE_KINDS))[:1]
    papers, others = ranked(("paper",)), ranked(("document", "media", "image", "tweet"))
    return [*papers[:2], *others[:1], *code, *papers[2:], *others[1:]][:CANDIDATES]


def _excerpts(context: PlanningContext, unit: Unit, others: list[Unit]) -> tuple[Shown, ...]:
    share = min(context.token_budget, MOST_TOKENS) // (len(others) + 2)

    def shown(one: Unit, facing: list[Unit], budget: int) -> Shown:
        quotes = [context.linked(one).get(other.draft.key, "") for other in facing]
        subject = " ".join(_search_text(context, other) for other in facing)
        summary = shorten(context.claims.by_model(one.draft.key).summary, share)
        remark = f". In brief, not for quoting: {summary}" if summary else ""
        return context.shown(one, one.excerpt(subject, budget, quotes), remark)

    return (shown(unit, others, 2 * share), *(shown(other, [unit], share) for other in others))
