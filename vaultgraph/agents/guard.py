"""Suggests a query before an agent reads raw sources, as Claude Code's PreToolUse hook.

It runs before every read, so it imports neither the public API nor the index's code.
"""

import hashlib
import json
import os
import re
import shlex
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from vaultgraph.agents.coverage import Coverage
from vaultgraph.agents.last_query import seconds_since_query
from vaultgraph.agents.locate_vault import vault_near
from vaultgraph.vault.layout import Layout, open_layout

WINDOW = 1800
TOOLS = ("Read", "Grep", "Glob", "Bash")

# Bash and Glob are never denied, because their purpose cannot be told reliably.
_DENIABLE = ("Read", "Grep")
_READERS = frozenset({"cat", "head", "tail", "less", "bat", "sed", "awk", "pdftotext"})
_SEARCHERS = frozenset({"grep", "egrep", "fgrep", "rg", "ag", "ack"})
_DENIAL_KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Guard:
    vault: str = ""
    strict: bool = False
    # Seconds after a query in which the guard says nothing.
    window: int = WINDOW

    def arguments(self) -> list[str]:
        return [
            *(("--vault", self.vault) if self.vault else ()),
            *(("--strict",) if self.strict else ()),
            *(("--window", str(self.window)) if self.strict or self.window != WINDOW else ()),
        ]

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> "Guard":
        """Parse the hook's arguments, ignoring unknown ones such as those of a later version."""
        words = [
            part for it in arguments for part in (it.split("=", 1) if it[:2] == "--" else [it])
        ]
        after = dict(pairwise(words))
        return cls(
            after.get("--vault", ""), "--strict" in words, int(after.get("--window", WINDOW))
        )

    def judge(self, event: dict[str, Any]) -> dict[str, str] | None:
        cwd = Path(event.get("cwd") or Path.cwd())
        targets = list(_targets(event["tool_name"], event["tool_input"], cwd))
        layout = self._layout(cwd) if targets else None
        if layout is None or seconds_since_query(layout) < self.window:
            return None
        sources = [Coverage(layout, source) for source in layout.settings.sources]
        touched = [it for it in sources if any(_touches(layout, it, path) for path in targets)]
        if not touched:
            return None
        vault = f"--vault {shlex.quote(str(layout.root))}"
        if any(coverage.is_stale() for coverage in touched):
            return {
                "additionalContext": "The vault may be stale: trust the source files where they "
                f"differ from it. `vaultgraph update --backend none {vault}` catches up."
            }
        advice = (
            f'These sources are in a vault. Try `vaultgraph query "QUESTION" {vault}` first: '
            "it gives the passages that answer, each with its file and line or page."
        )
        if self.strict and event["tool_name"] in _DENIABLE and _is_first_denial(layout, event):
            reason = f"{advice} If you need the file itself, repeat this call: it will go through."
            return {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"additionalContext": advice}

    def _layout(self, cwd: Path) -> Layout | None:
        named = self.vault or os.environ.get("VAULTGRAPH_VAULT", "")
        project = Path(os.environ.get("CLAUDE_PROJECT_DIR") or cwd)
        root = vault_near(project, named) or vault_near(cwd, named)
        return open_layout(root) if root else None


def run_guard(arguments: Sequence[str]) -> None:
    """Read an event from stdin and print any verdict. Errors are ignored so the agent goes on."""
    with suppress(Exception):
        if verdict := Guard.parse(arguments).judge(json.loads(sys.stdin.buffer.read())):
            print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **verdict}}))


def _targets(tool: str, given: dict[str, Any], cwd: Path) -> Iterator[Path]:
    """The files and folders that a call would read."""
    if tool == "Read":
        names = [given["file_path"]]
    elif tool == "Grep":
        names = [given.get("path") or "."]
    elif tool == "Glob":
        names = [os.path.join(given.get("path") or ".", _before_wildcard(given["pattern"]))]
    else:
        names = list(_read_by_shell(given["command"])) if tool == "Bash" else []
    for name in names:
        if os.path.exists(path := cwd / os.path.expanduser(name)):
            yield path


def _before_wildcard(pattern: str) -> str:
    wild = re.search(r"[*?\[{]", pattern)
    return os.path.dirname(pattern[: wild.start()]) if wild else pattern


def _read_by_shell(command: str) -> Iterator[str]:
    """Yield the paths that a command's first program reads. Later ones mostly read its output."""
    lexer = shlex.shlex(command[:4000].partition("\n")[0], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words, folder = list[str](), ""
    for word in lexer:
        if word == "&&" and len(words) == 2 and words[0] == "cd":
            words, folder = [], os.path.join(folder, words[1])
        elif word and word[0] in "|&;<>()":
            break
        else:
            words.append(word)
    program, *rest = words[words[:2] == ["git", "grep"] :] or [""]
    operands = [word for word in rest if word[:1] != "-"]
    if program in _SEARCHERS:
        operands = operands[1:] or ["."]
    elif program not in _READERS:
        return
    yield from (os.path.join(folder, _before_wildcard(name)) for name in operands if name != "")


def _touches(layout: Layout, source: Coverage, target: Path) -> bool:
    """Whether the target is or holds a file that has a note, or is about to get one."""
    target, folder = target.resolve(), source.folder
    if folder.is_relative_to(target):
        return source.holds("")
    if not target.is_relative_to(folder):
        return False
    path = target.relative_to(folder).as_posix()
    if source.holds(path):
        return True
    is_note = target.is_relative_to(layout.root) and (
        folder == layout.root or not folder.is_relative_to(layout.root)
    )
    return not is_note and "/." not in f"/{path}" and target.is_file() and source.is_newer(path)


def _is_first_denial(layout: Layout, event: dict[str, Any]) -> bool:
    """Whether this is the conversation's first denial. False if that cannot be recorded."""
    folder = layout.private / "denied"
    name = hashlib.sha256(ascii(event.get("session_id")).encode()).hexdigest()[:16]
    try:
        folder.mkdir(exist_ok=True)
        (folder / name).touch(exist_ok=False)
    except OSError:
        return False
    with suppress(OSError):
        for old in folder.iterdir():
            if time.time() - old.stat().st_mtime > _DENIAL_KEPT_SECONDS:
                old.unlink()
    return True
