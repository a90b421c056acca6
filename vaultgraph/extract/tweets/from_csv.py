"""Reads tweets from a table that has one in each row."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from vaultgraph.extract.tweets import fields
from vaultgraph.extract.tweets.fields import TweetRecord
from vaultgraph.extract.tweets.records import RecordReader, is_tweet
from vaultgraph.extract.tweets.tweet import STATUS, Reading, on_lines
from vaultgraph.text.normalize import fold

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20  # rows; a title may stand above it
_SAMPLE = 100_000
_KNOWN = frozenset(fields.ID + fields.URL + fields.TEXT + fields.HANDLE + fields.DATE)
_SOME_ADDRESS = re.compile(r"\.com/[\w/#!]+/status", re.IGNORECASE)


def read(text: str) -> Reading:
    found = _find_header(text[:_SAMPLE])
    if not found:
        return [], []
    delimiter, header_line, header = found
    if fields.SIGNS.isdisjoint(header) and "tweet" not in header and not _may_hold_tweets(text):
        return [], []
    records, ragged, foreign = [], [], []
    for line, row in _rows(text, delimiter, header_line, len(header)):
        if row is None:
            ragged.append(line)
        elif any(map(str.strip, row)) and [fold(cell) for cell in row[:3]] != header[:3]:
            record = _record(header, row)
            if is_tweet(record):
                records.append((line, record))
            else:
                foreign.append(line)
    long_ids = [number for _, record in records if len(number := record.id(*fields.ID)) > 16]
    # Spreadsheets zero all digits after the 15th. Few real ids end so, but all rounded ones do.
    reader = RecordReader(rounded_ids=2 * sum(not int(n[15:]) for n in long_ids) > len(long_ids))
    for line, record in records:
        reader.add(record, line)
    warnings = on_lines(ragged, "the row's cells do not fit the header, so it was left out")
    warnings += on_lines(foreign, "not a tweet, so it was left out")
    return reader.tweets, warnings + reader.warnings()


def _may_hold_tweets(text: str) -> bool:
    return bool(_SOME_ADDRESS.search(text) or re.search(r"\d{17}", text[:_SAMPLE]))


def _find_header(sample: str) -> tuple[str, int, list[str]] | None:
    """Return the delimiter, last line and folded cells of the row with most known column names."""
    best, most = None, 1
    for delimiter in _DELIMITERS:
        rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
        for row in islice(rows, _HEADER_WITHIN):
            names = [fold(cell) for cell in row]
            known = len(_KNOWN.intersection(names))
            if known > most and not set(names).isdisjoint(fields.TEXT):
                best, most = (delimiter, rows.line_num, names), known
    return best


def _rows(
    text: str, delimiter: str, after: int, width: int
) -> Iterator[tuple[int, list[str] | None]]:
    """Yield (first line, cells) for each row below the header. The cells are None if malformed."""
    lines = io.StringIO(text).readlines()
    while after < len(lines):
        row, length = _row_at(lines, after, delimiter, strict=True)
        if row is None:
            # A stray quotation mark must not swallow the rows below it.
            row, length = _row_at(lines, after, delimiter, strict=False)
            if length > 1 or (row and len(row) != width):
                row, length = None, 1
        yield after + 1, None if row and any(map(str.strip, row[width:])) else row
        after += length


def _row_at(
    lines: list[str], start: int, delimiter: str, strict: bool
) -> tuple[list[str] | None, int]:
    following = (lines[index] for index in range(start, len(lines)))
    rows = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        return next(rows), rows.line_num
    except csv.Error:
        return None, 1


def _record(header: list[str], row: list[str]) -> TweetRecord:
    # Of two columns with one name, the first counts.
    cells = dict(reversed(list(zip(header, row, strict=False))))
    if not any(name in cells for name in fields.URL):
        # The column has a name that we do not know, perhaps in another language.
        unknown = (cell for name, cell in cells.items() if not re.search("quot|repl|text", name))
        cells["url"] = next((cell for cell in unknown if STATUS.fullmatch(cell)), "")
    return TweetRecord(cells)
