"""Reads the files in the `data` folder of a Twitter archive."""

import re
from collections import Counter

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.tweets.fields import TweetRecord
from vaultgraph.extract.tweets.from_json import DAMAGED
from vaultgraph.extract.tweets.json_values import entries
from vaultgraph.extract.tweets.records import RecordReader
from vaultgraph.extract.tweets.tweet import STATUS, Reading, Tweet, on_lines
from vaultgraph.text.tweets import LONG_POST

PRIVATE_PART = "of a Twitter archive, only tweets, likes and bookmarks are read"

_PREFIX = re.compile(
    r"\s*(?:window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.(tweets)_\w+|window\.__THAR_(CONFIG))\s*="
)
# The only parts that are read. The others hold messages, contacts and account data.
_SAVED_AS = {
    "tweet": "post",
    "tweets": "post",
    "note_tweet": "post",
    "like": "like",
    "likes": "like",
    "bookmark": "bookmark",
    "bookmarks": "bookmark",
}


def is_archive(text: str) -> bool:
    return bool(_PREFIX.match(text))


def read(text: str) -> Reading:
    prefix = _PREFIX.match(text)
    part = next(filter(None, prefix.groups())).lower() if prefix else ""
    if not prefix or part not in _SAVED_AS:
        raise Unsupported(PRIVATE_PART)
    reader = RecordReader()
    damaged = []
    own: list[Tweet] = []
    replied_to: dict[str, str] = {}
    for entry in entries(text, prefix.end()):
        record = TweetRecord(entry.value if isinstance(entry.value, dict) else {}).unwrapped()
        if part == "note_tweet":
            record = record.child("notetweet").unwrapped()
        if not record.string("fulltext", "text", "tweetid") or "indices" in record.fields:
            # Anything else is a piece of a damaged record, which has been reported.
            if entry.value is None or "tweet" in record.fields:
                damaged.append(entry.line)
            continue
        tweet = reader.add(record, entry.line)
        tweet.saved_as = "retweet" if tweet.retweet_id else _SAVED_AS[part]
        if record.id("notetweetid"):
            tweet.id = LONG_POST + record.id("notetweetid")
        if _SAVED_AS[part] == "post":
            own.append(tweet)
            replied_to[tweet.replies_to] = record.string("inreplytoscreenname")
    if damaged and not reader.tweets:
        raise Unreadable(f"its JSON is damaged or cut off, from line {damaged[0]}")
    _set_owner(own, replied_to)
    return reader.tweets, on_lines(damaged, DAMAGED) + reader.warnings()


def _set_owner(own: list[Tweet], replied_to: dict[str, str]) -> None:
    """Fill in the owner's handle, which only self-replies and picture URLs reveal."""
    posts = {tweet.id for tweet in own if not tweet.retweet_id}
    votes = Counter(handle for parent, handle in replied_to.items() if parent in posts)
    for tweet in own:
        votes.update(m["handle"] for m in STATUS.finditer(tweet.text) if m["id"] in posts)
    handles = (name for name, _ in votes.most_common() if re.fullmatch(r"\w+", name or "", re.A))
    owner = next(handles, "")
    for tweet in own:
        if tweet.retweet_id:
            tweet.retweeted_by = tweet.retweeted_by or owner
        else:
            tweet.handle = tweet.handle or owner
