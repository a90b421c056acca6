"""Removes running heads, page numbers and line numbers from a page's text."""

import re
from collections import defaultdict
from itertools import pairwise

from vaultgraph.extract.pdf.layout import BodyStyle, Line, PdfPage
from vaultgraph.text.normalize import fold

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(
    r"[-–—|\[( ]*(?:(?:page|p\.|seite) ?)?(?:[A-Z]?\d{1,5}(?:-\d{1,3})?|[ivx]{1,6})"
    r"(?: ?(?:of|/|von|de) ?\d{1,4})?[-–—|\]) ]*",
    re.IGNORECASE,
)
_STAMP = re.compile(
    r"arXiv:\S+v\d+ +\[|This content downloaded from|All use subject to|Downloaded (?:from|by) "
    r"|Authorized licensed use limited to|(?:bio|med)Rxiv preprint|Electronic copy available at"
)
_CAPTION = re.compile(r"(?:fig(?:ure)?|table)\.? ?\d", re.IGNORECASE)
_EDGE = 0.17  # of the page's height
_ROWS = 3


def strip_margins(pages: list[PdfPage], body: BodyStyle) -> None:
    edges = [_edge_rows(page) for page in pages]
    seen: dict[str, list[Line]] = defaultdict(list)
    for sides in edges:
        for line in (line for rows in sides for row in rows for line in row):
            seen[_key(line)].append(line)
    for page, sides in zip(pages, edges, strict=True):
        gone = {line for line in page.lines if _STAMP.match(line.text)}
        for rows in sides:
            for depth, row in enumerate(rows):
                marginal = [line for line in row if _repeats(line, seen, body, len(pages))]
                apart = _stands_apart(row, page, body)
                if apart and not marginal and depth == 0:
                    marginal = [line for line in row if _PAGE_NUMBER.fullmatch(line.text)]
                    if len(row) > 3 or any(_is_footnote(line, page) for line in row):
                        marginal = marginal if len(row) == 1 else []
                if not marginal and gone.isdisjoint(row):
                    break
                # What shares a row with a page number is a running head too, though it may vary.
                whole = apart and len(row) <= 4 and all(_is_small(line, body) for line in row)
                gone.update(row if whole else marginal)
        page.margins += [line for line in page.lines if line in gone]
        page.lines = [line for line in page.lines if line not in gone]


def strip_line_numbers(page: PdfPage) -> None:
    """Drop the numbers that a manuscript under review has beside each line."""
    numbers = [line for line in page.lines if line.text.isdecimal() and len(line.text) < 5]
    if len(numbers) < 8:
        return
    text = [line for line in page.lines if len(line.text) > 30]
    if not text:
        return
    left, right = min(line.x0 for line in text), max(line.x1 for line in text)
    for side in ([n for n in numbers if n.x1 < left], [n for n in numbers if n.x0 > right]):
        side.sort(key=lambda line: line.base)
        steps = [int(b.text) - int(a.text) for a, b in pairwise(side)]
        counting = len(side) >= 8 and max(steps.count(1), steps.count(5)) >= 0.8 * len(steps)
        if counting and side[-1].base - side[0].base > 0.55 * page.height:
            gone = set(side)
            page.lines = [line for line in page.lines if line not in gone]


def _edge_rows(page: PdfPage) -> tuple[list[list[Line]], list[list[Line]]]:
    """Return the outermost rows at the top and at the bottom, each from the edge inwards."""
    top, bottom = _EDGE * page.height, (1 - _EDGE - 0.05) * page.height
    lines = [line for line in page.lines if not (top <= line.base <= bottom or line.turned)]
    lines.sort(key=lambda line: line.base)
    head = [line for line in lines if line.base < top]
    foot = [line for line in reversed(lines) if line.base > bottom]
    return _rows(head), _rows(foot)


def _rows(lines: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in lines:
        if rows and abs(rows[-1][0].base - line.base) < 0.5 * line.size:
            rows[-1].append(line)
        elif len(rows) < _ROWS:
            rows.append([line])
        else:
            break
    return rows


def _key(line: Line) -> str:
    return _DIGITS.sub("", fold(line.text)) or _DIGITS.sub("0", line.text)


def _repeats(line: Line, seen: dict[str, list[Line]], body: BodyStyle, pages: int) -> bool:
    key = _key(line)
    if _CAPTION.match(line.text) or (line.page == 1 and not _is_small(line, body)):
        return False
    matching_pages: set[int] = set()
    needed = 1 if pages <= 5 and len(key) > 5 else 2
    for other in seen[key]:
        if other.page == line.page or abs(other.base - line.base) > (8 if line.scanned else 2.5):
            continue
        # Numbers may differ only as page numbers do: "Day 1" and "Day 7" are two headings.
        pairs = zip(_numbers(other), _numbers(line), strict=False)
        steps = [int(a) - int(b) for a, b in pairs if a != b]
        if other.sized(line.size) and steps in ([], [other.page - line.page]):
            matching_pages.add(other.page)
            if len(matching_pages) >= needed:
                # A large head with the page's number in it may be on every other page only.
                usual = len(seen[key]) > (pages / 3 if steps else pages / 2)
                return usual or _is_small(line, body)
    return False


def _numbers(line: Line) -> list[str]:
    return re.findall(r"\d{1,6}", line.text)


def _is_small(line: Line, body: BodyStyle) -> bool:
    return line.size < 1.15 * body.size


def _is_footnote(line: Line, page: PdfPage) -> bool:
    return line.base > page.height / 2 and len(line.text) > 90


def _stands_apart(row: list[Line], page: PdfPage, body: BodyStyle) -> bool:
    base = row[0].base
    inwards = 1 if base < page.height / 2 else -1
    near = (line for line in page.lines if 0 < (line.base - base) * inwards <= 1.6 * body.size)
    return all(line in row for line in near)
