"""Parses a note into properties, generated blocks, the user's prose and the state line."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from vaultgraph.vault.note.frontmatter import BrokenNote, Frontmatter
from vaultgraph.vault.note.state import State, block_hash, dump_state, load_state

PROSE = ""
STATE = "state"

_FRONTMATTER = re.compile(r"---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)
_MARKER = re.compile(
    r"^<!-- vg:(?:(begin|end) ([a-z]+)|state (.*)) -->[ \t]*(?:\r?\n|\Z)", re.MULTILINE
)
_ID_LINE = re.compile(r"^vg_id:\s*[\"']?(n[0-9a-f]{16})", re.MULTILINE)


@dataclass(slots=True)
class Section:
    name: str  # a block's name, PROSE or STATE
    text: str = ""
    # The text that a merge has just set, which need not be hashed to know that it is ours.
    merged: str | None = None


@dataclass(slots=True)
class Note:
    front: Frontmatter = field(default_factory=Frontmatter)
    sections: list[Section] = field(default_factory=list)
    state: State | None = None
    id: str = ""  # empty for the user's own notes
    # Why the note must not be written to. The rest is then read as well as it can be.
    problem: str = ""
    front_is_broken: bool = False
    body_line: int = 1
    bom: str = ""
    newline: str = "\n"

    def block(self, name: str) -> Section | None:
        for section in self.sections:
            if section.name == name:
                return section
        return None

    def is_edited(self, block: Section) -> bool:
        if block.text is block.merged:
            return False
        return self.state is None or block_hash(block.text) != self.state.blocks.get(block.name)

    def numbered(self) -> list[tuple[int, Section]]:
        """Each section with the line of the file on which its text starts."""
        line, found = self.body_line, []
        for section in self.sections:
            is_block = section.name not in (PROSE, STATE)
            found.append((line + is_block, section))
            line += section.text.count("\n") + 2 * is_block + (section.name == STATE)
        return found

    def to_bytes(self) -> bytes:
        """Return the file's content, and update `body_line` to match it."""
        assert self.state is not None
        parts = [f"{self.bom}---\n{self.front}---\n"]
        self.body_line = parts[0].count("\n") + 1
        for section in self.sections:
            name = section.name
            if name == PROSE:
                parts.append(section.text)
            elif name == STATE:
                parts.append(f"<!-- vg:state {dump_state(self.state)} -->\n")
            else:
                parts.append(f"<!-- vg:begin {name} -->\n{section.text}<!-- vg:end {name} -->\n")
        text = "".join(parts)
        return (text if self.newline == "\n" else text.replace("\n", self.newline)).encode()


@dataclass(frozen=True, slots=True)
class Generated:
    """A note as we would write it for a user who had changed nothing."""

    # Its links carry their places and quotes. Its names and block hashes are not read.
    state: State
    # By name, in order. The list of links is added to the block "links". None: leave as it is.
    blocks: dict[str, str | None]
    # The blocks were read back from the note, so what the user typed in them is in here too.
    read_from_note: bool = False


def parse_note(data: bytes) -> Note:
    note, problems = Note(), []
    try:
        text = data.decode()
    except UnicodeDecodeError:
        wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        text = data.decode("utf-16" if wide else "utf-8", "replace")
        problems.append("it is not saved as UTF-8")
    if text.startswith("\ufeff"):
        note.bom, text = text[0], text[1:]
    if 0 < text.count("\r\n") == text.count("\n"):
        note.newline, text = "\r\n", text.replace("\r\n", "\n")

    header = _FRONTMATTER.match(text)
    body = text[header.end() :] if header else text
    if header:
        note.body_line += header[0].count("\n")
        try:
            note.front = Frontmatter.parse(header[1])
        except BrokenNote as error:
            problems.append(str(error))
    id_line = _ID_LINE.search(header[1] if header else text[:4096] if text[:3] == "---" else "")
    markers = list(_MARKER.finditer(body))
    try:
        note.state = _state(markers)
    except BrokenNote as error:
        problems.append(str(error))
    # A note of the user's may well hold a state line that was pasted along with some text.
    has_our_keys = id_line or re.search(r"^vg_kind:", text[:4096], re.MULTILINE)
    note.id = note.state.id if note.state and has_our_keys else id_line[1] if id_line else ""
    if not note.id and note.state and body.rstrip().endswith("-->") and len(markers) > 2:
        note.id = note.state.id
    if not note.id:
        note.state, note.sections = None, [Section(PROSE, _MARKER.sub("\n", body))]
        note.problem = problems[0] if problems else ""
        return note

    note.front_is_broken = note.front.text("vg_id") != note.id
    if note.front_is_broken:
        problems.append("its vg_id property is missing or changed")
    if not note.front.editable:
        problems.append("its properties use YAML braces, anchors or indentation")
    if note.state is None:
        problems.append("its vg:state line is missing")
    problems += _split(note, body, markers)
    note.problem = problems[0] if problems else ""
    return note


def _state(markers: list[re.Match[str]]) -> State | None:
    lines = [marker[3] for marker in markers if marker[3] is not None]
    if len(lines) > 1:  # reported as a problem when the note is split
        with suppress(BrokenNote):
            return load_state(lines[-1])
    return load_state(lines[0]) if lines else None


def _split(note: Note, body: str, markers: list[re.Match[str]]) -> list[str]:
    problems, inside, position = [], PROSE, 0
    for marker in markers:
        edge, name = marker[1], marker[2] or STATE
        if edge == "end" and name != inside:
            problems.append(f"the marker `vg:begin {name}` is missing")
            inside = name
        elif edge != "end" and inside != PROSE:
            problems.append(f"the marker `vg:end {inside}` is missing")
        if inside != PROSE or marker.start() > position:
            note.sections.append(Section(inside, body[position : marker.start()]))
        if name == STATE:
            note.sections.append(Section(STATE))
        inside, position = name if edge == "begin" else PROSE, marker.end()
    if inside != PROSE:
        problems.append(f"the marker `vg:end {inside}` is missing")
    if position < len(body):
        note.sections.append(Section(inside, body[position:]))
    names = [section.name for section in note.sections if section.name != PROSE]
    problems += [f"it has two `{name}` markers" for name in names if names.count(name) > 1]
    expected = note.state.blocks if note.state else ()
    return problems + [f"its `{name}` block is missing" for name in expected if name not in names]
