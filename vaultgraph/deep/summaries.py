"""Plans the tasks that combine the summaries of a long source's parts into one summary."""

import math

from msgspec.structs import replace

from vaultgraph.deep.plan import PlanningContext, TaskPlan
from vaultgraph.deep.tasks import Task
from vaultgraph.text.normalize import shorten
from vaultgraph.text.tokens import tokens
from vaultgraph.vault.names import digest
from vaultgraph.vault.note.model_readings import Reading

_LEAST_A_PART = 40  # tokens


def plan_summaries(context: PlanningContext) -> TaskPlan:
    claims, plan = context.claims, TaskPlan()
    for unit in {unit.version: unit for unit in context.sources()}.values():
        key = unit.draft.key
        parts = [it for it in claims.current(key, "read", unit.version) if it.summary]
        if len(parts) < 2 or not claims.is_done(unit, "read") or claims.is_done(unit, "summary"):
            continue
        blank = Reading("summary", unit.version, section=digest(repr([p.summary for p in parts])))
        stored = claims.stored(key, "summary")
        if old := next((it for it in stored if it.section == blank.section), None):
            plan.free.append(replace(old, version=unit.version))
        else:
            shown = context.shown(unit, _outline(parts, context.token_budget))
            plan.tasks.append(Task("summary", f"{unit.file} as a whole", (shown,), (blank,)))
    return plan


def _outline(parts: list[Reading], budget: int) -> str:
    """Join the parts' summaries within `budget`, sampling them evenly if there are too many."""
    count = min(len(parts), budget // _LEAST_A_PART)
    chosen = [parts[round(at * (len(parts) - 1) / (count - 1))] for at in range(count)]
    lines = [f"Part {it.part + 1} of {it.parts}: {it.summary}" for it in chosen]
    share = budget // count - 1
    return "\n\n".join(shorten(it, math.floor(len(it) * share / tokens(it))) for it in lines)
