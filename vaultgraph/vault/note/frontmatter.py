"""Parses a note's properties, and rewrites only the lines of those that change.

python-frontmatter reads sources, but cannot write a user's note: it would sort the keys, drop the
comments, and turn a value such as `12:30` into 750.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# Scalars are read as strings, so that no value changes with a YAML library's guess at its type.
Property = str | tuple[str, ...]

_BARE = re.compile(r"[1-9]\d{0,8}|\d{4}-\d\d-\d\d|true")
_BARE_KEYS = frozenset({"year", "pages", "width", "height", "date", "added", "vg_orphaned"})
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")


class BrokenNote(Exception):
    """The note cannot be changed safely. The message says why."""


@dataclass(frozen=True, slots=True)
class _Entry:
    value: Property | None  # None for shapes that we never write, such as a mapping
    text: str
    comments: str = ""


class Frontmatter:
    def __init__(self) -> None:
        self._preamble = ""
        self._entries: dict[str, _Entry] = {}
        # False for valid YAML whose keys cannot be replaced one by one.
        self.editable = True

    @classmethod
    def parse(cls, text: str) -> "Frontmatter":
        front, root = cls(), _compose(text)
        if root is None:
            front._preamble = text
            return front
        if root.id != "mapping":
            raise BrokenNote("its properties are not a list of `key: value` lines")
        lines = re.findall(r"[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029])", text)
        starts = [key.start_mark.line for key, _ in root.value]
        front.editable = not root.flow_style and root.start_mark.column == 0
        front._preamble = "".join(lines[: starts[0]]) if starts else text
        for (key, value), start, end in zip(root.value, starts, [*starts[1:], None], strict=False):
            if key.id != "scalar" or key.value in front._entries:
                raise BrokenNote(f"the property on line {start + 2} is repeated or has no name")
            # An alias points back at an anchor that a rewrite could drop.
            front.editable &= value.start_mark.line >= start
            own = lines[start:end]
            front._entries[key.value] = _Entry(
                _value(value), "".join(own), _comments(own, start, value)
            )
        return front

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def __str__(self) -> str:
        return self._preamble + "".join(entry.text for entry in self._entries.values())

    @property
    def has_comments(self) -> bool:
        return "#" in self._preamble or any(entry.comments for entry in self._entries.values())

    def get(self, key: str) -> Property | None:
        entry = self._entries.get(key)
        return entry.value if entry else None

    def text(self, key: str) -> str:
        value = self.get(key)
        return value if isinstance(value, str) else ", ".join(value or ())

    def items(self, key: str) -> tuple[str, ...]:
        """The value as a list. For a nested value, its lines."""
        entry = self._entries.get(key)
        if entry and entry.value is None:
            return tuple(entry.text.partition(":")[2].strip().splitlines())
        value = entry.value if entry else None
        return () if not value else (value,) if isinstance(value, str) else value

    def set(self, key: str, value: Property | None) -> None:
        """An empty value removes the key. Comments stay, and so does a nested value."""
        old = self._entries.get(key)
        if old and (old.value is None or old.value == value):
            return
        comments = old.comments if old else ""
        if value:
            self._entries[key] = _Entry(value, _dump(key, value) + comments, comments)
        elif old:
            del self._entries[key]
            self._preamble += comments


def _compose(text: str) -> Any:
    import yaml

    # The parser recurses in C, where deep nesting would end the process.
    if text.count("[") - text.count("]") > 200 or re.search(r"(?:[\[{]\s*|- ){200}", text):
        raise BrokenNote("its properties are nested too deeply")
    try:
        return yaml.compose(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" on line {mark.line + 2}" if mark else ""
        cause = getattr(error, "problem", None) or getattr(error, "reason", "")
        raise BrokenNote(f"its properties are not valid YAML{where}: {cause}") from error


def _scalar(node: Any) -> str | None:
    if node.id == "scalar":
        return "" if not node.style and node.value in ("null", "~") else str(node.value)
    # An unquoted [[Note]] parses as a list inside a list.
    if node.id == "sequence" and len(node.value) == 1 and node.flow_style:
        inner = node.value[0]
        if inner.id == "sequence" and all(part.id == "scalar" for part in inner.value):
            return f"[[{', '.join(part.value for part in inner.value)}]]"
    return None


def _value(node: Any) -> Property | None:
    if (scalar := _scalar(node)) is not None or node.id != "sequence":
        return scalar
    items = [_scalar(item) for item in node.value]
    return None if None in items else tuple(filter(None, items))


def _comments(lines: list[str], start: int, value: Any) -> str:
    """The comments among an entry's lines, each on a line of its own."""
    found = []
    parts = value.value if value.id == "sequence" else [value]
    for number, line in enumerate(lines, start):
        if "#" in line and not any(p.start_mark.line <= number < p.end_mark.line for p in parts):
            after = max((p.end_mark.column for p in parts if p.end_mark.line == number), default=0)
            found += re.findall(r"(?:^|(?<=\s))#.*\n", line[after:])
    return "".join(found)


def _dump(key: str, value: Property) -> str:
    name = key if re.fullmatch(r"\w[\w -]*", key) else _quoted(key)
    if isinstance(value, tuple):
        return f"{name}:\n" + "".join(f"  - {_quoted(item)}\n" for item in value)
    bare = key in _BARE_KEYS and _BARE.fullmatch(value)
    return f"{name}: {value if bare else _quoted(value)}\n"


def _quoted(text: str) -> str:
    quoted = json.encoder.encode_basestring(text)
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)
