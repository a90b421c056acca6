"""Finds display equations: formulas with no running text beside them in their column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vaultgraph.extract.pdf.layout import Line, PdfParagraph
from vaultgraph.extract.pdf.regions import Rect, Zones, around, rect_of

RELATION = re.compile("[=≤≥≈∈←→∑∏∫∝∼≡⇒⇔⊂⊆≃≅≠<>]")

_NUMBER = re.compile(r"(?:^|\s)\((?:[A-Z]\.?)?\d[\d.]*[a-z]?\)$")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{3,}[,.:]?(?!\S)")
_SHORTEST = 16  # characters; anything less reads well enough as text


@dataclass(frozen=True, slots=True)
class Equation:
    paragraph: PdfParagraph
    area: Rect
    numbered: bool


def find_equations(zones: Zones, floats: list[Rect]) -> Iterator[Equation]:
    pieces = {
        line: paragraph
        for paragraph in zones.loose
        for line in paragraph.lines
        if not line.turned and not any(area.holds(rect_of(line)) for area in floats)
    }
    leads = [line for line in pieces if _leads_in(line, zones)]
    obstacles = [*zones.running, *zones.footnotes, *floats, *map(rect_of, leads)]
    clusters = _clusters([line for line in pieces if line not in leads], obstacles, zones)
    areas = [around(map(rect_of, lines)) for lines in clusters]
    for lines, area in zip(clusters, areas, strict=True):
        size = zones.body.size
        full_size = (line for line in lines if line.size > 0.85 * size and not line.mono)
        relations = [line for line in full_size if RELATION.search(line.text)]
        if not relations or area.height > 0.45 * zones.page.height:
            continue
        left, right = zones.frame.column_of(area)
        row = Rect(left, area.y0 + 0.4 * size, right, area.y1 - 0.4 * size)
        if any(other.shares_y(row) and other.shares_x(row) for other in obstacles):
            continue  # pieces of a formula inside a sentence
        text = " ".join(line.text for line in lines)
        numbered = any(
            _NUMBER.search(line.text) and (line.x1 > right - size or line.x0 < left + size)
            for line in lines
        )
        worded = sum(map(len, _PLAIN_WORD.findall(text))) / len(text)
        set_off = area.x0 > left + 1.8 * size and len(text) >= _SHORTEST
        is_maths = any(line.maths for line in lines)
        if (numbered and worded < 0.7) or (set_off and is_maths and worded < 0.35):
            yield Equation(
                pieces[relations[0]], _padded(area, [*obstacles, *areas], size), numbered
            )


def _leads_in(line: Line, zones: Zones) -> bool:
    """Whether the line is text at the left edge, such as "where" between two formulas."""
    at_edge = line.x0 < zones.frame.column_of(rect_of(line))[0] + 2.5 * zones.body.size
    return at_edge and line.maths < 0.3 and bool(_PLAIN_WORD.search(line.text[:12]))


def _padded(area: Rect, others: list[Rect], size: float) -> Rect:
    """Extend the area for large brackets and sums, which overhang their lines, mostly below."""
    near = [other for other in others if other.shares_x(area) and other != area]
    top = max([area.y0 - size, *(other.y1 + 1 for other in near if other.y0 < area.y0)])
    bottom = min([area.y1 + 1.3 * size, *(other.y0 - 1 for other in near if other.y1 > area.y1)])
    return Rect(area.x0, min(top, area.y0 + size / 3), area.x1, max(bottom, area.y1 - size / 3))


def _clusters(lines: list[Line], obstacles: list[Rect], zones: Zones) -> list[list[Line]]:
    """Group the lines of a column that have no blank row or running text between them."""
    clusters: list[tuple[Rect, list[Line]]] = []
    for line in sorted(lines, key=lambda line: line.base):
        rect = rect_of(line)
        left, right = zones.frame.column_of(rect)
        column = rect._replace(x0=left, x1=right)
        for at in range(len(clusters) - 1, max(-1, len(clusters) - 4), -1):
            held, members = clusters[at]
            gap = Rect(left, held.y1, right, rect.y0)
            is_near = held.shares_x(column) and gap.height < 1.3 * zones.body.size
            if is_near and not (gap.height > 0 and any(map(gap.holds, obstacles))):
                members.append(line)
                clusters[at] = around([held, column]), members
                break
        else:
            clusters.append((column, [line]))
    return [members for _, members in clusters]
