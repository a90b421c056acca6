"""Reads tweets from JSON and JSON Lines: both APIs, the web client, exporters and bookmarks."""

import re
from collections.abc import Iterator
from typing import Any

from vaultgraph.errors import Unreadable
from vaultgraph.extract.tweets import fields
from vaultgraph.extract.tweets.fields import TweetRecord
from vaultgraph.extract.tweets.json_values import JsonValue, entries
from vaultgraph.extract.tweets.records import RecordReader, is_tweet, lacks_text
from vaultgraph.extract.tweets.tweet import Reading, on_lines

DAMAGED = "the JSON is damaged or cut off, and what stands there was left out"

_DEEPEST = 20
_OWN_ID = re.compile(
    r'"referenced_tweets"\s*:\s*\[[^\[\]]{0,400}\]'  # passed over: these are other tweets' ids
    r'|(?:"(?:id|id_str|rest_id|tweet_?[iI]d)"\s*:\s*"?|/status/)(\d+)'
)
# A quick check that avoids parsing large files of other data.
_ANY_SIGN = re.compile(r"tweet|twitter\.com|x\.com|id_?str|\d{17}", re.IGNORECASE)


def read(text: str) -> Reading:
    if not _ANY_SIGN.search(text):
        return [], []
    reader = RecordReader()
    damaged, foreign, textless = [], [], list[int]()
    for entry in entries(text):
        try:
            if entry.value is None:
                damaged.append(entry.line)
            elif not _read_entry(entry, reader) and _has_content(entry.value):
                foreign.append(entry.line)
        except RecursionError:
            damaged.append(entry.line)
        if reader.textless:
            lines = _lines_of_ids(entry)
            textless += (lines.get(number, entry.line) for number in reader.textless)
            reader.textless.clear()
    if damaged and not reader.tweets and re.search(r'"(?:full_text|id_str|tweet_?id)"', text):
        raise Unreadable(f"its JSON is damaged or cut off, from line {damaged[0]}")
    warnings = on_lines(damaged, DAMAGED) + on_lines(foreign, "not a tweet, so it was left out")
    warnings += on_lines(textless, "the tweet has no text, so it was left out")
    return reader.tweets, warnings + reader.warnings()


def _read_entry(entry: JsonValue, reader: RecordReader) -> bool:
    records = list(_tweet_records(entry.value, reader, 0))
    first = len(reader.tweets)
    for record in records:
        reader.add(record, entry.line)
    if len(records) > 1 and "\n" in entry.source:
        lines = _lines_of_ids(entry)
        for tweet in reader.tweets[first:]:
            tweet.move_to(lines.get(tweet.symbol, entry.line))
    return bool(records)


def _tweet_records(value: Any, reader: RecordReader, depth: int) -> Iterator[TweetRecord]:
    if depth > _DEEPEST:
        return
    if isinstance(value, dict):
        record = TweetRecord(value).unwrapped()
        for user in record.child("includes").children("users"):
            reader.users[user.id("id")] = user
        if is_tweet(record) and not _is_link(record):
            yield record
            value = [record.fields.get(name) for name in ("referencedtweets", "thread", "tweets")]
        elif fields.PRIVATE.isdisjoint(record.fields):
            if lacks_text(record):
                reader.textless.append(record.id(*fields.ID))
            value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            if isinstance(inner, dict | list):
                yield from _tweet_records(inner, reader, depth + 1)


def _is_link(record: TweetRecord) -> bool:
    """Whether the record only points to a tweet, as the entity for a link does."""
    if "indices" in record.fields or "displayurl" in record.fields:
        return True
    return record.fields.keys().isdisjoint(fields.TEXT + fields.DATE) and not record.id("tweetid")


def _has_content(value: Any) -> bool:
    return isinstance(value, dict) and any(TweetRecord(value).strings(fields.TEXT + fields.URL))


def _lines_of_ids(entry: JsonValue) -> dict[str, int]:
    lines: dict[str, int] = {}
    line, counted = entry.line, 0
    for match in _OWN_ID.finditer(entry.source):
        line, counted = line + entry.source.count("\n", counted, match.start()), match.start()
        lines.setdefault(match[1] or "", line)
    return lines
