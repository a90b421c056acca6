"""Finds the headings among a document's paragraphs, and gives each a level."""

import re
from itertools import pairwise

from vaultgraph.extract.pdf.layout import BodyStyle, Line, PdfParagraph
from vaultgraph.extract.pdf.paragraphs import wordiness
from vaultgraph.text.normalize import fold

_REFERENCES = (
    "References, Reference, Bibliography, Literature cited, Works cited, Reference list, "
    "Literature, References and notes, Notes and references, References cited, Cited literature, "
    "Selected bibliography, Supplementary references, Literatur, Literaturverzeichnis, "
    "Bibliographie, Références bibliographiques, Referencias, Bibliografía, Literatuur, "
    "Referências bibliográficas, Riferimenti bibliografici, Список литературы, Литература, "
    "参考文献, 참고문헌"
)
_ABSTRACTS = "Abstract, Summary, Résumé, Resumen, Resumo, Zusammenfassung, Аннотация, 摘要"
REFERENCE_HEADINGS = frozenset(map(fold, _REFERENCES.split(",")))
ABSTRACT_HEADINGS = frozenset(map(fold, _ABSTRACTS.split(",")))
_USUAL = (
    REFERENCE_HEADINGS - {"reference", "literature"}
    | ABSTRACT_HEADINGS
    | {"introduction", "discussion", "conclusion", "conclusions", "materialsandmethods"}
    | {"acknowledgments", "acknowledgements", "acknowledgment", "acknowledgement", "appendix"}
)
_NUMBER = re.compile(
    r"(?:(?i:appendix|chapter|section) [A-Z\d]+[.:]?"
    r"|(?P<roman>[IVX]{1,5})\."
    r"|(?P<dotted>(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*)\.?) (?:\| )?(?=[^\W\d_]|\d\w)"
)
_STATEMENT = re.compile(r"(?:Theorem|Lemma|Proposition|Corollary|Definition) [\d.]+(?: \(|$)")
# A heading with its paragraph's first sentence after it.
_RUNS_ON = re.compile(r"[a-z+)]{3}\. [A-Z]\w* .{20,}[.:]$")
_SMALL_CAPS_FONT = re.compile(r"(?i:csc|caps|sfcc)|SC\b")
_CONTENTS = frozenset({"contents", "tableofcontents", "inhaltsverzeichnis"})
_SPACED_OUT = re.compile(r"(?:\w ){4,}\w")
_CITATION = re.compile(r"\b(?:19|20)\d\d[a-z]?\)?[.,]|, [A-Z]\.|@|https?:")


def name_of(heading: str) -> str:
    """Return a heading's folded text without its number."""
    number = _NUMBER.match(heading)
    spaced_out = len(heading) < 2.2 * len(heading.split())  # "A B S T R A C T"
    name = heading[number.end() :] if number and not spaced_out else heading
    return fold(name.partition(" (")[0] if name.endswith(")") else name)


def find_headings(paragraphs: list[PdfParagraph], body: BodyStyle, outline: dict[str, int]) -> None:
    """Mark the headings. `outline` gives the level of each name in the PDF's bookmarks."""
    candidates = [
        (paragraph, paragraphs[index + 1 : index + 2])
        for index, paragraph in enumerate(paragraphs)
        if len(paragraph.lines) <= 3
        and paragraph.role not in ("caption", "front", "bullet", "code")
    ]
    numbered = set()
    for paragraph, following in reversed(candidates):  # the next one's role is needed first
        first = paragraph.lines[0]
        if _SPACED_OUT.fullmatch(first.text) and fold(first.text) in _USUAL:
            first.text, first.bold = fold(first.text).capitalize(), True
        if _is_heading(paragraph, following, body, outline):
            paragraph.role = "heading"
            numbered.add(_numbered_style(paragraph, body))
    # A heading before a table, or one full of symbols, is recognised by its numbered style.
    for paragraph, _ in candidates:
        style = _numbered_style(paragraph, body)
        if style and style in numbered and not _RUNS_ON.search(paragraph.rough_text):
            paragraph.role = "heading"
    _find_by_style(candidates, body)
    _drop_contents(paragraphs)
    _set_levels([paragraph for paragraph in paragraphs if paragraph.role == "heading"], outline)
    for before, paragraph in pairwise(paragraphs):
        # Small print with a heading of its own is a section, though it stands where footnotes do.
        continues = before.role == "prose" and before.box is paragraph.box
        headed = before.role == "heading" or continues
        if headed and paragraph.role == "footnote" and paragraph.lines[0].text[0].isalpha():
            paragraph.role = "prose"


def _find_by_style(
    candidates: list[tuple[PdfParagraph, list[PdfParagraph]]], body: BodyStyle
) -> None:
    """Mark bold lines as headings if they match a known one in font, size and alignment."""
    known: dict[tuple[str, int], list[Line]] = {}
    bold = [pair for pair in candidates if pair[0].lines[0].bold and len(pair[0].lines) == 1]
    for paragraph, _ in bold:
        if paragraph.role == "heading":
            line = paragraph.lines[0]
            known.setdefault((line.font, round(2 * line.size)), []).append(line)
    for paragraph, following in bold:
        line = paragraph.lines[0]
        similar = known.get((line.font, round(2 * line.size)))
        if paragraph.role == "heading" or not similar or not following or line.turned:
            continue
        alone = abs(following[0].lines[0].base - line.base) > line.size
        worded = line.text[0].isupper() and line.text[-1].isalpha() and wordiness(line.text) > 0.8
        larger = line.size > 1.08 * body.size
        placed = any(
            larger if abs(line.x0 - like.x0) < 1 else abs(line.x0 + line.x1 - like.x0 - like.x1) < 1
            for like in similar[:40]
        )
        if alone and worded and placed and (larger or following[0].role == "heading"):
            paragraph.role = "heading"


def _drop_contents(paragraphs: list[PdfParagraph]) -> None:
    """Unmark headings in a table of contents: they have a page number, or recur later."""
    opening = (i for i, p in enumerate(paragraphs[:300]) if len(p.lines[0].text) < 25)
    start = next((i for i in opening if fold(paragraphs[i].lines[0].text) in _CONTENTS), None)
    if start is None:
        return
    page, rest = paragraphs[start].page, paragraphs[start + 1 :]
    last = {fold(p.rough_text): p for p in rest if p.role == "heading"}
    for paragraph, after in pairwise(rest):
        if paragraph.role == "heading" and paragraph.page <= page + 8:
            beside = after.lines[0]
            paged = beside.text.isdecimal() and abs(beside.base - paragraph.lines[-1].base) < 1
            again = paragraph.page <= page + 1 and last[fold(paragraph.rough_text)] is not paragraph
            if paged or again:
                paragraph.role = "debris"


def _numbered_style(paragraph: PdfParagraph, body: BodyStyle) -> tuple[str, int, int] | None:
    line = paragraph.lines[0]
    number = _NUMBER.match(line.text)
    marked = line.bold or line.font != body.font or line.text[-4:].isupper() or line.small_caps
    if number and marked and "." in number[0] and line.text[number.end()].isupper():
        return line.font, round(line.size), number[0].count(".")
    return None


def _is_heading(
    paragraph: PdfParagraph, following: list[PdfParagraph], body: BodyStyle, outline: dict[str, int]
) -> bool:
    text, first = paragraph.rough_text, paragraph.lines[0]
    if len(text) > 160 or first.turned or first.size < 0.7 * body.size or ". . ." in text:
        return False
    name = name_of(text)
    number = _NUMBER.match(text)
    if len(name) < 2 or text[0].islower() or _STATEMENT.match(text):
        return False
    if number and _RUNS_ON.search(text):
        return False
    larger = first.size > (1.25 if first.scanned else 1.08) * body.size
    capitals = first.small_caps or (text.isupper() and len(name) > 4)
    capitals = capitals or bool(number and _SMALL_CAPS_FONT.search(first.font))
    strong = all(line.bold for line in paragraph.lines) or larger or capitals
    if not larger and re.match(r"\d+:|[\d.]+ [a-z]+\b", text):  # a step of a program, a quantity
        return False
    styled = strong or first.italic or first.font != body.font
    if name in _USUAL and (styled or not text.endswith(".")):
        return paragraph.role != "debris" or styled
    if name in outline and styled and (number or paragraph.role == "prose"):
        return True
    enough = 0.3 if number and first.bold else 0.5
    if first.maths > 0.3 or wordiness(text) < enough or _CITATION.search(text) or text[-1] in ",;":
        return False
    if not following:
        return False
    after = following[0]
    leads = after.role in ("heading", "bullet", "code") or (
        after.role in ("prose", "footnote") and len(after.lines[0].text) > 25
    )
    if number and (number["roman"] or len(number[0]) > 2 or number[0][0].isdigit() or larger):
        if strong and first.size > 0.85 * body.size:
            return leads or (larger and (first.bold or capitals))
        deep = "." in number[0] and not number[0][:-2].isdigit()
        return styled and deep and leads and len(text) < 90
    if not leads or after.lines[0].text[0].islower() or len(text) > 100:
        return False
    # A figure's label, unlike a heading, is neither directly above text nor aligned with it.
    below = after.lines[0]
    near = 0 < below.base - paragraph.lines[-1].base < 3 * max(first.size, body.leading)
    middle = abs(first.x0 + first.x1 - after.box.x0 - after.box.x1) < 3 * first.size
    aligned = middle or abs(first.x0 - after.box.x0) < 3 * first.size
    if first.scanned and len(paragraph.lines) == 1 and len(text) < 45:
        strong = strong or (len(after.lines) > 1 and text[-1].isalpha())
    # Fonts with coded names do not say that they are bold, only that they differ.
    flush = abs(first.x0 - after.box.x0) < 1 and after.lines[0].font == body.font != first.font
    if flush and text[-1].isalnum() and not first.mono and not first.maths:
        strong = strong or below.base - paragraph.lines[-1].base < 2 * body.leading
    sentence = text.endswith(".") and len(text) > 50
    return strong and near and aligned and not sentence and first.size > 0.88 * below.size


def _set_levels(headings: list[PdfParagraph], outline: dict[str, int]) -> None:
    def style(heading: PdfParagraph) -> tuple[int, bool, bool]:
        line = heading.lines[0]
        return round(line.size), line.small_caps or line.text.isupper(), line.bold

    roman = any((m := _NUMBER.match(h.rough_text)) and m["roman"] for h in headings)
    lettered = False
    by_style: dict[tuple[int, bool, bool], int] = {}
    for heading in headings:
        number = _NUMBER.match(heading.rough_text)
        if (number and not number[0].startswith("A ")) or (number and style(heading) in by_style):
            dotted = number["dotted"] or ""
            heading.level = dotted.count(".") + 1
            if roman and dotted and "." not in dotted:  # I., then A., then 1.
                heading.level += 1 + (lettered and dotted.isdecimal())
                lettered = lettered or dotted.isalpha()
            by_style.setdefault(style(heading), heading.level)
        elif name_of(heading.rough_text) in _USUAL:
            heading.level = 1
            if name_of(heading.rough_text) not in ABSTRACT_HEADINGS:
                by_style.setdefault(style(heading), 1)
    styles = sorted({style(heading) for heading in headings}, reverse=True)
    for heading in headings:
        own = style(heading)
        above = [level for other, level in by_style.items() if other > own]
        guess = max(above, default=0) + 1 if by_style else min(styles.index(own) + 1, 3)
        level = heading.level or by_style.get(own) or outline.get(name_of(heading.rough_text))
        heading.level = min(level or guess, 4)
