"""Defines the results of the calls for an interactive front end."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from vaultgraph.model import Node
from vaultgraph.results.status import ReviewItem


@dataclass(frozen=True, slots=True)
class PageBlock:
    """A paragraph of a note.

    `text` is CommonMark, in which a link leads to `note:ID`, to `source:PLACE` or to the web. For
    code it is the code itself, for a page mark its label, and for a picture its name.
    """

    kind: Literal["prose", "heading", "code", "mark", "picture"]
    text: str
    line: int  # in the note
    place: str = ""  # in the source
    language: str = ""
    picture: Path | None = None


@dataclass(frozen=True, slots=True)
class Page:
    """A note's readable text, without its properties, markers and lists of links."""

    node: Node
    blocks: tuple[PageBlock, ...]


@dataclass(frozen=True, slots=True)
class Doubt:
    """The context that a user needs to accept or reject a link."""

    # The quote, and the text on either side of it.
    before: str
    quote: str
    after: str
    # This link, then the other doubtful links with the same quote, each with its target's summary.
    candidates: tuple[tuple[ReviewItem, str], ...]
