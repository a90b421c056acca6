"""Parses a tweet's date from the many formats that exporters use."""

import re
from datetime import UTC, date, datetime, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>20\d\d)"
_SPELLINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b{_MONTH} {_DAY},? (?:[\d:]{{8}} \S+ )?{_YEAR}",
        rf"\b{_DAY}[ -]{_MONTH}[ ,-]+(?P<year>(?:20)?\d\d)\b",
        rf"\b{_YEAR}[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)",
        r"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>(?:20)?\d\d)\b",
    )
]
_EITHER_ORDER = re.compile(r"\b(\d\d?)[/-](\d\d?)[/-]((?:20)?\d\d)\b")
_UNIX = re.compile(r"(1\d{9})(?:\d{3})?(?:\.\d+)?")
_SERIAL = re.compile(r"([345]\d{4})(?:[.,]\d+)?")  # a spreadsheet's count of days


def day_of(written: str) -> str:
    """Return YYYY-MM-DD, in UTC if a zone is given. Empty if invalid or ambiguous: 01/02/2024."""
    try:
        day = _parse(written.strip())
    except (ValueError, OverflowError):
        return ""
    return day.isoformat() if day else ""


def _parse(written: str) -> date | None:
    if match := _UNIX.fullmatch(written):
        return datetime.fromtimestamp(int(match[1]), UTC).date()
    if match := _SERIAL.fullmatch(written):
        return date(1899, 12, 30) + timedelta(int(match[1]))
    if written.startswith("20"):
        try:
            moment = datetime.fromisoformat(written)
            return (moment.astimezone(UTC) if moment.tzinfo else moment).date()
        except ValueError:
            pass
    for spelling in _SPELLINGS:
        if match := spelling.search(written):
            month = match["month"].lower()
            number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
            return date(2000 + int(match["year"][-2:]), number, int(match["day"]))
    if match := _EITHER_ORDER.search(written):
        low, high = sorted((int(match[1]), int(match[2])))
        if high > 12 or low == high:
            return date(2000 + int(match[3][-2:]), low, high)
    return None
