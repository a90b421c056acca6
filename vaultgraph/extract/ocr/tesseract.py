"""Runs the `tesseract` program, on machines where RapidOCR does not run."""

import io
import math
import subprocess
from collections.abc import Iterator
from itertools import groupby
from statistics import fmean

from PIL import Image

from vaultgraph.errors import Unreadable
from vaultgraph.extract.ocr.line import OcrLine
from vaultgraph.text.normalize import one_line

_PIXELS = 8_000_000  # it is made for scans, and reads a screenshot better when that is enlarged
_SECONDS = 120
_LEGIBLE = 0.5


def read(image: Image.Image) -> list[OcrLine]:
    zoom = min(2, math.sqrt(_PIXELS / (image.width * image.height)))
    size = (math.ceil(image.width * zoom), math.ceil(image.height * zoom))
    picture = io.BytesIO()
    image.convert("L").resize(size, Image.Resampling.BICUBIC).save(picture, "PNG", compress_level=1)
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "tsv"],
            input=picture.getvalue(),
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreadable(f"tesseract did not finish: {error}") from error
    if done.returncode:
        raise Unreadable(f"tesseract failed: {one_line(done.stderr.decode(errors='replace'))}")
    lines = lines_of(done.stdout.decode(errors="replace"), zoom)
    return [line for line in lines if line.confidence >= _LEGIBLE]


def lines_of(table: str, zoom: float) -> Iterator[OcrLine]:
    """Group Tesseract's table of words into lines, split at wide gaps as RapidOCR does."""
    rows = (row.split("\t") for row in table.splitlines()[1:])
    words = (row for row in rows if len(row) == 12 and row[11].strip())
    for _, line in groupby(words, key=lambda row: row[1:5]):
        run: list[OcrLine] = []
        for row in line:
            x, y, width, height = (int(value) / zoom for value in row[6:10])
            if run and x - run[-1].x1 > 2 * max(height, run[-1].y1 - run[-1].y0):
                yield _joined(run)
                run = []
            run.append(OcrLine(row[11], x, y, x + width, y + height, float(row[10]) / 100))
        yield _joined(run)


def _joined(words: list[OcrLine]) -> OcrLine:
    top, bottom = min(word.y0 for word in words), max(word.y1 for word in words)
    margin = (bottom - top) / 5  # RapidOCR's boxes have about this much
    text = " ".join(word.text for word in words)
    confidence = fmean(word.confidence for word in words)
    return OcrLine(text, words[0].x0, top - margin, words[-1].x1, bottom + margin, confidence)
