"""Finds the area of each figure and table: the space between its caption and the running text."""

from collections import Counter
from dataclasses import dataclass

from vaultgraph.extract.pdf.layout import PdfParagraph
from vaultgraph.extract.pdf.paragraphs import CAPTION
from vaultgraph.extract.pdf.regions import Rect, Zones, around, rect_of

ABOVE, BELOW = 0, 1


@dataclass(slots=True)
class Float:
    """A figure, table or listing with its caption, under the name that LaTeX gives them."""

    zones: Zones
    caption: PdfParagraph
    label: Rect
    kind: str  # "figure", "table" or "listing"
    rooms: tuple[Rect | None, Rect | None] = (None, None)  # free space above and below, if enough
    area: Rect | None = None
    beside: bool = False  # it stands to the left or the right of its caption


def find_floats(page_zones: list[Zones]) -> list[Float]:
    pages = [[_float(zones, caption) for caption in zones.captions] for zones in page_zones]
    floats = [each for page in pages for each in page]
    # If a caption has room on both sides, the side that the document uses more often wins.
    usual = [each for each in floats if not _is_side_caption(each)]
    counts = Counter((each.kind, side) for each in usual for side in _sides(each))
    below_bias = {kind: counts[kind, BELOW] - counts[kind, ABOVE] for kind, _ in counts}
    for page in pages:
        for each in sorted(page, key=lambda each: each.label.y0):
            if _is_side_caption(each) or _lacks_room_above(each, below_bias.get("figure", 0)):
                each.area = _beside(each, page)
                each.beside = each.area is not None
        # Tables go first: a table ends at its last cell, and a figure may take the rest.
        for each in sorted(page, key=lambda each: each.kind == "figure"):
            if not each.beside:
                taken = [other.area for other in page if other.area]
                each.area = _choose(each, taken, below_bias.get(each.kind, 0))
        widened = [_widened(each, page) for each in page]
        for each, area in zip(page, widened, strict=True):
            each.area = area
    return floats


def _float(zones: Zones, caption: list[PdfParagraph]) -> Float:
    match = CAPTION.match(caption[0].rough_text)
    word = match["what"].lower() if match else ""
    kind = "listing" if word in ("algorithm", "listing") else "figure"
    label = around(rect_of(line) for paragraph in caption for line in paragraph.lines)
    found = Float(zones, caption[0], label, "table" if word.startswith("tab") else kind)
    found.rooms = _room(found, ABOVE, []), _room(found, BELOW, [])
    return found


def _is_side_caption(each: Float) -> bool:
    """Whether the caption is narrow, wraps, and stands at the text's edge or in the margin."""
    label, frame, lines = each.label, each.zones.frame, each.caption.lines
    left, right = frame.column_of(label)
    width = right - left
    at_edge = label.x0 < frame.columns[0][0] + 3 or label.x1 > frame.columns[-1][1] - 0.08 * width
    narrow = label.x1 - label.x0 < (0.45 if len(frame.columns) == 1 else 0.7) * width
    wraps = len(lines) > 1 and not CAPTION.fullmatch(lines[0].text)
    return each.kind != "listing" and wraps and narrow and at_edge


def _lacks_room_above(each: Float, below_bias: int) -> bool:
    """Whether a long caption has no room above it, where this document's figures usually are."""
    is_long = len(each.caption.lines) > 2
    return each.kind == "figure" and is_long and not each.rooms[ABOVE] and below_bias <= 1


def _beside(each: Float, page: list[Float]) -> Rect | None:
    """Return the free area to the left or right of the caption, up and down to the nearest text."""
    zones, label, size = each.zones, each.label, each.zones.body.size
    left, right = zones.frame.columns[0][0], zones.frame.columns[-1][1]
    if right - label.x1 > label.x0 - left:
        strip = label._replace(x0=label.x1 + 5, x1=right)
    else:
        strip = label._replace(x0=left, x1=label.x0 - 5)
    others = [other for other in page if other is not each]
    if any(strip.x0 < other.x0 and other.x1 < strip.x1 + 3 for other in _neighbours(each)):
        return None
    if any(map(label._replace(y0=label.y0 - 2 * size, y1=label.y0).holds, zones.cells)):
        return None  # its figure's labels are directly above the caption
    obstacles = [*zones.running, *zones.footnotes, *(other.area for other in others if other.area)]
    obstacles = [rect for rect in obstacles if rect.shares_x(strip)]
    if each.kind == "table":
        obstacles = [rect for rect in obstacles if rect not in zones.doubtful]
    if strip.x1 - strip.x0 < 0.3 * (right - left) or any(map(strip.shares_y, obstacles)):
        return None
    top = max([_edge(zones, ABOVE), *(rect.y1 + 1 for rect in obstacles if rect.y0 < label.y0)])
    bottom = min([_edge(zones, BELOW), *(rect.y0 - 1 for rect in obstacles if rect.y1 > label.y1)])
    if each.kind == "table":
        room = strip._replace(y0=max(top, label.y0 - size), y1=bottom)
        level = sum(strip.holds(cell) for cell in zones.cells) > 1
        return _cells(each, room, BELOW)[0] if level else None
    # Of two figures in a row, each is level with its caption at the top, or each at the bottom.
    lower = [o.label.y0 for o in others if label.y1 < o.label.y0 < bottom and _is_side_caption(o)]
    if lower:
        bottom = min(lower) - size / 2 if label.y0 - top < 4.5 * size else label.y1 + size / 2
    return strip._replace(y0=top, y1=bottom) if bottom - top > 4.5 * size else None


def _neighbours(each: Float) -> list[Rect]:
    """Return the captions of the floats that are side by side with this one."""
    label, reach = each.label, 15 * each.zones.body.size
    others = (around(map(rect_of, caption[0].lines)) for caption in each.zones.captions)
    return [o for o in others if abs(o.y0 - label.y0) < reach and not o.shares_x(label)]


def _edge(zones: Zones, side: int) -> float:
    """Return how far up or down the page a float may reach."""
    margins = [rect_of(line) for line in zones.page.margins if not line.turned]
    if side == ABOVE:
        heads = [m.y1 + 0.6 * m.height for m in margins if m.y1 < zones.frame.top]
        return max(heads, default=min([zones.frame.top - 12, *(cell.y0 for cell in zones.cells)]))
    feet = [m.y0 - 2 for m in margins if m.y0 > zones.frame.bottom]
    return min(feet, default=max([zones.frame.bottom, *(cell.y1 for cell in zones.cells)]))


def _sides(each: Float) -> list[int]:
    """Return the sides of its caption on which the float may be. Two sides cancel out."""
    if each.kind == "table":
        return [side for side in (ABOVE, BELOW) if _cells(each, each.rooms[side], side)[0]]
    return [side for side in (ABOVE, BELOW) if each.rooms[side]]


def _room(each: Float, side: int, taken: list[Rect]) -> Rect | None:
    zones, label = each.zones, each.label
    reach = label
    left, right = zones.frame.column_of(label)
    level = [r for r in zones.running if r.shares_y(label) and not label.holds(r)]
    if not any(left < r.x1 and r.x0 < right for r in (*level, *_neighbours(each))):
        reach = around([label, label._replace(x0=left, x1=right)])  # it has its column to itself
    obstacles = [*zones.running, *taken, *(zones.footnotes if side == BELOW else ())]
    obstacles = [rect for rect in obstacles if rect.shares_x(reach) and not label.holds(rect)]
    if each.kind == "table":
        obstacles = [rect for rect in obstacles if rect not in zones.doubtful]
    edge = _edge(zones, side)
    if side == ABOVE:
        top = max([edge, *(rect.y1 + 1 for rect in obstacles if rect.y0 < label.y0)])
        room = reach._replace(y0=top, y1=label.y0 - 1)
    else:
        bottom = min([edge, *(rect.y0 - 1 for rect in obstacles if rect.y1 > label.y1)])
        room = reach._replace(y0=label.y1 + 1, y1=bottom)
    filled = sum(map(room.holds, zones.cells)) > 1
    return room if room.height > (1.8 if filled else 4.5) * zones.body.size else None


def _choose(each: Float, taken: list[Rect], below_bias: int) -> Rect | None:
    """Pick the area above or below the caption. A positive `below_bias` favours below."""
    above, below = (_room(each, side, taken) for side in (ABOVE, BELOW)) if taken else each.rooms
    if each.kind == "listing":
        return below
    if each.kind == "table":
        (upper, up), (lower, down) = _cells(each, above, ABOVE), _cells(each, below, BELOW)
        if upper and lower:
            return lower if below_bias > 0 or (below_bias == 0 and down <= up) else upper
        if upper or lower:
            return upper or lower
        room = below if below_bias >= 0 else above  # it may hold a picture of a table
        return room if room and not any(map(room.holds, each.zones.doubtful)) else None
    return (below or above) if below_bias > 0 else (above or below)


def _cells(each: Float, room: Rect | None, side: int) -> tuple[Rect | None, float]:
    """Return the part of `room` that table rows fill, and their distance from the caption."""
    if room is None:
        return None, 0
    size, sign = each.zones.body.size, 1 if side == BELOW else -1
    start = sign * (room.y0 if side == BELOW else room.y1)
    rows = sorted(
        (min(sign * r.y0, sign * r.y1), max(sign * r.y0, sign * r.y1), r in each.zones.doubtful)
        for r in each.zones.cells
        if room.holds(r)
    )
    end, count = start, 0
    for near, far, is_doubtful in rows:
        if near - end > ((1.1 if is_doubtful else 2.6) + (0 if count else 1.2)) * size:
            break
        end, count = max(end, far), count + 1
    if count < 2:
        return None, 0
    end = sign * (end + 0.6 * size)  # with the closing rule
    if side == BELOW:
        return room._replace(y1=min(room.y1, end)), rows[0][0] - start
    return room._replace(y0=max(room.y0, end)), rows[0][0] - start


def _widened(each: Float, page: list[Float]) -> Rect | None:
    """Widen the area as far as the text or float beside it, or else to the margins."""
    if (area := each.area) is None or each.beside:
        return area
    zones, band = each.zones, around([area, each.label])
    left, right = min(area.x0, zones.frame.columns[0][0]), max(area.x1, zones.frame.columns[-1][1])
    for other in (other.area for other in page if other is not each):
        if other and other.shares_y(band) and not other.shares_x(area):
            if other.x0 < area.x0:
                left = max(left, (other.x1 + area.x0) / 2)
            else:
                right = min(right, (area.x1 + other.x0) / 2)
    own = zones.frame.column_of(area)
    for rect in (*zones.running, *zones.footnotes):
        if rect in zones.doubtful and each.kind == "table" and own[0] < rect.x0 < own[1]:
            continue
        if rect.shares_y(band) and not rect.shares_x(area):
            column = zones.frame.column_of(rect)
            x0, x1 = (rect.x0, rect.x1) if column[0] < own[1] and own[0] < column[1] else column
            if rect.x0 < area.x0:
                left = max(left, min(area.x0, x1 + 4))
            else:
                right = min(right, max(area.x1, x0 - 4))
    return area._replace(x0=left, x1=right)
