"""Parses authors' names and dates in the forms that documents and web pages use."""

import re
from datetime import datetime

from vaultgraph.facts import Value

_NUMERIC = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)")
_IN_WORDS = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")


def date_properties(written: str) -> dict[str, Value]:
    """Return `date` if the day is certain, else `year` if any. 03/04/2020 gives only a year."""
    numeric = _NUMERIC.match(written.strip())
    words = " ".join(re.findall(r"\d+|(?<!\d)\b[A-Za-z]+", written)[:3])
    attempts = [("-".join(numeric.groups()), "%Y-%m-%d")] if numeric else []
    for text, form in attempts + [(words, form) for form in _IN_WORDS]:
        try:
            return {"date": datetime.strptime(text, form).date().isoformat()}
        except ValueError:
            continue
    year = re.search(r"(?<!\d)(?:1[4-9]|20)\d\d(?!\d)", written)
    return {"year": int(year[0])} if year else {}


def split_names(written: str) -> list[str]:
    """Split "A B, C D and E F" or "B, A; D, C" into names, each with the given name first."""
    names = []
    for group in re.split(r";|,? (?:and|&) |[、，]", re.sub(r"^[Bb]y |\s*<.*?>", "", written)):
        parts = [part.strip() for part in group.split(",") if part.strip()]
        if len(parts) == 2 and parts[1].rstrip(".") in ("Jr", "Sr"):
            parts = [" ".join(parts)]
        elif len(parts) == 2 and (" " not in parts[0] or " " not in parts[1]):
            parts = [f"{parts[1]} {parts[0]}"]
        names += parts
    return names
