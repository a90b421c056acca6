"""Builds tweets from records: the objects of a JSON file, or the rows of a table."""

import re
from dataclasses import dataclass, field

from vaultgraph.extract.tweets import fields, scraped
from vaultgraph.extract.tweets.dates import day_of
from vaultgraph.extract.tweets.fields import TweetRecord
from vaultgraph.extract.tweets.tweet import STATUS, Tweet, on_lines, unescape
from vaultgraph.facts import Block
from vaultgraph.text.normalize import clean
from vaultgraph.text.tweets import posted_at

_HANDLE = re.compile(r"@?(\w{1,20})", re.ASCII)
_RETWEET = re.compile(r"RT @(\w{1,20}): ?", re.ASCII)
_SHORT_LINK = re.compile(r"https?://t\.co/\w+", re.ASCII)
_ROUNDED = re.compile(r"\d[.,]\d+e\+?\d+|\d{16,}[.,]0+", re.IGNORECASE)
# What version 2 of the API returns when it is asked for few fields, none of them a sure sign.
_PLAIN = frozenset(("id", "text", "createdat", "authorid", "lang", "conversationid", "source"))
_OF_TWEETS = frozenset(("edithistorytweetids", "authorid", "referencedtweets", "retweetcount"))


def is_tweet(record: TweetRecord) -> bool:
    names = record.fields.keys()
    if not fields.PRIVATE.isdisjoint(names):
        return False
    if _address(record):
        return True
    if not fields.SIGNS.isdisjoint(names):
        # An account has an id and a description too.
        wordless = not names.isdisjoint(("text", "fulltext")) and bool(record.id(*fields.ID))
        return wordless or any(record.strings(fields.TEXT[:-2]))
    if record.string("tweet") and any(record.strings(fields.HANDLE + fields.DATE)):
        return True
    modern = len(record.id("id")) >= 17 and bool(record.string("text", "fulltext"))
    return modern and (names <= _PLAIN or bool(record.child("user").string("screenname")))


def lacks_text(record: TweetRecord) -> bool:
    """Whether a record that `is_tweet` rejects is a tweet with its text missing."""
    names = record.fields.keys()
    if not record.id(*fields.ID) or not fields.PRIVATE.isdisjoint(names):
        return False
    return not _OF_TWEETS.isdisjoint(names) or (names <= _PLAIN and len(record.id("id")) >= 17)


@dataclass(slots=True)
class RecordReader:
    """Collects the tweets of one file."""

    tweets: list[Tweet] = field(default_factory=list)
    users: dict[str, TweetRecord] = field(default_factory=dict)  # those listed separately, by id
    rounded_ids: bool = False  # a spreadsheet has put zeros for the last digits of long numbers
    textless: list[str] = field(default_factory=list)  # ids of records that lack their words
    _lost_ids: list[int] = field(default_factory=list)
    _lost_dates: list[int] = field(default_factory=list)

    def warnings(self) -> list[str]:
        return on_lines(
            self._lost_ids,
            "a spreadsheet rounded the tweet's id, so it has no address; export ids as text",
        ) + on_lines(self._lost_dates, "the date is unclear and was left out; write YYYY-MM-DD")

    def add(self, record: TweetRecord, line: int) -> Tweet:
        """Read a tweet and those embedded in it. For a retweet, the original is returned."""
        tweet = self._read(record, line)
        original = record.child(*fields.RETWEETED).unwrapped()
        if any(original.strings(fields.TEXT)):
            retweet, tweet = tweet, self.add(original, line)
            tweet.retweeted_by, tweet.retweet_id = retweet.handle, retweet.id
            return tweet
        if match := _RETWEET.match(tweet.text):
            self._credit_original(tweet, match, record)
        self.tweets.append(tweet)
        quoted = record.child(*fields.QUOTED).unwrapped()
        if any(quoted.strings(fields.TEXT)):
            tweet.quotes = self.add(quoted, line).symbol
        return tweet

    def _read(self, record: TweetRecord, line: int) -> Tweet:
        tweet = Tweet(line)
        address = _address(record)
        own_id = self._id(record, *fields.OWN_ID)
        # A bookmark's plain `id` is the service's, so the address comes before it.
        tweet.id = own_id or (address["id"] if address else self._id(record, *fields.ID))
        if not tweet.id and (record.id(*fields.ID) or _ROUNDED.match(record.string(*fields.ID))):
            self._lost_ids.append(line)
        if address and address["id"] == tweet.id:
            tweet.handle = address["handle"] or ""
        self._read_author(tweet, record)
        _read_text(tweet, record)
        written = record.string(*fields.DATE)
        if not (_is_bookmark(record) and posted_at(tweet.id)):
            tweet.date = day_of(written)
        if written and not tweet.date and not posted_at(tweet.id):
            self._lost_dates.append(line)
        quoted = STATUS.match(record.string(*fields.QUOTED_ID))
        tweet.replies_to = self._id(record, *fields.REPLY) or _referenced(record, "replied_to")
        tweet.quotes = quoted["id"] if quoted else self._id(record, *fields.QUOTED_ID)
        tweet.quotes = tweet.quotes or _referenced(record, "quoted")
        for note in record.strings(fields.NOTE):
            tweet.notes.append(Block("aside", clean(note), f"L{line}"))
        return tweet

    def _id(self, record: TweetRecord, *names: str) -> str:
        number = record.id(*names)
        return "" if self.rounded_ids and len(number) > 15 and not int(number[15:]) else number

    def _read_author(self, tweet: Tweet, record: TweetRecord) -> None:
        user = record.child(*fields.AUTHOR).unwrapped()
        tweet.author_id = record.id(*fields.AUTHOR_ID) or user.id(*fields.ID)
        user = self.users.get(tweet.author_id, user)
        about = user if user.fields else record
        # Exporters disagree on which of "user name" and "screen name" is the handle.
        handles = [value for value in about.strings(fields.HANDLE) if not value.isdecimal()]
        ranked = sorted(handles, key=lambda value: not value.startswith("@"))
        written = next((match[1] for match in map(_HANDLE.fullmatch, ranked) if match), "")
        tweet.handle = tweet.handle or written
        others = [value for value in handles if value.lower() != tweet.handle.lower()]
        names = (*about.strings(fields.NAME), *others)
        tweet.name = unescape(next((name for name in names if not name.startswith("@")), ""))

    def _credit_original(self, tweet: Tweet, prefix: re.Match[str], record: TweetRecord) -> None:
        """Turn "RT @author: words" into that author's tweet."""
        tweet.retweeted_by, tweet.retweet_id = tweet.handle, tweet.id
        original = self._id(record, *fields.RETWEETED_ID, "retweetedstatus")
        original = original or _referenced(record, "retweeted")
        if original:
            tweet.id, tweet.date = original, "" if posted_at(original) else tweet.date
        tweet.text, tweet.handle, tweet.name = tweet.text[prefix.end() :], prefix[1], ""
        for user in record.child("entities").children("usermentions"):
            if user.string("screenname").lower() == tweet.handle.lower():
                tweet.name = unescape(user.string("name"))


def _address(record: TweetRecord) -> re.Match[str] | None:
    return next(filter(None, map(STATUS.match, record.strings(fields.URL))), None)


def _is_bookmark(record: TweetRecord) -> bool:
    """Whether it is a bookmark (no counters), whose date may be the day when it was saved."""
    if any(name in record.fields for name in ("idstr", "publicmetrics", *fields.COUNTERS)):
        return False
    return bool(_address(record) or record.id("tweetid"))


def _referenced(record: TweetRecord, kind: str) -> str:
    others = record.children("referencedtweets")
    return next((other.id("id") for other in others if other.string("type") == kind), "")


def _read_text(tweet: Tweet, record: TweetRecord) -> None:
    long = record.child("notetweet", "extendedtweet")
    long = long.child("notetweetresults").unwrapped() if "notetweetresults" in long.fields else long
    versions = [clean(text) for part in (long, record) for text in part.strings(fields.TEXT)]
    bodies = [scraped.without_byline(text) for text in versions]
    text = next(filter(None, bodies), "")
    from_page = bodies != versions or "embeddedtext" in record.fields
    if "\n" in text and not record.child("entities").fields:
        text = scraped.without_counters(text, list(record.strings(fields.COUNTERS)), from_page)
    place = f"L{tweet.line}"
    if from_page:
        text, preview = scraped.split_preview(text)
        if preview:
            tweet.attached.append(Block("aside", preview, place))
    if "idstr" not in record.fields:
        name, text = scraped.from_page_title(text)
        tweet.name = tweet.name or name or scraped.from_page_title(record.string("title"))[0]
    entities = [
        entity
        for part in (long, record)
        for group in (part, part.child("entities", "entityset"), part.child("extendedentities"))
        for name in ("urls", "media", "links")
        if name in group.fields
        for entity in group.children(name)
    ]
    tweet.text = _expanded(unescape(text), entities, record)
    for description in dict.fromkeys(entity.string("extalttext", "alttext") for entity in entities):
        if description:
            tweet.attached.append(Block("aside", f"Picture: {clean(description)}", place))


def _expanded(text: str, entities: list[TweetRecord], record: TweetRecord) -> str:
    targets = {}
    for entity in entities:
        short = entity.string("tcourl", "shorturl", "url")
        if short and (target := entity.string("unwoundurl", "expandedurl", "url")):
            targets[short] = target
    shown = _SHORT_LINK.findall(text)
    if shown and not targets:  # a table lists the addresses in one cell, in order
        cell = record.string("expandedurls", "urls", "outlinks")
        listed = list(dict.fromkeys(re.findall(r"https?://(?:(?!,http)[^\s'\"\]|])+", cell)))
        targets = dict(zip(shown, listed, strict=True)) if len(shown) == len(listed) else {}
    # A link that goes on with a letter or digit is another link, which only starts alike.
    for short in sorted(targets, key=len, reverse=True):
        first, *rest = text.split(short)
        text = first + "".join(
            (short if part[:1].isascii() and part[:1].isalnum() else targets[short]) + part
            for part in rest
        )
    return text
