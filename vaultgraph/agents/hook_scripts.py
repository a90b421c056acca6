"""Adds our lines to one git hook and removes them, preserving what the hook did before."""

import os
import re
from contextlib import suppress
from pathlib import Path

from vaultgraph.agents.files import read_text, write_text
from vaultgraph.errors import VaultgraphError

_BEGIN = "# vaultgraph:begin"
# It names no path, since a hooks folder may be committed, or shared by many repositories. It
# leaves stdin to the rest of the hook, and holds no pipe open that git's caller would wait for.
_BLOCK = f"""{_BEGIN} Updates the vault in the background. Remove with `vaultgraph hook uninstall`.
( {{ python=$(git config --local vaultgraph.python) &&
    {{ "$python" -P -m vaultgraph hook run || vaultgraph hook run; }}
  }} & ) </dev/null >/dev/null 2>&1 || :
# vaultgraph:end
"""
_OUR_LINES = re.compile(rf"^{_BEGIN}.*?^# vaultgraph:end\r?\n", re.DOTALL | re.MULTILINE)
_SHELL = re.compile(rb"#! ?\S*/(?:env +)?(?:ba|da|k|z)?sh(?: [ -~]*)?\n")
_NEW = "#!/bin/sh\n# Made by vaultgraph.\n"

_KEPT = ".before-vaultgraph"
# A symlink in this folder runs the original hook under its old name, which many hooks rely on.
_LINKS = "vaultgraph-kept"
_RUN_KEPT = """for kept in "$(dirname "$0")/{links}/{name}" "$0{kept}"; do
  if [ -x "$kept" ]; then exec "$kept" "$@"; fi
done
"""


def has_our_lines(hook: Path) -> bool:
    try:
        return _BEGIN.encode() in hook.read_bytes()
    except OSError:
        return False


def add_to(hook: Path) -> None:
    if has_our_lines(hook):
        old = read_text(hook) or ""
        write_text(hook, old, _OUR_LINES.sub(lambda _: _BLOCK, old, 1))
    elif _is_runnable_script(hook):
        old = read_text(hook) or ""
        first, _, rest = old.partition("\n")
        # At the top, since the script may end with `exit` or `exec`.
        write_text(hook, old, f"{first}\n{_BLOCK}{rest}")
    else:
        rest = _set_aside(hook) if os.path.lexists(hook) else ""
        write_text(hook, None, _NEW + _BLOCK + rest)
    hook.chmod(hook.stat().st_mode | 0o100)


def remove_from(hook: Path) -> bool:
    if not has_our_lines(hook):
        return False
    old = read_text(hook) or ""
    new, kept = _OUR_LINES.sub("", old), _kept(hook)
    if new == old:
        raise VaultgraphError(f"{hook} lacks the line `# vaultgraph:end`, so it was left alone")
    if new not in (_NEW, _NEW + _run_kept(hook)):
        write_text(hook, old, new)
    elif os.path.lexists(kept):
        os.replace(kept, hook)
        with suppress(OSError):
            (hook.parent / _LINKS / hook.name).unlink()
            (hook.parent / _LINKS).rmdir()
    else:
        hook.unlink()
    return True


def check(hook: Path) -> None:
    """Raises if `add_to` would have to overwrite something."""
    must_move = os.path.lexists(hook) and not (has_our_lines(hook) or _is_runnable_script(hook))
    if must_move and os.path.lexists(_kept(hook)):
        raise VaultgraphError(f"{_kept(hook)} is in the way. Nothing was changed.")


def _is_runnable_script(hook: Path) -> bool:
    if hook.is_symlink() or not hook.is_file() or not os.access(hook, os.X_OK):
        return False
    data = hook.read_bytes()
    return bool(_SHELL.match(data)) and b"\0" not in data


def _set_aside(hook: Path) -> str:
    """Rename a hook that our lines cannot go into, and return the lines that run it."""
    hook.rename(_kept(hook))
    with suppress(OSError):  # Windows may not allow links
        (hook.parent / _LINKS).mkdir(exist_ok=True)
        (hook.parent / _LINKS / hook.name).symlink_to(Path("..", _kept(hook).name))
    return _run_kept(hook)


def _kept(hook: Path) -> Path:
    return hook.with_name(hook.name + _KEPT)


def _run_kept(hook: Path) -> str:
    return _RUN_KEPT.format(links=_LINKS, name=hook.name, kept=_KEPT)
