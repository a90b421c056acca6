"""Reads and writes `vaultgraph.toml`: the format version, the source folders and the options."""

import codecs
import re
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from vaultgraph.errors import VaultgraphError
from vaultgraph.limits import Limits
from vaultgraph.vault import disk

FORMAT = 1
FILE_NAME = "vaultgraph.toml"

_HEADER = "# This vault's settings. Paths are relative to this file.\n"


@dataclass(frozen=True, slots=True)
class SourceFolder:
    name: str
    path: str

    def __post_init__(self) -> None:
        if not (self.name.strip() and self.path.strip()):
            raise ValueError("each of the `[[sources]]` needs a `name` and a `path`")


@dataclass(frozen=True, slots=True)
class BuildOptions:
    """The options of the last build, which `update` uses again."""

    mode: Literal["quick", "deep"] = "quick"
    code_only: bool = False
    ocr: bool = True
    exclude: tuple[str, ...] = ()
    cluster: bool = True
    # Files that are kept current beside graph.json: graph.html, and those asked for.
    viz: bool = True
    svg: bool = False
    graphml: bool = False
    neo4j: bool = False

    def with_changes(self, given: dict[str, Any]) -> "BuildOptions":
        """Return these options with the values in `given` that are not None."""
        return replace(self, **{name: value for name, value in given.items() if value is not None})


@dataclass(frozen=True, slots=True)
class NoteOptions:
    # A link to a file outside the vault shows where that is on this machine.
    file_links: bool = True


@dataclass(frozen=True, slots=True)
class SearchOptions:
    semantic: bool = False
    # The embedding model: a name on a hub, or a folder. Empty means the default one.
    model: str = ""


@dataclass(frozen=True, slots=True)
class TweetOptions:
    """Which tweets get notes."""

    likes: bool = True
    retweets: bool = True
    # The earliest date, as 2020 or 2020-06-30. Empty means all.
    since: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(\d{4}(-\d\d){0,2})?", self.since):
            raise ValueError("write `since` as 2020, 2020-06 or 2020-06-30")


@dataclass(frozen=True, slots=True)
class Settings:
    format: int = FORMAT
    # The vault had notes before, so everything of ours is in its `vaultgraph/` folder.
    nested: bool = False
    build: BuildOptions = BuildOptions()
    notes: NoteOptions = NoteOptions()
    search: SearchOptions = SearchOptions()
    tweets: TweetOptions = TweetOptions()
    limits: Limits = field(default_factory=Limits)
    sources: tuple[SourceFolder, ...] = ()

    def __post_init__(self) -> None:
        names = [source.name for source in self.sources]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f'two of the `[[sources]]` have the name "{twice[0]}"')


def load(path: Path) -> Settings:
    try:
        table = tomllib.loads(_read(path))
        version = table.get("format")
        if isinstance(version, int) and version > FORMAT:
            raise VaultgraphError(
                f"{path}: this vault has format {version}, and this vaultgraph reads up to "
                f"format {FORMAT}. Upgrade vaultgraph. Nothing was changed."
            )
        if version is None:
            raise ValueError(f"the line `format = {FORMAT}` is missing")
        if isinstance(tweets := table.get("tweets"), dict) and "since" in tweets:
            tweets["since"] = str(tweets["since"])  # TOML has years and dates without quotes
        build = table.get("build")
        if isinstance(build, dict) and build.get("mode", "quick") not in ("quick", "deep"):
            raise ValueError('`mode` is either "quick" or "deep"')
        settings = msgspec.convert(table, Settings)
        _refuse_unknown(table, msgspec.to_builtins(settings))
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise VaultgraphError(f"cannot read {path}: {error}") from error
    return settings


def save(path: Path, settings: Settings) -> None:
    """Write the values that changed, keeping the user's comments and order."""
    old = load(path) if path.exists() else None
    if settings == old:
        return
    import tomlkit

    document = tomlkit.parse(_read(path) if old else _HEADER)
    _update(document, _table(old) if old else {}, _table(settings))
    disk.write(path, tomlkit.dumps(document).encode(), durable=True)


def _read(path: Path) -> str:
    data = path.read_bytes()
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return re.sub("\r(?!\n)", "\n", data.decode("utf-16" if wide else "utf-8-sig"))


def _table(settings: Settings) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(settings), type=dict[str, Any])


def _update(document: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key, value in new.items():
        if isinstance(value, dict) and key in document:
            _update(document[key], old.get(key, {}), value)
        elif value != old.get(key):
            if isinstance(value, list):  # a list of tables cannot take a plain list's place
                document.pop(key, None)
            document[key] = value


def _refuse_unknown(table: dict[str, Any], known: dict[str, Any]) -> None:
    """Fail on an unknown key, since a misspelt setting would otherwise be ignored in silence."""
    for key, value in table.items():
        if key not in known:
            raise ValueError(
                f"there is no setting `{key}` here, only {', '.join(known)}. "
                "If a newer vaultgraph wrote it, upgrade this one."
            )
        if isinstance(value, dict):
            _refuse_unknown(value, known[key])
        elif key == "sources":
            for source, fields in zip(value, known[key], strict=True):
                _refuse_unknown(source, fields)
