"""Picks the sentence that best defines or illustrates a term."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vaultgraph.facts import Block
from vaultgraph.text.sentences import QUOTE_LENGTH, place_at, quote_around
from vaultgraph.text.terms.phrases import Phrases, Use
from vaultgraph.text.terms.prose import ProseSentence

_MOST_TRIED = 8
_ASIDE = r"[*”\"’]*(?: ?\([^()]{1,70}\)| ?\[[^\[\]]{1,30}\]){0,2}"
_IS = re.compile(
    rf"{_ASIDE},? (?:(?:is|are) (?:defined as|an? (?!very|bit|little|good|lot)"
    r"|the (?!same|only|most|first|best|main|next|last))"
    r"|refers? to|stands for|denotes|consists? of|can be (?:defined|described) as)"
)
_APPOSITION = re.compile(
    rf"{_ASIDE}(?:[,:] an? |, which (?:is|are|stands)|, (?:sometimes|also|often) )"
)
_NAMED = re.compile(
    r"(?:called|termed|dubbed|named|known as|referred to as|refer to [\w -]{1,40} as"
    r"|[Ww]e (?:call|term|name|define)(?: [\w-]+){0,3}?),? (?:an? |the )?[*“\"‘]*$"
)
_INTRODUCED = re.compile(r"\b(?:propose|introduce|present)s?\b[^.;]{0,45}$")
_SUBJECT = re.compile(r"(?:[^.]{0,40}, )?(?:(?:[Aa]n?|[Tt]he) )?[*“\"]*")
_SPELT_OUT = re.compile(r"[*”]* \([A-Z]\w*[A-Z]s?[),;]")
_MATH_OR_URL = re.compile(r"[=<>^_{}|\\·\u0370-\u03ff\u2070-\u209f²³¹\u2190-\u2bff]|://")
_NEEDS_CONTEXT = re.compile(
    r"(?:Fig|Table|Th(?:is|ese|us|en|erefore)\b|However|It\b|Here\b|[^A-Z*])"
)
_DEFINING_WORDS = frozenset({"is", "are", "refers", "called", "call", "as", "introduce", "propose"})


class Evidence(NamedTuple):
    place: str
    quote: str
    defining: int = 0


def evidence_at(block: Block, start: int, end: int, defining: int = 0) -> Evidence:
    place = place_at(block.place, block.text, start)
    return Evidence(place, quote_around(block.text, start, end), defining)


def best_evidence(phrases: Phrases, uses: Sequence[Use]) -> Evidence | None:
    best: tuple[float, int, ProseSentence, int, int] | None = None
    for rank, use in enumerate(_candidate_uses(phrases, uses)):
        sentence, written = phrases.sentences[use[0]], " ".join(phrases.words(use))
        text = sentence.text.replace("\n", " ").replace("–", "-")
        start = _position(text, written, sentence.words[: use[1]])
        if start < 0:
            continue
        end = start + len(written)
        whole = use[1:3] == use[3:]
        defining = _definition_score(text[:start], text[end:]) if whole else 0
        flaws = _penalty(text)
        merit = defining + whole - flaws - rank / _MOST_TRIED
        if best is None or merit > best[0]:
            best = merit, max(0, defining - flaws), sentence, start, end
    if best is None:
        return None
    _, defining, sentence, start, end = best
    return evidence_at(sentence.block, sentence.start + start, sentence.start + end, defining)


def _candidate_uses(phrases: Phrases, uses: Sequence[Use]) -> list[Use]:
    """Return the first uses, and the first that are next to a word such as 'is' or 'called'."""

    def may_define(use: Use) -> bool:
        beside = phrases.sentences[use[0]].words[max(0, use[1] - 2) : use[2] + 1]
        return not _DEFINING_WORDS.isdisjoint(beside)

    whole = [use for use in uses if use[1:3] == use[3:]] or list(uses)
    half = _MOST_TRIED // 2
    return [*whole[:half], *filter(may_define, whole[half:60])][:_MOST_TRIED]


def _position(text: str, written: str, earlier: list[str]) -> int:
    start = text.find(written)
    for _ in range(" ".join(earlier).count(written)):
        start = max(start, text.find(written, start + 1))
    return start


def _definition_score(before: str, after: str) -> int:
    subject = _SUBJECT.fullmatch(before)
    if subject and _IS.match(after):
        return 5 if "," in before else 6
    if _NAMED.search(before[-70:]):
        return 5
    introduced = _INTRODUCED.search(before[-60:])
    if _APPOSITION.match(after) and (introduced or subject):
        return 5
    if introduced:
        return 3
    return 2 if _SPELT_OUT.match(after) else 1 if subject and after[:1] == " " else 0


def _penalty(text: str) -> int:
    """Score how badly the sentence would read as a quote."""
    text = text.strip()
    return (
        2 * min(2, len(_MATH_OR_URL.findall(text)))
        + (len(text) > QUOTE_LENGTH)
        + 2 * (len(text) < 45)
        + 2 * (not text.endswith((".", ".”", ".)")))
        + (text[:1].islower() and not text.split()[0].isalpha()) * 3
        + bool(_NEEDS_CONTEXT.match(text))
    )
