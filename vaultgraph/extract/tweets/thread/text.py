"""Recovers a tweet's plain text from the Markdown that a tool saved."""

import re

from vaultgraph.extract.tweets.tweet import Tweet, unescape
from vaultgraph.facts import Block
from vaultgraph.text.markup import INLINE, as_link

Lines = list[tuple[int, str]]  # with their numbers

_OWN_PAGE = re.compile(r"https?://(?:\w+\.)?(?:twitter|x|threadreaderapp)\.com/(?!\w+/status/)")
_BREAK = re.compile(r"<br ?/?>")
_EMOJI = re.compile(r"twimg\.com/emoji/")


def set_text(tweet: Tweet, lines: Lines) -> None:
    written = [(number, line) for number, line in lines if line.strip()]
    if written:
        tweet.line = written[0][0]

    def plain(match: re.Match[str]) -> str:
        link = as_link(match)
        if not link:
            return match[0][1] if match["escape"] else match[0]
        if link.embed and _EMOJI.search(link.target):
            return link.label
        if link.embed:
            tweet.attached.append(Block("markdown", match[0], f"L{tweet.line}"))
            return ""
        label = INLINE.sub(plain, link.label).strip()
        if not link.remote:
            tweet.links.append(link.target)
            return label or link.target
        if label.startswith(("@", "#", "$")) or _OWN_PAGE.match(link.target):
            return label
        if not label or re.fullmatch(r"(?:https?://)?[\w.-]+\.[a-z]{2,}(?:/\S*)?…?", label):
            # The label of a t.co link shows the real URL.
            whole = label and "//t.co/" in link.target and not label.endswith(("…", "..."))
            return f"https://{label.split('://')[-1]}" if whole else link.target
        return f"{label} ({link.target})"

    text = INLINE.sub(plain, _BREAK.sub("\n", "\n".join(line for _, line in lines)))
    tweet.text = "\n".join(line.strip() for line in unescape(text).split("\n")).strip()


def notes_of(lines: Lines) -> list[Block]:
    """Return the user's own paragraphs as Markdown blocks, so that their links still resolve."""
    blocks: list[Block] = []
    paragraph: Lines = []
    fence = ""
    for number, line in [*lines, (0, "")]:
        mark = line.strip()[:3]
        edge = mark == fence if fence else mark in ("```", "~~~")
        heading = None if fence else re.fullmatch(r"#{1,6} +(\S.*)", line)
        if not (edge or heading or number == 0) and (fence or line.strip()):
            paragraph.append((number, line))
            continue
        if paragraph:
            text, place = "\n".join(row for _, row in paragraph), f"L{paragraph[0][0]}"
            blocks.append(Block("code" if fence else "markdown", text.strip("\n"), place))
            paragraph = []
        if heading:
            blocks.append(Block("heading", heading[1].strip(), f"L{number}", level=3))
        if edge:
            fence = "" if fence else mark
    return blocks
