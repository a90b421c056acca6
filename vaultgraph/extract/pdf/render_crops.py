"""Draws the figures, tables and equations of a PDF as pictures.

Each area was estimated from the text, so it is trimmed or widened to fit what is drawn.
"""

import io
from collections.abc import Iterator, Sequence
from itertools import groupby

import pymupdf
from PIL import Image, ImageOps

from vaultgraph.errors import Unreadable
from vaultgraph.extract.crop_request import CropRequest
from vaultgraph.extract.pdf.open_file import DAMAGE, opened
from vaultgraph.limits import Limits

_ZOOM = 1.8  # print then comes out a little larger than a note's text
_LONGEST_SIDE = 1600  # pixels
# How far an edge may move out so as not to cut through anything, in points.
_SLACK_X, _SLACK_Y = 70, 4
_PALE = 190
_INK = [255 * (shade < 243) for shade in range(256)]


def render_crops(data: bytes, crops: Sequence[CropRequest], limits: Limits) -> Iterator[bytes]:
    with opened(data) as document:
        for number, run in groupby(crops, lambda crop: crop.page):
            try:
                page = document[number - 1].get_displaylist(annots=False)
                images = [_crop(page, crop.area) for crop in run]
            except DAMAGE as error:
                raise Unreadable(f"page {number} cannot be drawn") from error
            for image in images:
                file = io.BytesIO()
                image.save(file, "WEBP", quality=75, method=2)
                yield file.getvalue()


def _crop(page: pymupdf.DisplayList, area: tuple[int, ...]) -> Image.Image:
    x0, y0, x1, y1, turn = area
    upright = pymupdf.Matrix(turn)
    corner = (page.rect * upright).top_left
    upright *= pymupdf.Matrix(1, 0, 0, 1, -corner.x, -corner.y)
    zoom = min(_ZOOM, _LONGEST_SIDE / max(x1 - x0, y1 - y0, 1))
    wider = pymupdf.Rect(x0 - _SLACK_X, y0 - _SLACK_Y, x1 + _SLACK_X, y1 + _SLACK_Y)
    pixels = page.get_pixmap(
        matrix=upright * pymupdf.Matrix(zoom, zoom), clip=wider * ~upright, alpha=False
    )
    if not pixels.w or not pixels.h:
        return Image.new("RGB", (1, 1), "white")
    image = Image.frombytes("RGB", (pixels.w, pixels.h), pixels.samples)
    ink = image.convert("L").point(_INK)
    left, right = (min(pixels.w, max(0, round(x * zoom) - pixels.x)) for x in (x0, x1))
    top, bottom = (min(pixels.h, max(0, round(y * zoom) - pixels.y)) for y in (y0, y1))
    top, bottom = _clear_of(ink.crop((left, 0, right, pixels.h)).getprojection()[1], top, bottom)
    columns = ink.crop((0, top, pixels.w, bottom)).getprojection()[0]
    left, right = _clear_of(columns, left, right, gap=round(3 * zoom))
    box = (left, top, right, bottom)
    inked = ink.crop(box).getbbox()
    # A manuscript lists its captions apart from the figures, with at most a watermark between.
    if inked is None or not any(image.crop(box).convert("L").histogram()[:_PALE]):
        return Image.new("RGB", (1, 1), "white")
    return ImageOps.expand(image.crop(box).crop(inked), 8, "white")


def _clear_of(inked: Sequence[int], start: int, end: int, gap: int = 1) -> tuple[int, int]:
    """Move each edge outwards to the next blank strip, if there is one."""
    line, blank = bytes(map(bool, inked)), bytes(gap)
    before, after = line.rfind(blank, 0, start + 1), line.find(blank, max(0, end - 1))
    return before if before >= 0 else start, after + 1 if after >= 0 else end
