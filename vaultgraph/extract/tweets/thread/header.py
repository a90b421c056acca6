"""Reads a saved thread's metadata: frontmatter, Logseq properties or Readwise's list."""

import re
from dataclasses import dataclass, field

from vaultgraph.extract.tweets.tweet import STATUS
from vaultgraph.text.normalize import fold

_FIELD = re.compile(r"\s*(?:[-*] )?\**([A-Za-z][\w -]{0,24}?)\**::?\**(?:\s+(.*))?")
_BOILERPLATE = re.compile(
    r"\s*(?:#+ Metadata|!\[rw-book-cover\]\S*|(?:- )?#* ?Highlights|#+ Full Document"
    r"|(?:- )?#* ?(?:New h|H)ighlights (?:first synced|added)\b.*|#+ Enter URL or ID to Unroll"
    r"|[\d,]+ views)\s*"
)
_UNROLLED = re.compile(r"https?://(?:www\.)?threadreaderapp\.com/(?:thread|scrolly)/(\d{1,20})")
_ADDRESS_KEYS = ("url", "source", "link", "sourceurl", "tweeturl", "original")
_TAG_KEYS = ("tags", "documenttags")
# Fields that the saving tools write. Any other is the user's, and is kept as a note.
_TOOL_KEYS = frozenset(
    {*_ADDRESS_KEYS, *_TAG_KEYS, "title", "fulltitle", "author", "authors", "handle", "category"}
    | {"date", "published", "created", "fetched", "likes", "retweets", "replies", "description"}
)


@dataclass(slots=True)
class Header:
    fields: dict[str, str] = field(default_factory=dict)
    notes: list[tuple[int, str]] = field(default_factory=list)  # with their line numbers
    length: int = 0  # in lines

    @property
    def origin(self) -> tuple[str, str]:
        """The saved tweet's id and its author's handle. Either may be empty."""
        named = re.search(r"@(\w{1,15})", " ".join(map(self.get, ("handle", "author", "title"))))
        handle = named[1] if named else ""
        for address in map(self.get, _ADDRESS_KEYS):
            if match := STATUS.search(address):
                return match["id"], match["handle"] or handle
            if match := _UNROLLED.search(address):
                return match[1], handle
        return "", handle

    @property
    def name(self) -> str:
        name = self.get("author").strip("[]\"' ")
        return "" if "@" in name or "\n" in name or "Thread Reader" in name else name

    @property
    def tags(self) -> list[str]:
        words = re.findall(r"[\w/-]+(?: [\w/-]+)*", "\n".join(map(self.get, _TAG_KEYS)))
        return [word.removeprefix("- ") for word in words if word != "-"]

    def get(self, key: str) -> str:
        return self.fields.get(key, "").strip()


def is_boilerplate(line: str) -> bool:
    return bool(_BOILERPLATE.fullmatch(line))


def read_header(lines: list[str]) -> Header:
    header = Header()
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if lines[start].strip() == "---":
        ends = (n for n in range(start + 1, len(lines)) if lines[n].strip() in ("---", "..."))
        if end := next(ends, 0):
            _read_frontmatter(header, lines[start + 1 : end], start + 2)
            header.length = end + 1
    listing = False
    for line in lines[header.length :]:
        match = _FIELD.fullmatch(line)
        key = fold(match[1]) if match else ""
        if line.startswith("# ") and "heading" not in header.fields:
            header.fields["heading"] = line[2:]
        elif match and key in _TOOL_KEYS:
            header.fields[key] = f"{header.get(key)}\n" * (key in _TAG_KEYS) + (match[2] or "")
        elif is_boilerplate(line):
            listing = "Metadata" in line
        elif match and (listing or "::" in line):
            header.notes.append((header.length + 1, line.strip().removeprefix("- ")))
        elif line.strip():
            break
        header.length += 1
    return header


def _read_frontmatter(header: Header, lines: list[str], first: int) -> None:
    # Read by line, because these tools' templates often write YAML that does not parse.
    key = ""
    for number, line in enumerate(lines, first):
        match = None if line[:1] in " \t-" else _FIELD.fullmatch(line)
        if match or line[:1] not in " \t-":
            key = fold(match[1]) if match else ""
        value = (match[2] or "") if match else line.strip().removeprefix("- ")
        header.fields[key] = f"{header.get(key)}\n{value}"
        if key not in _TOOL_KEYS and value:
            header.notes.append((number, line.strip() if match or not key else f"{key}: {value}"))
