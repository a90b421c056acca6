"""Answers two-hop questions: the lead selects a link, and the ask a passage in its target."""

import functools
import math
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from vaultgraph.graph import store
from vaultgraph.model import Link, Node
from vaultgraph.search import bm25, question
from vaultgraph.search.candidates import NoteFilter
from vaultgraph.search.ranking import Hit, Ranker, is_reference_list
from vaultgraph.text.normalize import fold
from vaultgraph.text.sentences import sentence_spans

# Limits on the start notes, their links and the passages that are considered.
_STARTS = 4
_LEAST_SHARE = 0.55
_LEADS = 100
_TARGETS = 5
_IN_NOTE = 32
# Weights for choosing a start note, besides its best passage: the whole note's relevance, its
# incoming links, and whether the text mentions its kind.
_NOTE_RELEVANCE = 0.5
_IN_DEGREE = 0.1
_KIND = 1.2
# Weights for choosing a link: its source's score, the passage and sentence that state it, the
# target's relevance to each part of the question, and a penalty for a source with many links.
_START = 1.5
_CITING = 0.7
_SENTENCE = 0.5
_LEAD_RELEVANCE = 0.4
_ASK_RELEVANCE = 0.8
_FAN_OUT = 0.1
_CERTAINTY = {"EXTRACTED": 0.0, "INFERRED": -0.03, "AMBIGUOUS": -0.2}
# The weight of a passage's own score, and its penalty for each better passage in its note.
_ASK = 1.4
_DECAY = 0.025

_INCOMING = "SELECT count(*) FROM links WHERE target = ?"
_AFTER_NAME = re.compile(r",? (?:et\.? al|(?:and|&) [A-Z]|[(\[]?\d{4})")
_NUMBER = re.compile(r"\[?(\d{1,3})[\].)] ")
_NUMBERS = re.compile(r"[\[(]([\d,;\s–-]+)[\])]")

# Cached, because each passage of a note is compared with each of its links.
_folded = functools.lru_cache(256)(fold)


class Step(NamedTuple):
    """A link that the lead may refer to, and the passage of its source that states it."""

    score: float
    link: Link
    citing: Hit | None


def follow(
    ranker: Ranker,
    parts: question.Parts,
    notes: NoteFilter,
    only: store.LinkFilter,
    seeds: Collection[str] = (),
) -> list[tuple[Hit, Step]]:
    """Return the passages that answer `parts.ask`, each with the link followed, best first."""
    lead, ask = question.subject_of(parts.lead), question.subject_of(parts.ask)
    starts = dict.fromkeys(seeds, 1.0) or notes_for(ranker, lead, question.kinds_in(parts.lead))
    steps = [
        step._replace(score=step.score + _START * score)
        for start, score in starts.items()
        for step in _steps(ranker, start, lead, ask, notes, only)
    ]
    best: dict[str, Step] = {}
    for step in sorted(steps, key=lambda step: -round(step.score, 9)):
        best.setdefault(step.link.target, step)
    found = [
        (hit, step, place)
        for target, step in list(best.items())[:_TARGETS]
        for place, hit in enumerate(ranker.rank(ask, node=target, count=_IN_NOTE))
    ]
    top = max((hit.score for hit, *_ in found), default=1)
    scored = []
    for hit, step, place in found:
        score = step.score + _ASK * hit.score / top - _DECAY * place
        scored.append((Hit(hit.candidate, score, (*hit.found_by, "links")), step))
    return sorted(scored, key=lambda pair: (-round(pair[0].score, 9), pair[0].candidate))


def notes_for(ranker: Ranker, text: str, kinds: Collection[str]) -> dict[str, float]:
    """Return the few notes that best match `text`, with scores relative to the best."""
    hits = ranker.rank(text, count=_LEADS)
    hits = [hit for hit in hits if hit.candidate.source_file or hit.candidate.role == "user"]
    scores: dict[str, float] = {}
    for hit in hits:
        if (node := hit.candidate.node) not in scores and len(scores) < 5 * _STARTS:
            (incoming,) = ranker.index.db.execute(_INCOMING, (node,)).fetchone()
            score = hit.score / hits[0].score + _NOTE_RELEVANCE * ranker.relevance(text, node)
            score += _IN_DEGREE * math.log1p(incoming)
            scores[node] = score * (_KIND if hit.candidate.kind in kinds else 1)
    best = sorted(scores, key=lambda node: -round(scores[node], 9))[:_STARTS]
    shares = {node: scores[node] / scores[best[0]] for node in best}
    return {node: share for node, share in shares.items() if share >= _LEAST_SHARE}


def _steps(
    ranker: Ranker, start: str, lead: str, ask: str, notes: NoteFilter, only: store.LinkFilter
) -> list[Step]:
    (where, values), (wanted, more) = only.sql(), notes.sql()
    links = store.links(
        ranker.index,
        f"source = ? AND {where} AND EXISTS (SELECT 1 FROM nodes WHERE id = target"
        f" AND (source_file NOT NULL OR kind = 'note') AND {wanted})",
        (start, *values, *more),
    )
    if not links:
        return []
    nodes = store.nodes(ranker.index, (link.target for link in links))
    hits = ranker.rank(lead, node=start, count=_IN_NOTE)[:_IN_NOTE]
    mentions = [citing(hits, link, nodes[link.target]) for link in links]
    # One passage may state several links, so score their sentences to tell them apart.
    fits = [0.0] * len(links)
    sentences = [
        (at, hit.candidate._replace(text=hit.candidate.text[start:end], heading="", label=""))
        for at, (link, hit) in enumerate(zip(links, mentions, strict=True))
        if hit
        for start, end in sentence_spans(hit.candidate.text)
        if _mentions(hit.candidate.text[start:end], link, nodes[link.target])
    ]
    scores = bm25.fit(ranker.lexicon.terms(lead), [sentence for _, sentence in sentences])
    for (at, _), fit in zip(sentences, scores, strict=True):
        fits[at] = max(fits[at], fit)
    steps = []
    for link, hit, fit in zip(links, mentions, fits, strict=True):
        score = (
            _CERTAINTY[link.confidence]
            + _CITING * ((hit.score / hits[0].score) ** 2 if hit else 0)
            + _SENTENCE * fit
            + _LEAD_RELEVANCE * ranker.relevance(lead, link.target)
            + _ASK_RELEVANCE * ranker.relevance(ask, link.target)
            - _FAN_OUT * math.log(len(nodes))
        )
        steps.append(Step(score, link, hit))
    return steps


def citing(hits: Iterable[Hit], link: Link, target: Node) -> Hit | None:
    """Return the first passage, outside a bibliography, that mentions the link's target."""
    prose = (hit for hit in hits if not is_reference_list(hit.candidate))
    return next((hit for hit in prose if _mentions(hit.candidate.text, link, target)), None)


def _mentions(text: str, link: Link, target: Node) -> bool:
    """Tell whether `text` has the link's quote, the target's name or a citation of it."""
    folded, quote = _folded(text), link.quote or ""
    words = _folded(re.sub(r"\]\([^)]*\)", "", quote))
    name = _folded(target.label.partition(":")[0])
    if (len(words) > 8 and words[:60] in folded) or (len(name) > 3 and name in folded):
        return True
    if link.relation == "cites" and (number := _NUMBER.match(quote)):
        return int(number[1]) in _cited_numbers(text)
    surname = target.authors[0].rpartition(" ")[2] if target.authors else ""
    names = (name.end() for name in re.finditer(r"[\w'’-]+", text) if name[0] == surname)
    return surname in text and any(_AFTER_NAME.match(text, end) for end in names)


def _cited_numbers(text: str) -> set[int]:
    numbers: set[int] = set()
    for group in _NUMBERS.findall(text):
        for first, last in re.findall(r"(\d{1,3})(?:\s*[–-]\s*(\d{1,3}))?", group):
            numbers.update(range(int(first), int(last or first) + 1))
    return numbers
