"""Reads and rewrites text files that belong to the user or to another tool."""

from pathlib import Path

from vaultgraph.errors import VaultgraphError
from vaultgraph.vault import disk


def read_text(path: Path) -> str | None:
    """Return the text, or None if there is no file. Non-UTF-8 bytes survive `write_text`."""
    data = disk.read(path)
    if data and b"\0" in data:
        raise VaultgraphError(f"{path} is not saved as UTF-8. Nothing was changed.")
    return None if data is None else data.decode(errors="surrogateescape")


def write_text(path: Path, old: str | None, new: str) -> None:
    """Replace `old` with `new` atomically, following symlinks and keeping permissions."""
    file, data = path.resolve(), new.encode(errors="surrogateescape")
    try:
        if old is None:
            disk.create(str(file), data)
        else:
            disk.swap(file, old.encode(errors="surrogateescape"), data, durable=True)
    except disk.ChangedMeanwhile:
        raise VaultgraphError(f"{path} was changed just now. Run the command again.") from None
