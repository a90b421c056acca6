"""Finds a vault, and says where each kind of file goes in it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from vaultgraph.errors import VaultgraphError
from vaultgraph.vault import disk, settings
from vaultgraph.vault.settings import FILE_NAME, Settings, SourceFolder

NEST = "vaultgraph"
FOLDERS = {
    "paper": "Papers",
    "image": "Images",
    "tweet": "Tweets",
    "document": "Documents",
    "media": "Media",
    "file": "Code",
    "class": "Code",
    "function": "Code",
    "package": "Code/Packages",
    "concept": "Concepts",
    "person": "People",
    "reference": "References",
    "topic": "Topics",
}
ATTACHMENTS = "Attachments"
# Everything that we write beside the settings file.
OUTPUT = frozenset(
    {folder.partition("/")[0] for folder in FOLDERS.values()}
    | {ATTACHMENTS, "Views", "Home.md", "Sources.md", "Deleted.md", "GRAPH_REPORT.md"}
    | {"graph.json", "graph.html", "graph.svg", "graph.graphml", "cypher.txt", FILE_NAME}
)


class VaultBusy(VaultgraphError):
    """Another process is writing to the vault."""


@dataclass(frozen=True, slots=True)
class Layout:
    root: Path  # the folder that Obsidian opens
    settings: Settings

    @property
    def prefix(self) -> str:
        """What the vault paths of our own files start with."""
        return f"{NEST}/" if self.settings.nested else ""

    @property
    def home(self) -> Path:
        return self.root / self.prefix

    @property
    def private(self) -> Path:
        return self.home / ".vaultgraph"

    def folder_of(self, source: SourceFolder) -> Path:
        return Path(os.path.realpath(self.home / os.path.expanduser(source.path)))

    def sources_inside(self) -> dict[str, str]:
        """For each source folder inside the vault, what its files' vault paths start with."""
        folders = {source.name: self.folder_of(source) for source in self.settings.sources}
        return {
            name: "" if folder == self.root else folder.relative_to(self.root).as_posix() + "/"
            for name, folder in folders.items()
            if folder.is_relative_to(self.root)
        }

    def other_files(self) -> list[str]:
        """List the files that are not notes. It is quicker than `listing`."""
        return self.listing(stamped=False).others

    def listing(self, *, stamped: bool = True) -> disk.Listing:
        inside = frozenset(prefix.rstrip("/") for prefix in self.sources_inside().values())
        return disk.list_vault(self.root, inside, stamped=stamped)

    def require_all_notes(self, listing: disk.Listing) -> None:
        """Fail if a note cannot be read: a build would take it for deleted, and write another."""
        ours = tuple(f"{self.prefix}{name}/" for name in OUTPUT)
        for path, cause in sorted(listing.unreachable):
            if f"{path}/".startswith(ours):
                raise VaultgraphError(
                    f"{self.root / path}: {cause}. An update needs all of the vault's notes."
                )

    def make_private(self) -> None:
        self.private.mkdir(parents=True, exist_ok=True)
        disk.write(self.private / ".gitignore", b"*\n")

    @contextmanager
    def locked(self, timeout: float = 5) -> Iterator[None]:
        """Hold the vault's write lock. The system frees it however the process ends."""
        import filelock

        self.make_private()
        lock = filelock.FileLock(self.private / "lock", timeout=timeout)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise VaultBusy(
                f"another vaultgraph is writing to {self.root}. Try again when it is done."
            ) from None
        try:
            yield
        finally:
            lock.release()


def default_vault() -> Path:
    """`VAULTGRAPH_VAULT`, else the vault around the working folder, else `./vault`."""
    if named := os.environ.get("VAULTGRAPH_VAULT"):
        return Path(named)
    return vault_around(Path.cwd()) or Path("vault")


def vault_around(path: Path) -> Path | None:
    path = path.resolve()
    return next((folder for folder in (path, *path.parents) if _settings_file(folder)), None)


def open_layout(folder: Path) -> Layout:
    layout = _existing(folder.expanduser().resolve())
    if layout is None:
        raise VaultgraphError(
            f"there is no vault in {folder.absolute()}. Build one with `vaultgraph ./raw`, "
            "or name one with --vault."
        )
    return layout


def plan_layout(folder: Path, sources: Iterable[Path]) -> Layout:
    """Return the vault in `folder`, or the one to create there. Nothing is written."""
    root = folder.expanduser().resolve()
    if root.exists() and not root.is_dir():
        raise VaultgraphError(f"{folder} is a file, so it cannot be the vault")
    return _existing(root) or Layout(root, Settings(nested=_has_user_files(root, list(sources))))


def _settings_file(folder: Path) -> Path | None:
    files = (folder / FILE_NAME, folder / NEST / FILE_NAME)
    return next((file for file in files if os.path.isfile(file)), None)


def _existing(folder: Path) -> Layout | None:
    file = _settings_file(folder)
    if file is None:
        return None
    found = settings.load(file)
    if found.nested and file.parent.name != NEST:
        raise VaultgraphError(f"{file} says `nested = true`, so its folder must be named {NEST}")
    return Layout(file.parent.parent if found.nested else file.parent, found)


def _has_user_files(root: Path, sources: list[Path]) -> bool:
    """Whether the folder has notes or files of the user's that ours would mix with."""
    if not root.is_dir():
        return False
    if root in sources:
        return True
    home = disk.read(root / "Home.md") or b""
    if b"<!-- vg:state" in home:  # a vault of ours that lost its settings file
        return False
    inside = (path.relative_to(root).as_posix() for path in sources if path.is_relative_to(root))
    names = {name.casefold() for name in os.listdir(root)}
    return bool(disk.list_vault(root, frozenset(inside)).notes) or any(
        name.casefold() in names for name in OUTPUT
    )
