"""Plans the reading pass: a task for each unread section, picture or batch of tweets."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from vaultgraph.deep.claims import ModelClaims
from vaultgraph.deep.pictures import TaskPicture, strips_for
from vaultgraph.deep.tasks import Shown, Task
from vaultgraph.deep.units import Unit
from vaultgraph.text.secrets.values import MASK
from vaultgraph.text.tokens import tokens
from vaultgraph.vault.names import digest
from vaultgraph.vault.note.model_readings import Reading

_POSTS_A_TASK = 20
_MOST_WORKS = 40


@dataclass(slots=True)
class TaskPlan:
    tasks: list[Task] = field(default_factory=list)
    # Readings that need no request, such as those of unchanged sections in an edited source.
    free: list[Reading] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class PlanningContext:
    """The data from a build that the planners need."""

    claims: ModelClaims
    ids: Mapping[str, str]  # by a draft's key
    # The drafts that a unit's notes link to by citing or naming them, each with the link's quote.
    linked: Callable[[Unit], dict[str, str]]
    titles: Mapping[str, str]  # of papers and references, by key
    concepts: Mapping[str, str]  # their names, by key
    path_of: Callable[[Unit], str]
    token_budget: int

    def sources(self) -> list[Unit]:
        """Return the sources that a model may be shown."""
        units = [u for u in self.claims.sources if u.draft.key in self.ids and not u.held]
        # The sources read first name the concepts, so start with the most important kinds.
        return sorted(units, key=lambda unit: unit.rank)

    def shown(self, unit: Unit, text: str, remark: str = "") -> Shown:
        return Shown(self.ids[unit.draft.key], unit.caption + remark, text)


def plan_reading(context: PlanningContext) -> TaskPlan:
    plan, posts, planned = TaskPlan(), [], set()
    for unit in context.sources():
        if unit.version in planned or context.claims.is_done(unit, "read"):
            continue
        planned.add(unit.version)  # equal code in two places is read once
        text = "\n\n".join(unit.paragraphs)
        # A credential cannot be masked in pixels, so such a picture is sent as masked text only.
        if unit.has_pixels and MASK not in text:
            plan.tasks.append(_picture_task(context, unit))
        elif unit.kind == "tweet" and text.strip() and tokens(text) < context.token_budget // 2:
            posts.append((unit, text))
        else:
            _add_sections(plan, context, unit)
    plan.tasks += _tweet_batches(context, posts)
    return plan


def _linked_titles(context: PlanningContext, *units: Unit) -> tuple[str, ...]:
    keys = [key for unit in units for key in context.linked(unit) if key in context.titles]
    keys.sort(key=lambda key: key not in context.claims.units)  # those in the folder first
    return tuple(dict.fromkeys(context.titles[key] for key in keys))[:_MOST_WORKS]


def _picture_task(context: PlanningContext, unit: Unit) -> Task:
    width, height = (unit.draft.item.properties[side] for side in ("width", "height"))
    source, strips = unit.draft.sources[0], strips_for(int(str(width)), int(str(height)))
    text = "".join(unit.sections(context.token_budget)[:1])
    return Task(
        "picture",
        unit.file,
        (context.shown(unit, text),),
        (Reading("read", unit.version),),
        _linked_titles(context, unit),
        TaskPicture(context.path_of(unit), source.sha256, strips, not source.facts.wants_ocr),
    )


def _add_sections(plan: TaskPlan, context: PlanningContext, unit: Unit) -> None:
    key, sections = unit.draft.key, unit.sections(context.token_budget)
    current = context.claims.current(key, "read", unit.version)
    done = {reading.part for reading in current if reading.parts == len(sections)}
    earlier = {reading.section: reading for reading in context.claims.stored(key, "read")}
    for part, text in enumerate(sections):
        blank = Reading("read", unit.version, part, len(sections), digest(text))
        if part in done:
            continue
        if old := earlier.get(blank.section):
            plan.free.append(replace(old, version=blank.version, part=part, parts=blank.parts))
        else:
            remark = f", part {part + 1} of {len(sections)}" if sections[1:] else ""
            shown = (context.shown(unit, text, remark),)
            plan.tasks.append(
                Task("read", unit.file + remark, shown, (blank,), _linked_titles(context, unit))
            )


def _tweet_batches(context: PlanningContext, posts: list[tuple[Unit, str]]) -> Iterator[Task]:
    while posts:
        count, size = 0, 0
        for _, text in posts[:_POSTS_A_TASK]:
            size += tokens(text) + 30
            count += not count or size <= context.token_budget
        batch, posts = posts[:count], posts[count:]
        file, *others = dict.fromkeys(unit.file for unit, _ in batch)
        where = f"{file} and other files" if others else file
        yield Task(
            "posts",
            f"{count} tweets of {where}" if count > 1 else file,
            tuple(context.shown(unit, text) for unit, text in batch),
            tuple(Reading("read", unit.version) for unit, _ in batch),
            _linked_titles(context, *(unit for unit, _ in batch)),
        )
