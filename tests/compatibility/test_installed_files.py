"""What a release's `install` and `hook install` wrote into users' files still works."""

import json
import os
import re
import shlex
import subprocess
import sys
import time

import click
import pytest
from compatibility.stored import ELSEWHERE, HERE
from compatibility.surface import invoke
from vaultgraph.cli import cli
from vaults import Site

PYTHON = f"{ELSEWHERE}/python"


class Installed(Site):
    """A project and a home folder as the release's installers left them."""

    def __init__(self, release, top):
        super().__init__(top / "project")
        self.top, self.root = top, self.folder / "notes"
        self.record = json.loads((release / "installed.json").read_bytes())
        self.git("init", "--quiet", "--template=")
        for name, text in self.record["after"].items():
            write(top / name, text)
        for name, target in self.record["links"].items():
            (top / name).parent.mkdir(exist_ok=True)
            (top / name).symlink_to(target)
        for key, value in self.record["git_config"].items():
            self.git("config", key, value)

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
        return subprocess.check_output(command, cwd=self.folder, text=True, timeout=60)

    def files(self):
        paths = {it.relative_to(self.top).as_posix(): it for it in self.top.rglob("*")}
        return {
            name: it.read_text("utf-8")
            for name, it in paths.items()
            if it.is_file() and ("/.git/" not in name or "/hooks/" in name)
        }

    def uninstall(self):
        for line in ("uninstall", "uninstall --project", "hook uninstall"):
            assert not invoke(*line.split()).exception


@pytest.fixture(params=sorted(HERE.glob("release_*")), ids=lambda it: it.name)
def installed(request, tmp_path, monkeypatch):
    site = Installed(request.param, tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(site.folder)
    return site


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    file.chmod(0o755 if text.startswith("#!") else 0o644)


def parse(words):
    command, context = cli, click.Context(cli, **cli.context_settings)
    while isinstance(command, click.Group):
        command, words = command.get_command(context, words[0]), words[1:]
        assert command
    return command.make_context(command.name, words, context)


def test_the_commands_that_agents_were_taught_still_parse(installed):
    texts = [text for name, text in installed.record["after"].items() if name.endswith(".md")]
    text = "\n".join(texts)
    lines = {*re.findall(r"(?:`|^)vaultgraph ([a-z][^`<\n]*)", text, re.MULTILINE)}
    lines |= {*re.findall(r"`((?:path|explain|affected) [A-Z][^`]*)`", text)}
    passed_on = re.findall(r"`(--[\w-]+)`", re.search(r"Pass on (.*?) to the build", text)[1])
    lines |= {f"build FOLDER {flag}" for flag in passed_on}
    lines |= {"query QUESTION --dfs --budget 500"}
    assert len(lines) > 25
    for line in sorted(lines):
        # Click ends a request for help by raising.
        words = [word.replace("--help", "FOLDER") for word in shlex.split(line)]
        assert parse([*words, "--vault", "notes"]).params, line


def test_the_words_that_agents_wait_for_are_still_printed(installed):
    installed.build({"a.md": "A float bobs.", "b.md": "Silt settles."}, backend="agent")

    def work(*arguments, input=None):
        return invoke("work", *arguments, "--vault", "notes", input=input).stdout.split()

    (first, one, *_), (_, other, *_) = work("next"), work("next")
    reply = '{"summary": "Short.", "concepts": [], "relations": []}'
    assert first == "TASK" and work("next")[0].startswith("WAIT")
    assert work("submit", one, input="{}")[0].startswith("FIX")
    assert work("submit", one, input=reply)[0].startswith("ACCEPTED")
    assert work("skip", other)[0].startswith("SKIPPED")
    assert work("next", "--lease", "0")[0].startswith("DONE")


def test_the_guard_still_runs(installed):
    def verdict(settings, python, **variables):
        (entry,) = json.loads(installed.record["after"][settings])["hooks"]["PreToolUse"]
        read = {"file_path": str(installed.raw / "a.md")}
        event = {"tool_name": "Read", "tool_input": read, "cwd": str(installed.top)}
        output = subprocess.check_output(
            entry["hooks"][0]["command"].replace(PYTHON, shlex.quote(python)),
            shell=True,
            input=json.dumps(event).encode(),
            env=os.environ | {"CLAUDE_PROJECT_DIR": str(installed.folder)} | variables,
        )
        return json.loads(output)["hookSpecificOutput"]

    installed.build({"a.md": "A float bobs."})
    strict = verdict("project/.claude/settings.json", sys.executable)
    assert strict["permissionDecision"] == "deny"
    # The Python that installed it is gone, so the entry falls back on the program's name.
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    mild = verdict("home/.claude/settings.json", PYTHON, PATH=path, VAULTGRAPH_VAULT="notes")
    assert "vaultgraph query" in mild["additionalContext"] and "permissionDecision" not in mild


def test_the_git_hook_still_updates_the_vault(installed):
    installed.build({"a.md": "# Floats"})
    # The hook runs in the background and hides its outcome, which this stand-in for Python tells.
    outcome, python = installed.top / "outcome", installed.top / "python"
    real, told = shlex.quote(sys.executable), shlex.quote(str(outcome))
    write(python, f'#!/bin/sh\n{real} "$@"\necho $? >{told}.part && mv {told}.part {told}\n')
    installed.git("config", "vaultgraph.python", str(python))
    installed.put({"b.md": "# Silt"}).git("add", "raw")
    installed.git("commit", "--quiet", "--message", "Add a note")
    deadline = time.monotonic() + 120
    while not outcome.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert outcome.read_text() == "0\n" and installed.labels() == ["Floats", "Silt"]
    status = json.loads(invoke("hook", "status", "--json").stdout)
    assert status["hooks"]["post-commit"] and status["vaults"][0]["last_update"]


def test_uninstalling_removes_what_the_release_wrote(installed):
    installed.uninstall()
    assert installed.files() == installed.record["before"]
    assert "vaultgraph" not in installed.git("config", "--local", "--list")


def test_installing_again_replaces_what_the_release_wrote(installed):
    for line in installed.record["commands"]:
        # Without force, a skill that is not recognised as ours is refused.
        assert not invoke(*line.replace("--force", "").split()).exception, line
    now = installed.files()
    for name, old in installed.record["after"].items():
        assert PYTHON not in now[name], name
        for mark in ("vaultgraph:begin", "hook guard", "hook run"):
            assert now[name].count(mark) <= old.count(mark), name
    installed.uninstall()
    assert installed.files() == installed.record["before"]
