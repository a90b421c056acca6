"""The pass across sources: each is compared once, with the nearest few that bear on it."""

from collections.abc import Collection

from vaultgraph.deep.planning import Plan, Setting
from vaultgraph.deep.tasks import Shown, Task
from vaultgraph.deep.ties import Ties
from vaultgraph.deep.units import Unit
from vaultgraph.model import CODE_KINDS
from vaultgraph.search.keyword import search_passages
from vaultgraph.text.normalize import shorten
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.note.model_readings import Reading

CANDIDATES = 4
MOST_TOKENS = 4_000  # of excerpts, in one request
_PASSAGES = 60


def is_compared(unit: Unit) -> bool:
    """A tweet gets no request of its own, though it may be a candidate in another's."""
    return unit.kind != "tweet" and (bool(unit.paragraphs) or unit.kind == "image")


def plan_pairs(setting: Setting, index: Index) -> Plan:
    recall, plan, ties = setting.recall, Plan(), Ties(setting)
    units = {setting.ids[unit.draft.key]: unit for unit in setting.sources()}
    keys = {id: key for key, id in setting.ids.items()}
    waiting = {
        id: unit
        for id, unit in units.items()
        if is_compared(unit)
        and recall.is_done(unit, "read")
        and not recall.is_done(unit, "compare")
    }
    # So that two sources which arrive together are not compared from both sides.
    judged = {
        (id, other)
        for id, unit in units.items()
        for reading in recall.current(unit.draft.key, "compare", unit.version)
        for other in reading.judged
        if other in waiting and not recall.stored(keys[other], "compare")
    }
    for id, unit in {unit.version: (id, unit) for id, unit in waiting.items()}.values():
        nearest = (setting.ids[key] for key in _nearest(setting, index, unit, keys, ties))
        others = [other for other in nearest if other in units and (other, id) not in judged]
        judged.update((id, other) for other in others)
        blank = Reading("compare", unit.version, judged=tuple(others))
        if others:
            shown = _excerpts(setting, unit, [units[other] for other in others])
            plan.tasks.append(Task("compare", f"{unit.file} and its neighbours", shown, (blank,)))
        else:
            plan.free.append(blank)
    return plan


def _subject(setting: Setting, unit: Unit) -> str:
    read = [r for r in setting.recall.readings[unit.draft.key] if r.kind == "read"]
    names = dict.fromkeys(it.name for reading in read for it in reading.findings)
    return " ".join([unit.title, *list(names)[:12], read[0].summary if read else ""])


def _nearest(
    setting: Setting, index: Index, unit: Unit, keys: dict[str, str], ties: Ties
) -> list[str]:
    """Each sort of source has its own places, or the notes on a paper would take them all."""
    subject, linked = _subject(setting, unit), setting.linked(unit)

    def ranked(kinds: Collection[str]) -> list[str]:
        scores: dict[str, float] = {}
        found = search_passages(index, subject, limit=_PASSAGES, kinds=kinds)
        for rank, passage in enumerate(found):
            other = setting.recall.units.get(keys.get(passage.node, ""))
            if (
                other
                and other is not unit
                and other.draft.key in setting.ids
                and ties.join(unit, other)
            ):
                # A long source is not nearer for having more passages, nor a tweet for being short.
                weight = (0.4 if other.kind == "tweet" else 1) * (1 + (other.draft.key in linked))
                scores.setdefault(other.draft.key, weight / (rank + 10))
        return sorted(scores, key=lambda key: (-scores[key], key))

    # Code is compared with prose alone: the rules know how code relates to code.
    code = [] if unit.kind == "file" else ranked(tuple(CODE_KINDS))[:1]
    papers, others = ranked(("paper",)), ranked(("document", "media", "image", "tweet"))
    return [*papers[:2], *others[:1], *code, *papers[2:], *others[1:]][:CANDIDATES]


def _excerpts(setting: Setting, unit: Unit, others: list[Unit]) -> tuple[Shown, ...]:
    share = min(setting.token_budget, MOST_TOKENS) // (len(others) + 2)

    def shown(one: Unit, facing: list[Unit], budget: int) -> Shown:
        quotes = [setting.linked(one).get(other.draft.key, "") for other in facing]
        subject = " ".join(_subject(setting, other) for other in facing)
        summary = shorten(setting.recall.by_model(one.draft.key).summary, share)
        remark = f". In brief, not for quoting: {summary}" if summary else ""
        return setting.shown(one, one.excerpt(subject, budget, quotes), remark)

    return (shown(unit, others, 2 * share), *(shown(other, [unit], share) for other in others))
