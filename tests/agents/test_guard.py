import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from vaults import run

from vaultgraph.agents.guard import Guard

STRICT = Guard(strict=True)


def let_the_clock_tick(folder):
    """File times are coarse. After this, a change is later than all that came before."""

    def now():
        (probe := folder / "clock").touch()
        return probe.stat().st_ctime_ns

    start = now()
    while now() == start:
        time.sleep(0.001)


@pytest.fixture
def built(site):
    site.build(
        {
            "notes/tides.md": "# Tides\nThe moon pulls the sea.",
            "gauge.py": "def read():\n    return 1\n",
            ".gitignore": "ignored.md\n",
            "ignored.md": "# Ignored",
        }
    )
    (site.folder / "README.md").write_text("# Outside")
    return site


def event(site, tool="Read", session="one", **given):
    given = given or {"file_path": str(site.raw / "notes/tides.md")}
    return {"session_id": session, "cwd": str(site.folder), "tool_name": tool, "tool_input": given}


def verdict(guard, happening):
    found = guard.judge(happening)
    if found is None:
        return "silent"
    if "permissionDecision" in found:
        return found["permissionDecision"]
    return "soft" if "stale" in found["additionalContext"] else "advice"


def test_it_suggests_a_query_and_grants_nothing(built):
    done = run("hook", "guard", input=json.dumps(event(built)))
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert output.keys() == {"hookEventName", "additionalContext"}
    assert "vaultgraph query" in output["additionalContext"]


def test_only_reads_of_the_sources_count(built):
    for tool, given, expected in [
        ("Grep", {"pattern": "moon"}, "advice"),
        ("Grep", {"pattern": "moon", "path": "raw/notes"}, "advice"),
        ("Glob", {"pattern": "raw/**/*.md"}, "advice"),
        ("Bash", {"command": "rg -n moon"}, "advice"),
        ("Bash", {"command": "git grep moon raw | head"}, "advice"),
        ("Bash", {"command": "cd raw && cat notes/*.md"}, "advice"),
        ("Grep", {"pattern": "moon", "path": "vault"}, "silent"),
        ("Glob", {"pattern": "vault/**/*.md"}, "silent"),
        ("Bash", {"command": "grep raw README.md"}, "silent"),
        ("Bash", {"command": "sed -n 's/a*/b/p' README.md"}, "silent"),
        ("Bash", {"command": "pytest raw | grep moon"}, "silent"),
        ("Bash", {"command": "vaultgraph ./raw"}, "silent"),
        ("Read", {"file_path": str(built.folder / "README.md")}, "silent"),
        ("Read", {"file_path": str(built.note("Tides"))}, "silent"),
        ("Read", {"file_path": str(built.raw / "ignored.md")}, "silent"),
        ("Read", {"file_path": str(built.raw / "missing.md")}, "silent"),
        ("Write", {"file_path": str(built.raw / "gauge.py")}, "silent"),
    ]:
        assert verdict(Guard(), event(built, tool, **given)) == expected, given


def test_strict_denies_once_a_conversation_and_never_a_command(built):
    assert verdict(STRICT, event(built, "Bash", command="cat raw/gauge.py")) == "advice"
    assert [verdict(STRICT, event(built)) for _ in range(3)] == ["deny", "advice", "advice"]
    assert verdict(STRICT, event(built, session="../two")) == "deny"


@pytest.mark.parametrize("question", [("query", "zeppelin"), ("explain", "Tides")])
def test_a_question_buys_peace_for_the_window(built, question):
    run(*question, cwd=built.folder)
    assert verdict(STRICT, event(built)) == "silent"
    then = time.time() - 1900
    os.utime(built.root / ".vaultgraph/last-query", (then, then))
    assert verdict(Guard.parse(["--strict", "--window=3600"]), event(built)) == "silent"
    assert verdict(STRICT, event(built)) == "deny"


@pytest.mark.parametrize("change", ["edit", "add", "remove"])
def test_a_stale_vault_denies_nothing_until_it_is_updated(built, change):
    let_the_clock_tick(built.folder)
    if change == "remove":
        (built.raw / "gauge.py").unlink()
    else:
        built.put({"gauge.py" if change == "edit" else "notes/new.py": "def new(): ...\n"})
    assert verdict(STRICT, event(built)) == "soft"
    built.build()
    assert verdict(STRICT, event(built)) == "deny"


def test_a_vault_inside_its_source_folder(site):
    site.root = site.raw / "vault"
    site.build({"notes/tides.md": "# Tides"})
    site.folder = site.raw
    let_the_clock_tick(site.folder.parent)
    site.edit("Tides", "<!-- vg:begin", "Mine.\n<!-- vg:begin")
    assert verdict(STRICT, event(site, file_path=str(site.note("Tides")))) == "silent"
    assert verdict(STRICT, event(site)) == "deny"


def test_it_fails_open(built):
    def fire(text, *arguments):
        done = run("hook", "guard", "--strict", *arguments, input=text)
        return done.returncode, done.stdout, done.stderr

    sound = json.dumps(event(built))
    for text in ("", "{", "[]", '{"tool_name": "Read", "tool_input": {"file_path": 3}}'):
        assert fire(text) == (0, "", "")
    assert fire(sound, "--window", "soon") == (0, "", "")
    assert fire(sound, "--vault", "elsewhere") == (0, "", "")
    shutil.rmtree(built.root / ".vaultgraph")
    assert fire(sound) == (0, "", "")
    (built.root / "vaultgraph.toml").write_text("format = ")
    assert fire(sound) == (0, "", "")


def test_it_loads_nothing_heavy(built):
    done = subprocess.run(
        [sys.executable, "-P", "-X", "importtime", "-m", "vaultgraph", "hook", "guard"],
        input=json.dumps(event(built)),
        capture_output=True,
        text=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout and "vaultgraph.agents.guard" in loaded
    assert loaded.isdisjoint(
        {"vaultgraph.api", "vaultgraph.vault.index.index", "mcp", "yaml", "rich"}
    )
