"""Adds the guard to Claude Code's settings.json, and removes it."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

from vaultgraph.agents.guard import TOOLS, Guard
from vaultgraph.agents.skill import full_command
from vaultgraph.errors import VaultgraphError

_EVENT = "PreToolUse"
_OURS = re.compile(r"\bvaultgraph hook guard\b")
_BOM = "\ufeff"


class ClaudeSettings:
    """A settings file, written back with its original indentation and line endings."""

    def __init__(self, path: Path, text: str) -> None:
        self._text = text
        try:
            self._all: dict[str, Any] = self._parsed()
            is_valid = isinstance(self._all.get("hooks", {}).get(_EVENT, []), list)
        except AttributeError:
            is_valid = False
        except (ValueError, RecursionError) as error:
            raise VaultgraphError(
                f"{path} is not valid JSON ({error}). Nothing was changed."
            ) from None
        if not is_valid:
            raise VaultgraphError(
                f"in {path}, hooks.{_EVENT} is not a list in an object. Nothing was changed."
            )

    def empty_keys(self) -> list[str]:
        hooks = self._all.get("hooks")
        return ["hooks"] if hooks == {} else [_EVENT] if hooks and hooks.get(_EVENT) == [] else []

    def with_guard(self, guard: Guard) -> str:
        call = shlex.join(["hook", "guard", *guard.arguments()])
        # Fall back to PATH for others who check this file out, and succeed if it is not there.
        command = f"{full_command()} {call} 2>/dev/null || vaultgraph {call} 2>/dev/null || true"
        entries = self._all.setdefault("hooks", {}).setdefault(_EVENT, [])
        ours = [hook for entry in entries for hook in _our_hooks(entry)]
        for hook in ours:
            hook["command"] = command
        if not ours:
            hook = {"type": "command", "command": command, "timeout": 10}
            entries.append({"matcher": "|".join(TOOLS), "hooks": [hook]})
        return self._dumped()

    def without_guard(self, keep: tuple[str, ...]) -> str:
        """Remove the guard and any keys that it leaves empty, except those in `keep`."""
        hooks = self._all.get("hooks", {})
        entries = hooks.get(_EVENT, [])
        for entry in [entry for entry in entries if _our_hooks(entry)]:
            entry["hooks"] = [hook for hook in entry["hooks"] if hook not in _our_hooks(entry)]
            if not entry["hooks"]:
                entries.remove(entry)
            if not entries and _EVENT not in keep:
                del hooks[_EVENT]
            if not hooks and "hooks" not in keep:
                del self._all["hooks"]
        return self._dumped()

    def _parsed(self) -> Any:
        return json.loads(self._text.removeprefix(_BOM).strip() or "{}")

    def _dumped(self) -> str:
        old = self._text
        if self._all == self._parsed():
            return old
        indent = re.search(r'\n([ \t]+)"', old)
        if indent or '"' not in old:
            text = json.dumps(self._all, indent=indent[1] if indent else 2, ensure_ascii=False)
        else:
            separators = (", ", ": ") if '": ' in old else (",", ":")
            text = json.dumps(self._all, separators=separators, ensure_ascii=False)
        text = re.sub("[\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", text)
        text += "\n" * (old[-1:] in ("", "\n"))
        return _BOM * old.startswith(_BOM) + text.replace("\n", "\r\n" if "\r\n" in old else "\n")


def _our_hooks(entry: Any) -> list[dict[str, Any]]:
    hooks = entry.get("hooks") if isinstance(entry, dict) else None
    return [
        hook
        for hook in (hooks if isinstance(hooks, list) else ())
        if isinstance(hook, dict) and _OURS.search(str(hook.get("command")))
    ]
