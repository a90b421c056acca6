"""Joins a page's text fragments into lines, and groups the lines into boxes."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from vaultgraph.extract.pdf.layout import SEPARATOR, BodyStyle, Box, Line, PdfPage

# A label in the margin before a line: a section number, a bullet, a reference's key.
_LABEL = re.compile(
    r"[\[(]?(?:\d{1,3}|[A-Za-z]|[IVX]+)(?:\.\d{1,2})*[.)\]]?|\[\S{1,12}\]|[•◦▪‣●■*∗†‡–-]"
)


def body_style(pages: list[PdfPage]) -> BodyStyle:
    sizes: dict[float, int] = defaultdict(int)
    fonts: dict[str, int] = defaultdict(int)
    # Reference lists and appendices in small print can outweigh the text, so favour early pages.
    for index, page in enumerate(pages):
        weight = 3 if index < max(2, len(pages) / 2) else 1
        for line in page.lines:
            length = len(line.text)
            is_prose = length > 30 and not line.mono
            votes = 1 + (weight * length if is_prose else round(weight * length / 10))
            sizes[round(line.size * 2) / 2] += votes
            fonts[line.font] += votes
    if not sizes:
        return BodyStyle(10, 12, "")
    size, most = max(sizes.items(), key=lambda pair: pair[1])
    # Footnotes can outweigh the text too, so take the largest of the common sizes.
    size = max(s for s, n in sizes.items() if n >= 0.6 * most and s <= 1.3 * size)
    steps = Counter(
        round((below.base - above.base) * 2) / 2
        for page in pages[:12]
        for above, below in pairwise(page.lines)
        if len(above.text) > 30
        and above.sized(size)
        and size < below.base - above.base < 2.6 * size
    )
    leading = steps.most_common(1)[0][0] if steps.total() > 2 else 1.35 * size
    return BodyStyle(size, leading, max(fonts, key=fonts.__getitem__))


def join_pieces(page: PdfPage) -> None:
    """Rejoin lines that were split at wide spaces, fractions or labels in the margin."""
    starts = _edges([line.x0 for line in page.lines if len(line.text) > 15])
    ends = _edges([line.x1 for line in page.lines if len(line.text) > 30])
    lines: list[Line] = []
    for piece in _close_loose_lines(page.lines, starts, ends):
        last = lines[-1] if lines else None
        if last and piece.text == last.text and _distance(last, piece) < 0.2 * piece.size:
            continue  # drawn twice, to look bold
        if last and _continues(last, piece, starts, ends):
            _append(last, piece)
        else:
            piece.drawn = len(lines)
            lines.append(piece)
    page.lines = lines


def correct_sizes(page: PdfPage) -> None:
    """Take a line's size from its neighbours if code, a URL or a run-in heading skews it."""
    lines = page.lines
    for index, line in enumerate(lines):
        if not line.other_sizes or len(line.text) <= 30 or line.bold or line.small_caps:
            continue
        near = [
            other.size
            for other in lines[max(0, index - 2) : index + 3]
            if 0.5 * line.size < abs(other.base - line.base) < 3 * line.size
        ]
        votes = [
            (sum(abs(size - other) < 0.1 for other in near), size)
            for size in (line.size, *line.other_sizes)
            if 0.8 < size / line.size < 1.25
        ]
        count, size = max(votes)
        if count:
            line.size = size


def boxes_of(page: PdfPage, body: BodyStyle) -> list[Box]:
    boxes: list[Box] = []
    near: list[Box] = []
    for line in sorted(page.lines, key=lambda line: (round(line.base), line.x0)):
        reach = line.base - 3 * line.size
        candidates, near, above = near[-40:], [], None
        for box in candidates:
            last = box.lines[-1]
            if last.base <= reach:
                continue
            near.append(box)
            overlaps = last.x0 < line.x1 and line.x0 < last.x1 + 2 * line.size * (last.x0 == box.x0)
            if overlaps and line.x0 < box.x1 and (not above or last.base > above.lines[-1].base):
                above = box
        if above and _stacks(above, line, body):
            above.lines.append(line)
            if line.x0 < above.x0 or line.x1 > above.x1:
                above.x0, above.x1 = min(above.x0, line.x0), max(above.x1, line.x1)
        else:
            boxes.append(Box([line], line.x0, line.x1))
            if len(line.text) > 3 or line.sized(body.size):  # a stray subscript splits no box
                near.append(boxes[-1])
    return boxes


def _close_loose_lines(pieces: list[Line], starts: Counter[int], ends: Counter[int]) -> list[Line]:
    """Join the words of a justified line with very wide spaces: they fill a column exactly."""
    cells = _edges([piece.x0 for piece in pieces])
    lines: list[Line] = []
    index = 0
    while index < len(pieces):
        line, last = pieces[index], index
        while last + 1 < len(pieces):
            left, right = pieces[last], pieces[last + 1]
            beside = abs(right.base - left.base) < 1 and 0 < right.x0 - left.x1 < 12 * left.size
            if not beside or right.maths or right.scanned:
                break
            if _count(ends, left.x1) >= 4 or _count(cells, right.x0) > 2:
                break
            last += 1
        rest = pieces[index + 1 : last + 1]
        fills = rest and _count(starts, line.x0) >= 2 and _count(ends, rest[-1].x1) >= 4
        if fills and not line.maths and sum(len(piece.text) for piece in rest) > 6:
            for piece in rest:
                _append(line, piece)
            index = last
        lines.append(line)
        index += 1
    return lines


def _distance(a: Line, b: Line) -> float:
    return abs(a.x0 - b.x0) + abs(a.base - b.base)


def _is_drop_cap(line: Line, piece: Line) -> bool:
    return (
        len(line.text) == 1
        and line.text.isupper()
        and line.size > 1.7 * piece.size
        and -0.3 * piece.size < line.base - piece.base < line.size
        and -piece.size < piece.x0 - line.x1 < piece.size
    )


def _continues(line: Line, piece: Line, starts: Counter[int], ends: Counter[int]) -> bool:
    if line.turned or piece.turned:
        return False
    if piece.size == line.size and piece.base - line.base > line.size and not piece.maths:
        return False  # the next line, as most pieces are
    if _is_drop_cap(line, piece):
        return True
    size = max(line.size, piece.size)
    shift, gap = abs(piece.base - line.base), piece.x0 - line.x1
    operator = piece.maths > 0.9 and len(piece.text) < 3  # a root or sum has a high baseline
    if shift > (1.2 if operator else 0.8) * size or piece.x0 < line.x0 or gap < -8 * size:
        return False
    if gap < -size and len(piece.text) > 30:
        return False
    if gap < 0.7 * size:
        return not piece.scanned or shift < 0.4 * size
    if shift > 0.25 * size and not piece.scanned:  # the numerator of a fraction in a line of text
        return (
            gap < 3 * size
            and piece.size < 0.85 * line.size
            and _count(starts, line.x0) >= 3 > _count(starts, piece.x0)
            and len(piece.text) < 15
        )
    if _LABEL.fullmatch(line.text):
        return gap < 3.2 * size and any(map(str.isalpha, piece.text[:12]))
    if piece.scanned or _count(starts, piece.x0) >= 3:
        return False
    # Justification can stretch a space a long way, most of all after a full stop.
    stretched = _count(ends, piece.x1) >= 5 or line.text.endswith((".", ":", ","))
    worded = piece.text[:1].isalpha() and piece.sized(line.size) and _count(ends, line.x1) < 3
    return gap < (3.5 if stretched and worded else 1.5) * size


def _edges(positions: list[float]) -> Counter[int]:
    return Counter(map(round, positions))


def _count(edges: Counter[int], x: float) -> int:
    at = round(x)
    return edges.get(at - 1, 0) + edges.get(at, 0) + edges.get(at + 1, 0)


def _append(line: Line, piece: Line) -> None:
    drop_cap = _is_drop_cap(line, piece)
    gap = piece.x0 - line.x1
    touching = drop_cap or (abs(gap) < 0.12 * piece.size and abs(piece.base - line.base) < 1)
    old, new = len(line.text), len(piece.text)
    if (new > old and piece.size > 0.85 * line.size) or piece.size > 1.15 * line.size or drop_cap:
        line.base, line.size, line.font = piece.base, piece.size, piece.font
        line.italic, line.small_caps, line.mono = piece.italic, piece.small_caps, piece.mono
    line.bold = piece.bold if old < 8 and new > old else line.bold and (piece.bold or new < 3)
    line.maths = (line.maths * old + piece.maths * new) / (old + new)
    line.text += piece.text if touching else f" {piece.text}"
    line.bare += ("" if touching else SEPARATOR if gap > 0.7 * piece.size else " ") + piece.bare
    line.x1 = max(line.x1, piece.x1)


def _stacks(box: Box, line: Line, body: BodyStyle) -> bool:
    last = box.lines[-1]
    if last.turned or line.turned:
        return False
    step = line.base - last.base
    if last.size == line.size and last.bold == line.bold and 0.5 < step / line.size < 1.35:
        return True  # as most lines do
    size = max(last.size, line.size)
    limit = 1.6 * size
    if line.sized(body.size):
        limit = max(1.3 * body.leading, 1.35 * size)
    elif body.leading > 1.6 * body.size:
        limit = 1.2 * size * body.leading / body.size
    if len(box.lines) > 1:
        limit = max(limit, 1.05 * (box.lines[1].base - box.lines[0].base))
    if not 0.5 * size < step <= limit or not line.sized_like(last):
        return False
    if last.bold != line.bold:  # a heading, unless it is emphasis in mid-sentence
        unfinished = len(box.lines) > 2 and last.x1 > box.x1 - 1 and last.text[-1].islower()
        return unfinished or line.text[0].islower() or last.text.endswith(("-", ","))
    return True
