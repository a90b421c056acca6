"""Defines the line of text that every OCR engine returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class OcrLine:
    """A run of words with the upright box around it. Confidence goes from 0 to 1."""

    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    confidence: float = 1.0
    # The direction of writing, in degrees clockwise from left-to-right.
    angle: float = 0.0
    # The line's own height, which is less than its box's when it is tilted. 0 if not measured.
    thickness: float = 0.0
