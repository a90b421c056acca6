"""Defines `Location` and the messages that panes send to the workspace."""

from dataclasses import dataclass

from textual.message import Message

from vaultgraph import Link, Passage


@dataclass(frozen=True, slots=True)
class Location:
    """A note, and optionally a passage in it."""

    name: str  # a node's id, or any other name of it
    line: int = 0  # in the note
    quote: str = ""
    words: tuple[str, ...] = ()  # to highlight
    # The source of the evidence. If there is no file, the node's own source is used.
    source_root: str | None = None
    source_file: str | None = None
    place: str | None = None

    @classmethod
    def of_passage(cls, passage: Passage) -> "Location":
        words = tuple(sorted({passage.text[a:b] for a, b in passage.matches}))
        place = passage.source_location if passage.source_file else None
        source = passage.source_root, passage.source_file
        return cls(passage.node, passage.line, passage.text, words, *source, place)

    @classmethod
    def of_link(cls, link: Link, end: str) -> "Location":
        """Locate one end of a link. Only the link's source note contains the quote."""
        quote = (link.quote or "") if end == link.source else ""
        place = link.source_location if link.source_file else None
        return cls(end, 0, quote, (), link.source_root, link.source_file, place)


@dataclass
class Open(Message):
    location: Location


class LeavePane(Message):
    """Return to the pane that was shown before."""


class NotesChanged(Message):
    pass


@dataclass
class DoubtsCounted(Message):
    count: int
