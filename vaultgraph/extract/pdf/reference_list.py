"""Finds reference lists and splits them into entries."""

import re
from collections.abc import Iterator
from itertools import pairwise

from vaultgraph.extract.pdf.glyphs import SOFT_HYPHEN, plain_digits
from vaultgraph.extract.pdf.headings import REFERENCE_HEADINGS, name_of
from vaultgraph.extract.pdf.hyphens import Vocabulary
from vaultgraph.extract.pdf.layout import Line, PdfParagraph
from vaultgraph.extract.pdf.paragraphs import leaves_room
from vaultgraph.facts import Ref
from vaultgraph.text.reference_parser import looks_like_reference, parse_reference, reference_year

_NUMBERED = re.compile(
    r"\[(\d{1,4})\]|\((\d{1,3})\) |(\d{1,3})(?:\.(?!\d)|\)| (?=[^\W\d])|(?=[A-Z]))"
)
_KEYED = re.compile(r"\[[^\[\]]{1,60}\]")
_AUTHOR = re.compile(
    r"(?:[a-z]{2,3} ){0,2}[^\W\d_a-z][\w'’-]+(?: \w+)?,? (?:[A-Z]\.|[A-Z]{1,3}[,. ]|[A-Z]\w+[,.])"
    r"|(?:[A-Z]\. ?)+[A-Z]\w|[—–_-]{2,}"
)
_ENTRY_END = re.compile(r"[.)\]\d]$|https?:\S+$")
_CITING_NOTE = re.compile(r"[“‘\"].{12,}[”’\"]|\([^()]*: [^()]*\d{4}\)|\d \(\d{4}\)|\bpp?\. ?\d")
_MAIL = re.compile(r"\w@\w+\.\w|\b[Ee]-?mail(?: address)?:")
_LONGEST_ENTRY = 60  # lines; large collaborations list hundreds of authors


def split_references(paragraphs: list[PdfParagraph]) -> list[PdfParagraph]:
    """Replace the paragraphs of each reference list with one paragraph for each entry."""
    result: list[PdfParagraph] = []
    index = listed = 0
    while index < len(paragraphs):
        paragraph = paragraphs[index]
        headed = index > 0 and _is_list_heading(paragraphs[index - 1])
        # A list with no heading starts at 1, or goes on from the list before it.
        if headed or _number(paragraph.lines[0]) in (1, listed + 1):
            region = _region(paragraphs, index, headed)
            if entries := _entries(region, headed):
                if headed:
                    result[-1].role, result[-1].level = "heading", result[-1].level or 1
                replaced, used = _replace(region, entries)
                result += replaced
                index += used
                listed = _number(entries[-1][0]) or 0
                continue
        result.append(paragraph)
        index += 1
    return result


def citations(paragraphs: list[PdfParagraph], words: Vocabulary) -> list[Ref]:
    """Return a reference for each entry or, if there is no list, each citation in a footnote."""
    entries = [paragraph for paragraph in paragraphs if paragraph.role == "entry"]
    refs = [Ref("cites", place=f"p{p.page}", quote=_quote(p.lines, words)) for p in entries]
    return refs or list(_in_footnotes(paragraphs, words))


def _in_footnotes(paragraphs: list[PdfParagraph], words: Vocabulary) -> Iterator[Ref]:
    for paragraph in paragraphs:
        if paragraph.role == "footnote":
            for part in words.join(line.text for line in paragraph.lines).split("; "):
                if _CITING_NOTE.search(part) and looks_like_reference(part):
                    yield Ref("cites", place=f"p{paragraph.page}", quote=part)


def _quote(lines: list[Line], words: Vocabulary) -> str:
    """Join an entry's lines, with a line break wherever other text lies between two in the PDF."""
    text = lines[0].text
    cuts = []
    for last, line in pairwise(lines):
        if line.page != last.page or (line.drawn != last.drawn + 1 and not line.scanned):
            cuts.append(len(text))
        text = words.attach(text, line.text)
    characters = list(text)
    for cut in cuts:  # a word that straddles the break belongs to neither side
        for space in {text.rfind(" ", 0, cut + 1), text.find(" ", cut)} - {-1}:
            characters[space] = "\n"
    return "".join(characters).removesuffix(SOFT_HYPHEN)


def _is_list_heading(paragraph: PdfParagraph) -> bool:
    text = paragraph.lines[0].text
    return len(paragraph.lines) == 1 and len(text) < 50 and name_of(text) in REFERENCE_HEADINGS


def _number(line: Line) -> int | None:
    match = _NUMBERED.match(plain_digits(line.text[:12]))
    return int(match[match.lastindex or 0]) if match else None


def _region(paragraphs: list[PdfParagraph], start: int, headed: bool) -> list[PdfParagraph]:
    """Return the paragraphs up to the next heading, or none if no list can start here."""
    first = paragraphs[start]
    if not headed:
        opening = " ".join(line.text for line in first.lines[:8])
        if first.role in ("heading", "front") or not looks_like_reference(opening[:400]):
            return []
    end = start
    while end < len(paragraphs) and not _ends_list(paragraphs[end], first):
        end += 1
    return paragraphs[start:end]


def _ends_list(paragraph: PdfParagraph, first: PdfParagraph) -> bool:
    if _is_list_heading(paragraph):
        return True
    line, model = paragraph.lines[0], first.lines[0]
    if paragraph.role != "heading":  # a label such as "Affiliation:" heads what follows, too
        return line.bold and line.text.endswith(":") and line.size > 1.06 * model.size
    like_entry = line.sized(model.size) and not (line.bold or line.text.isupper())
    # "H. Minkowski. Raum und Zeit", mostly in italics, passes for the heading of appendix H.
    named = _AUTHOR.match(line.text) and abs(line.x0 - model.x0) < 1 and len(line.text) > 50
    return not (like_entry and (line.font == model.font or named))


def _entries(region: list[PdfParagraph], headed: bool) -> list[list[Line]]:
    usable = [p for p in region if p.role != "caption" and not p.lines[0].turned]
    lines = [line for paragraph in usable for line in paragraph.lines]
    # A short list may be followed at once by a table.
    opening = [line for line in lines[:12] if line.page == lines[0].page and len(line.text) > 20]
    sample = sorted(line.size for line in opening or lines[:12] if len(line.text) > 20)
    if not sample:
        return []
    size = sample[len(sample) // 2]
    lines = [line for line in lines if line.sized(size) or _is_small_part(line, size)]
    start = next((i for i, line in enumerate(lines[:4]) if _number(line) is not None), None)
    entries = _by_number(lines[start:]) if start is not None else []
    if not headed:
        return entries if _is_list_of_works(entries) else []
    if len(entries) > 1 or (entries and start == 0 and looks_like_reference(_text(entries[0]))):
        return entries
    if _KEYED.match(lines[0].text):
        return _cut(lines, [bool(_KEYED.match(line.text)) for line in lines])
    return _references_only(_cut(lines, _starts_by_shape(lines)))


def _is_list_of_works(entries: list[list[Line]]) -> bool:
    # Footnotes are numbered too, but each page has only a few.
    pages = len({entry[0].page for entry in entries})
    if len(entries) < max(3, 4 * (pages - 1)):
        return False
    texts = [_text(entry) for entry in entries]
    # So are the points of an argument. They may cite works, but do not start with an author.
    with_authors = sum(bool(parse_reference(text).authors) for text in texts[:8])
    return with_authors >= 2 and sum(map(looks_like_reference, texts)) >= 0.7 * len(texts)


def _is_small_part(line: Line, size: float) -> bool:
    """Whether the line is a URL or small capitals, often set smaller than the rest of an entry."""
    return 0.75 * size < line.size < 1.15 * size and (
        line.mono or line.small_caps or "/" in line.text
    )


def _text(entry: list[Line]) -> str:
    return " ".join([line.text for line in entry])


def _by_number(lines: list[Line]) -> list[list[Line]]:
    entries: list[list[Line]] = []
    expected = _number(lines[0]) or 0
    bracketed = lines[0].text[0] == "["
    strays = 0
    for line in lines:
        number = _number(line) if (line.text[0] == "[") == bracketed else None
        skipped = number is not None and 0 < number - expected <= 2 and bracketed
        if number is not None and (number == expected or skipped):
            entries.append([line])
            expected, strays = number + 1, 0
        elif _follows(entries[-1], line, strays):
            entries[-1].append(line)
            strays = 0
        else:
            strays += 1
            if strays > 120:
                break
    return entries


def _follows(entry: list[Line], line: Line, strays: int) -> bool:
    """Whether an unlabelled line continues the entry, rather than being text after the list."""
    last = entry[-1]
    if len(entry) >= _LONGEST_ENTRY:
        return False
    if line.page == last.page and -line.size < line.base - last.base:
        near = line.base - last.base < (2.6 if len(entry) == 1 else 1.7) * line.size
        if len(entry) > 1 and not near:
            near = line.base - last.base < 1.2 * (last.base - entry[-2].base) < 3 * line.size
        return near and not strays
    if line.page > last.page + 1 or (strays and _ENTRY_END.search(last.text)):
        return False
    complete = _ENTRY_END.search(last.text) and looks_like_reference(_text(entry))
    return not complete or line.text[0].islower() or bool(re.search(r"\d{4}|://", line.text))


def _columns(lines: list[Line]) -> Iterator[list[Line]]:
    column = [lines[0]]
    for last, line in pairwise(lines):
        if line.page != last.page or line.base < last.base - 2 * line.size:
            yield column
            column = []
        column.append(line)
    yield column


def _starts_by_shape(lines: list[Line]) -> list[bool]:
    """Tell for each line whether it starts an entry, by its indent, spacing or wording."""
    starts: list[bool] = []
    hanging: bool | None = None
    last: Line | None = None
    for column in _columns(lines):
        long = [line for line in column if len(line.text) > 25] or column
        left, right = min(line.x0 for line in long), max(line.x1 for line in long)
        indents = [(line.x0 - left) / line.size for line in column]
        shaped = any(0.45 < indent < 5 for indent in indents)
        steps = sorted(
            b.base - a.base for a, b in pairwise(column) if b.base - a.base > 0.7 * b.size
        )
        if shaped and hanging is None:
            hanging = indents[0] <= 0.45 or last is not None
        for line, indent in zip(column, indents, strict=True):
            step = line.base - last.base if last and line is not column[0] else 0
            if last is None or step > 3 * line.size:
                starts.append(True)
            elif shaped:
                starts.append(indent <= 0.45 if hanging else indent > 0.45)
            elif steps and step > steps[0] + 0.2 * line.size:
                starts.append(True)
            else:
                spaced = step and steps and steps[-1] > steps[0] + 0.2 * line.size
                short = step and leaves_room(last, line, right) and not line.text[0].islower()
                ended = _ENTRY_END.search(last.text) and not re.search(r"\b[A-Z]\.$", last.text)
                starts.append(bool(not spaced and (ended or short) and _AUTHOR.match(line.text)))
            last = line
    return starts


def _cut(lines: list[Line], starts: list[bool]) -> list[list[Line]]:
    entries: list[list[Line]] = []
    strays = 0
    for line, start in zip(lines, starts, strict=True):
        if start or not entries:
            entries.append([line])
            strays = 0
        elif _follows(entries[-1], line, strays) or (
            line.page > entries[-1][-1].page and not strays
        ):
            entries[-1].append(line)
        else:
            strays += 1
    return entries


def _references_only(entries: list[list[Line]]) -> list[list[Line]]:
    """Drop what is not a reference: tables within the list, and text without a heading after it."""
    kept: list[list[Line]] = []
    doubtful: list[list[Line]] = []
    for entry in entries:
        if re.match(r"[a-z]+ [a-z]+ [a-z]+ ", entry[0].text) and not _AUTHOR.match(entry[0].text):
            continue  # the rest of a footnote
        text = _text(entry)
        if ("@" in text or "mail" in text) and _MAIL.search(text) and not reference_year(text):
            continue  # an author's address
        if not looks_like_reference(text):
            doubtful.append(entry)
            continue
        if len(doubtful) > 6 and not _AUTHOR.match(entry[0].text):
            continue
        if len(doubtful) <= 3:  # entries with no year, between others
            kept += [other for other in doubtful if len(_text(other)) > 20]
        kept.append(entry)
        doubtful = []
    return kept


def _replace(
    region: list[PdfParagraph], entries: list[list[Line]]
) -> tuple[list[PdfParagraph], int]:
    """Return new paragraphs for the start of `region`, and how many old ones they replace."""
    starts = {entry[0]: entry for entry in entries}
    taken = {line for entry in entries for line in entry}
    used = max(i for i, p in enumerate(region) if not taken.isdisjoint(p.lines)) + 1
    result = []
    for paragraph in region[:used]:
        result += [
            PdfParagraph(starts[line], paragraph.box, "entry")
            for line in paragraph.lines
            if line in starts
        ]
        if rest := [line for line in paragraph.lines if line not in taken]:
            result.append(PdfParagraph(rest, paragraph.box, paragraph.role, paragraph.level))
    return result, used
