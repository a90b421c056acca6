"""Defines the `Tweet` that every format's reader returns, and converts it to an item."""

import hashlib
import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import structs

from vaultgraph.facts import Author, Block, Facts, Item, Ref, Value
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.text.tweets import URL, posted_at, tweet_title, tweet_url

STATUS = re.compile(
    r"https?://(?:\w+\.)?(?:twitter|x|fxtwitter|vxtwitter)\.com/(?:#!/)?"
    r"(?:i/web|i|(?P<handle>\w+))/status(?:es)?/(?P<id>\d{1,20})",
    re.IGNORECASE | re.ASCII,
)
# `html.unescape` alone would also rewrite the `&copy=1` of an address.
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{1,7}|#x[0-9a-f]{1,6});", re.IGNORECASE)
_HASHTAG = re.compile(r"(?<![\w&/#])[#＃](\w*[^\W\d_]\w*)")
_PARAGRAPH = re.compile(r"\n\s*\n")


@dataclass(slots=True)
class Tweet:
    line: int
    text: str = ""
    id: str = ""
    handle: str = ""
    name: str = ""
    author_id: str = ""
    date: str = ""
    replies_to: str = ""
    quotes: str = ""
    retweeted_by: str = ""
    # The id of the retweet that brought it. The same as `id` where the original's is not known.
    retweet_id: str = ""
    saved_as: str = ""  # "post", "retweet", "like" or "bookmark"
    tags: list[str] = field(default_factory=list)
    attached: list[Block] = field(default_factory=list)  # pictures and link previews
    notes: list[Block] = field(default_factory=list)  # by whoever saved it
    links: list[str] = field(default_factory=list)  # wikilinks that they put in its text

    @property
    def symbol(self) -> str:
        if self.id:
            return self.id
        # The date is left out, since spreadsheets respell it.
        content = f"{self.handle.lower()} {one_line(self.text)}"
        return "h" + hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]

    def move_to(self, line: int) -> None:
        self.line = line
        self.attached = [structs.replace(block, place=f"L{line}") for block in self.attached]
        self.notes = [structs.replace(block, place=f"L{line}") for block in self.notes]


# The tweets of a file, and warnings about the rest of it.
Reading = tuple[list[Tweet], list[str]]


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


def on_lines(lines: Iterable[int], problem: str) -> list[str]:
    """Return one warning that lists the lines with this problem, or none if there are none."""
    numbers = sorted(set(lines))
    if not numbers:
        return []
    more = f" and {len(numbers) - 5} more" if len(numbers) > 5 else ""
    return [f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}: {problem}"]


def facts_of(tweets: list[Tweet], warnings: list[str]) -> Facts:
    """Make one item for each tweet, however often the file repeats it."""
    unique: dict[str, Tweet] = {}
    for tweet in tweets:
        kept = unique.setdefault(tweet.symbol, tweet)
        if kept is not tweet:
            _merge(kept, tweet)
    return Facts(tuple(map(_item, unique.values())), tuple(warnings))


def _merge(kept: Tweet, copy: Tweet) -> None:
    if len(copy.text) > len(kept.text):
        kept.text, kept.line = copy.text, copy.line
    for name in Tweet.__slots__:
        ours, theirs = getattr(kept, name), getattr(copy, name)
        if not ours:
            setattr(kept, name, theirs)
        elif name in ("notes", "tags", "links"):
            ours += [entry for entry in theirs if entry not in ours]


def _item(tweet: Tweet) -> Item:
    place, symbol = f"L{tweet.line}", tweet.symbol
    words = clean(tweet.text).strip()
    paragraphs = filter(None, map(str.strip, _PARAGRAPH.split(words)))
    text = [*(Block("prose", paragraph, place) for paragraph in paragraphs), *tweet.attached]
    if tweet.notes:
        text += [Block("heading", "Notes", tweet.notes[0].place, level=2), *tweet.notes]
    moment = posted_at(tweet.id)
    date = tweet.date or (moment.date().isoformat() if moment else "")
    owner = "" if tweet.id == tweet.retweet_id else tweet.handle
    properties: dict[str, Value] = {
        "date": date,
        "url": tweet_url(owner, tweet.id) if tweet.id.isdecimal() else "",
        "retweeted_by": (f"@{tweet.retweeted_by}",) if tweet.retweeted_by else "",
        "saved_as": (tweet.saved_as,) if tweet.saved_as else "",
        "author_id": "" if tweet.handle else tweet.author_id,
    }
    name = one_line(clean(tweet.name))
    hashtags = _HASHTAG.findall(URL.sub("", words)) if "#" in words or "＃" in words else []
    targets = {"replies_to": tweet.replies_to, "quotes": tweet.quotes}
    return Item(
        "tweet",
        symbol,
        tweet_title(tweet.handle, date, words, symbol),
        place,
        identifiers=tuple(f"tweet:{n}" for n in dict.fromkeys((symbol, tweet.retweet_id)) if n),
        authors=(Author(name, tweet.handle),) if name or tweet.handle else (),
        properties={key: value for key, value in properties.items() if value},
        tags=tuple(dict.fromkeys(hashtags + [one_line(clean(tag)) for tag in tweet.tags])),
        text=tuple(text),
        refs=(
            *(Ref(relation, f"tweet:{n}", place) for relation, n in targets.items() if n),
            *(Ref("links_to", target, place) for target in tweet.links),
        ),
    )
