"""Finding the vault for a program that was started somewhere in a project."""

import os
from pathlib import Path

from vaultgraph.vault.layout import Layout, default_vault, open_layout, vault_around


def vault_named(vault: str | None, graph: str | None) -> Path:
    """The folder that a command's `--vault` and `--graph` stand for."""
    if graph and not vault:
        return vault_around(Path(graph)) or Path(graph).parent
    return Path(vault or default_vault())


def vault_near(folder: Path, named: str = "") -> Path | None:
    """The vault around `folder`, or at `named` (else `vault`) from there or a folder above."""
    folder = folder.resolve()
    if not named and (around := vault_around(folder)):
        return around
    places = (above / os.path.expanduser(named or "vault") for above in (folder, *folder.parents))
    return next((place.resolve() for place in places if is_vault(place)), None)


def is_vault(folder: Path) -> bool:
    return vault_around(folder) == folder.resolve()


def layout_near(folder: Path, named: str = "") -> Layout | None:
    root = vault_near(folder, named)
    return open_layout(root) if root else None


def spelled_from(project: Path, path: Path) -> str:
    """Relative inside the project, so that it holds after a move and in another checkout."""
    path = path.expanduser().resolve()
    return (path.relative_to(project) if path.is_relative_to(project) else path).as_posix()
