"""Runs RapidOCR in bounded memory: finds lines on a scaled copy, and reads them one by one."""

import ctypes
import math
import os
import sys
from pathlib import Path
from typing import Any

from PIL import Image

from vaultgraph.extract.ocr.line import OcrLine

Point = tuple[float, float]

# The detector's memory grows with the pixels it is shown, and it misses very small print.
_MOST_PIXELS = 2_200_000
_LEAST_SIDE = 736
_MOST_ZOOM = 3
_GRID = 32  # it takes sides that are multiples of this
_LINE_HEIGHT = 48  # what the recogniser takes
_LONGEST_LINE = 6000
_SURE = 0.9
_LEGIBLE = 0.5


class RapidReader:
    def __init__(self) -> None:
        # Read once, when onnxruntime is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import rapidocr

        # Given no path, RapidOCR downloads any model that is missing or differs from its list.
        models = Path(rapidocr.__file__).parent / "models"
        self._engine: Any = rapidocr.RapidOCR(
            params={
                "Global.log_level": "critical",
                "Global.use_preprocess_img": False,
                "Global.use_vertical_padding": False,
                "Det.limit_type": "max",
                "Det.limit_side_len": _MOST_PIXELS,
                "Det.model_path": _bundled(models, "det"),
                "Cls.model_path": _bundled(models, "cls"),
                "Rec.model_path": _bundled(models, "rec"),
            }
        )

    def read(self, image: Image.Image) -> list[OcrLine]:
        lines = [self._read_line(image, corners) for corners in self._detect(image)]
        _release_memory()
        return [line for line in lines if line.confidence >= _LEGIBLE]

    def _detect(self, image: Image.Image) -> list[list[Point]]:
        """Return the corners of each line, clockwise from the top left."""
        zoom = min(_MOST_ZOOM, max(1, _LEAST_SIDE / min(image.size)))
        zoom = min(zoom, math.sqrt(_MOST_PIXELS / (image.width * image.height)))
        width, height = (max(1, round(side * zoom / _GRID)) * _GRID for side in image.size)
        width = min(width, _MOST_PIXELS // height)
        scaled = image.resize((width, height), Image.Resampling.BICUBIC)
        boxes = self._engine(scaled, use_det=True, use_cls=False, use_rec=False)
        if getattr(boxes, "boxes", None) is None:
            return []
        across, down = image.width / width, image.height / height
        return [[(x * across, y * down) for x, y in box] for box in boxes.boxes.tolist()]

    def _read_line(self, image: Image.Image, corners: list[Point]) -> OcrLine:
        # The quarter turns to try. RapidOCR's own classifier flips some upright lines, so
        # the recogniser's confidence decides which way is up.
        upright = math.dist(corners[0], corners[3]) < 1.5 * math.dist(corners[0], corners[1])
        turns = (0, 2) if upright else (3, 1, 0)
        readings: list[OcrLine] = []
        for turn in turns:
            readings.append(self._recognise(image, corners[turn:] + corners[:turn]))
            if upright and readings[0].confidence >= _SURE:
                break
        return max(readings, key=_reading_score)

    def _recognise(self, image: Image.Image, corners: list[Point]) -> OcrLine:
        start, end, _, below = corners
        length, thickness = max(1, math.dist(start, end)), max(1, math.dist(start, below))
        size = (math.ceil(length), math.ceil(thickness))
        outline = [value for index in (0, 3, 2, 1) for value in corners[index]]
        strip = image.transform(size, Image.Transform.QUAD, outline, Image.Resampling.BICUBIC)
        width = min(_LONGEST_LINE, math.ceil(length * _LINE_HEIGHT / thickness))
        strip = strip.resize((width, _LINE_HEIGHT), Image.Resampling.BICUBIC)
        result = self._engine(strip, use_det=False, use_cls=False, use_rec=True)
        text, confidence = (result.txts[0], result.scores[0]) if result.txts else ("", 0)
        xs, ys = zip(*corners, strict=True)
        angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
        box = min(xs), min(ys), max(xs), max(ys)
        return OcrLine(text, *box, float(confidence), angle, thickness)


def _reading_score(line: OcrLine) -> float:
    """Return the confidence, with a bonus for upright and for longer readings."""
    return line.confidence + 0.1 * (abs(line.angle) < 45) + 0.04 * min(len(line.text), 5)


def _release_memory() -> None:
    """Return freed buffers to the system, since glibc would keep them and memory would grow."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _bundled(models: Path, task: str) -> str:
    found = sorted(models.glob(f"*_{task}*.onnx"))
    if not found:
        raise FileNotFoundError(f"its {task} model is missing from {models}")
    return str(found[-1])
