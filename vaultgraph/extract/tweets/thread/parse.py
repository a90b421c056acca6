"""Splits a thread that was saved as Markdown into its tweets.

Tools mark the tweets in one of three ways: a list with a "View Tweet" link closing each entry
(Readwise), a byline above each (tweet-to-markdown, web clippers), or not at all (Thread Reader).
"""

import re
from itertools import pairwise

from vaultgraph.extract.tweets.dates import day_of
from vaultgraph.extract.tweets.thread.header import Header, is_boilerplate, read_header
from vaultgraph.extract.tweets.thread.text import Lines, notes_of, set_text
from vaultgraph.extract.tweets.tweet import STATUS, Reading, Tweet
from vaultgraph.text.normalize import fold
from vaultgraph.text.tweets import posted_at

_TWEET_URL = re.compile(r"/status(?:es)?/\d|threadreaderapp\.com/")
_TOOL_TITLE = re.compile(r"(?:Thread|Post|Tweets?) (?:by|from) @?\w| on (?:X|Twitter)\b", re.I)
_VIEW = re.compile(r"\(\[View Tweet\]\(([^\s()]+)\)\)(?: \^\w+)?", re.IGNORECASE)
_CLOSING = re.compile(r"\[(?:Tweet|Thread) link\]\(([^\s()]+)\)", re.IGNORECASE)
_BYLINE = re.compile(
    r"(?!>)(?P<name>[^\n]{0,60}?) \(\[@(?P<handle>\w+)\]\(https://(?:twitter|x)\.com/\w+\)\)"
    r"(?: - [^\n]{0,40})?"
    r"|\*\*(?P<bold>[^\n]{0,60}?)\*\* @(?P<at>\w+)(?: ·)?"
    r"(?: \[[^\]]{0,40}\]\((?P<url>[^\s()]+)\)| [\d-]{10})?"
)
_PICTURE = re.compile(r"!\[[^\]]*\]\([^()]*\)|!\[\[[^\]]*\]\]")
_RULE = re.compile(r"(?:[-*_•] ?){3,}")
_ENTRY = re.compile(r"(\s*)(?:[-*+]|\d+\.) ")
_QUOTE = re.compile(r"^> ?")
_NUMBERED = re.compile(r"\(?(\d{1,3})/")
_LONGEST_PART = 1000  # characters; past this, rules divide an article and not a thread


def is_thread(text: str) -> bool:
    """Whether a tool saved this from Twitter, unlike a note that cites or embeds tweets."""
    if not _TWEET_URL.search(text):
        return False
    header, body = _parts(text)
    opening = [line.strip() for _, line in body if line.strip() and not _is_picture(line)]
    if not opening:
        return False
    if _VIEW.search(text):
        quoted = sum(len(tweet.text) for tweet in _from_list(body, []))
        if quoted and ("tweets" in header.get("category") or 2 * quoted > _prose_length(body)):
            return True
    if _BYLINE.fullmatch(opening[0]) and (header.origin[0] or STATUS.search(text)):
        return True
    return bool(header.origin[0]) and bool(
        "tweets" in header.get("category")
        or header.get("handle")
        or "clippings" in header.tags
        or _TOOL_TITLE.search(header.get("title") or header.get("heading"))
    )


def read_thread(text: str) -> Reading:
    header, body = _parts(text)
    before: Lines = []
    tweets = _from_list(body, before) if _VIEW.search(text) else []
    if not tweets:
        before = []
        marked = any(_BYLINE.fullmatch(line.strip()) for _, line in body)
        tweets = _from_bylines(body, before) if marked else _from_plain_text(body)
    if not tweets:
        return [], []
    first, (origin, handle) = tweets[0], header.origin
    if not first.id and all(tweet.id != origin for tweet in tweets):
        first.id = origin
    for tweet in tweets:
        tweet.handle = tweet.handle or handle
        if tweet.handle.lower() == handle.lower():
            tweet.name = tweet.name or header.name
    if not posted_at(first.id):
        first.date = day_of(header.get("published") or header.get("date"))
    first.tags += header.tags
    own = [block for line in _own_title(header, first) + header.notes for block in notes_of([line])]
    first.notes[:0] = own + notes_of(before)
    quoted = {tweet.quotes for tweet in tweets}
    chain = [tweet for tweet in tweets if tweet.symbol not in quoted]
    # With no tweet named as its origin, the file is a collection of single tweets.
    if origin or not _VIEW.search(text):
        _link_replies(chain)
    return tweets, []


def _parts(text: str) -> tuple[Header, Lines]:
    lines = text.split("\n")
    header = read_header(lines)
    numbered = enumerate(lines[header.length :], header.length + 1)
    return header, [(number, line) for number, line in numbered if not is_boilerplate(line)]


def _prose_length(body: Lines) -> int:
    return sum(len(_VIEW.sub("", line).strip()) for _, line in body)


def _is_picture(line: str) -> bool:
    return bool(_PICTURE.fullmatch(line.strip()))


def _own_title(header: Header, first: Tweet) -> Lines:
    """Return the file's title, unless the tool made it from the tweet's text or author."""
    titles = dict.fromkeys(header.get(key).strip("\"'") for key in ("title", "heading"))
    return [
        (1, title)
        for title in titles
        if not _TOOL_TITLE.search(title)
        and fold(title.removesuffix("(highlights)")) not in fold(first.text)
    ]


def _link_replies(tweets: list[Tweet]) -> None:
    for earlier, later in pairwise(tweets):
        in_order = not (earlier.id and later.id) or int(earlier.id) < int(later.id)
        if in_order and earlier.handle.lower() == later.handle.lower():
            later.replies_to = earlier.symbol


def _set_id_from_url(tweet: Tweet, address: str) -> None:
    if match := STATUS.match(address):
        tweet.id, tweet.handle = match["id"], tweet.handle or match["handle"] or ""


def _from_list(body: Lines, before: Lines) -> list[Tweet]:
    """Parse Readwise's list layout. Lines above the first tweet are added to `before`."""
    tweets: list[Tweet] = []
    pending: Lines = []

    def keep(lines: Lines) -> None:
        if tweets:
            tweets[-1].notes += notes_of([(n, line.strip()) for n, line in lines])
        else:
            before.extend(lines)

    for number, line in body:
        view = _VIEW.search(line)
        pending.append((number, line[: view.start()] if view else line))
        if not view or not STATUS.match(view[1]):
            pending[-1] = (number, line)
            continue
        start = _entry_start(pending)
        keep(pending[:start])
        (first, opening), *rest = pending[start:]
        entry = _ENTRY.match(opening)
        tweet = Tweet(first)
        _set_id_from_url(tweet, view[1])
        lines = [(first, opening[entry.end() :] if entry else opening), *rest]
        set_text(tweet, [(n, _QUOTE.sub("", row)) for n, row in lines])
        tweets.append(tweet)
        pending = [(number, line[view.end() :])]
    keep(pending)
    return tweets


def _entry_start(lines: Lines) -> int:
    """Return where the last outermost list entry begins. Deeper lists are inside a tweet."""
    entries = [
        (-len(match[1].expandtabs(4)), index)
        for index, (_, line) in enumerate(lines)
        if (match := _ENTRY.match(line))
    ]
    if entries:
        return max(entries)[1]
    blanks = [index + 1 for index, (_, line) in enumerate(lines[:-1]) if not line.strip()]
    return max(blanks, default=0)


def _from_bylines(body: Lines, before: Lines) -> list[Tweet]:
    starts = [index for index, (_, line) in enumerate(body) if _BYLINE.fullmatch(line.strip())]
    # The author's avatar is on the line above the byline.
    avatars = {body[index - 1][0] for index in starts if index and _is_picture(body[index - 1][1])}
    before.extend(row for row in body[: starts[0]] if row[0] not in avatars)
    tweets = []
    for start, end in pairwise([*starts, len(body)]):
        tweets += _under_byline([row for row in body[start:end] if row[0] not in avatars])
    return tweets


def _under_byline(lines: Lines) -> list[Tweet]:
    """Return the tweet that starts with this byline, then any that it quotes."""
    (number, byline), *rest = lines
    tweet = Tweet(number)
    if match := _BYLINE.fullmatch(byline.strip()):
        tweet.name, tweet.handle = (
            match["name"] or match["bold"] or "",
            match["handle"] or match["at"],
        )
        _set_id_from_url(tweet, match["url"] or "")
    for index, (_, line) in enumerate(rest):
        if (closing := _CLOSING.fullmatch(line.strip())) and STATUS.match(closing[1]):
            _set_id_from_url(tweet, closing[1])
            tweet.notes = notes_of(_without_rules(rest[index + 1 :]))
            rest = rest[:index]
            break
    inner = [(n, _QUOTE.sub("", line)) for n, line in rest if line.startswith(">")]
    quoted: list[Tweet] = []
    if any(_BYLINE.fullmatch(line.strip()) for _, line in inner):
        above: Lines = []
        quoted = _from_bylines(inner, above)
        rest = sorted(above + [row for row in rest if not row[1].startswith(">")])
        tweet.quotes = quoted[0].symbol
    set_text(tweet, _without_rules(rest))
    return [tweet, *quoted]


def _without_rules(lines: Lines) -> Lines:
    return [(number, "" if _RULE.fullmatch(line.strip()) else line) for number, line in lines]


def _from_plain_text(body: Lines) -> list[Tweet]:
    """Split tweets at horizontal rules or at their numbers, or else return one tweet."""
    notes: Lines = []
    for index, (_, line) in enumerate(body):
        if re.match(r"#+ (?:My )?(?:Notes?|Thoughts|Comments?)\b", line, re.IGNORECASE):
            body, notes = body[:index], body[index + 1 :]
            break
    parts: list[Lines] = [[]]
    for number, line in body:
        counted = _NUMBERED.match(line)
        ruled = _RULE.fullmatch(line.strip())
        follows = counted and int(counted[1]) == len(parts) + 1
        if (ruled or follows) and any(row.strip() for _, row in parts[-1]):
            parts.append([])
        if not ruled:
            parts[-1].append((number, line))
    if any(sum(len(line) for _, line in part) > _LONGEST_PART for part in parts[:-1]):
        parts = [_without_rules(body)]
    tweets = []
    for part in parts:
        if any(line.strip() for _, line in part):
            tweets.append(Tweet(part[0][0]))
            set_text(tweets[-1], part)
    if tweets:
        tweets[0].notes = notes_of(notes)
    return tweets
