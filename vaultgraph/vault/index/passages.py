"""Cuts a note into the passages that search returns, of a few whole sentences each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultgraph.text.normalize import clean, one_line
from vaultgraph.text.sentences import sentence_spans
from vaultgraph.vault.note.escape import GAP, plain
from vaultgraph.vault.note.link_list import without_link_lines
from vaultgraph.vault.note.note import PROSE, STATE, Note
from vaultgraph.vault.note.text_block import Paragraph, mark_place, paragraphs, source_line

# In bytes of UTF-8, which follows the token count in every script.
TARGET = 360
LONGEST = 700


class PassageRow(NamedTuple):
    text: str
    heading: str
    place: str  # in the source; for the user's own prose, the line of the note
    line: int  # in the note
    # "source" and "code" come from the source, "user" was typed in the note.
    role: str


def passages_of(note: Note) -> list[PassageRow]:
    found: list[PassageRow] = []
    for line, section in note.numbered():
        if section.name == "text":
            found += _cut(section.text, line, note.state.lines if note.state else ())
        elif section.name == PROSE and section.text.strip():
            found += _cut(clean(section.text), line, None)
        elif section.name not in (PROSE, STATE) and note.is_edited(section):
            found += _cut(clean(without_link_lines(section.text)), line, None)
    return found


def _cut(markdown: str, first_line: int, lines: tuple[int, ...] | None) -> Iterator[PassageRow]:
    """Cut Markdown into passages. `lines` is `State.lines`, or None for the user's own text."""
    heading = mark = ""
    held: list[str] = []
    start, size, is_code, bare_heading = 0, 0, False, False

    def flush() -> Iterator[PassageRow]:
        if text := ("\n".join(held).strip("\n") if is_code else one_line("".join(held))):
            line = first_line + start
            place = f"L{line}" if lines is None else mark or source_line(lines, start)
            role = "user" if lines is None else "code" if is_code else "source"
            yield PassageRow(text, heading, place, line, role)
        held.clear()

    for paragraph in paragraphs(markdown):
        if paragraph.kind == "mark":
            if not bare_heading:
                yield from flush()
            mark = mark_place(paragraph)
        elif paragraph.kind == "heading":
            yield from flush()
            if lines is None or paragraph.line > 0 or paragraph.text.startswith("###"):
                heading = plain(paragraph.text.lstrip("# "))
                # Stands in as the passage if no text follows it.
                held.append(heading)
                start, is_code, bare_heading = paragraph.line, False, True
        else:
            if bare_heading:
                held.clear()
            if size >= TARGET // 2 or is_code != (paragraph.kind == "code"):
                yield from flush()
            is_code, bare_heading = paragraph.kind == "code", False
            units = list(_code_lines(paragraph) if is_code else _sentences(paragraph))
            remaining = sum(length for _, _, length in units)
            for line, text, length in units:
                # A short tail stays with the sentences before it.
                if held and (size + length > LONGEST or (size >= TARGET and remaining > 120)):
                    yield from flush()
                if not held:
                    start, size = line, 0
                held.append(text)
                size, remaining = size + length, remaining - length
    yield from flush()


def _code_lines(paragraph: Paragraph) -> Iterator[tuple[int, str, int]]:
    lines = paragraph.text.replace(GAP, "").split("\n")[1:]
    if lines and re.fullmatch(r"\s*[`~]{3,}\s*", lines[-1]):
        lines.pop()
    for number, line in enumerate(lines, paragraph.line + 1):
        for part in _parts(line):
            yield number, part, len(part) + 1


def _sentences(paragraph: Paragraph) -> Iterator[tuple[int, str, int]]:
    text, line = plain(paragraph.text) + " ", paragraph.line
    for start, end in sentence_spans(text) if len(text) > TARGET // 3 else [(0, len(text))]:
        for part in _parts(text[start:end]):
            yield line, part, len(part.encode())
            line += part.count("\n")


def _parts(text: str) -> Iterator[str]:
    """Split long text with no sentence ends, such as a table, between lines or words."""
    while len(text) > LONGEST // 3 and len(text.encode()) > LONGEST:
        limit = len(text[:LONGEST].encode()[: LONGEST - 120].decode(errors="ignore"))
        cut = text.rfind("\n", limit // 2, limit) + 1 or text.rfind(" ", limit // 2, limit) + 1
        yield text[: cut or limit]
        text = text[cut or limit :]
    yield text
