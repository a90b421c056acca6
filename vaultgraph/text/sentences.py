"""Splits text into sentences, and cuts the quote around a match."""

import re

from vaultgraph.text.markup import links_in
from vaultgraph.text.normalize import one_line

QUOTE_LENGTH = 300

# All endings share one opening set of characters, so the search skips to them quickly.
_BREAK = re.compile(
    r"""[.!?。！？\n]
    (?: (?<=[.!?])["'”’)\]*]*\s+(?=[^\sa-z])
      | (?<=[。！？])[”’）]?\s*
      | (?<=\n)(?:\s*\n\s*|(?<=[ ][ ]\n)|(?=[ \t]*(?:[-*+•|]|\d+[.)])[ ]))
    )""",
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?i:al|e\.g|i\.e|cf|vs|figs?|eqs?|sec|tab|refs?|no|vol|pp?|dr|prof|mrs?|st)"
    r"|(?:^|\n)\s*\d+)$"
)
_LEADING_MARKUP = re.compile(r"^(?:(?:[-+*>]|#{1,6}|\d+[.)]) )+")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. Together they cover the text."""
    spans, start = [], 0
    for match in _BREAK.finditer(text):
        at = match.start()
        is_long = at > 4 and text[at - 5 : at].isalpha()  # no abbreviation has five letters
        if text[at] == "." and not is_long and _ABBREVIATION.search(text, max(0, at - 8), at):
            continue
        spans.append((start, match.end()))
        start = match.end()
    if start < len(text):
        spans.append((start, len(text)))
    return spans


def quote_around(text: str, start: int, end: int) -> str:
    """The sentence that holds `text[start:end]`, cut to a readable length, on one line."""
    offset = max(0, start - 2 * QUOTE_LENGTH)
    text = text[offset : end + 2 * QUOTE_LENGTH]
    start, end = start - offset, end - offset
    spans = sentence_spans(text)
    left = max((a for a, _ in spans if a <= start), default=0)
    right = min((b for _, b in spans if b >= end), default=len(text))
    room = max(0, QUOTE_LENGTH - (end - start))
    before = max(room // 2, room - (right - end))
    if start - left > before:
        left = text.find(" ", start - before, start) + 1 or start - before
    after = room - (start - left)
    if right - end > after:
        space = text.rfind(" ", end, end + after)
        right = space if space > 0 else end + after
    for link in links_in(text):  # never cut inside a link, which would leave broken markup
        if link.start < left < link.end:
            left = link.start if start < link.end else link.end
        if link.start < right < link.end:
            right = link.end if end > link.start else link.start
    quote = _LEADING_MARKUP.sub("", one_line(text[left:right]))
    # Emphasis that opens or closes outside the quote leaves a stray mark at its edge.
    return quote.strip("* ") if quote.count("*") % 2 or quote.count("**") % 2 else quote


def place_at(place: str, text: str, position: int) -> str:
    """The place of `text[position]`, given that `text` starts at `place`."""
    if place.startswith("L"):
        lines_before = text.count("\n", 0, position)
        return f"L{int(place[1:]) + lines_before}"
    return place
