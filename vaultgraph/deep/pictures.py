"""Prepares a picture for a model: upright, within the API's limits, and without metadata."""

import hashlib
import io
import math
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from vaultgraph.errors import Unreadable

# The largest size that every vision model accepts without scaling it down again.
LONGEST_EDGE = 1568
MOST_PIXELS = 1_150_000
_MOST_BYTES = 1_500_000
_MOST_STRIPS = 8
_OVERLAP = 0.04


class TaskPicture(Struct, frozen=True):
    path: str
    sha256: str
    strips: int
    # OCR has already read it for its note, and found no credential.
    is_screened: bool


class Encoded(NamedTuple):
    media_type: str
    data: bytes


def strips_for(width: int, height: int) -> int:
    """Return how many strips to cut a picture into, as a long one is illegible when scaled."""
    short, long = sorted((max(1, width), height))
    if long <= LONGEST_EDGE or long < 2.5 * short:
        return 1
    return min(_MOST_STRIPS, math.ceil(long / max(2 * short, LONGEST_EDGE)))


def prepare(file: TaskPicture) -> list[Encoded]:
    """Encode the picture's strips, choosing the format from its bytes and not its file name."""
    from PIL import Image

    from vaultgraph.extract.image import pixels

    try:
        data = Path(file.path).read_bytes()
    except OSError as error:
        raise Unreadable(error.strerror or str(error)) from error
    if hashlib.sha256(data).hexdigest() != file.sha256:  # so it was not screened for secrets
        raise Unreadable("it has changed since the build")
    picture = pixels.load(data, for_reading=True)
    whole, encoded = pixels.opaque(picture.image), []
    count, long = strips_for(picture.width, picture.height), max(whole.size)
    for number in range(count):
        start = max(0, int(long * (number - _OVERLAP) / count))
        end = min(long, math.ceil(long * (number + 1 + _OVERLAP) / count))
        is_tall = whole.height == long
        strip = whole.crop(
            (0, start, whole.width, end) if is_tall else (start, 0, end, whole.height)
        )
        width, height = strip.size
        scale = min(1, LONGEST_EDGE / max(width, height), (MOST_PIXELS / (width * height)) ** 0.5)
        size = (max(1, int(width * scale)), max(1, int(height * scale)))
        strip = strip.resize(size, Image.Resampling.LANCZOS)
        strip.info.clear()
        for format in ("JPEG",) if picture.suffix in (".jpg", ".heic") else ("PNG", "JPEG"):
            strip.save(buffer := io.BytesIO(), format, quality=88)
            if buffer.tell() <= _MOST_BYTES:
                break
        encoded.append(Encoded(f"image/{format.lower()}", buffer.getvalue()))
    return encoded
