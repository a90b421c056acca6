"""Retrieves the passages for a question, in the order in which an answer shows them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from vaultgraph.graph import store
from vaultgraph.model import Link
from vaultgraph.results.graph import Route
from vaultgraph.search import candidates, path_question, question, two_hop
from vaultgraph.search.candidates import NoteFilter
from vaultgraph.search.ranking import POOL, Hit, Ranker, varied

# A passage with less than this share of the best one's score is not worth its tokens.
_LEAST_SHARE = 0.15
# In a two-hop question, how many passages found through links precede each direct hit.
_LINKED_PER_DIRECT = 6


@dataclass(frozen=True, slots=True)
class Findings:
    hits: list[Hit]
    route: Route | None = None
    # For each node that was reached through a link, that link.
    followed: dict[str, Link] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()


def find(
    ranker: Ranker,
    text: str,
    notes: NoteFilter,
    links: store.LinkFilter,
    seeds: Sequence[str],
    count: int,
) -> Findings:
    if ends := question.ends_of(text):
        return _connection(ranker, ends, notes, links, max(count, POOL))
    parts = question.parts_of(text)
    count = max(count, POOL) // (3 if parts and parts.points_on else 1)
    direct = _without_weak(varied(ranker.rank(text, notes, count=count)))
    if seeds:
        own = (hit for seed in seeds for hit in ranker.rank(text, notes, node=seed)[:3])
        direct = _distinct(chain(own, direct))
        parts = parts or question.Parts(text, text, points_on=False)
    reached = two_hop.follow(ranker, parts, notes, links, seeds) if parts else []
    if not parts or not reached:
        return Findings(direct)
    linked = [hit for hit, _ in reached]
    if (citing := reached[0][1].citing) and _filtered(ranker, [citing], notes):
        linked.insert(1, citing)
    followed = {step.link.target: step.link for _, step in reached}
    if parts.points_on:
        return Findings(_interleaved(linked, direct, _LINKED_PER_DIRECT), followed=followed)
    return Findings(_interleaved(direct, linked, 2), followed=followed)


def _connection(
    ranker: Ranker, ends: tuple[str, str], notes: NoteFilter, links: store.LinkFilter, count: int
) -> Findings:
    subject = " and ".join(ends)
    direct = _without_weak(varied(ranker.rank(subject, notes, count=count)))
    route = path_question.connection(ranker, ends, links)
    if route is None:
        remark = f'No chain of links joins "{ends[0]}" and "{ends[1]}".'
        return Findings(direct, remarks=(remark,) if direct else ())
    along = _filtered(ranker, list(path_question.passages_along(ranker, route, subject)), notes)
    return Findings(_distinct([*along, *direct]), route)


def _filtered(ranker: Ranker, hits: list[Hit], notes: NoteFilter) -> list[Hit]:
    kept = candidates.load(ranker.index, (hit.candidate.number for hit in hits), notes)
    return [hit for hit in hits if hit.candidate in kept]


def _without_weak(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.score >= _LEAST_SHARE * hits[0].score]


def _interleaved(many: list[Hit], few: list[Hit], ratio: int) -> list[Hit]:
    """Interleave `ratio` hits of `many` with each hit of `few`."""
    places = [(at, hit) for at, hit in enumerate(many, 1)]
    places += [(at * ratio, hit) for at, hit in enumerate(few, 1)]
    return _distinct(hit for _, hit in sorted(places, key=lambda pair: pair[0]))


def _distinct(hits: Iterable[Hit]) -> list[Hit]:
    """Keep each passage's first occurrence, merging the `found_by` of all of them."""
    first: dict[int, Hit] = {}
    for hit in hits:
        kept = first.setdefault(hit.candidate.number, hit)
        found_by = tuple(sorted({*kept.found_by, *hit.found_by}, reverse=True))
        first[hit.candidate.number] = kept._replace(found_by=found_by)
    return list(first.values())
