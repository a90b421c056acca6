"""Handles tweet ids, URLs and titles, for both the extractors and the linker."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from vaultgraph.facts import Block
from vaultgraph.text.normalize import one_line, shorten

URL = re.compile(r"(?:https?://|\bpic\.(?:twitter|x)\.com/|\bt\.co/)\S+")
# Starts the symbol of an archive's long post, which is filed under an id that is not its tweet's.
LONG_POST = "long-"

_EPOCH = datetime(2010, 11, 4, 1, 42, 54, 657000, UTC)
_SNOWFLAKES = range(30_000_000_000, 2**63)  # earlier ids were a plain count
_ADDRESSEES = re.compile(r"^(?:\.?@\w+\s+)+")
_FIRST_WORDS = 50


def posted_at(tweet_id: str) -> datetime | None:
    """Return the time encoded in a tweet id's upper bits, or None if it has none."""
    if tweet_id.isdecimal() and len(tweet_id) < 20 and int(tweet_id) in _SNOWFLAKES:
        return _EPOCH + timedelta(milliseconds=int(tweet_id) >> 22)
    return None


def tweet_url(handle: str, tweet_id: str) -> str:
    return f"https://x.com/{handle or 'i'}/status/{tweet_id}"


def words_of(text: Iterable[Block]) -> str:
    """What the tweet's author wrote. Previews and a reader's notes are other kinds of block."""
    return "\n".join(block.text for block in text if block.kind == "prose")


def without_addresses(words: str) -> str:
    """The words on one line, without URLs or the handles that open a reply."""
    return _ADDRESSEES.sub("", one_line(URL.sub("", words)))


def tweet_title(handle: str, date: str, words: str, symbol: str) -> str:
    start = shorten(without_addresses(words), _FIRST_WORDS).rstrip(" ,;:-–—(")
    return " ".join(filter(None, (handle and f"@{handle}", date, start or f"tweet {symbol}")))
