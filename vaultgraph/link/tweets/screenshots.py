"""Screenshots of tweets: who wrote the tweet, and whether the vault holds it too."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from vaultgraph.facts import Author
from vaultgraph.link.drafts import Claim, Draft, DraftView, Findings
from vaultgraph.model import Provenance
from vaultgraph.text.normalize import fold
from vaultgraph.text.tweets import without_addresses, words_of

# A name and a handle that end their line, but for the post's age. A reply's addressees are none.
_HEADER = re.compile(
    r"(?:^|\n| · )(?![Rr]eplying to)(?P<name>[^\n@·]{1,50}?)"
    r"(?:\s| · )@(?P<handle>[A-Za-z0-9_]{2,15})"
    r"(?P<age> ?[·•.] ?(?:\d+ ?[smhd]\b|\w{3,4}\.? \d|\d\d?[ ./])[^\n]{0,16})?"
    r"(?: (?:· )?(?:Follow|Subscribe)\w*)?(?= · |\n|$)"
)
# What a post has and a slide with its speaker's handle lacks.
_FURNITURE = re.compile(
    r"\d\d?:\d\d ?(?:[AP]M)? ?[·•.-] ?\w|\d[KM]? ?(?:Views|Likes|Re(?:tweets|posts|plies))\b"
    r"|Replying to|Twitter (?:for|Web)|Show this thread|Translate (?:Tweet|post)"
    r"|^(?:Tweet|Post|Thread)$",
    re.MULTILINE,
)
_MOST_WORDS_ABOVE = 12  # the clock, the app's title, "Someone reposted"
_PIECE = 8  # letters; OCR gets most pieces of this length right
_COMPARED = 200
_SHORTEST_ANONYMOUS = 5  # pieces, for a tweet whose author is not known


@dataclass(frozen=True, slots=True)
class _Shot:
    draft: Draft
    author: Author
    letters: str  # those under the header, folded
    is_post: bool


def link_screenshots(drafts: DraftView) -> Findings:
    """Also gives each screenshot its author, whom the step for people then links."""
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


def _shot(draft: Draft) -> _Shot | None:
    text = "\n".join(block.text for block in draft.item.text[:40])
    header = _HEADER.search(text[:600]) if "@" in text else None
    if not header or len(re.findall(r"[^\W\d_]{2,}", text[: header.start()])) > _MOST_WORDS_ABOVE:
        return None
    name = re.sub(r"^\W+|[^\w.)]+$", "", header["name"])  # a badge comes out as a stray sign
    if len(name.split()) > 6:
        return None
    letters = fold(without_addresses(text[header.end() :][:2000]))[: 2 * _COMPARED]
    is_post = bool(header["age"] or _FURNITURE.search(text))
    return _Shot(draft, Author(name, header["handle"]), letters, is_post)


def _tweets_shown(shots: list[_Shot], drafts: DraftView) -> dict[int, str]:
    """For the number of a screenshot, the key of the one tweet that fits it best."""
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
            # Further down stand the tweets that it quotes, and the replies.
            opens = any(piece in shot.letters[:80] for piece in pieces[:3])
            # A few words may well recur in a longer tweet.
            whole = len(pieces) >= _SHORTEST_ANONYMOUS or len(shot.letters) < len(letters) + 70
            same_author = handle in ("", shot.author.handle.lower())
            if count >= 0.7 * len(pieces) and opens and whole and same_author:
                fits.setdefault(number, []).append((2 * count - len(pieces), tweet.key))
    ranked = {number: sorted(found, reverse=True) for number, found in fits.items()}
    return {n: best[1] for n, (best, *rest) in ranked.items() if not rest or rest[0][0] < best[0]}
