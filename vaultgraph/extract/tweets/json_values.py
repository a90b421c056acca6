"""Reads the top-level values of JSON or JSON Lines, and carries on after damaged ones."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_DECODER = json.JSONDecoder(strict=False)
_VALUE_START = re.compile(r"[^\s,;\[\]]")
_NEXT_OBJECT = re.compile(r"[\n\[,][ \t]*(?=\{)")
_MOST_DAMAGE = 1000  # each error costs a pass over the text before it


@dataclass(frozen=True, slots=True)
class JsonValue:
    line: int
    source: str
    value: Any  # None where the text is damaged


def entries(text: str, position: int = 0) -> Iterator[JsonValue]:
    """Yield each top-level value or array element, with only one in memory at a time."""
    line, counted, failures, damaged_until = 1, 0, 0, -1
    while start := _VALUE_START.search(text, position):
        position = start.start()
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, end = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            if position > damaged_until or text[position - 1] == "\n":
                yield JsonValue(line, "", None)
            damaged_until = max(damaged_until, getattr(error, "pos", position))
            failures += 1
            resume = _NEXT_OBJECT.search(text, position)
            if not resume or failures > _MOST_DAMAGE:
                return
            position = resume.end()
        else:
            if value is not None:
                yield JsonValue(line, text[position:end], value)
            position = end
