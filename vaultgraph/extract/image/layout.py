"""Puts OCR lines in reading order, and groups them into paragraphs, columns and tables."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean, median

from vaultgraph.extract.image.paragraphs import (
    SENTENCE_END,
    LineBox,
    OcrParagraph,
    as_line,
    continues,
    paragraphs_of,
    run_on,
    runs_into,
)
from vaultgraph.extract.ocr.line import OcrLine

CELL_BREAK = " | "

_DEEPEST = 30
_BAND_LOOKBACK = 300  # lines; looking further back would make a long table slow


_Row = list[LineBox]


def passages_of(lines: list[OcrLine]) -> list[OcrParagraph]:
    """Return the paragraphs in the main direction of writing, then others, such as axis labels."""
    directions: dict[int, list[OcrLine]] = {}
    weights: Counter[int] = Counter()
    for line in lines:
        if not _is_noise(line):
            quarter = round(line.angle / 90) % 4
            directions.setdefault(quarter, []).append(line)
            weights[quarter] += len(line.text)
    passages = []
    for rank, (quarter, _) in enumerate(weights.most_common()):
        flow: list[LineBox] = []
        for part in [*_in_order(_deskewed(directions[quarter], quarter), 0), None]:
            if isinstance(part, LineBox):
                flow.append(part)
                continue
            passages += paragraphs_of(flow, sideways=rank > 0)
            passages += [part] if part else []
            flow = []
    return [passage for passage in passages if sum(map(str.isalnum, passage.text)) > 1]


def _is_noise(line: OcrLine) -> bool:
    """Whether OCR probably took an icon, an arrow or a smudge for text."""
    letters = sum(map(str.isalnum, line.text))
    return letters == 0 or line.confidence < (0.8 if letters < 4 else 0.6)


def _deskewed(lines: list[OcrLine], quarter: int) -> list[LineBox]:
    # Short lines show their tilt poorly.
    tilts = [(line.angle - 90 * quarter + 180) % 360 - 180 for line in lines if len(line.text) > 9]
    turn = math.radians(90 * quarter + median(tilts or [0]))
    cos, sin = math.cos(turn), math.sin(turn)
    boxes = []
    for line in lines:
        along, across = line.x1 - line.x0, line.y1 - line.y0
        if quarter % 2:
            along, across = across, along
        height = max(1, line.thickness or across)
        length = max(1, math.hypot(along, max(0, across - height)))
        x, y = (line.x0 + line.x1) / 2, (line.y0 + line.y1) / 2
        centre, middle = x * cos + y * sin, y * cos - x * sin
        boxes.append(LineBox(line.text, centre - length / 2, centre + length / 2, middle, height))
    return boxes


def _in_order(boxes: list[LineBox], depth: int) -> Iterator[LineBox | OcrParagraph]:
    """Split the region at vertical and horizontal gaps, recursively, until lines remain."""
    rows = _rows(boxes)
    columns = _columns(boxes)
    if len(rows) == 1 or depth > _DEEPEST:
        yield from (as_line(phrase) for row in rows for phrase in _phrases(row))
    elif len(columns) > 1 and (parts := _around_table(rows, len(columns))):
        for part in parts:
            yield from _in_order(part, depth + 1)
    elif len(columns) > 1 and _is_table(rows, columns):
        yield _table(rows)
    elif len(columns) > 1:
        gaps = [b[0].left - max(box.right for box in a) for a, b in pairwise(columns)]
        cut = gaps.index(max(gaps)) + 1
        for side in (columns[:cut], columns[cut:]):
            yield from _in_order([box for column in side for box in column], depth + 1)
    else:
        for band in _bands(rows):
            yield from _in_order(band, depth + 1)


def _rows(boxes: list[LineBox]) -> list[_Row]:
    rows: list[_Row] = []
    for box in sorted(boxes, key=lambda box: box.middle):
        first = rows[-1][0] if rows else None
        if first and box.middle - first.middle < 0.4 * min(box.height, first.height):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _columns(boxes: list[LineBox]) -> list[list[LineBox]]:
    gutter = 0.4 * median(box.height for box in boxes)
    columns: list[list[LineBox]] = []
    edge = -math.inf
    for box in sorted(boxes, key=lambda box: box.left):
        if box.left - edge > gutter:
            columns.append([])
        columns[-1].append(box)
        edge = max(edge, box.right)
    return columns


def _bands(rows: list[_Row]) -> list[list[LineBox]]:
    """Group consecutive rows that share a column gap. Each other row is a group by itself."""
    bands: list[list[LineBox]] = []
    for row in rows:
        band = bands[-1][-_BAND_LOOKBACK:] if bands else []
        # A line with nothing beside it, such as a heading, stays out of the columns below.
        if band and len(_columns(band + row)) > 1 and (len(band) > 1 or _beside(band[0], row)):
            bands[-1] += row
        else:
            bands.append(list(row))
    return bands if len(bands) > 1 else rows


def _beside(box: LineBox, row: _Row) -> bool:
    """Whether `box` lies wholly to one side of the row's first box."""
    return box.left > row[0].right or box.right < row[0].left


def _around_table(rows: list[_Row], columns: int) -> list[list[LineBox]]:
    """Split rows into above, in and below a table whose heading or footnote spans columns."""
    split = [index for index, row in enumerate(rows) if len(row) > 1]
    if len(split) < 3:
        return []
    parts = rows[: split[0]], rows[split[0] : split[-1] + 1], rows[split[-1] + 1 :]
    above, inside, below = ([box for row in part for box in row] for part in parts)
    inner = _columns(inside)
    if len(inner) > columns and _is_table(parts[1], inner):
        return [part for part in (above, inside, below) if part]
    return []


def _is_table(rows: list[_Row], columns: list[list[LineBox]]) -> bool:
    """Whether each entry of the first column starts a row, and the columns are not prose."""
    starts = set(columns[0])
    led = [row for row in rows if row[0] in starts]
    full = sum(row[-1] not in starts for row in led)
    if full < 2 or full < 0.75 * len(led) or len(led) < 0.3 * len(rows):
        return False
    # Beside a menu, sentences run on from one "row" into the next.
    carried = sum(
        runs_into(above[-1], row[-1])
        for above, row in pairwise(rows)
        if row[0] in starts and row[-1] not in starts
    )
    if carried and carried >= 0.25 * full and len(led) < 0.8 * len(rows):
        return False
    return not (_is_prose(columns[0]) and any(map(_is_prose, columns[1:])))


def _is_prose(column: list[LineBox]) -> bool:
    lines = [as_line(row) for row in _rows(column)]
    runs_on = [
        continues(above, below)
        and (above.long or (below.text[0].islower() and below.text.endswith(SENTENCE_END)))
        for above, below in pairwise(lines)
    ]
    return bool(runs_on) and fmean(runs_on) >= 0.4


def _table(rows: list[_Row]) -> OcrParagraph:
    cells: list[list[list[LineBox]]] = []
    edge = min(row[0].right for row in rows if len(row) > 1)
    for row in rows:
        # A row with nothing in the first column may be the wrapped end of the cells above.
        above = cells[-1] if cells and row[0].left > edge else []
        wrapped = [next((c for c in above if continues(c[-1], box)), None) for box in row]
        if all(wrapped):
            for cell, box in zip(filter(None, wrapped), row, strict=True):
                cell.append(box)
        else:
            cells.append([[box] for box in row])
    text = "\n".join(CELL_BREAK.join(map(run_on, row)) for row in cells)
    return OcrParagraph(text, rows[0][0].height, rows[0][0].middle, table=True)


def _phrases(row: _Row) -> list[_Row]:
    phrases = [[row[0]]]
    for before, box in pairwise(row):
        if box.left - before.right > 2.5 * max(box.height, before.height):
            phrases.append([])
        phrases[-1].append(box)
    return phrases
