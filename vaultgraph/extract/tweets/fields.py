"""Looks up the fields of a tweet record, under any of the names that exporters use.

Names are folded, so `tweetId`, `Tweet ID` and `tweet_id` are one. The best name comes first.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from vaultgraph.text.normalize import fold


def _names(words: str) -> tuple[str, ...]:
    return tuple(words.split())


OWN_ID = _names("idstr tweetid restid statusid tweetidstr")
ID = (*OWN_ID, "id", "postid")
URL = _names(
    "tweeturl tweetlink linktotweet tweetpermalink permalink statusurl twitterurl posturl "
    "postlink url link href sourceurl expandedurl"
)
TEXT = _names(
    "fulltext tweettext tweetcontent rawcontent text tweet posttext content renderedcontent "
    "embeddedtext body excerpt description title"
)
HANDLE = _names(
    "screenname userscreenname authorscreenname handle userhandle authorhandle twitterhandle "
    "username authorusername userusername fromuser user author"
)
NAME = _names("displayname userdisplayname authorname fullname name fromusername")
AUTHOR = _names("user author userresults userinfo")
AUTHOR_ID = _names("authorid useridstr userid")
DATE = _names(
    "tweetedat postedat tweetcreatedat tweetdate createdat timestamp datetime date time "
    "utc created published"
)
REPLY = _names(
    "inreplytostatusidstr inreplytostatusid inreplytotweetid inreplytoid inreplyto "
    "replytostatusid replytoid referencedtweetsrepliedtoid"
)
QUOTED_ID = _names(
    "quotedstatusidstr quotedstatusid quotedtweetid quoteid quoteurl quotedstatus "
    "referencedtweetsquotedid"
)
QUOTED = _names("quotedstatus quotedtweet quotedstatusresult quote")
RETWEETED_ID = _names("retweetedstatusid retweetedtweetid referencedtweetsretweetedid")
RETWEETED = _names("retweetedstatus retweetedtweet retweetedstatusresult retweet")
NOTE = _names("note notes annotation")
COUNTERS = _names(
    "comments replies replycount repliescount retweets reposts retweetcount retweetscount "
    "likes likecount likescount favorites favoritecount views viewcount"
)
# Only a record about a tweet has one of these.
SIGNS = frozenset(
    _names(
        "idstr tweetid tweetidstr tweettext tweetcontent tweeturl tweetlink tweetedat "
        "retweetcount retweetscount retweets retweeted isretweet publicmetrics "
        "publicmetricsretweetcount edithistorytweetids referencedtweets inreplytostatusid "
        "inreplytostatusidstr notetweetid"
    )
)
# A direct message has one of these.
PRIVATE = frozenset(_names("recipientid senderid dmconversationid messagecreate dmconversation"))

_BLANK = frozenset(("", "null", "none", "nan", "na", "n/a", "[]", "-"))
# An id, perhaps written so that spreadsheets do not round it: '20, ="20", id:20, tweet_id:20.
_ID = re.compile(r"""(?:'|="|[a-z_]*id[:_ ]|x)?(\d{1,19})(?:["']|(?<!\d{16})\.0+)?""", re.I | re.A)
_folded = lru_cache(4096)(fold)


class TweetRecord:
    def __init__(self, raw: Mapping[str, Any]) -> None:
        self.fields = {_folded(key): value for key, value in raw.items()}

    def strings(self, names: tuple[str, ...]) -> Iterator[str]:
        for name in names:
            if name in self.fields and type(value := self.fields[name]) in (str, int, float):
                text = str(value).strip()
                if len(text) > 4 or text.lower() not in _BLANK:
                    yield text

    def string(self, *names: str) -> str:
        if self.fields.keys().isdisjoint(names):
            return ""
        return next(self.strings(names), "")

    def id(self, *names: str) -> str:
        if self.fields.keys().isdisjoint(names):
            return ""
        matches = map(_ID.fullmatch, self.strings(names))
        return next((match[1] for match in matches if match and int(match[1])), "")

    def child(self, *names: str) -> "TweetRecord":
        """Return the first of these fields that is an object, or an empty record."""
        for name in names:
            if isinstance(value := self.fields.get(name), dict):
                return TweetRecord(value)
        return _EMPTY

    def children(self, name: str) -> list["TweetRecord"]:
        value = self.fields.get(name)
        if not value or not isinstance(value, list):
            return []
        return [TweetRecord(entry) for entry in value if isinstance(entry, dict)]

    def unwrapped(self) -> "TweetRecord":
        """Return the record merged with the objects that archives and the web client nest in it."""
        fields: dict[str, Any] = {}
        for name in ("result", "tweet", "like", "bookmark", "legacy", "core"):
            if name in self.fields and (inner := self.child(name)).fields:
                fields |= inner.unwrapped().fields
        if not fields:
            return self
        merged = TweetRecord({})
        merged.fields = self.fields | fields
        return merged


_EMPTY = TweetRecord({})
