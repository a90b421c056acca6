"""What panes point at, and what they ask of the workspace."""

from dataclasses import dataclass

from textual.message import Message

from vaultgraph import Link, Passage


@dataclass(frozen=True, slots=True)
class Location:
    """A note, and perhaps a passage of it."""

    name: str  # a node's id, or any other name of it
    line: int = 0  # in the note
    quote: str = ""
    words: tuple[str, ...] = ()  # to be marked
    # Where the evidence is. Without a file, that is the node's own source.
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
        """One end of a link. The quote stands in the note that the link leads from."""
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
