"""Estimates token counts, in the same way for every budget and cost estimate."""

import math


def tokens(text: str) -> int:
    """A token is counted as 4 ASCII characters or 1 other character."""
    plain = len(text.encode("ascii", "ignore"))
    return math.ceil(plain / 4) + len(text) - plain
