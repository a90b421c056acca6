"""Makes a picture's text blocks and title from its OCR paragraphs."""

import math
import re
from itertools import groupby
from statistics import median

from vaultgraph.extract.image.layout import CELL_BREAK
from vaultgraph.extract.image.paragraphs import OcrParagraph
from vaultgraph.facts import Block
from vaultgraph.text.normalize import one_line, shorten
from vaultgraph.text.sentences import sentence_spans

_TITLE_LENGTH = 70
_LABEL_WORDS = 3
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_]{2,}")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_CAPTION = re.compile(
    r"(?:Fig(?:ur[ea]|\.)?|Abb(?:ildung|\.)|Tab(?:le|elle|leau|la)|[图表図]) ?[\dIVX.]+[.:|：]? +",
    re.IGNORECASE,
)
_ACCOUNT = re.compile(r"([^\n@]{1,50})\s(@\w{2,15})(?:\s*[·•][^\n]{0,20})?(?:\n|$)")
# What a phone, a browser or an app shows around the content.
_INTERFACE_TEXT = re.compile(
    r"""\S*(?:://|www\.)\S+ | \b[\w.-]+\.(?:com|org|net|edu|gov|io|ai|co|dev)\b\S* | @\w+
    | \b\d\d?[:.]\d\d(?:\ ?[AP]M)?\b | \b\d[\d.,]*[KM]?\ (?:views|likes|reposts|retweets|replies)\b
    | \b(?:LTE|[345]G|wi-?fi|file|edit|view|history|bookmarks|window|help|tools|tabs?|insert|format
    |home|back|menu|search|share|follow(?:ing)?|subscribe|(?:sign|log)\ ?(?:in|up|out)|settings|post
    |thread|done|cancel|close|next|previous|reply|more|ok|save|open|download|explore|messages
    |notifications|profile|accept|all|cookies|safari|chrome|firefox|mon|tue|wed|thu|fri|sat|sun
    |jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b""",
    re.VERBOSE | re.IGNORECASE,
)


def blocks_of(passages: list[OcrParagraph]) -> tuple[Block, ...]:
    """Return a block for each paragraph, but only one for a run of short labels."""
    blocks = []
    for labels, run in groupby(passages, key=_is_label):
        texts = [passage.text for passage in run]
        if labels:
            texts = [" · ".join(dict.fromkeys(_without_ticks(list(map(one_line, texts)))))]
        blocks += [Block("prose", text) for text in texts if text]
    return tuple(blocks)


def title_of(passages: list[OcrParagraph]) -> str:
    level = sorted((p for p in passages if not p.sideways), key=lambda passage: passage.top)
    content = [passage for passage in level if not passage.table and _content_words(passage.text)]
    title = _post_title(level) or _heading(content, level) or _first_words(content, passages)
    title = shorten(one_line(title), _TITLE_LENGTH)
    if title.count("(") > title.count(")"):
        title = title[: title.rfind("(")]
    return title.strip(" .,;:·•-–—，。；：")


def _is_label(passage: OcrParagraph) -> bool:
    return not passage.table and len(_WORD.findall(passage.text)) <= _LABEL_WORDS


def _without_ticks(labels: list[str]) -> list[str]:
    """Leave out the scale of an axis: four or more numbers at even steps."""
    values = [float(label) if _NUMBER.fullmatch(label) else math.nan for label in labels]
    ticks: set[int] = set()
    for start in range(len(labels) - 3):
        a, b, c, d = values[start : start + 4]
        if math.isclose(b - a, c - b) and math.isclose(c - b, d - c):
            ticks.update(range(start, start + 4))
    return [label for index, label in enumerate(labels) if index not in ticks]


def _content_words(text: str) -> int:
    """Count the words, or return 0 if half are interface text such as a clock, URL or button."""
    words = len(_WORD.findall(_INTERFACE_TEXT.sub(" ", text)))
    return words if 2 * words > len(_WORD.findall(text)) else 0


def _post_title(passages: list[OcrParagraph]) -> str:
    """Return the handle and first words of a social media post, or ''."""
    text = "\n".join(passage.text for passage in passages[:8])
    account = _ACCOUNT.search(text)
    if not account or _content_words(text[: account.start()]) > 3 or _content_words(account[1]) > 4:
        return ""
    lines = text[account.end() :].split("\n")
    words = " ".join(line for line in lines if _content_words(line))
    return f"{account[2]} {words}" if words else ""


def _heading(content: list[OcrParagraph], everything: list[OcrParagraph]) -> str:
    """Return large print near the top, or a caption, or else a short first line."""
    if not content:
        return ""
    usual = median(p.size for p in everything for _ in range(1 + len(p.text) // 20))
    top, bottom = everything[0].top, everything[-1].top
    short = [p for p in content if _content_words(p.text) <= 18 and p.text.count("\n") < 3]
    high = [p for p in short if p.top - top <= max(0.4 * (bottom - top), 8 * usual)]
    phrases = [p for p in high if not p.text.endswith(".") or p is content[0]]
    large = [p for p in phrases if p.size >= 1.25 * usual and _content_words(p.text) > 1]
    if large:
        largest = max(passage.size for passage in large)
        return next(passage.text for passage in large if passage.size >= 0.85 * largest)
    for passage in content:
        if caption := _CAPTION.match(passage.text):
            return _first_sentence(passage.text[caption.end() :])
    first = content[0]
    if first in high and first.top - top <= 4 * usual and first.size >= 0.9 * usual:
        level_with = [p for p in high if abs(p.top - first.top) < first.size / 2]
        best = max(level_with, key=lambda passage: _content_words(passage.text))
        return best.text if _content_words(best.text) > 1 or best.size >= 1.25 * usual else ""
    return ""


def _first_words(content: list[OcrParagraph], passages: list[OcrParagraph]) -> str:
    for passage in content:
        if _content_words(passage.text) > _LABEL_WORDS + 1:
            return _first_sentence(passage.text)
    for table in (passage for passage in passages if passage.table):
        rows = [row.split(CELL_BREAK) for row in table.text.split("\n")]
        # Two columns are names and values; more have their names on top.
        names = [row[0] for row in rows] if len(rows[0]) == 2 else rows[0]
        if wordy := list(filter(_content_words, names)):
            return ", ".join(dict.fromkeys(wordy))
    labels = [one_line(passage.text) for passage in content]
    ranked = sorted(dict.fromkeys(labels), key=lambda label: -_content_words(label))
    title = ", ".join(ranked[:3])
    return title if len(title) > 3 else ""


def _first_sentence(text: str) -> str:
    opening = text.partition("\n")[0]
    text = opening if _content_words(opening) > 2 else one_line(text)
    ends = (end for _, end in sentence_spans(text) if _content_words(text[:end]) > 2)
    return text[: next(ends, len(text))]
