"""What was released and only shows in use: spellings, variables, exit codes and model settings."""

import io
import json
import os
import subprocess
import sys
import threading
import wave
from importlib.metadata import entry_points

import pytest
import vaultgraph
from compatibility.surface import FILES, USER_SETTINGS, invoke, talk, user_config
from model_server import serving
from vaults import Site, run


@pytest.fixture(scope="module", autouse=True)
def server():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    (site := Site(tmp_path_factory.mktemp("built"))).build(FILES)
    return site


def asked(server, site, *options):
    """The request that `ask` sends."""
    server.take()
    assert not invoke("ask", "moon", *options, "--vault", site.root).exception
    (request,) = server.take()
    return request


def test_the_program_keeps_its_name_and_its_entry_point():
    (script,) = entry_points(group="console_scripts", name="vaultgraph")
    assert script.value == "vaultgraph.cli:main" and callable(script.load())
    assert invoke("--version").stdout == f"vaultgraph {vaultgraph.__version__}\n"


def test_the_short_spellings_and_those_of_graphify_work(site, monkeypatch):
    monkeypatch.chdir(site.put(FILES).folder)
    for line, key in [
        ("raw --out notes", "files"),
        ("extract raw --out notes --no-label", "files"),
        ("update raw --graph notes/graph.json", "files"),
        ("cluster-only notes --no-label", "topics"),
        ("--vault notes status", "files"),
        ("query moon --graph notes/graph.json --context call --dfs", "passages"),
        ("path Tides Floats --undirected --out notes", "links"),
        ("review reject Tides Gauges --out notes", "links"),
        ("review undo Tides links_to Gauges --out notes", "links"),
        ("benchmark notes/graph.json", "trials"),
    ]:
        done = invoke(*line.split(), "--json")
        assert not done.exception and json.loads(done.stdout)[key], line
    assert not site.root.exists()


@pytest.mark.parametrize(
    ("format", "file"),
    [
        ("json", "graph.json"),
        ("html", "graph.html"),
        ("svg", "graph.svg"),
        ("graphml", "graph.graphml"),
        ("neo4j", "cypher.txt"),
        ("canvas", "Views/Graph.canvas"),
    ],
)
def test_each_export_keeps_its_place(built, format, file):
    assert built.vault.export(format) == built.root / file
    assert b"Gauges" in (built.root / file).read_bytes()


def test_a_build_serves_every_tool_with_the_mcp_flag(site):
    one, two = {"label": "Gauges"}, {"source": "Tides", "target": "Floats"}
    calls = {
        "query_graph": ({"question": "moon", "demote_docs": True}, "bulge"),
        "get_node": (one, "gauges.md"),
        "get_neighbors": (one, "Floats"),
        "get_section": (one, "A float follows"),
        "shortest_path": (two, "Floats"),
        "affected": (one, "Tides"),
        "list_topics": ({}, "1"),
        "get_community": (None, "Tides"),
        "god_nodes": ({}, "Tides"),
        "graph_stats": ({"project_path": str(site.folder)}, "links_to"),
        "add_note": ({"title": "Idea", "text": "On [[Tides]]."}, "Idea"),
        "add_link": (two | {"relation": "extends"}, "extends"),
    }

    async def conversation(client):
        for tool, (given, expected) in calls.items():
            given = {"community_id": site.vault.node("Tides").community} if given is None else given
            result = await client.call_tool(tool, given)
            assert not result.is_error and expected in result.content[0].text, tool

    talk(site.put(FILES).folder, ["raw", "--mcp"], conversation)
    assert {("Idea", "links_to", "Tides"), ("Tides", "extends", "Floats")} <= site.links()


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("check", 0),
        ("status --vault nowhere", 1),
        ("query", 2),
        ("explain log", 3),
        ("query zeppelin", 4),
    ],
)
def test_exit_codes_keep_their_meaning(built, line, code):
    assert run(*line.split(), cwd=built.folder).returncode == code


def test_a_file_that_fails_is_an_error_only_with_strict(site):
    site.put({"broken.pdf": "%PDF-1.4 and no more"})
    site.build()
    assert [site.run("update", *flag).returncode for flag in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    ("error", "debug", "code"),
    [("KeyboardInterrupt", "", 130), ("ZeroDivisionError", "", 1), ("ZeroDivisionError", "1", 1)],
)
def test_an_interrupt_and_a_fault_end_as_they_did(built, error, debug, code):
    program = f"""
import vaultgraph, vaultgraph.cli
def fail(self): raise {error}
vaultgraph.Vault.status = fail
vaultgraph.cli.main()"""
    done = subprocess.run(
        [sys.executable, "-P", "-c", program, "status"],
        cwd=built.folder,
        env=os.environ | {"VAULTGRAPH_DEBUG": debug},
        capture_output=True,
    )
    assert (done.returncode, b"Traceback" in done.stderr) == (code, bool(debug))


def test_a_variable_names_the_vault(built, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VAULTGRAPH_VAULT", str(built.root))
    assert vaultgraph.Vault().root == built.root
    assert "gauges.md" in invoke("explain", "Gauges").stdout


@pytest.mark.parametrize(
    ("backend", "variable"),
    [
        ("anthropic", "ANTHROPIC_API_KEY"),
        ("claude", "ANTHROPIC_AUTH_TOKEN"),
        ("openai", "OPENAI_API_KEY"),
        ("ollama", "OLLAMA_API_KEY"),
    ],
)
def test_variables_choose_the_model(built, server, monkeypatch, backend, variable):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv(variable, "words-that-stand-for-a-key")
    monkeypatch.setenv("VAULTGRAPH_BACKEND", backend)
    monkeypatch.setenv("VAULTGRAPH_MODEL", "small")
    # A dry run shows the address first, so that no request can go to the backend's usual one.
    plan = json.loads(invoke("update", "--dry-run", "--json", "--vault", built.root).stdout)
    assert plan["address"].startswith(server.url)
    request = asked(server, built)
    assert request.body["model"] == "small"
    assert any(it.endswith("words-that-stand-for-a-key") for it in request.headers.values())


def test_the_users_config_file_chooses_the_model(built, server, monkeypatch, tmp_path):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    (file := tmp_path / ".config/vaultgraph/config.toml").parent.mkdir(parents=True)
    file.write_text(user_config(USER_SETTINGS | {"base_url": f"{server.url}/v1"}))
    plan = json.loads(invoke("update", "--dry-run", "--json", "--vault", built.root).stdout)
    assert plan["address"].startswith(server.url) and plan["cost"] > 0
    body = asked(server, built).body
    assert body["model"] == "small" and USER_SETTINGS["max_output_tokens"] in body.values()


@pytest.mark.parametrize("call", ["build", "update", "add", "watch"])
def test_each_call_that_builds_takes_the_model_keywords(site, server, call):
    model = {"backend": "anthropic", "model": "claude-haiku-5-5", "max_cost": 50}
    model |= {"max_concurrency": 1, "api_timeout": 60, "token_budget": 900}
    site.build({"a.md": "A *float* bobs."})
    stop = threading.Event()
    server.take()
    {
        "build": lambda: site.build(**model),
        "update": lambda: site.vault.update(**model),
        "add": lambda: site.vault.add(io.BytesIO(b"Silt settles."), **model),
        "watch": lambda: site.vault.watch(lambda result: stop.set(), stop, **model),
    }[call]()
    assert {it.body["model"] for it in server.take()} == {"claude-haiku-5-5"}


def test_a_variable_names_the_speech_model(site, monkeypatch):
    with wave.open(str(site.raw / "silence.wav"), "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(3200))
    assert "VAULTGRAPH_SPEECH_MODEL" in site.build(ocr=False).files[0].reason
    monkeypatch.setenv("VAULTGRAPH_SPEECH_MODEL", str(site.folder))
    other = vaultgraph.build(site.raw, vault=site.folder / "other", ocr=False)
    assert "VAULTGRAPH_SPEECH_MODEL" not in (other.files[0].reason or "")


@pytest.mark.parametrize(
    ("platform", "variable", "folder"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ""),
        ("codex", "CODEX_HOME", ""),
        ("opencode", "XDG_CONFIG_HOME", "opencode"),
        ("gemini", "HOME", ".gemini"),
        ("cursor", "HOME", ".cursor"),
    ],
)
def test_the_skill_goes_where_it_went(monkeypatch, tmp_path, platform, variable, folder):
    monkeypatch.setenv(variable, str(tmp_path))
    assert not invoke("install", "--platform", platform).exception
    assert (tmp_path / folder / "skills/graphify/SKILL.md").is_file()
