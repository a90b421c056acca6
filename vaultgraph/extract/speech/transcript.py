"""Groups timed lines of speech into paragraphs."""

from collections.abc import Iterable
from typing import NamedTuple

from vaultgraph.facts import Block
from vaultgraph.text.normalize import clean, one_line

_PAUSE = 2.5  # seconds
# A paragraph's place is its first second, so it must stay short enough to find a quote by.
_USUAL_SECONDS, _MOST_SECONDS = 25, 50


class Cue(NamedTuple):
    start: float
    end: float
    text: str
    speaker: str = ""


def paragraphs_of(cues: Iterable[Cue]) -> tuple[Block, ...]:
    groups: list[list[Cue]] = []
    for cue in cues:
        if text := one_line(clean(cue.text)):
            if not groups or _starts_paragraph(groups[-1], cue):
                groups.append([])
            groups[-1].append(cue._replace(text=text))
    return tuple(map(_block, groups))


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def _starts_paragraph(group: list[Cue], cue: Cue) -> bool:
    length, pause = cue.start - group[0].start, cue.start - group[-1].end
    if cue.speaker != group[0].speaker or length > _MOST_SECONDS:
        return True
    at_full_stop = group[-1].text.rstrip("\"'”’)").endswith(tuple(".?!…。？！"))
    return at_full_stop and (pause > _PAUSE or length > _USUAL_SECONDS)


def _block(group: list[Cue]) -> Block:
    first, words = group[0], " ".join(cue.text for cue in group)
    text = f"{one_line(clean(first.speaker))}: {words}" if first.speaker else words
    return Block("prose", text, f"t{max(0, int(first.start))}")
