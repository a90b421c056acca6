"""Lists a vault's files, and writes them atomically."""

import hashlib
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from vaultgraph.errors import VaultgraphError

_TEMPORARY = ".vaultgraph-tmp"
_NEVER_NOTES = frozenset({"node_modules", "__pycache__"})


class ChangedMeanwhile(Exception):
    """Someone saved the file after we read it."""


@dataclass(slots=True)
class Listing:
    """Visible files, by their path in the vault."""

    notes: dict[str, str] = field(default_factory=dict)  # each with its stamp
    others: list[str] = field(default_factory=list)
    temporary: list[str] = field(default_factory=list)  # left by a writer that was killed
    # Files and folders that may hold notes and cannot be read just now, each with the cause.
    unreachable: list[tuple[str, str]] = field(default_factory=list)


def stamp(stat: os.stat_result) -> str:
    # The change time catches editors and sync tools that put the old mtime back.
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def list_vault(
    root: Path, source_folders: frozenset[str] = frozenset(), *, stamped: bool = True
) -> Listing:
    """List the visible files. Markdown in `source_folders` is no note, unless we wrote it."""
    listing = Listing()
    pending = [("", False)]

    def visit(folder: str, is_source: bool, entries: Iterator[os.DirEntry[str]]) -> None:
        for entry in entries:
            name, path = entry.name, folder + entry.name
            if name[0] == "." or not (name.isascii() or _is_unicode(name)):
                if name.startswith(_TEMPORARY):
                    listing.temporary.append(path)
                elif name.endswith(".md.icloud") and not is_source:
                    note = folder + name[1:].removesuffix(".icloud")
                    listing.unreachable.append((note, "it is in iCloud, and not on this disk"))
            elif entry.is_dir(follow_symlinks=False):
                if name not in _NEVER_NOTES:
                    pending.append((path + "/", is_source or path in source_folders))
            elif entry.is_symlink() and not os.path.isfile(root / path):
                listing.unreachable.append((path, "it is a link, which is not followed"))
            elif (
                name.endswith(".md")
                and entry.is_file()
                and (not is_source or _is_ours(root / path))
            ):
                try:  # `suppress` would be a tenth of a query's time here
                    listing.notes[path] = stamp(entry.stat()) if stamped else ""
                except FileNotFoundError:
                    continue
            else:
                listing.others.append(path)

    while pending:
        folder, is_source = pending.pop()
        try:
            with suppress(FileNotFoundError), _entries(os.path.join(root, folder)) as entries:
                visit(folder, is_source, entries)
        except OSError as error:
            listing.unreachable.append((folder, f"it cannot be read: {error.strerror}"))
    return listing


def write(path: Path, data: bytes, *, durable: bool = False) -> bool:
    """Write a file that is wholly ours, unless it has these bytes already."""
    with suppress(OSError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return False
    with _staged(path) as temporary:
        _fill(temporary, data, durable)
        os.replace(temporary, path)
    return True


def create(path: str | Path, data: bytes | Path, *, durable: bool = False) -> str:
    """Write or copy a file that must not exist yet, and return its stamp."""
    with _staged(path) as temporary:
        written = _fill(temporary, data, durable)
        if os.path.lexists(path):
            raise ChangedMeanwhile
        return _publish(temporary, path, written)


def swap(path: Path, old: bytes | None, new: bytes, *, durable: bool = False) -> str:
    """Replace a file that still holds `old` (None: does not exist), and return its new stamp."""
    if old is None:
        return create(path, new, durable=durable)
    path = path.resolve() if path.is_symlink() else path
    with _staged(path) as temporary:
        written = _fill(temporary, new, durable)
        with suppress(OSError):
            shutil.copymode(path, temporary)
        if read(path) != old:
            raise ChangedMeanwhile
        return _publish(temporary, path, written)


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def sha256(path: Path) -> str | None:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def copy(source: Path, path: Path) -> None:
    with _staged(path) as temporary:
        shutil.copyfile(source, temporary)
        os.replace(temporary, path)


def rename(path: Path, new_path: Path) -> None:
    try:
        path.rename(new_path)
    except OSError as error:
        raise _failure(new_path, error) from error


def trash(root: Path, path: str) -> None:
    """Move a file to Obsidian's own trash folder, and drop the folders that this empties."""
    file, bin_ = root / path, root / ".trash"
    names = (f"{file.stem}{f' {n}' if n > 1 else ''}{file.suffix}" for n in count(1))
    try:
        bin_.mkdir(exist_ok=True)
        shutil.move(file, next(bin_ / name for name in names if not os.path.lexists(bin_ / name)))
    except OSError as error:
        raise _failure(file, error) from error
    with suppress(OSError):
        for folder in Path(path).parents[:-2]:
            (root / folder).rmdir()


@contextmanager
def _entries(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Scan a folder, by an open handle if possible, which saves a path lookup for each file."""
    handle = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else folder
    try:
        with os.scandir(handle) as entries:
            yield entries
    finally:
        if isinstance(handle, int):
            os.close(handle)


def _fill(path: str, data: bytes | Path, durable: bool = False) -> os.stat_result:
    mode = "wb"
    if isinstance(data, Path):
        shutil.copyfile(data, path)
        mode, data = "ab", b""
    with open(path, mode, buffering=0) as file:
        rest = memoryview(data)
        while rest:
            rest = rest[file.write(rest) :]
        if durable:
            os.fsync(file.fileno())
        return os.fstat(file.fileno())


def _publish(temporary: str, path: str | Path, written: os.stat_result) -> str:
    os.replace(temporary, path)
    now = os.stat(path)
    # If an editor has saved over it already, an empty stamp makes the index read it again.
    return (
        stamp(now)
        if (now.st_size, now.st_mtime_ns) == (written.st_size, written.st_mtime_ns)
        else ""
    )


@contextmanager
def _staged(path: str | Path) -> Iterator[str]:
    folder = os.path.dirname(path) or "."
    temporary = os.path.join(folder, f"{_TEMPORARY}{os.getpid()}-{threading.get_native_id()}")
    try:
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        yield temporary
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError):
            raise _failure(path, error) from error
        raise


def _failure(path: str | Path, error: OSError) -> VaultgraphError:
    return VaultgraphError(f"cannot write {path}: {error.strerror or error}")


def _is_ours(path: Path) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        head = file.read(4096)
        if b"---" in head[:6] and b"\n---" not in head:
            head += file.read()  # a plugin that sorts properties puts the id after long lists
        return b"\nvg_id: " in head and b"<!-- vg:state " in head + file.read()
    return False


def _is_unicode(name: str) -> bool:
    return not any("\ud800" <= character <= "\udfff" for character in name)


def current_stamp(path: Path) -> str | None:
    try:
        return stamp(path.stat())
    except OSError:
        return None
