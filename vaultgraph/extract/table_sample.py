"""Turns the rows of a CSV file or worksheet into a header and a sample of limited size."""

import re
from collections import Counter
from dataclasses import dataclass

from vaultgraph.extract.html.inline import Inline, pipe_table
from vaultgraph.facts import Block
from vaultgraph.text.normalize import clean, counted, one_line, shorten
from vaultgraph.text.secrets.mask import MASK

SAMPLE_ROWS = 50
SAMPLE_COLUMNS = 20
# Enough for the sample, its header and any title rows.
ROWS_NEEDED = SAMPLE_ROWS + 20

_MOST_NAMES = 500
_CELL_LENGTH = 300
# Browsers and password managers export their stores as CSV.
_CREDENTIAL = re.compile(
    r"(?:.*[ _-])?(?:pass(?:word|wort|wd|phrase|code)|pwd|secret|t?otp(?:auth)?"
    r"|(?:api|access|private|secret)[ _-]?(?:key|token))",
    re.IGNORECASE,
)

Row = tuple[int, list[str]]  # its number in the file, and its cells


@dataclass(frozen=True, slots=True)
class Sample:
    title: str
    blocks: tuple[Block, ...]
    size: str  # "1,204 rows and 7 columns; the first 50 rows are shown"


def markdown_table(rows: list[list[str]]) -> str:
    inline = Inline()
    return pipe_table([[inline.text(cell).replace("|", r"\|") for cell in row] for row in rows])


def sample_of(first_rows: list[Row], more_rows: int | None) -> Sample:
    """Sample `first_rows`, none of them blank. `more_rows` counts the rest; None if unknown."""
    margin = min(next((n for n, c in enumerate(row) if c.strip()), 0) for _, row in first_rows)
    rows = [(number, _tidied(row[margin:])) for number, row in first_rows]
    start = _header_position([row for _, row in rows])
    above = [
        Block("prose", " ".join(filter(None, row)), f"L{number}") for number, row in rows[:start]
    ]
    (line, header), body = rows[start], [row for _, row in rows[start + 1 :]]
    shown = [_masked(header, row) for row in body[:SAMPLE_ROWS]]
    table = markdown_table([row[:SAMPLE_COLUMNS] for row in (header, *shown)])
    # Markdown adds a rule under the header, so start one line up to keep the rows' numbers.
    blocks = [*above, Block("markdown", table, f"L{max(1, line - 1)}")]
    if names := ", ".join(filter(None, header[SAMPLE_COLUMNS:_MOST_NAMES])):
        blocks.append(Block("prose", f"Further columns: {names}", f"L{line}"))
    count = len(body) + (more_rows or 0)
    columns = counted(max(len(row) for _, row in rows[start:]), "column")
    size = f"{'Over ' * (more_rows is None)}{counted(count, 'row')} and {columns}"
    size += f"; the first {SAMPLE_ROWS} rows are shown." if count > SAMPLE_ROWS else "."
    is_titled = above and len(rows[0][1]) == 1 and len(above[0].text) < 120
    title = above[0].text if is_titled and above[0].text[:1].isalpha() else ""
    return Sample(title, tuple(block for block in blocks if block.text), size)


def _tidied(row: list[str]) -> list[str]:
    cells = [one_line(clean(cell)) for cell in row]
    while len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [c if len(c) <= _CELL_LENGTH else f"{shorten(c, _CELL_LENGTH)} …" for c in cells]


def _header_position(rows: list[list[str]]) -> int:
    """Find the header: the first row about as full as most. Titles and remarks may precede it."""
    filled = [sum(map(bool, row)) for row in rows]
    counts = Counter(count for count in filled if count > 1)
    usual = max(counts, key=lambda count: (counts[count], count), default=0)
    fitting = (n for n, count in enumerate(filled[:20]) if 2 * count > usual)
    return next(fitting, 0)


def _masked(header: list[str], row: list[str]) -> list[str]:
    hidden = {n for n, name in enumerate(header[:SAMPLE_COLUMNS]) if _CREDENTIAL.fullmatch(name)}
    return [MASK if cell and n in hidden else cell for n, cell in enumerate(row)]
