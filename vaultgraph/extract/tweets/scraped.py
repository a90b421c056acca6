"""Cleans up tweet text that was copied from a web page or from the page's title."""

import re

_PAGE_TITLE = re.compile(
    r"(?:\(\d+\+?\) )?(?P<name>[^\n]{1,80}?) (?:on|auf|sur|en|su|no|op) (?:X|Twitter) ?: "
    r"[\"“„«] ?(?P<text>.*?)(?: ?[\"”“»](?: / (?:X|Twitter))?)?",
    re.DOTALL,
)
_BYLINE = re.compile(r"(?:[^\n]*\n){1,2}?@\w{1,15}\n ?·\n[^\n]{1,30}(?:\n|$)")
_REPLYING = re.compile(r"Replying to\s+(?:@\w+\s+|and\s+(?:\d+ others?\s+)?)+")
_COUNTER = re.compile(r"\d[\d.,]*[KMB]?")
_INSERT = re.compile(r"\n(?:(?:[a-z0-9-]+\.)+[a-z]{2,}|Quote(?: Tweet)?)\n")
_MENTION_LINE = re.compile(r" ?\n(@\w{1,15})\n")
_LINK_ELLIPSIS = re.compile(r"(https?://[^\s…]+)…")
_CONTROLS = re.compile(r"\n(?:Show this thread|Show more|Translate (?:Tweet|post))$", re.MULTILINE)


def from_page_title(text: str) -> tuple[str, str]:
    """Split `Name on X: "words" / X` into the name and the words. Other text has no name."""
    match = _PAGE_TITLE.fullmatch(text)
    return (match["name"], match["text"]) if match else ("", text)


def without_byline(text: str) -> str:
    match = _BYLINE.match(text)
    return text[match.end() :] if match else text


def without_counters(text: str, counters: list[str], scraped: bool) -> str:
    """Drop trailing reply, retweet and like counts. `counters` are the record's own figures."""
    lines = _CONTROLS.sub("", text).split("\n")
    shown = [count for count in counters if count != "0"]
    end = len(lines)
    while end > max(1, len(lines) - len(shown)) and _COUNTER.fullmatch(lines[end - 1].strip()):
        end -= 1
    # A tweet may well end in a number, so elsewhere the figures must all be the record's.
    if scraped or (len(shown) > 1 and sorted(lines[end:]) == sorted(shown)):
        return "\n".join(lines[:end])
    return text


def split_preview(text: str) -> tuple[str, str]:
    """Split the tweet's own text from the link preview or quoted tweet shown under it."""
    if match := _REPLYING.match(text):
        text = text[match.end() :]
    insert = _INSERT.search(text)
    words, preview = (text[: insert.start()], text[insert.start() :]) if insert else (text, "")
    return _LINK_ELLIPSIS.sub(r"\1", _MENTION_LINE.sub(r" \1", words)), preview.strip()
