"""Defines a model's stored replies. A note's state line keeps them, so they are paid for once."""

from typing import Literal

import msgspec


class Finding(
    msgspec.Struct,
    frozen=True,
    omit_defaults=True,
    rename={"relation": "r", "name": "n", "note": "t", "quote": "q"},
):
    """One claim by a model, as it was made. Each build looks for its quote again."""

    relation: str = ""
    name: str = ""  # of the concept or work that it leads to; in a synthesis, the sentence
    note: str = ""  # the id of the other note
    quote: str = ""
    # The link runs from the other note to this one, and the quote is from there.
    back: bool = False
    # The quote was not in the text that the model was given.
    missed: bool = False


class Reading(msgspec.Struct, frozen=True, omit_defaults=True):
    """One reply: on a section of a source, on all of them, on its pairs, or on a concept."""

    kind: Literal["read", "summary", "compare", "synthesis"]
    version: str  # a hash of the source, or of the concept's sources
    part: int = 0
    parts: int = 1
    section: str = ""  # a hash of this part's text
    model: str = ""
    summary: str = ""
    seen: str = ""  # in a picture
    # Ids of the notes that this one was compared with.
    judged: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
