"""Reads and writes the `vg:state` line, which records what we last wrote, for the next merge."""

import re
from typing import Literal

import msgspec

from vaultgraph.model import Origin, Provenance, SourceFile
from vaultgraph.vault.names import digest
from vaultgraph.vault.note.frontmatter import BrokenNote, Property
from vaultgraph.vault.note.model_readings import Reading

MODEL_STEP = "model"

_WIKILINK_TARGET = re.compile(r"\[\[[^\[\]|#\n]*+(?=\]\]|[|#][^\n]*?\]\])")
# These stand only inside JSON strings, since the state has no list of lists.
_ACTIVE = {
    active: f"{active[:-1]}\\u{ord(active[-1]):04x}"
    for active in (*"<>`\u2028\u2029\x85", "[[", "](", "%%", " #", "::")
}


class StoredSource(msgspec.Struct, frozen=True, gc=False):
    root: str
    path: str
    sha256: str

    @property
    def file(self) -> SourceFile:
        return SourceFile(self.root, self.path)


class StoredLink(
    msgspec.Struct,
    frozen=True,
    gc=False,
    omit_defaults=True,
    rename={"relation": "r", "provenance": "p", "target": "t", "name": "n", "step": "s"},
):
    """A generated link. On the state line only a rejected one carries its place and quote."""

    relation: str
    target: str
    name: str  # the target, as the note's wikilinks spell it
    step: str
    provenance: Provenance = Provenance.EXTRACTED
    origin: Origin = "rule"
    # "typed": the user had put it under the generated key before we found it, so it is theirs.
    status: Literal["", "rejected", "typed"] = ""
    place: str = ""
    quote: str = ""

    @property
    def key(self) -> str:
        # Obsidian cannot edit nested properties, so provenance travels in the key.
        return f"{self.relation}_{self.provenance.lower()}"

    @property
    def unverified(self) -> bool:
        """A model gave its quote, and the source does not have it."""
        return self.origin == "model" and self.provenance == Provenance.AMBIGUOUS

    @property
    def rejection(self) -> str:
        return f"{self.relation} {self.target}"


class State(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    id: str
    kind: str
    # With `sources`, which item of the file this is; without, the linker's key for the node.
    symbol: str = ""
    sources: tuple[StoredSource, ...] = ()
    place: str = ""
    identifiers: tuple[str, ...] = ()
    # Each name that the note has had, so that links which were not fixed still find it.
    names: tuple[str, ...] = ()
    # Where the note lay at the last update, which tells it from a copy of the same name.
    folder: str = ""
    attachment: str = ""
    warnings: tuple[str, ...] = ()
    # Pairs of a line of the text block and its line in the source, wherever their distance changes.
    lines: tuple[int, ...] = ()
    # Wikilink targets in the blocks that are not among `links`.
    named: tuple[str, ...] = ()
    # Quotes are stretches of Markdown, not of plain text.
    markup: bool = False
    # Written without the text that OCR would add.
    unscanned: bool = False
    # For a topic: its number, and the ids of its members.
    topic: int | None = None
    members: tuple[str, ...] = ()
    # For Home: the ids of the notes that arrived together, batch by batch.
    arrivals: tuple[str, ...] = ()
    properties: dict[str, Property] = {}
    blocks: dict[str, str] = {}
    links: tuple[StoredLink, ...] = ()
    readings: tuple[Reading, ...] = ()


_DECODER = msgspec.json.Decoder(State)


def dump_state(state: State) -> str:
    text = msgspec.json.encode(state).decode()
    for active, escaped in _ACTIVE.items():
        while active in text:
            text = text.replace(active, escaped)
    return text


def load_state(text: str) -> State:
    try:
        return _DECODER.decode(text)
    except msgspec.DecodeError as error:
        raise BrokenNote(f"its vg:state line is damaged ({error})") from error


def block_hash(text: str) -> str:
    """Hash a block, ignoring what changes with no one typing: link targets and line ends."""
    text = "\n".join(map(str.rstrip, text.strip().split("\n")))
    if "[[" in text:
        parts = f"\n{text}".split("\n```")  # every other one is code, where nothing is a link
        parts[::2] = [_WIKILINK_TARGET.sub("[[", part) for part in parts[::2]]
        text = "\n```".join(parts)[1:]
    return digest(text)[:12]
