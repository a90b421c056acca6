"""Names the part of a file that an extractor is to draw as a picture."""

from typing import NamedTuple


class CropRequest(NamedTuple):
    page: int
    area: tuple[int, ...] = ()  # as `Block.area`
