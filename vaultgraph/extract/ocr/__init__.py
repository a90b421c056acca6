"""Reads the lines of text in a picture, with RapidOCR or else Tesseract."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from vaultgraph.errors import VaultgraphError
from vaultgraph.extract.ocr.line import OcrLine
from vaultgraph.text.normalize import clean, one_line

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = ["OcrLine", "OcrUnavailable", "available", "read_lines"]

# A picture taller than this many widths is read in strips: shrunk to fit, it would be illegible.
_TALL = 2.5
_STRIP = 1.5  # widths
_OVERLAP = 0.2  # of a strip; a line of up to this height is whole in one of the two
_LEAST_STRIP = 1200  # pixels


class OcrUnavailable(VaultgraphError):
    """No OCR engine can be loaded."""


def available() -> bool:
    return _has_rapidocr() or bool(shutil.which("tesseract"))


def read_lines(image: "Image") -> list[OcrLine]:
    """Return the lines of an opaque picture from top to bottom, with boxes in its pixels."""
    read = _engine()
    lines: list[OcrLine] = []
    for top, bottom, first, last in _strips(*image.size):
        strip = image if bottom - top == image.height else image.crop((0, top, image.width, bottom))
        on_seam = [line for line in lines if line.y1 > top]
        for found in read(strip if strip.mode == "RGB" else strip.convert("RGB")):
            text = one_line(clean(found.text))
            line = replace(found, text=text, y0=top + found.y0, y1=top + found.y1)
            x, y = (line.x0 + line.x1) / 2, (line.y0 + line.y1) / 2
            known = any(seen.x0 < x < seen.x1 and seen.y0 < y < seen.y1 for seen in on_seam)
            if text and first <= y < last and not known:
                lines.append(line)
    return sorted(lines, key=lambda line: (line.y0, line.x0))


def _strips(width: int, height: int) -> Iterator[tuple[int, int, int, int]]:
    """Yield each strip's top and bottom, and the range of line centres that it keeps."""
    size = max(_LEAST_STRIP, round(width * _STRIP))
    if height <= max(size, width * _TALL):
        yield 0, height, 0, height
        return
    margin = round(size * _OVERLAP / 2)
    step = size - 2 * margin
    for first in range(0, height, step):
        # Two strips can place one line a few pixels apart, so their ranges overlap.
        top, bottom = max(0, first - margin), min(height, first + step + margin)
        yield top, bottom, first - margin // 4, first + step + margin // 4


def _has_rapidocr() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


@cache
def _engine() -> Callable[["Image"], list[OcrLine]]:
    problem = "RapidOCR is not installed"
    if _has_rapidocr():
        try:
            from vaultgraph.extract.ocr.rapid import RapidReader

            return RapidReader().read
        except (ImportError, OSError) as error:  # such as OpenCV without its system libraries
            problem = f"RapidOCR does not load ({one_line(str(error))})"
    if shutil.which("tesseract"):
        from vaultgraph.extract.ocr import tesseract

        return tesseract.read
    raise OcrUnavailable(f"{problem}, and tesseract is not on PATH")
