"""Our marked section in a file such as CLAUDE.md. Every other byte stays as it is."""

import re
from pathlib import Path

from vaultgraph.errors import VaultgraphError

_BEGIN, _END = "<!-- vaultgraph:begin -->", "<!-- vaultgraph:end -->"
_MARKER = re.compile(
    r"(?:^|(?<=\ufeff))<!-- vaultgraph:(begin|end) -->(?=[ \t]*\r?$)", re.MULTILINE
)


def with_section(path: Path, text: str, body: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    section = f"{_BEGIN}\n{body.strip()}\n{_END}".replace("\n", newline)
    if span := _span(path, text):
        return text[: span[0]] + section + text[span[1] :]
    if not text:
        return section + newline
    # The file ends as it did, with a line end or without, so that removal is exact.
    return text + (newline + section + newline if text[-1] == "\n" else newline * 2 + section)


def without_section(path: Path, text: str) -> str:
    span = _span(path, text)
    if span is None:
        return text
    before, after = text[: span[0]], text[span[1] :]
    if not after:
        return re.sub(r"(?:\r?\n){1,2}\Z", "", before)
    return re.sub(r"(?<=\n)\r?\n\Z", "", before) + re.sub(r"\A[ \t]*\r?\n", "", after)


def _span(path: Path, text: str) -> tuple[int, int] | None:
    markers = list(_MARKER.finditer(text))
    if markers and [marker[1] for marker in markers] != ["begin", "end"]:
        raise VaultgraphError(
            f"{path} must have one line {_BEGIN} and then one line {_END}, or neither. "
            "Nothing was changed."
        )
    return (markers[0].start(), markers[1].end()) if markers else None
