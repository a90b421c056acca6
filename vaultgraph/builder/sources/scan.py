"""Walks a source folder, listing the files in scope and the reason for skipping each other one."""

import errno
import os
import stat
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from vaultgraph.builder.sources import ignore_patterns
from vaultgraph.builder.sources.default_excludes import Folder, marker_reason, secret_reason
from vaultgraph.builder.sources.ignore_patterns import RuleSet
from vaultgraph.errors import Unreadable
from vaultgraph.extract.decoding import decode

_PLACEHOLDER = "cloud placeholder: download it first"
_MACOS_DATALESS = 0x4000_0000
_WINDOWS_OFFLINE = 0x1000 | 0x4_0000 | 0x40_0000  # offline, recall on open, recall on access
_WINDOWS_JUNCTION = 0xA000_0003


@dataclass(frozen=True, slots=True)
class FileStat:
    path: str
    size: int
    mtime_ns: int
    ctime_ns: int


@dataclass(frozen=True, slots=True)
class Skip:
    path: str  # a folder's ends in "/"
    reason: str
    # True if it is excluded on purpose, so its notes are removed. False if it, or what is below
    # it, could not be read this time, so its notes stay.
    ignored: bool


@dataclass(frozen=True, slots=True)
class Scan:
    files: tuple[FileStat, ...]
    skipped: tuple[Skip, ...]


def scan(folder: Path, *, exclude: Sequence[str] = (), leave_out: Collection[Path] = ()) -> Scan:
    """List the files below `folder` by relative path. Paths in `leave_out` are not even reported.

    Raises `Unreadable` if `folder` itself cannot be read: an unplugged disk is not an empty one.
    """
    root = os.path.realpath(folder)
    rules = (RuleSet(exclude, "--exclude", ignore_patterns.EXCLUDE_RANK),) if exclude else ()
    walk = _Walk(root, {os.path.realpath(path) for path in leave_out})
    try:
        walk.run(_Visit(root, "", rules, forced=True))
    except Unreadable as error:
        raise Unreadable(f"{folder}: {error}") from error
    by_path = attrgetter("path")
    return Scan(tuple(sorted(walk.files, key=by_path)), tuple(sorted(walk.skipped, key=by_path)))


@dataclass(frozen=True, slots=True)
class _Visit:
    location: str  # absolute, with no link in it
    path: str
    rules: tuple[RuleSet, ...]
    forced: bool = False  # the user included this folder explicitly, so defaults do not apply
    page_parts: bool = False


class _Walk:
    def __init__(self, root: str, leave_out: set[str]) -> None:
        self.files: list[FileStat] = []
        self.skipped: list[Skip] = []
        self._root = root
        self._leave_out = leave_out
        self._pending: deque[_Visit] = deque()
        self._seen: dict[str, str] = {}

    def run(self, top: _Visit) -> None:
        self._visit(top)
        while self._pending:
            visit = self._pending.pop()
            try:
                self._visit(visit)
            except Unreadable as error:
                self._unreadable(visit.path, str(error))

    def _ignore(self, path: str, reason: str) -> None:
        self.skipped.append(Skip(path, reason, ignored=True))

    def _unreadable(self, path: str, reason: str) -> None:
        self.skipped.append(Skip(path, reason, ignored=False))

    def _visit(self, visit: _Visit) -> None:
        if visit.location in self._seen:
            self._ignore(visit.path, f"the same folder as {self._seen[visit.location] or './'}")
            return
        self._seen[visit.location] = visit.path
        try:
            with os.scandir(visit.location) as listing:
                entries = {e.name: e for e in listing if e.path not in self._leave_out}
        except OSError as error:
            raise Unreadable(_cause(error)) from error
        if not visit.forced and (reason := marker_reason(entries.keys())):
            self._ignore(visit.path, reason)
            return
        visit = replace(visit, rules=_rules_in(visit, entries))
        folder = Folder(visit.location, entries.keys(), page_parts=visit.page_parts)
        for name in sorted(entries):
            real_name = _icloud_name(name)
            if real_name not in entries:
                self._add(entries[name], real_name or name, visit, folder)

    def _add(self, entry: os.DirEntry[str], name: str, visit: _Visit, folder: Folder) -> None:
        is_folder = _is_folder(entry)
        path = visit.path + name
        shown = path + "/" if is_folder else path
        if not name.isascii() and (printable := _printable(shown)) != shown:
            self._unreadable(printable, "its name is not valid UTF-8: rename it")
            return
        rule = ignore_patterns.deciding_rule(visit.rules, path, is_folder) if visit.rules else None
        forced = bool(rule and rule.forces)
        reason = None if is_folder else secret_reason(name, entry.path)
        if not reason and rule and not rule.keeps:
            reason = f'matches "{rule.line}" in {rule.origin}'
        if not reason and not forced:
            reason = folder.folder_reason(name) if is_folder else folder.file_reason(name)
        if reason:
            self._ignore(shown, reason)
        elif name != entry.name:
            self._unreadable(path, _PLACEHOLDER)
        else:
            try:
                if is_folder:
                    parts = not forced and folder.holds_page_parts(name)
                    self._add_folder(entry, _Visit(entry.path, shown, visit.rules, forced, parts))
                else:
                    self._add_file(entry, path)
            except OSError as error:
                dangling = error.errno == errno.ENOENT and os.path.islink(entry.path)
                self._unreadable(shown, "link to something missing" if dangling else _cause(error))

    def _add_folder(self, entry: os.DirEntry[str], visit: _Visit) -> None:
        tag = getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0)
        if not entry.is_symlink() and tag != _WINDOWS_JUNCTION:
            self._pending.append(visit)
            return
        target = os.path.realpath(entry.path)
        if self._is_left_out(target):
            return
        if _within(entry.path, target) or _within(self._root, target):
            self._ignore(visit.path, "link loop: it leads to a folder that holds it")
        elif _within(target, self._root) and not visit.forced:
            inside = Path(target).relative_to(self._root).as_posix()
            self._ignore(visit.path, f"link to {_printable(inside)}/")
        else:  # visit links last, so that a folder reached in two ways keeps its real path
            self._pending.appendleft(replace(visit, location=target))

    def _add_file(self, entry: os.DirEntry[str], path: str) -> None:
        status = entry.stat()
        if entry.is_symlink():
            target = os.path.realpath(entry.path)
            if self._is_left_out(target):
                return
            if reason := secret_reason(os.path.basename(target), target):
                self._ignore(path, f"link to a file that {reason}")
                return
        if not stat.S_ISREG(status.st_mode):
            self._unreadable(path, "a pipe, socket or device, not a file")
        elif _is_placeholder(status):
            self._unreadable(path, _PLACEHOLDER)
        elif status.st_mode & 0o444 != 0o444 and not os.access(entry.path, os.R_OK):
            self._unreadable(path, "cannot be read: permission denied")
        else:
            found = FileStat(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            self.files.append(found)

    def _is_left_out(self, location: str) -> bool:
        return any(_within(location, output) for output in self._leave_out)


def _rules_in(visit: _Visit, entries: dict[str, os.DirEntry[str]]) -> tuple[RuleSet, ...]:
    rules = visit.rules
    for rank, name in enumerate(ignore_patterns.IGNORE_FILES):
        if name not in entries or not os.path.isfile(entries[name]):
            continue
        # Fail, since scanning without its rules would read files that the user meant to exclude.
        try:
            lines = decode(Path(entries[name]).read_bytes()).split("\n")
        except OSError as error:
            raise Unreadable(f"its {name} {_cause(error)}") from error
        except Unreadable as error:
            raise Unreadable(f"its {name} cannot be read: {error}") from error
        rules = ignore_patterns.stacked(rules, RuleSet(lines, visit.path + name, rank, visit.path))
    return rules


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # treat it as a file, whose `stat` then reports the cause
        return False


def _icloud_name(name: str) -> str:
    """The name of the file that an iCloud stub stands for, or "" if this is no stub."""
    return name[1 : -len(".icloud")] if name.endswith(".icloud") and name[0] == "." else ""


def _is_placeholder(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_flags", 0) & _MACOS_DATALESS
        or getattr(status, "st_file_attributes", 0) & _WINDOWS_OFFLINE
    )


def _within(location: str, folder: str) -> bool:
    return location == folder or location.startswith(os.path.join(folder, ""))


def _printable(path: str) -> str:
    try:
        path.encode()
    except UnicodeEncodeError:
        return os.fsencode(path).decode(errors="backslashreplace")
    return path


def _cause(error: OSError) -> str:
    if error.errno == errno.ELOOP:
        return "link loop: it leads back to itself"
    return f"cannot be read: {(error.strerror or 'unknown cause').lower()}"
