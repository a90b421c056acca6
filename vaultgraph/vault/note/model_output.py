"""Renders a model's own words in a note, always escaped and always marked as the model's."""

from collections.abc import Iterator
from dataclasses import dataclass

from vaultgraph.facts import Block
from vaultgraph.text.normalize import shorten
from vaultgraph.vault.note.escape import escape, escape_inline
from vaultgraph.vault.note.link_list import place_label
from vaultgraph.vault.note.model_readings import Reading

SEEN = "(seen by a model)"
# Search never splits a paragraph of this many bytes, so each passage carries the mark.
_PARAGRAPH = 270


@dataclass(frozen=True, slots=True)
class CitedSentence:
    """A sentence of a synthesis, with the checked quote that it rests on."""

    sentence: str
    name: str
    attachment: str
    place: str
    quote: str


@dataclass(frozen=True, slots=True)
class ModelOutput:
    readings: tuple[Reading, ...] = ()
    summary: str = ""
    # The source has changed since the summary was written.
    outdated: bool = False
    seen: str = ""
    synthesis: tuple[CitedSentence, ...] = ()
    # The summary is that of one section, as the whole has not been summed up yet.
    partial: bool = False


def callout(it: ModelOutput) -> str:
    """The summary of a source, or the synthesis on a concept."""
    if it.synthesis:
        title, lines = "Across the sources, by a model", list(_cited(it.synthesis))
    elif it.summary:
        title = "Summary by a model" + ", of one part" * it.partial
        title += ", of an earlier version" * it.outdated
        lines = [escape(it.summary)]
    else:
        return ""
    return f"> [!summary] {title}\n" + "".join(f"> {line}\n" for line in lines)


def seen_blocks(it: ModelOutput) -> tuple[Block, ...]:
    """What vision read in a picture, to stand after the picture's own text."""
    paragraphs = [Block("prose", f"{SEEN} {text}") for text in _paragraphs(it.seen)]
    return (Block("heading", "Seen by a model", level=3), *paragraphs) if paragraphs else ()


def _cited(sentences: tuple[CitedSentence, ...]) -> Iterator[str]:
    for it in sentences:
        where = " ".join(filter(None, (f"[[{it.name}]]", place_label(it.place, it.attachment))))
        yield f"- {escape(it.sentence)}"
        yield f"    - {where}: “{escape_inline(it.quote)}”"


def _paragraphs(text: str) -> Iterator[str]:
    while text := text.strip():
        fits = len(text.encode()[:_PARAGRAPH].decode(errors="ignore"))
        line_end = text.rfind("\n", 0, fits) if fits < len(text) else -1
        piece = text[:line_end] if line_end > 0 else shorten(text, fits)
        yield piece
        text = text[len(piece) :]
