"""Finds the area of each figure and table: the space between its caption and the running text."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from vaultgraph.extract.pdf.layout import BodyStyle, PdfPage, PdfParagraph
from vaultgraph.extract.pdf.paragraphs import CAPTION
from vaultgraph.extract.pdf.regions import Frame, Rect, around, rect_of

ABOVE, BELOW = 0, 1


@dataclass
class Sheet:
    """A page's text, sorted into what may be part of a crop and what may not."""

    page: PdfPage
    frame: Frame
    body: BodyStyle
    running: list[Rect]
    footnotes: list[Rect]
    loose: list[PdfParagraph]
    captions: list[list[PdfParagraph]]
    # Lines of running text that count as part of a table if they are close to one.
    doubtful: set[Rect] = field(default_factory=set)

    @cached_property
    def cells(self) -> list[Rect]:
        return [*(rect_of(line) for each in self.loose for line in each.lines), *self.doubtful]


@dataclass(slots=True)
class Float:
    sheet: Sheet
    caption: PdfParagraph
    label: Rect
    kind: str  # "figure", "table" or "listing"
    rooms: tuple[Rect | None, Rect | None] = (None, None)  # free space above and below, if enough
    area: Rect | None = None
    beside: bool = False  # it stands to the left or the right of its caption


def find_floats(sheets: list[Sheet]) -> list[Float]:
    pages = [[_float(sheet, caption) for caption in sheet.captions] for sheet in sheets]
    floats = [each for page in pages for each in page]
    # If a caption has room on both sides, the side that the document uses more often wins.
    usual = [each for each in floats if not _is_side_caption(each)]
    habit = Counter((each.kind, side) for each in usual for side in _sides(each))
    leaning = {kind: habit[kind, BELOW] - habit[kind, ABOVE] for kind, _ in habit}
    for page in pages:
        for each in sorted(page, key=lambda each: each.label.y0):
            if _is_side_caption(each) or _is_stranded(each, leaning.get("figure", 0)):
                each.area = _beside(each, page)
                each.beside = each.area is not None
        # Tables go first: a table ends at its last cell, and a figure may take the rest.
        for each in sorted(page, key=lambda each: each.kind == "figure"):
            if not each.beside:
                taken = [other.area for other in page if other.area]
                each.area = _choose(each, taken, leaning.get(each.kind, 0))
        widened = [_widened(each, page) for each in page]
        for each, area in zip(page, widened, strict=True):
            each.area = area
    return floats


def _float(sheet: Sheet, caption: list[PdfParagraph]) -> Float:
    match = CAPTION.match(caption[0].rough_text)
    word = match["what"].lower() if match else ""
    kind = "listing" if word in ("algorithm", "listing") else "figure"
    label = around(rect_of(line) for paragraph in caption for line in paragraph.lines)
    found = Float(sheet, caption[0], label, "table" if word.startswith("tab") else kind)
    found.rooms = _room(found, ABOVE, []), _room(found, BELOW, [])
    return found


def _is_side_caption(each: Float) -> bool:
    """Whether the caption is narrow, wraps, and stands at the text's edge or in the margin."""
    label, frame, lines = each.label, each.sheet.frame, each.caption.lines
    left, right = frame.column_of(label)
    at_edge = label.x0 < frame.columns[0][0] + 3 or label.x1 > frame.columns[-1][1] - 0.08 * (
        right - left
    )
    narrow = label.x1 - label.x0 < (0.45 if len(frame.columns) == 1 else 0.7) * (right - left)
    wraps = len(lines) > 1 and not CAPTION.fullmatch(lines[0].text)
    return each.kind != "listing" and wraps and narrow and at_edge


def _is_stranded(each: Float, leaning: int) -> bool:
    """Whether a long caption has no room above it, where this document's figures usually are."""
    is_long = len(each.caption.lines) > 2
    return each.kind == "figure" and is_long and not each.rooms[ABOVE] and leaning <= 1


def _beside(each: Float, page: list[Float]) -> Rect | None:
    """Return the free area to the left or right of the caption, up and down to the nearest text."""
    sheet, label, size = each.sheet, each.label, each.sheet.body.size
    left, right = sheet.frame.columns[0][0], sheet.frame.columns[-1][1]
    if right - label.x1 > label.x0 - left:
        strip = label._replace(x0=label.x1 + 5, x1=right)
    else:
        strip = label._replace(x0=left, x1=label.x0 - 5)
    others = [other for other in page if other is not each]
    if any(strip.x0 < other.x0 and other.x1 < strip.x1 + 3 for other in _neighbours(each)):
        return None
    if any(map(label._replace(y0=label.y0 - 2 * size, y1=label.y0).holds, sheet.cells)):
        return None  # its figure's labels are directly above the caption
    walls = [*sheet.running, *sheet.footnotes, *(other.area for other in others if other.area)]
    walls = [
        wall
        for wall in walls
        if wall.shares_x(strip) and not (each.kind == "table" and wall in sheet.doubtful)
    ]
    if strip.x1 - strip.x0 < 0.3 * (right - left) or any(map(strip.shares_y, walls)):
        return None
    top = max([_edge(sheet, ABOVE), *(wall.y1 + 1 for wall in walls if wall.y0 < label.y0)])
    bottom = min([_edge(sheet, BELOW), *(wall.y0 - 1 for wall in walls if wall.y1 > label.y1)])
    if each.kind == "table":
        room = strip._replace(y0=max(top, label.y0 - size), y1=bottom)
        level = sum(strip.holds(cell) for cell in sheet.cells) > 1
        return _cells(each, room, BELOW)[0] if level else None
    # Of two figures in a row, each is level with its caption at the top, or each at the bottom.
    lower = [o.label.y0 for o in others if label.y1 < o.label.y0 < bottom and _is_side_caption(o)]
    if lower:
        bottom = min(lower) - size / 2 if label.y0 - top < 4.5 * size else label.y1 + size / 2
    return strip._replace(y0=top, y1=bottom) if bottom - top > 4.5 * size else None


def _neighbours(each: Float) -> list[Rect]:
    """Return the captions of the floats that are side by side with this one."""
    label, reach = each.label, 15 * each.sheet.body.size
    others = (around(map(rect_of, caption[0].lines)) for caption in each.sheet.captions)
    return [o for o in others if abs(o.y0 - label.y0) < reach and not o.shares_x(label)]


def _edge(sheet: Sheet, side: int) -> float:
    """Return how far up or down the page a float may reach."""
    margins = [rect_of(line) for line in sheet.page.margins if not line.turned]
    if side == ABOVE:
        heads = [m.y1 + 0.6 * m.height for m in margins if m.y1 < sheet.frame.top]
        return max(heads, default=min([sheet.frame.top - 12, *(cell.y0 for cell in sheet.cells)]))
    feet = [m.y0 - 2 for m in margins if m.y0 > sheet.frame.bottom]
    return min(feet, default=max([sheet.frame.bottom, *(cell.y1 for cell in sheet.cells)]))


def _sides(each: Float) -> list[int]:
    """Return the sides of its caption on which the float may be. Two sides cancel out."""
    if each.kind == "table":
        return [side for side in (ABOVE, BELOW) if _cells(each, each.rooms[side], side)[0]]
    return [side for side in (ABOVE, BELOW) if each.rooms[side]]


def _room(each: Float, side: int, taken: list[Rect]) -> Rect | None:
    sheet, label = each.sheet, each.label
    reach = label
    left, right = sheet.frame.column_of(label)
    level = [r for r in sheet.running if r.shares_y(label) and not label.holds(r)]
    if not any(left < r.x1 and r.x0 < right for r in (*level, *_neighbours(each))):
        reach = around([label, label._replace(x0=left, x1=right)])  # it has its column to itself
    walls = [*sheet.running, *taken, *(sheet.footnotes if side == BELOW else ())]
    walls = [wall for wall in walls if wall.shares_x(reach) and not label.holds(wall)]
    if each.kind == "table":
        walls = [wall for wall in walls if wall not in sheet.doubtful]
    edge = _edge(sheet, side)
    if side == ABOVE:
        top = max([edge, *(wall.y1 + 1 for wall in walls if wall.y0 < label.y0)])
        room = reach._replace(y0=top, y1=label.y0 - 1)
    else:
        bottom = min([edge, *(wall.y0 - 1 for wall in walls if wall.y1 > label.y1)])
        room = reach._replace(y0=label.y1 + 1, y1=bottom)
    filled = sum(map(room.holds, sheet.cells)) > 1
    return room if room.height > (1.8 if filled else 4.5) * sheet.body.size else None


def _choose(each: Float, taken: list[Rect], leaning: int) -> Rect | None:
    """Pick the area above or below the caption. A positive `below_bias` favours below."""
    above, below = (_room(each, side, taken) for side in (ABOVE, BELOW)) if taken else each.rooms
    if each.kind == "listing":
        return below
    if each.kind == "table":
        (upper, up), (lower, down) = _cells(each, above, ABOVE), _cells(each, below, BELOW)
        if upper and lower:
            return lower if leaning > 0 or (leaning == 0 and down <= up) else upper
        if upper or lower:
            return upper or lower
        room = below if leaning >= 0 else above  # it may hold a picture of a table
        return room if room and not any(map(room.holds, each.sheet.doubtful)) else None
    return (below or above) if leaning > 0 else (above or below)


def _cells(each: Float, room: Rect | None, side: int) -> tuple[Rect | None, float]:
    """Return the part of `room` that table rows fill, and their distance from the caption."""
    if room is None:
        return None, 0
    size, sign = each.sheet.body.size, 1 if side == BELOW else -1
    start = sign * (room.y0 if side == BELOW else room.y1)
    rows = sorted(
        (min(sign * r.y0, sign * r.y1), max(sign * r.y0, sign * r.y1), r in each.sheet.doubtful)
        for r in each.sheet.cells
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
    sheet, band = each.sheet, around([area, each.label])
    left, right = min(area.x0, sheet.frame.columns[0][0]), max(area.x1, sheet.frame.columns[-1][1])
    for other in (other.area for other in page if other is not each):
        if other and other.shares_y(band) and not other.shares_x(area):
            if other.x0 < area.x0:
                left = max(left, (other.x1 + area.x0) / 2)
            else:
                right = min(right, (area.x1 + other.x0) / 2)
    own = sheet.frame.column_of(area)
    for wall in (*sheet.running, *sheet.footnotes):
        if wall in sheet.doubtful and each.kind == "table" and own[0] < wall.x0 < own[1]:
            continue
        if wall.shares_y(band) and not wall.shares_x(area):
            column = sheet.frame.column_of(wall)
            x0, x1 = (wall.x0, wall.x1) if column[0] < own[1] and own[0] < column[1] else column
            if wall.x0 < area.x0:
                left = max(left, min(area.x0, x1 + 4))
            else:
                right = min(right, max(area.x1, x0 - 4))
    return area._replace(x0=left, x1=right)
