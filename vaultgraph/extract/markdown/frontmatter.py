"""Reads the YAML or TOML frontmatter of a Markdown file, with the line of each key."""

import re
import tomllib
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from vaultgraph.text.normalize import clean, one_line

if TYPE_CHECKING:
    from frontmatter.default_handlers import YAMLHandler

_KEY = re.compile(r"""(["']?)([^\s:#"'\[{*>|-][^:\n]{0,80}?)\1[ \t]*:(?:\s|$)""")
_UNQUOTED_WIKILINK = re.compile(r"^(\s*(?:- |[^:\n]+: )\s*)(\[\[.*\]\])\s*$", re.MULTILINE)
_DEEPEST = 6


class SourceProperty(NamedTuple):
    key: str
    values: tuple[str, ...]
    line: int
    listed: bool = False


class SourceFrontmatter(NamedTuple):
    fields: tuple[SourceProperty, ...] = ()
    length: int = 0  # in lines, with its fences
    warnings: tuple[str, ...] = ()


def read_frontmatter(text: str) -> SourceFrontmatter:
    fence = text[:3]
    if fence not in ("---", "+++"):
        return SourceFrontmatter()
    from frontmatter.default_handlers import YAMLHandler

    # The library's own boundary swallows blank lines, which would shift the line numbers.
    handler = YAMLHandler(re.compile(rf"^(?:{re.escape(fence)}|\.{{3}})[^\S\n]*$", re.MULTILINE))
    try:
        lines = handler.split(text)[0].split("\n")[1:-1]
    except ValueError:  # no closing fence
        return SourceFrontmatter()
    if not handler.detect(text):
        return SourceFrontmatter()
    return _toml(lines) if fence == "+++" else _yaml(lines, handler)


def _toml(lines: list[str]) -> SourceFrontmatter:
    try:
        table = tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError:
        warning = "its frontmatter is not valid TOML, and was read as text"
        return SourceFrontmatter(warnings=(warning,))
    numbers = {line.partition("=")[0].strip(): n for n, line in enumerate(lines, 2)}
    fields = (_field(key, value, numbers.get(key, 1)) for key, value in table.items())
    return SourceFrontmatter(tuple(fields), len(lines) + 2)


def _yaml(lines: list[str], handler: "YAMLHandler") -> SourceFrontmatter:
    """Parse each key separately, so that an error in one does not lose the others."""
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # keeps 12:30 and "no" as strings
    starts = [number for number, line in enumerate(lines) if _KEY.match(line)]
    before = lines[: starts[0]] if starts else lines
    has_prose = any(line.strip() and not line.startswith("#") for line in before)
    if has_prose or (not starts and any(before)):
        return SourceFrontmatter()  # text between two horizontal rules
    fields, bad_lines = [], []
    for start, end in zip(starts, [*starts[1:], len(lines)][: len(starts)], strict=True):
        text = "\n".join(lines[start:end])
        key = _KEY.match(text)
        assert key
        try:
            (value,) = handler.load(_UNQUOTED_WIKILINK.sub(_quoted, text), Loader=loader).values()
        except (yaml.YAMLError, ValueError, AttributeError, RecursionError):
            bad_lines.append(start + 2)
            rows = [row.strip().removeprefix("- ") for row in text[key.end() :].split("\n")]
            value = [row.strip("\"'") for row in rows] if len(rows) > 1 else rows[0].strip("\"'")
        fields.append(_field(key[2], value, start + 2))
    warnings = (f"its frontmatter is not valid YAML at line {line}" for line in bad_lines[:1])
    return SourceFrontmatter(tuple(fields), len(lines) + 2, tuple(warnings))


def _quoted(match: re.Match[str]) -> str:
    # YAML would read [[Note]] as a list inside a list.
    return match[1] + "'" + match[2].replace("'", "''") + "'"


def _field(key: str, value: object, line: int) -> SourceProperty:
    people = key.lower().startswith("author")
    values = (one_line(clean(text)) for text in _flattened(value, people, set(), 0))
    return SourceProperty(clean(key), tuple(filter(None, values)), line, isinstance(value, list))


def _flattened(value: object, names_only: bool, seen: set[int], depth: int) -> Iterator[str]:
    if not isinstance(value, list | dict):
        yield str(value)
    elif id(value) not in seen and depth < _DEEPEST:  # YAML's aliases can repeat without end
        seen.add(id(value))
        if isinstance(value, list):
            for entry in value:
                yield from _flattened(entry, names_only, seen, depth + 1)
        elif names_only and "name" in value:
            yield from _flattened(value["name"], names_only, seen, depth + 1)
        else:
            for key, entry in value.items():
                yield f"{key}: {', '.join(_flattened(entry, names_only, seen, depth + 1))}"
