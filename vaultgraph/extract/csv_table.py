"""Reads delimited text: as tweets if the rows are tweets, and otherwise as a sample table."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.options import Options
from vaultgraph.extract.table_sample import ROWS_NEEDED, Row, sample_of
from vaultgraph.extract.tweets import archive
from vaultgraph.extract.tweets import reader as tweets
from vaultgraph.extract.tweets.fields import PRIVATE
from vaultgraph.facts import Block, Facts, Item
from vaultgraph.text.normalize import fold

# The first wins a tie. Semicolon precedes comma, which may then be a decimal mark.
_DELIMITERS = "\t;,|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_HEAD = 2_000_000


def extract(data: bytes, options: Options) -> Facts:
    with suppress(Unsupported):
        return tweets.extract(data, replace(options, dialect="csv"))
    text = decode(data)
    if archive.is_archive(text):
        raise Unsupported(archive.PRIVATE_PART)
    head = text[:_HEAD]
    hint = _EXCEL_HINT.match(head)
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda each: _regularity(head, each))
    rows = _rows("\n" + text[hint.end() :] if hint else text, delimiter)
    first = list(islice(rows, ROWS_NEEDED))
    if not first:
        raise Unreadable("it is empty")
    if {"senderid", "recipientid"} <= PRIVATE.intersection(map(fold, first[0][1])):
        raise Unsupported("it holds direct messages, which are never read")
    sample = sample_of(first, sum(1 for _ in rows))
    summary = (Block("prose", sample.size),)
    item = Item("document", title=sample.title, place="L1", summary=summary, text=sample.blocks)
    return Facts((item,), _quoting_fault(head, delimiter, whole=len(text) <= _HEAD))


def _reader(text: str, delimiter: str, strict: bool = False) -> Any:
    csv.field_size_limit(2**31 - 1)
    # `io.StringIO` would hold the text again, at four bytes a character.
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    rows, line = _reader(text, delimiter), 1
    try:
        for row in rows:
            if any(map(str.strip, row)):
                yield line, row
            line = rows.line_num + 1
    except (csv.Error, ValueError) as error:
        raise Unreadable(f"line {line} is not valid CSV") from error


def _regularity(head: str, delimiter: str) -> int:
    """Count the first rows that this delimiter splits into the most common number of cells."""
    rows = islice(_rows(head, delimiter), ROWS_NEEDED)
    return max(Counter(len(row) for _, row in rows if len(row) > 1).values(), default=0)


def _quoting_fault(head: str, delimiter: str, whole: bool) -> tuple[str, ...]:
    rows, line = _reader(head, delimiter, strict=True), 1
    try:
        for _ in rows:
            line = rows.line_num + 1
    except csv.Error:
        if rows.line_num > line and (whole or rows.line_num <= head.count("\n")):
            return (f"line {line}: a quotation mark is not closed, so rows may have run together",)
    return ()
