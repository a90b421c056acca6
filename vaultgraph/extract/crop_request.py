"""Asking an extractor for pictures of a file instead of its text.

The request travels as the reader's dialect, so drawing gets the same workers and limits as reading.
"""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec


class CropRequest(NamedTuple):
    page: int
    area: tuple[int, ...] = ()  # as `Block.area`


def drawing_reader(reader: str, cuts: Iterable[CropRequest]) -> str:
    return f"{reader}:{msgspec.json.encode(list(cuts)).decode()}"


def cuts_in(dialect: str) -> list[CropRequest]:
    return msgspec.json.decode(dialect, type=list[CropRequest]) if dialect else []
