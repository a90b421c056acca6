"""Sorts a page's boxes into reading order: down each column, and around boxes that span them."""

from vaultgraph.extract.pdf.layout import Box


def reading_order(boxes: list[Box]) -> list[Box]:
    if len(boxes) < 2:
        return boxes
    gutter = _gutter(boxes)
    if gutter is None:
        return _downwards(boxes)
    ordered: list[Box] = []
    for section in _sections(_bands(boxes), gutter):
        left = [box for box in section if box.x0 < gutter]
        right = [box for box in section if box.x0 >= gutter]
        if any(_spans(box, gutter) for box in section):
            ordered += reading_order(section) if len(section) < len(boxes) else _as_drawn(section)
        elif any(map(_is_text, left)) and any(map(_is_text, right)):
            ordered += reading_order(left) + reading_order(right)
        else:
            ordered += _downwards(section)
    return ordered


def _is_text(box: Box) -> bool:
    """Whether the box is wide enough to be column text, rather than a label or a table cell."""
    return box.x1 - box.x0 > 8 * box.lines[0].size and box.lines[0].maths < 0.4


def _spans(box: Box, gutter: float) -> bool:
    return box.x0 < gutter < box.x1 - 0.5 * box.lines[0].size


def _gutter(boxes: list[Box]) -> float | None:
    """Return the x of the gap between columns: the one with the most text on both sides."""
    text = [(box.x0, box.x1, box.top, box.bottom) for box in boxes if _is_text(box)]
    best, most = None, 0.0
    for x in sorted({int(x0) - 2 for x0, _, _, _ in text}):
        left = [(top, bottom) for x0, x1, top, bottom in text if x0 < x and x1 <= x + 4]
        right = [(top, bottom) for x0, _, top, bottom in text if x0 >= x]
        if left and right and left[0][0] < max(b for _, b in right):
            beside = min(sum(b - t for t, b in left), sum(b - t for t, b in right))
            if beside > most:
                best, most = x, beside
    if best is None:
        return None
    # Labels and headings may hang to the left of the column's text.
    edge = max(x1 for x0, x1, _, _ in text if x0 < best and x1 <= best + 4)
    return min(best, max((edge + best) / 2, best - 30))


def _bands(boxes: list[Box]) -> list[list[Box]]:
    """Group the boxes into horizontal bands, with a blank gap across the page between bands."""
    bands: list[list[Box]] = []
    bottom = 0.0
    for box in sorted(boxes, key=lambda box: box.top):
        if not bands or box.top > bottom:
            bands.append([])
            bottom = box.bottom
        bands[-1].append(box)
        bottom = max(bottom, box.bottom)
    return bands


def _sections(bands: list[list[Box]], gutter: float) -> list[list[Box]]:
    """Merge consecutive bands that leave the gutter free. A band that spans it stays alone."""
    sections: list[list[Box]] = []
    is_open = False
    for index, band in enumerate(bands):
        free = not any(_spans(box, gutter) for box in band)
        if free and is_open and not _starts_afresh(sections[-1], bands[index:], gutter):
            sections[-1] += band
        else:
            sections.append(list(band))
        is_open = free
    return sections


def _starts_afresh(above: list[Box], below: list[list[Box]], gutter: float) -> bool:
    """Whether the columns end at a gap and start again, as they may for a reference list."""
    gap = below[0][0].top - max(box.bottom for box in above)
    if gap < 2 * below[0][0].lines[0].size:
        return False
    later = (box for band in below for box in band)
    left = [box.lines[0].drawn for box in later if box.x0 < gutter and _is_text(box)]
    right = [box.lines[-1].drawn for box in above if box.x0 >= gutter]
    return bool(left and right) and max(right) < min(left)


def _downwards(boxes: list[Box]) -> list[Box]:
    return [box for band in _bands(boxes) for box in _as_drawn(band)]


def _as_drawn(boxes: list[Box]) -> list[Box]:
    """Sort by drawing order, the best guess where no straight cut separates the boxes."""
    return sorted(boxes, key=lambda box: box.lines[0].drawn)
