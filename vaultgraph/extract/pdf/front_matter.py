"""Finds the byline and the abstract on a title page."""

import re
from itertools import pairwise

from vaultgraph.extract.pdf.authors import is_address, names_in
from vaultgraph.extract.pdf.headings import ABSTRACT_HEADINGS, name_of
from vaultgraph.extract.pdf.hyphens import Vocabulary
from vaultgraph.extract.pdf.layout import BodyStyle, Line, PdfParagraph
from vaultgraph.extract.pdf.paragraphs import SENTENCE_END
from vaultgraph.extract.pdf.title import Title
from vaultgraph.facts import Block

_LABEL = re.compile(
    r"(?:(?i:abstract|summary|résumé|resumen|resumo|zusammenfassung) ?[.:—–|-]+|摘 ?要[:：]?"
    r"|(?:Abstract|ABSTRACT|SUMMARY) (?=[A-Z])) ?"
)
_AFTER_ABSTRACT = re.compile(
    r"(?i:key ?words?(?: and phrases)?|index terms|jel (?:class|code)\w*|pacs|ccs concepts|©"
    r"|copyright|mots.clés|acm reference|(?:\d{4} )?mathematics subject|additional key words)\b"
    r"|©|DOI:|MSC"
)
_KEYWORDS = re.compile(r"(?<=[.)]) (?:Key ?[Ww]ords?|KEY ?WORDS?|Index Terms) ?[:.—–]")
_PARTS = re.compile(
    r"backgrounds?|objectives?|aims?|purpose|context|motivation|methods?|results?|findings"
    r"|conclusions?|interpretation|design|setting"
)
_LONGEST_ABSTRACT = 3000


def byline(title: Title, paragraphs: list[PdfParagraph], words: Vocabulary) -> list[Line]:
    """Return the lines between the title and the abstract or text, in drawing order."""
    top = title.lines[-1]
    left = min(line.x0 for line in title.lines)
    right = max(line.x1 for line in title.lines)
    below = [p for p in paragraphs if p.page == top.page and p.lines[-1].base > top.base + 1]
    stops = [
        p.lines[0].base
        for p in below
        if p.lines[0].base > top.base
        and (_is_labelled(p) or _opens_text(p) or (p.box.x1 > left and _is_running(p, words)))
    ]
    bottom = min(stops, default=top.base + 14 * top.size)
    lines = [
        line
        for paragraph in below
        if paragraph.role != "caption"
        for line in paragraph.lines
        if top.base + 1 < line.base < bottom - 0.5 * line.size and not line.turned
    ]
    # A side bar of dates and editors may be drawn first.
    return sorted(lines, key=lambda line: (line.x1 < left and right - left > 300, line.drawn))


def over_title(title: Title, paragraphs: list[PdfParagraph]) -> list[Line]:
    top = title.lines[0]
    lines = (line for p in paragraphs if p.page == top.page for line in p.lines)
    return [line for line in lines if line.base < top.base - 1 and not line.turned]


def beside_title(title: Title, paragraphs: list[PdfParagraph]) -> list[Line]:
    """Return the column of names and addresses to the left of the title, if there is one."""
    top, left = title.lines[0], min(line.x0 for line in title.lines)
    own = [p for p in paragraphs if p.page == top.page]
    bottom = min([top.base + 250, *(p.lines[0].base - 1 for p in own if _opens_text(p))])
    lines = (line for p in own for line in p.lines)
    column = [line for line in lines if line.x1 < left and top.base < line.base < bottom]
    return column if any(is_address(line.text) for line in column) else []


def set_apart(
    paragraphs: list[PdfParagraph], title: Title, front: list[Line]
) -> list[PdfParagraph]:
    """Remove the title's lines, and move the `front` lines to one paragraph before the text."""
    gone = {*title.lines, *front}
    page = title.lines[0].page
    box = next(p.box for p in paragraphs if title.lines[0] in p.lines)
    for paragraph in paragraphs:
        if paragraph.page == page:
            paragraph.lines = [line for line in paragraph.lines if line not in gone]
    kept = [paragraph for paragraph in paragraphs if paragraph.lines]
    at = sum(paragraph.page < page for paragraph in kept)
    return [*kept[:at], PdfParagraph(front, box, "front"), *kept[at:]] if front else kept


def keep_abstract_as_prose(paragraphs: list[PdfParagraph]) -> None:
    """Mark an abstract as prose, since in small print it can be mistaken for a footnote."""
    for before, paragraph in pairwise(paragraphs):
        labelled = _LABEL.match(paragraph.lines[0].text)
        if labelled or (_is_labelled(before) and len(before.lines) == 1 < len(paragraph.lines)):
            paragraph.role = "prose"


def labelled_abstract(blocks: list[Block], last_page: int) -> list[Block]:
    """Return the abstract that a heading or a first word announces by `last_page`."""
    for index, block in enumerate(blocks):
        if int(block.place[1:]) > last_page:
            break
        if len(block.text) < 30 and name_of(block.text) in ABSTRACT_HEADINGS:
            if found := _abstract_from(blocks[index + 1 :]):
                return found
        elif block.kind == "prose" and (label := _LABEL.match(block.text)):
            opening = Block("prose", block.text[label.end() :], block.place)
            return _abstract_from([opening, *blocks[index + 1 :]])
    return []


def unlabelled_abstract(
    paragraphs: list[PdfParagraph], body: BodyStyle, words: Vocabulary
) -> list[Block]:
    """Return the title page's first paragraph, if its layout sets it apart from what follows."""
    running = [p for p in paragraphs if p.role == "prose" and _is_running(p, words)]
    if not running or len(running[0].lines) < 2:
        return []
    first = running[0]
    before = paragraphs[: paragraphs.index(first)]
    if any(_opens_text(paragraph) for paragraph in before):
        return []
    later = paragraphs[len(before) + 1 :]
    width, line = first.box.x1 - first.box.x0, first.lines[1]
    others = [p for p in running if p.box is not first.box]
    apart = (
        not line.sized(body.size)
        or line.font != body.font
        or (bool(others) and all(abs(p.box.x1 - p.box.x0 - width) > 20 for p in others))
        or any(_opens_text(p) or _AFTER_ABSTRACT.match(p.rough_text) for p in later[:1])
    )
    own = [p for p in running if p.box is first.box] if apart else []
    texts = (words.join(line.text for line in paragraph.lines) for paragraph in own)
    return _abstract_from([Block("prose", text, f"p{first.page}") for text in texts])


def _abstract_from(blocks: list[Block]) -> list[Block]:
    found: list[Block] = []
    label = ""
    for block in blocks:
        if not found and _is_side_matter(block):
            continue
        length = sum(len(part.text) for part in found)
        heads_part = block.kind == "heading" and _PARTS.fullmatch(name_of(block.text))
        if heads_part and (label or not found):
            label = block.text.rstrip(".:") + ": "
        elif block.kind == "heading" or (found and _AFTER_ABSTRACT.match(block.text)):
            break
        elif block.kind in ("prose", "item"):
            turned = bool(found) and block.place != found[0].place and length > 600
            if found and (turned or length + len(block.text) > _LONGEST_ABSTRACT):
                break
            is_label = not SENTENCE_END.search(block.text) and len(block.text) < 100
            if found and is_label and block.kind != "item":
                break
            text, *keywords = _KEYWORDS.split(block.text, maxsplit=1)
            found.append(Block(block.kind, label + text, block.place))
            label = label and " "
            if keywords:
                break
    return [Block(block.kind, block.text.strip(), block.place) for block in found]


def _is_side_matter(block: Block) -> bool:
    """Whether it is dates or keywords, which may come between an abstract and its heading."""
    if block.kind == "heading":
        return name_of(block.text) in ("articleinfo", "articlehistory", "keywords")
    text = _KEYWORDS.split(block.text)[0]
    sentence = len(text) > 200 or (len(text) > 20 and SENTENCE_END.search(text))
    return not sentence or bool(_AFTER_ABSTRACT.match(text))


def _is_labelled(paragraph: PdfParagraph) -> bool:
    text = paragraph.lines[0].text
    return name_of(text) in ABSTRACT_HEADINGS or bool(_LABEL.match(text))


def _opens_text(paragraph: PdfParagraph) -> bool:
    line = paragraph.lines[0]
    if name_of(line.text) in ("introduction", "contents"):
        return True
    is_first_section = len(line.text) < 70 and re.match(r"(?:1\.?|I\.) [A-Z]", line.text)
    return bool(is_first_section) and line.bold and not is_address(line.text)


def _is_running(paragraph: PdfParagraph, words: Vocabulary) -> bool:
    """Whether the paragraph consists of sentences, rather than names and addresses."""
    text = paragraph.rough_text
    tokens = text.split()
    if len(tokens) < 3 and len(text) > 60:  # a script without spaces
        return "。" in text
    lower = sum(
        token.islower() and token.rstrip(".,").isalpha() and len(token) > 1 for token in tokens
    )
    if len(tokens) < 9 or lower < 0.42 * len(tokens):
        return False
    if len(tokens) > 30:
        return True
    ended = SENTENCE_END.search(text)
    return bool(ended) and not ("@" in text or names_in(paragraph.lines[0], words))
