"""Installs and removes a git repository's hooks, and records which vaults they update."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from vaultgraph.agents import hook_scripts
from vaultgraph.agents.locate_vault import is_vault, portable_path
from vaultgraph.errors import VaultgraphError
from vaultgraph.vault.layout import Layout, open_layout

HOOKS = ("post-commit", "post-checkout", "post-merge", "post-rewrite")

_VAULTS = "vaultgraph.vault"
_PYTHON = "vaultgraph.python"
_UNDER_WAY = ("rebase-merge", "rebase-apply", "sequencer")


@dataclass(frozen=True, slots=True)
class Repository:
    top: Path  # of this working tree
    git_folder: Path
    hooks: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        found = _git(
            folder, "rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-path", "hooks"
        )
        top, git_folder, hooks = ((folder / line).resolve() for line in found)
        return cls(top, git_folder, hooks)

    def install(self, vault: Path) -> None:
        if self.hooks.exists() and not self.hooks.is_dir():
            raise VaultgraphError(f"hooks are off here: core.hooksPath is {self.hooks}")
        for name in HOOKS:
            hook_scripts.check(self.hooks / name)
        for name in HOOKS:
            hook_scripts.add_to(self.hooks / name)
        self._config(_PYTHON, Path(sys.executable).as_posix())
        if vault.expanduser().resolve() not in self.vaults():
            self._config("--add", _VAULTS, portable_path(self.top, vault))

    def uninstall(self) -> list[str]:
        """Remove our lines and git settings. Return the names of the hooks that had our lines."""
        removed = [name for name in HOOKS if hook_scripts.remove_from(self.hooks / name)]
        if self._config("--get-regexp", r"^vaultgraph\."):
            self._config("--remove-section", "vaultgraph")
        return removed

    def installed(self) -> dict[str, bool]:
        is_on = bool(self._config("--get", _PYTHON))
        return {
            name: is_on
            and hook_scripts.has_our_lines(self.hooks / name)
            and os.access(self.hooks / name, os.X_OK)
            for name in HOOKS
        }

    def shares_hooks(self) -> bool:
        """Whether other repositories run these hooks too."""
        setting = ("--get", "core.hooksPath")
        anywhere = _git(self.top, "config", "--path", *setting, ok_codes=(0, 1))
        return any(map(os.path.isabs, anywhere)) and not self._config(*setting)

    def vaults(self) -> list[Path]:
        """Return the vaults to update. Relative paths resolve against this working tree."""
        return [(self.top / name).resolve() for name in self._config("--get-all", _VAULTS)]

    def vault_layout(self, vault: Path) -> Layout | None:
        """Return the vault's layout, if the vault exists and has sources in this working tree."""
        if not is_vault(vault):
            return None
        layout = open_layout(vault)
        folders = map(layout.folder_of, layout.settings.sources)
        overlap = any(it.is_relative_to(self.top) or self.top.is_relative_to(it) for it in folders)
        return layout if overlap else None

    def is_rewriting(self) -> bool:
        return any((self.git_folder / name).exists() for name in _UNDER_WAY)

    def _config(self, *arguments: str) -> list[str]:
        return _git(self.top, "config", "--local", *arguments, ok_codes=(0, 1))


def _git(folder: Path, *arguments: str, ok_codes: tuple[int, ...] = (0,)) -> list[str]:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True
        )
    except FileNotFoundError:
        raise VaultgraphError("git is not installed, or not on PATH") from None
    if done.returncode not in ok_codes:
        cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise VaultgraphError(f"{folder}: {cause}")
    return [os.fsdecode(line) for line in done.stdout.splitlines()]
