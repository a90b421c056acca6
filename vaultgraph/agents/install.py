"""Installs the skill, the instructions section and the guard for one agent, and removes them.

Every file is read and checked before the first is written, so a refusal changes nothing.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from vaultgraph.agents.files import read_text, write_text
from vaultgraph.agents.guard import Guard
from vaultgraph.agents.guard_settings import ClaudeSettings
from vaultgraph.agents.platforms import PLATFORMS, Place, place_of
from vaultgraph.agents.skill import section_text, skill_text
from vaultgraph.errors import VaultgraphError
from vaultgraph.vault import disk

_SKILL = "SKILL.md"
_RECORD = ".vaultgraph.json"
# Outside the skills folder, or the agent would load the backup too.
_REPLACED = "skills-replaced"
_BEGIN, _END = "<!-- vaultgraph:begin -->", "<!-- vaultgraph:end -->"
_MARKER = re.compile(
    r"(?:^|(?<=\ufeff))<!-- vaultgraph:(begin|end) -->(?=[ \t]*\r?$)", re.MULTILINE
)


class _InstallRecord(msgspec.Struct, frozen=True, omit_defaults=True):
    """What an install did, stored in the skill's folder so that it can be undone."""

    sha256: str
    # The folder under `skills-replaced` with the backup of the skill that had this name.
    replaced: str = ""
    # Files, folders and keys that were empty before the install. Uninstalling keeps these.
    found_empty: tuple[str, ...] = ()


_Edit = tuple[Path, str | None, str]


def install(place: Place, name: str, vault: str, guard: Guard | None, force: bool) -> Iterator[str]:
    """Install, yielding a message for each step. With no `guard`, an earlier one is removed."""
    if not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", name) or len(name) > 64:
        raise VaultgraphError("a skill's name is lower-case letters and digits, joined by hyphens")
    folder = place.skills / name
    record, is_taken = _read_record(folder), os.path.lexists(folder) and not _is_intact(folder)
    if is_taken and not force:
        whose = "was changed since it was installed" if record else "is another tool's skill"
        raise VaultgraphError(
            f"{folder} {whose}. Replace it with --force, which keeps a copy, "
            "or pick another name with --name."
        )
    empty = {*_found_empty(place), *(it for _, _, r in _installed(place) for it in r.found_empty)}
    edits: list[_Edit] = []
    if path := place.instructions:
        old = read_text(path)
        edits.append((path, old, with_section(path, old or "", section_text(place, name, vault))))
    if (path := place.settings) and ((old := read_text(path)) is not None or guard):
        if guard:
            settings = ClaudeSettings(path, old or "")
            empty.update(settings.empty_keys())
            edits.append((path, old, settings.with_guard(guard)))
        else:
            edits += _guard_removal(place, tuple(empty))

    replaced = record.replaced if record else ""
    if is_taken:
        # Uninstalling restores another tool's skill, but not an edited copy of ours.
        is_foreign = not record or b"vaultgraph" not in (disk.read(folder / _SKILL) or b"")
        copy = _set_aside(place, folder)
        replaced = copy.name if is_foreign else replaced
        yield f"Kept the skill that was there as {copy}"
    text = skill_text(place, name, vault)
    record = _InstallRecord(_digest(text.encode()), replaced, tuple(sorted(empty)))
    disk.write(folder / _RECORD, msgspec.json.encode(record) + b"\n")
    disk.write(folder / _SKILL, text.encode())
    yield f"Skill: {folder / _SKILL}"
    for path, old, new in edits:
        _apply(place, (path, old, new), record.found_empty)
        part = "Instructions" if path == place.instructions else "Guard" if guard else "Unguarded"
        yield f"{part}: {path}"


def uninstall(place: Place, name: str | None = None) -> Iterator[str]:
    """Uninstall, yielding a message for each step. With no `name`, remove all our skills."""
    everywhere = _installed(place)
    going = {
        folder: record
        for other, folder, record in everywhere
        if other == place and name in (None, folder.name)
    }
    staying = [other for other, folder, _ in everywhere if folder not in going]
    empty = tuple(it for _, _, record in everywhere for it in record.found_empty)
    edits = [] if place in staying else _guard_removal(place, empty)
    # Agents share AGENTS.md, and CLAUDE.md is often a link to it.
    in_use = {other.instructions.resolve() for other in staying if other.instructions}
    if (path := place.instructions) and path.resolve() not in in_use:
        old = read_text(path) if b"vaultgraph:" in (disk.read(path) or b"") else None
        if old and (new := without_section(path, old)) != old:
            edits.append((path, old, new))
    for edit in edits:
        _apply(place, edit, empty)
        part = "section" if edit[0] == place.instructions else "guard"
        yield f"Removed the {part} from {edit[0]}"
    for folder, record in going.items():
        yield from _remove_skill(place, folder, record)
    for folder in (place.folder / _REPLACED, place.skills, place.folder) if going else ():
        with suppress(OSError):
            if _label(place, folder) not in empty:
                folder.rmdir()


def is_installed(place: Place) -> bool:
    return any(other == place for other, _, _ in _installed(place))


def with_section(path: Path, text: str, body: str) -> str:
    """Add or replace our marked section in a file such as CLAUDE.md, changing no other byte."""
    newline = "\r\n" if "\r\n" in text else "\n"
    section = f"{_BEGIN}\n{body.strip()}\n{_END}".replace("\n", newline)
    if span := _section_span(path, text):
        return text[: span[0]] + section + text[span[1] :]
    if not text:
        return section + newline
    # Keep the final newline, or its absence, so that removal restores the file exactly.
    return text + (newline + section + newline if text[-1] == "\n" else newline * 2 + section)


def without_section(path: Path, text: str) -> str:
    span = _section_span(path, text)
    if span is None:
        return text
    before, after = text[: span[0]], text[span[1] :]
    if not after:
        return re.sub(r"(?:\r?\n){1,2}\Z", "", before)
    return re.sub(r"(?<=\n)\r?\n\Z", "", before) + re.sub(r"\A[ \t]*\r?\n", "", after)


def _section_span(path: Path, text: str) -> tuple[int, int] | None:
    markers = list(_MARKER.finditer(text))
    if markers and [marker[1] for marker in markers] != ["begin", "end"]:
        raise VaultgraphError(
            f"{path} must have one line {_BEGIN} and then one line {_END}, or neither. "
            "Nothing was changed."
        )
    return (markers[0].start(), markers[1].end()) if markers else None


def _remove_skill(place: Place, folder: Path, record: _InstallRecord) -> Iterator[str]:
    if _is_intact(folder):
        (folder / _SKILL).unlink(missing_ok=True)
        yield f"Removed {folder / _SKILL}"
    else:
        yield f"Left {folder / _SKILL}, which was changed since it was installed"
    (folder / _RECORD).unlink()
    with suppress(OSError):
        folder.rmdir()
    copy = place.folder / _REPLACED / record.replaced
    if re.fullmatch(r"[\w-]+", record.replaced) and os.path.lexists(copy):
        if os.path.lexists(folder):
            yield f"The skill that it replaced is still in {copy}"
        else:
            copy.rename(folder)
            yield f"Put back the skill that was in {folder}"


def _guard_removal(place: Place, empty: tuple[str, ...]) -> list[_Edit]:
    path = place.settings
    if path is None or b"vaultgraph hook guard" not in (disk.read(path) or b""):
        return []
    old = read_text(path) or ""
    new = ClaudeSettings(path, old).without_guard(empty)
    return [(path, old, new)] if new != old else []


def _apply(place: Place, edit: _Edit, empty: tuple[str, ...]) -> None:
    path, old, new = edit
    if _is_blank(new) and _label(place, path) not in empty and not path.is_symlink():
        path.unlink()
    elif new != old:
        write_text(path, old, new)


def _installed(place: Place) -> list[tuple[Place, Path, _InstallRecord]]:
    """List our skills for every agent in the same project or home folder."""
    places = (place_of(platform, place.project) for platform in PLATFORMS)
    return [
        (other, folder, record)
        for other in places
        for folder in sorted(other.skills.glob("*"))
        if (record := _read_record(folder))
    ]


def _read_record(folder: Path) -> _InstallRecord | None:
    try:
        return msgspec.json.decode((folder / _RECORD).read_bytes(), type=_InstallRecord)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def _is_intact(folder: Path) -> bool:
    """Whether the folder is empty or holds our unedited skill, so replacing it loses nothing."""
    if not (record := _read_record(folder)):
        return folder.is_dir() and not any(folder.iterdir())
    text = disk.read(folder / _SKILL)
    return text is None or _digest(text) == record.sha256


def _digest(text: bytes) -> str:
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends


def _set_aside(place: Place, folder: Path) -> Path:
    names = (folder.name + (f"-{number}" if number > 1 else "") for number in count(1))
    copies = (place.folder / _REPLACED / name for name in names)
    copy = next(copy for copy in copies if not os.path.lexists(copy))
    copy.parent.mkdir(exist_ok=True)
    folder.rename(copy)
    if _read_record(copy):
        (copy / _RECORD).unlink()
    return copy


def _found_empty(place: Place) -> Iterator[str]:
    for path in filter(None, (place.folder, place.skills, place.instructions, place.settings)):
        if path.is_dir():
            if not any(path.iterdir()):
                yield _label(place, path)
        elif path.is_file() and _is_blank(path.read_text("utf-8-sig", "replace")):
            yield _label(place, path)


def _is_blank(text: str) -> bool:
    return text.strip() in ("", "{}")


def _label(place: Place, path: Path) -> str:
    return path.relative_to(place.project or place.folder.parent).as_posix()
