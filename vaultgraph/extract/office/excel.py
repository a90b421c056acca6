"""Reads the header and a sample of each sheet of an Excel workbook. A place is a row number."""

import warnings
from dataclasses import replace
from datetime import datetime, time
from typing import Any

from vaultgraph.errors import Unsupported
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.extract.office.properties import read_properties
from vaultgraph.extract.options import Options
from vaultgraph.extract.table_sample import ROWS_NEEDED, Row, Sample, sample_of
from vaultgraph.facts import Block, Facts
from vaultgraph.text.normalize import clean, one_line

_ROWS_SEARCHED = 5000


def read(archive: ZipArchive, options: Options) -> Facts:
    from openpyxl import load_workbook

    count = sum(name.startswith("xl/worksheets/sheet") for name in archive.names)
    options.limits.check("pages", count, f"it has {count:,} sheets")
    blocks: list[Block] = []
    titles = []
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it drops
        book = load_workbook(archive.vetted(), read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible" and (sample := _sample(sheet)):
                titles.append(sample.title)
                blocks.append(Block("heading", one_line(clean(sheet.title)), "L1", level=1))
                blocks += Block("aside", sample.size, "L1"), *sample.blocks
    if not blocks:
        raise Unsupported("its sheets are empty")
    item = read_properties(archive, options.limits)
    title = item.title or (titles[0] if len(titles) == 1 else "")
    return Facts((replace(item, title=title, place="L1", text=tuple(blocks)),))


def _sample(sheet: Any) -> Sample | None:
    claimed = sheet.max_row or 0
    sheet.reset_dimensions()  # some programs write "A1", whatever the sheet holds
    rows: list[Row] = []
    more: int | None = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > _ROWS_SEARCHED:
            beyond = claimed - _ROWS_SEARCHED
            more = (more or 0) + beyond if beyond > 0 else None
            more = more if len(rows) == ROWS_NEEDED else 0
            break
        if not any(cell.value is not None and str(cell.value).strip() for cell in cells):
            continue
        if len(rows) < ROWS_NEEDED:
            rows.append((number, list(map(_shown, cells))))
        else:
            more = (more or 0) + 1
    return sample_of(rows, more) if rows else None


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return f"{value * 100:.12g}%" if cell.number_format.endswith("%") else f"{value:.15g}"
    return "" if value is None else str(value)
