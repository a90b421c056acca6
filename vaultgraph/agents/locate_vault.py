"""Finds the vault for a program that was started somewhere in a project."""

import os
from pathlib import Path

from vaultgraph.vault.layout import default_vault, vault_around


def vault_named(vault: str | None, graph: str | None) -> Path:
    """Return the vault folder that a command's `--vault` and `--graph` options select."""
    if graph and not vault:
        return vault_around(Path(graph)) or Path(graph).parent
    return Path(vault or default_vault())


def vault_near(folder: Path, named: str = "") -> Path | None:
    """Find the vault around `folder`, or at `named` (default `vault`) in it or a parent."""
    folder = folder.resolve()
    if not named and (around := vault_around(folder)):
        return around
    places = (above / os.path.expanduser(named or "vault") for above in (folder, *folder.parents))
    return next((place.resolve() for place in places if is_vault(place)), None)


def is_vault(folder: Path) -> bool:
    return vault_around(folder) == folder.resolve()


def portable_path(project: Path, path: Path) -> str:
    """Make a path inside the project relative, so that it survives a move or another checkout."""
    path = path.expanduser().resolve()
    return (path.relative_to(project) if path.is_relative_to(project) else path).as_posix()
