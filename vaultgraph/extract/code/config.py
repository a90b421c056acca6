"""Reads the project files that say where imports lead, such as `go.mod`. They get no note."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from vaultgraph.errors import Unreadable
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.options import Options
from vaultgraph.facts import Facts
from vaultgraph.facts.code import Manifest, Module

_NAMES = re.compile(r"[tj]sconfig(?:[.-][\w.-]+)?\.json|package\.json|go\.mod|Cargo\.toml")
_STRING = r'("(?:[^"\\\n]|\\.)*")'
_JSON_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")
_GO_MODULE = re.compile(r'^module\s+"?([^\s"=]+)"?\s*(?://.*)?$', re.MULTILINE)
_GO_REQUIREMENT = re.compile(r"^(?:require)?[ \t]+([\w.~/-]+)[ \t]+v\d", re.MULTILINE)


def is_config(name: str) -> bool:
    return bool(_NAMES.fullmatch(name))


def extract(data: bytes, options: Options) -> Facts:
    text = decode(data)
    bare = _JSON_COMMENT.sub(r"\1", text).strip()
    try:
        if bare.startswith("{"):
            manifest = _node(json.loads(_LAST_COMMA.sub(r"\1", bare)))
        elif module := _GO_MODULE.search(text):
            manifest = Manifest(module[1], dependencies=tuple(_GO_REQUIREMENT.findall(text)))
        else:
            manifest = _cargo(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"its settings cannot be parsed ({error})") from error
    return Facts(module=Module("", manifest=manifest))


def _node(settings: dict[str, Any]) -> Manifest:
    compiler = _table(settings, "compilerOptions")
    exports = _table(settings, "exports")
    entries = [settings.get(key) for key in ("source", "module", "main", "types")]
    paths = _table(compiler, "paths") | _table(settings, "imports")
    paths |= {key: value for key, value in exports.items() if key.startswith("./")}
    return Manifest(
        name=next(_strings(settings.get("name")), ""),
        entries=tuple(_strings([exports.get("."), *entries])),
        extends=tuple(_strings(settings.get("extends"))),
        base=next(_strings(compiler.get("baseUrl")), None),
        paths=tuple((pattern, tuple(_strings(places))) for pattern, places in paths.items()),
    )


def _cargo(settings: dict[str, Any]) -> Manifest:
    library = _table(settings, "lib")
    names = _strings([library.get("name"), _table(settings, "package").get("name")])
    return Manifest(
        name=next(names, "").replace("-", "_"),
        entries=tuple(_strings(library.get("path", "src/lib.rs"))),
    )


def _table(settings: dict[str, Any], key: str) -> dict[str, Any]:
    value = settings.get(key)
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> Iterator[str]:
    """Yield every string in a value, however it is nested."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
