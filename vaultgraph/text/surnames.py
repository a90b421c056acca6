"""Extracts a surname, the one part of a name that every citation style keeps."""

import re

from vaultgraph.text.normalize import fold

PARTICLES = frozenset(
    {"van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "du", "la", "le", "ten"}
    | {"ter", "zu", "bin", "ibn", "al", "el", "y"}
)
_JUNIOR = re.compile(r",? (?:Jr|Sr|II|III)\.?$")


def surname(name: str) -> str:
    """The last word of the family name, folded. A comma marks a name written family first."""
    words = re.split(r"[\s.]+", _JUNIOR.sub("", name).partition(",")[0].strip(" ."))
    return fold(words[-1])
