import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from vaults import run

from vaultgraph.agents.install import with_section, without_section
from vaultgraph.cli import cli
from vaultgraph.errors import VaultgraphError

OWNERS_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}
SETTINGS = {"theme": "dark", "hooks": {"PreToolUse": [OWNERS_HOOK]}}
RULES = "# Rules\n- keep the ## vaultgraph part last\n- use tabs\n## Tests\nRun them."


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (project := tmp_path / "my project").mkdir()
    monkeypatch.chdir(project)
    return project


def do(*arguments):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def guards(project):
    entries = json.loads((project / ".claude/settings.json").read_bytes())["hooks"]["PreToolUse"]
    return [h["command"] for it in entries for h in it["hooks"] if "vaultgraph" in h["command"]]


def test_install_keeps_settings(project):
    file = put(project / ".claude/settings.json", json.dumps(SETTINGS, separators=(",", ":")))
    before = tree(project)
    for _ in range(2):
        do("install", "--project")
        settings = json.loads(file.read_text())
        assert settings["theme"] == "dark" and OWNERS_HOOK in settings["hooks"]["PreToolUse"]
        assert len(guards(project)) == 1
    do("uninstall", "--project")
    assert tree(project) == before


@pytest.mark.parametrize("text", ['{"theme": "dark",}', "[]", '{"hooks": {"PreToolUse": {}}}'])
def test_settings_that_do_not_parse_stop_the_whole_install(project, text):
    put(project / ".claude/settings.json", text)
    before = tree(project)
    done = run("install", "--project", cwd=project)
    assert done.returncode == 1 and "settings.json" in done.stderr
    assert tree(project) == before


def test_install_keeps_prose(project):
    file = put(project / "CLAUDE.md", RULES)
    for _ in range(2):
        do("install", "--project")
        text = file.read_text()
        assert text.startswith(RULES + "\n") and text.count("<!-- vaultgraph:begin -->") == 1
    assert "`vault/`" in text and "vaultgraph query" in text and "vg:begin" in text
    do("uninstall", "--project")
    assert file.read_text() == RULES


@given(st.lists(st.sampled_from(["a", "é", " ", "\n"])), st.sampled_from(["\n", "\r\n"]))
def test_a_section_leaves_no_trace(pieces, newline):
    text, path = "".join(pieces).replace("\n", newline), Path("CLAUDE.md")
    once = with_section(path, text, "one\ntwo")
    assert with_section(path, once, "one\ntwo") == once
    assert without_section(path, once) == text


def test_what_was_written_after_the_install_stays(project):
    do("install", "--project")
    with open(project / "CLAUDE.md", "a") as file:
        file.write("Use tabs.\n")
    file = project / ".claude/settings.json"
    settings = json.loads(file.read_text())
    settings["hooks"]["PreToolUse"][0]["hooks"] += OWNERS_HOOK["hooks"]
    file.write_text(json.dumps(settings))
    do("uninstall", "--project")
    assert (project / "CLAUDE.md").read_text() == "Use tabs.\n"
    assert json.loads(file.read_text())["hooks"]["PreToolUse"][0]["hooks"] == OWNERS_HOOK["hooks"]


def test_a_section_without_its_end_is_left_alone(project):
    put(project / "CLAUDE.md", "<!-- vaultgraph:begin -->\nMy own rules.\n")
    before = tree(project)
    for command in ("install", "uninstall"):
        with pytest.raises(VaultgraphError, match="vaultgraph:end"):
            do(command, "--project")
    assert tree(project) == before


@pytest.mark.parametrize(
    "text", ["{}\n", '{"hooks": {}}', '\ufeff{\r\n\t"hooks": {\r\n\t\t"PreToolUse": []\r\n\t}\r\n}']
)
def test_empty_things_that_were_there_stay(project, text):
    file = put(project / ".claude/settings.json", text)
    put(project / "CLAUDE.md", "")
    (project / ".claude/skills").mkdir()
    before = tree(project)
    do("install", "--project")
    do("install", "--project", "--strict")
    do("uninstall", "--project")
    assert tree(project).keys() == before.keys()
    assert json.loads(file.read_bytes()) == json.loads(text.encode())


@pytest.mark.parametrize(
    ("platform", "users", "instructions"),
    [
        ("claude", ".claude", "CLAUDE.md"),
        ("codex", ".codex", "AGENTS.md"),
        ("gemini", ".gemini", "GEMINI.md"),
        ("opencode", ".config/opencode", "AGENTS.md"),
        ("cursor", ".cursor", "AGENTS.md"),
    ],
)
def test_each_platform_in_both_scopes(home, project, platform, users, instructions):
    (home / ".config").mkdir()
    do("install", "--platform", platform)
    text = (home / users / "skills/graphify/SKILL.md").read_text()
    front = yaml.safe_load(text.split("---\n")[1])
    assert front["name"] == "graphify" and 0 < len(front["description"]) <= 1024
    assert (home / users / instructions).exists() == (platform != "cursor")
    assert not tree(project) and not (home / users / "settings.json").exists()

    do("install", "--project", "--platform", platform)
    assert (project / f".{platform}/skills/graphify/SKILL.md").exists()
    assert "vaultgraph query" in (project / instructions).read_text()
    do("uninstall")
    assert tree(home) == {".config": None}
    assert "--project" in do("uninstall")
    do("uninstall", "--project")
    assert not tree(project)


def test_a_shared_section_stays_until_the_last_agent_goes(project):
    agents = put(project / "AGENTS.md", "Mine.\n")
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    do("install", "--project", "--platform", "claude,codex,cursor")
    for platform in ("claude", "codex", "cursor"):
        assert agents.read_text().count("vaultgraph:begin") == 1
        do("uninstall", "--project", "--platform", platform)
    assert tree(project) == {"AGENTS.md": b"Mine.\n", "CLAUDE.md": b"Mine.\n"}
    assert (project / "CLAUDE.md").is_symlink()


def test_another_tools_skill_is_replaced_only_by_force_and_comes_back(home):
    skill = put(home / ".claude/skills/graphify/SKILL.md", "theirs")
    put(skill.parent / "references/more.md", "more")
    before = tree(home)
    with pytest.raises(VaultgraphError, match="--force"):
        do("install")
    do("uninstall")
    assert tree(home) == before

    do("install", "--name", "vault")
    assert "name: vault\n" in (home / ".claude/skills/vault/SKILL.md").read_text()
    assert skill.read_text() == "theirs"
    do("install", "--force")
    do("install", "--force")
    assert "vaultgraph" in skill.read_text()
    assert os.listdir(home / ".claude/skills-replaced") == ["graphify"]
    do("uninstall")
    assert tree(home) == before


def test_an_edited_skill_is_never_lost(home):
    do("install")
    skill = home / ".claude/skills/graphify/SKILL.md"
    skill.write_text(edited := skill.read_text() + "Answer in French.\n")
    with pytest.raises(VaultgraphError, match="was changed"):
        do("install")
    assert "Left" in do("uninstall")
    assert skill.read_text() == edited and not (home / ".claude/CLAUDE.md").exists()


@pytest.mark.parametrize("name", ["../up", "Two Words", ""])
def test_a_name_is_one_plain_word(home, name):
    with pytest.raises(VaultgraphError, match="lower-case"):
        do("install", "--name", name)
    assert not tree(home)


def test_the_guard_follows_the_latest_install(project):
    do("install", "--project", "--strict", "--vault", "my notes")
    assert "--vault 'my notes' --strict --window 1800" in guards(project)[0]
    assert "--vault 'my notes'" in (project / "CLAUDE.md").read_text()
    do("install", "--project", "--window", "60")
    assert "guard --window 60" in guards(project)[0]
    do("install", "--project", "--no-guard")
    assert not (project / ".claude/settings.json").exists()


def test_the_installed_guard_runs_with_nothing_on_path_and_fails_open(project):
    from vaults import Site

    Site(project).build({"tides.md": "# Tides\nThe moon pulls."})
    do("install", "--project", "--strict")
    read = {"file_path": str(project / "raw/tides.md")}
    event = json.dumps({"cwd": str(project / "raw"), "tool_name": "Read", "tool_input": read})

    def fire(command):
        done = subprocess.run(
            command, shell=True, input=event, text=True, capture_output=True, env={"PATH": ""}
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    (command,) = guards(project)
    assert json.loads(fire(command))["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert fire(command.replace(sys.executable, str(project / "gone"))) == ""
