"""Cleans up the invisible text layer that a scanner puts over its image of a page."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from vaultgraph.extract.pdf.layout import Raw

_SPECKS = " _|\\~"
_COLUMN = 6  # this many lines with the same left edge make a column


def normalized_lines(lines: list[Raw]) -> Iterator[Raw]:
    """Give each line one font size, and split lines that run across the gap between columns.

    The scanner scales each word to cover its image, so sizes jump from word to word.
    """
    rows = [[span for span in line["spans"] if span["text"].strip(_SPECKS)] for line in lines]
    starts = Counter(_left(row[0]) for row in rows if row)
    starts.update(_left(b) for row in rows for a, b in pairwise(row) if _gap(a, b) > 0.8)
    for line, row in zip(lines, rows, strict=True):
        words = row[:1]
        for before, word in pairwise(row):
            aligned = sum(starts[_left(word) + step] for step in (-1, 0, 1)) >= _COLUMN
            if aligned and _gap(before, word) > 0.8:
                yield _joined(line, words)
                words = []
            words.append(word)
        if words:
            yield _joined(line, words)


def _left(word: Raw) -> int:
    return round(float(word["bbox"][0]))


def _gap(before: Raw, word: Raw) -> float:
    """Return the space between two words, as a multiple of their font size."""
    return float((word["bbox"][0] - before["bbox"][2]) / max(before["size"], word["size"], 1))


def _joined(line: Raw, words: list[Raw]) -> Raw:
    length = sum(len(word["text"]) for word in words)
    size = sum(word["size"] * len(word["text"]) for word in words) / length
    spaced = (" " * (_gap(a, b) > 0.02) + b["text"] for a, b in pairwise(words))
    text = (words[0]["text"] + "".join(spaced)).strip(_SPECKS)
    x0, y0, x1, y1 = zip(*(word["bbox"] for word in words), strict=True)
    box = min(x0), min(y0), max(x1), max(y1)
    return line | {"spans": [words[0] | {"text": text, "size": size, "bbox": box}], "bbox": box}
