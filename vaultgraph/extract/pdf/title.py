"""Finds the title on a PDF's first page."""

import re
from dataclasses import dataclass

from vaultgraph.extract.pdf.authors import names_in
from vaultgraph.extract.pdf.headings import ABSTRACT_HEADINGS, name_of
from vaultgraph.extract.pdf.hyphens import Vocabulary
from vaultgraph.extract.pdf.layout import SEPARATOR, BodyStyle, Line, PdfPage
from vaultgraph.extract.pdf.paragraphs import wordiness
from vaultgraph.text.normalize import fold, one_line

# What publishers print as large as a title: the journal's name and the kind of article.
_MASTHEAD = re.compile(
    r"(?:the )?(?:\w+ ){0,2}(?:journal|proceedings|transactions|annals|bulletin) (?:of|on|for)\b.*"
    r"|(?:\S+ ){0,4}(?:journal|letters|quarterly)|physical review.*"
    r"|(?:(?:original|research|review|regular|short|brief|full|length|rapid|technical|invited|case"
    r"|open|working|discussion|articles?|papers?|reports?|communications?|letters?|access|note"
    r"|preprint|draft|perspective|investigation|contribution|series|manuscript|accepted)\W*)+"
    r"|(?:\d\.? )?introduction|(?:table of )?contents|(?:graphical )?abstract|highlights"
    r"|.*(?:https?:|www\.|@|\bissn\b|\bdoi\b|arxiv:|\bvol(?:\.|ume) ?\d).*|sciencedirect"
    r"|(?:chapter|part|no\.) \w{1,4}",
    re.IGNORECASE,
)
_UNDER_MASTHEAD = re.compile(r"journal ?home ?page|www\.elsevier", re.IGNORECASE)
_UNIVERSITY = re.compile(
    r"(?:\w+ ){0,2}(?:universit|department of|institute of)\w*(?: \S+){0,4}$", re.I
)
_UNFINISHED = re.compile(r"(?:[:,–—-]|\b(?i:of|for|and|the|in|on|with|to|an?|by|from|via))$")
_LABEL = re.compile(r"^title: ", re.IGNORECASE)
_MARKS = " *∗⋆★☆†‡§¶✩"


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    lines: list[Line]


def find_title(page: PdfPage, body: BodyStyle, declared: str, words: Vocabulary) -> Title | None:
    """Pick the most prominent lines. `declared`, the metadata's title, counts only if printed."""
    lines = sorted(
        (line for line in page.lines if not line.turned and line.base < 0.75 * page.height),
        key=lambda line: (round(line.base), line.x0),
    )
    groups = _groups(lines, body, words)
    scored = [
        (score, -index)
        for index, group in enumerate(groups)
        if (score := _score(group, groups[:index], lines, page, body, declared, words))
    ]
    if not scored:
        return None
    best = -max(scored)[1]
    group = groups[best]
    if best + 1 < len(groups) and _is_subtitle(group, groups[best + 1], body, declared, words):
        main, subtitle = _text(group, words), _text(groups[best + 1], words)
        punctuated = _UNFINISHED.search(main) or main[-1] in "?!." or subtitle[0] in "–—-("
        joint = " " if punctuated else ": "
        text, group = main + joint + subtitle, group + groups[best + 1]
    else:
        text = _text(group, words)
    if text.isupper() and fold(text) == fold(declared):
        text = declared
    return Title(text, group)


def _groups(lines: list[Line], body: BodyStyle, words: Vocabulary) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        for group in reversed(groups[-4:]):
            if _extends(group[-1], line, body, words):
                group.append(line)
                break
        else:
            groups.append([line])
    return groups


def _extends(last: Line, line: Line, body: BodyStyle, words: Vocabulary) -> bool:
    size = max(last.size, line.size)
    step = line.base - last.base
    if step < 0.5 * size:
        return line.sized(last.size) and 0 < line.x0 - last.x1 < 2 * size and size > body.size
    if step > max(1.9 * size, 1.25 * body.leading * size / body.size):
        return False
    alike = line.sized_like(last)
    if not alike or last.bold != line.bold or line.x0 > last.x1 or line.x1 < last.x0:
        return False
    if _UNFINISHED.search(last.text[-12:]):
        return True
    if _MASTHEAD.fullmatch(last.text) and len(last.text) > 12:
        return False
    # In a typed manuscript the authors may follow in the same font as the title.
    plain = size < 1.25 * body.size
    return not (plain and (last.text.isupper() > line.text.isupper() or names_in(line, words)))


def _text(group: list[Line], words: Vocabulary) -> str:
    shown = []
    for line in group:
        text = line.text
        if line is group[-1] and line.bare.endswith(SEPARATOR):  # a footnote's mark
            last_words = line.bare.rstrip(SEPARATOR).rpartition(SEPARATOR)[2]
            text = text[: text.rfind(last_words) + len(last_words)] if last_words in text else text
        if text.isupper() and line.size < 0.9 * max(other.size for other in group):
            text = text.lower()
        shown.append(text)
    return _LABEL.sub("", one_line(words.join(shown))).rstrip(_MARKS)


def _score(
    group: list[Line],
    earlier: list[list[Line]],
    lines: list[Line],
    page: PdfPage,
    body: BodyStyle,
    declared: str,
    words: Vocabulary,
) -> float:
    if len(group) > 6:
        return 0
    first, last = group[0], group[-1]
    text = _text(group, words)
    size = max(line.size for line in group)
    if not 3 <= len(text) <= 320 or wordiness(text) < 0.35 or size < 0.9 * body.size:
        return 0
    confirmed = fold(text) == fold(declared)
    off_centre = abs(first.x0 + first.x1 - page.width)
    centred = off_centre < 0.06 * page.width and first.x0 > 0.2 * page.width
    below = [line for line in lines if line.base > last.base + 1][:4]
    byline = any(names_in(line, words) for line in below)
    labelled = bool(below) and below[0].text.startswith("Author(s):")
    styled = labelled or first.bold or first.small_caps or text.isupper()
    if not (size > 1.12 * body.size or styled or confirmed or (centred and byline)):
        # On a page of one size of type, only a byline marks a title.
        return 0
    if _MASTHEAD.fullmatch(text) or (below and _UNDER_MASTHEAD.search(below[0].text)):
        return 0
    above = (other[0] for other in earlier if other[0].x0 < last.x1)
    if any(name_of(line.text) in ABSTRACT_HEADINGS for line in above):
        return 0
    score = min(size / body.size, 2.2) + 0.01 * size / body.size + 0.1 * styled
    score += 0.45 * byline + 0.6 * (confirmed and len(text) > 15) - 0.5 * first.base / page.height
    if len(text.split()) < 3:
        score -= 0.5 if len(text.split()) == 1 else 0.2
    if names_in(first, words) and len(group) == 1 and not confirmed:
        score -= 0.2
    if _names_journal(text, group, page) or _UNIVERSITY.match(text):
        score -= 1
    running_text = (other for other in earlier if len(other) > 3 and other[0].sized(body.size))
    if sum(map(len, running_text)) > 5 and size < 1.5 * body.size and not (byline or confirmed):
        return 0  # a heading in the middle of a page
    return max(score, 0.01)


def _names_journal(text: str, group: list[Line], page: PdfPage) -> bool:
    """Whether the text recurs before a volume or a year, as in "Gene 12 (1980) 1-10"."""
    start = fold(text)
    return len(start) < 60 and any(
        (folded := fold(line.text)).startswith(start) and folded[len(start) :][:1].isdigit()
        for line in (*page.margins, *page.lines[:8], *page.lines[-8:])
        if line not in group and len(line.text) > len(text) + 6
    )


def _is_subtitle(
    title: list[Line], group: list[Line], body: BodyStyle, declared: str, words: Vocabulary
) -> bool:
    last, first = title[-1], group[0]
    if len(group) > 3 or not 0 < first.base - last.base < 2.6 * last.size:
        return False
    main, text = _text(title, words), _text(group, words)
    if not text or fold(main + text) == fold(declared):
        return bool(text)
    return bool(_UNFINISHED.search(main)) and first.size >= body.size and not names_in(first, words)
