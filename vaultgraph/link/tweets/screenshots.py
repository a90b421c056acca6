"""Finds the author of a tweet in a screenshot, and links the screenshot to the saved tweet."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from vaultgraph.facts import Author
from vaultgraph.link.drafts import Claim, Draft, DraftView, Findings
from vaultgraph.model import Provenance
from vaultgraph.text.normalize import fold
from vaultgraph.text.tweets import without_addresses, words_of

# A name and a handle, followed at most by the post's age. "Replying to @x" is not a header.
_HEADER = re.compile(
    r"(?:^|\n| · )(?![Rr]eplying to)(?P<name>[^\n@·]{1,50}?)"
    r"(?:\s| · )@(?P<handle>[A-Za-z0-9_]{2,15})"
    r"(?P<age> ?[·•.] ?(?:\d+ ?[smhd]\b|\w{3,4}\.? \d|\d\d?[ ./])[^\n]{0,16})?"
    r"(?: (?:· )?(?:Follow|Subscribe)\w*)?(?= · |\n|$)"
)
# Interface text that tells a post from a slide that shows its speaker's handle.
_POST_CONTROLS = re.compile(
    r"\d\d?:\d\d ?(?:[AP]M)? ?[·•.-] ?\w|\d[KM]? ?(?:Views|Likes|Re(?:tweets|posts|plies))\b"
    r"|Replying to|Twitter (?:for|Web)|Show this thread|Translate (?:Tweet|post)"
    r"|^(?:Tweet|Post|Thread)$",
    re.MULTILINE,
)
_MOST_WORDS_ABOVE = 12  # the clock, the app's title, "Someone reposted"
_PIECE = 8  # letters; OCR gets most pieces of this length right
_COMPARED = 200
_SHORTEST_ANONYMOUS = 5  # pieces, for a tweet whose author is not known


class _Screenshot(NamedTuple):
    draft: Draft
    author: Author
    letters: str  # those under the header, folded
    is_post: bool


def link_screenshots(drafts: DraftView) -> Findings:
    """Link screenshots to their tweets, and fill in their authors for the people step."""
    pictures = (draft for draft in drafts.values() if draft.item.kind == "image")
    shots = [shot for draft in pictures if (shot := _shot(draft))]
    tweets = _tweets_shown(shots, drafts) if shots else {}
    claims, items = [], {}
    for number, shot in enumerate(shots):
        draft, tweet = shot.draft, tweets.get(number)
        if (tweet or shot.is_post) and not draft.item.authors:
            items[draft.key] = replace(draft.item, authors=(shot.author,))
        if tweet:
            claims.append(Claim(draft.key, tweet, "duplicate_of", Provenance.INFERRED))
    return Findings(tuple(claims), items=items)


def _shot(draft: Draft) -> _Screenshot | None:
    text = "\n".join(block.text for block in draft.item.text[:40])
    header = _HEADER.search(text[:600]) if "@" in text else None
    if not header or len(re.findall(r"[^\W\d_]{2,}", text[: header.start()])) > _MOST_WORDS_ABOVE:
        return None
    name = re.sub(r"^\W+|[^\w.)]+$", "", header["name"])  # OCR reads a badge as a symbol
    if len(name.split()) > 6:
        return None
    letters = fold(without_addresses(text[header.end() :][:2000]))[: 2 * _COMPARED]
    is_post = bool(header["age"] or _POST_CONTROLS.search(text))
    return _Screenshot(draft, Author(name, header["handle"]), letters, is_post)


def _tweets_shown(shots: list[_Screenshot], drafts: DraftView) -> dict[int, str]:
    """Map each screenshot's index to the key of the one tweet that matches it best."""
    holders: dict[str, set[int]] = {}
    for number, shot in enumerate(shots):
        for at in range(len(shot.letters) - _PIECE + 1):
            holders.setdefault(shot.letters[at : at + _PIECE], set()).add(number)
    handles = {shot.author.handle.lower() for shot in shots}
    fits: dict[int, list[tuple[int, str]]] = {}
    for tweet in (draft for draft in drafts.values() if draft.item.kind == "tweet"):
        handle = next((author.handle.lower() for author in tweet.item.authors), "")
        if handle and handle not in handles:
            continue
        letters = fold(without_addresses(words_of(tweet.item.text)))[:_COMPARED]
        pieces = [letters[at : at + _PIECE] for at in range(0, len(letters) - _PIECE + 1, _PIECE)]
        if not handle and len(pieces) < _SHORTEST_ANONYMOUS:
            continue
        for number, count in Counter(n for piece in pieces for n in holders.get(piece, ())).items():
            shot = shots[number]
            # The tweet must come first, because quoted tweets and replies appear further down.
            opens = any(piece in shot.letters[:80] for piece in pieces[:3])
            # A few words may well recur in a longer tweet.
            whole = len(pieces) >= _SHORTEST_ANONYMOUS or len(shot.letters) < len(letters) + 70
            same_author = handle in ("", shot.author.handle.lower())
            if count >= 0.7 * len(pieces) and opens and whole and same_author:
                fits.setdefault(number, []).append((2 * count - len(pieces), tweet.key))
    ranked = {number: sorted(found, reverse=True) for number, found in fits.items()}
    return {n: best[1] for n, (best, *rest) in ranked.items() if not rest or rest[0][0] < best[0]}
