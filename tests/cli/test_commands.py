"""The command line, as a person or a script uses it."""

import json
import os

import pymupdf
import pytest
from papers import HYBRIDS, PROPORTIONS, VARIETIES, library
from vaults import Site, run

import vaultgraph
from vaultgraph.cli import COMMANDS


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("library"))
    site.put(library() | {"peas.py": f'def ratio():\n    """Implements the paper "{HYBRIDS}"."""'})
    done = run("./raw", "--mode", "deep", cwd=site.folder)
    assert done.returncode == 0 and "6 files read" in done.stdout
    return site


def test_version_and_help():
    assert run("--version").stdout == f"vaultgraph {vaultgraph.__version__}\n"
    listed = run("--help").stdout
    assert all(f"\n  {command} " in listed for command in COMMANDS)


def test_the_vault_is_found_in_each_documented_way(built, tmp_path):
    question = ("explain", "Garden")
    assert run(*question, cwd=built.folder).returncode == 0
    assert run(*question, cwd=built.root / "Papers").returncode == 0
    assert (
        run(
            *question, cwd=tmp_path, env=os.environ | {"VAULTGRAPH_VAULT": str(built.root)}
        ).returncode
        == 0
    )
    assert run(*question, "--graph", built.root / "graph.json", cwd=tmp_path).returncode == 0
    assert run("--vault", built.root, *question, cwd=tmp_path).returncode == 0
    lost = run(*question, cwd=tmp_path)
    assert (
        lost.returncode == 1 and "there is no vault" in lost.stderr and not list(tmp_path.iterdir())
    )


def test_path_shows_each_hop_with_its_direction_and_receipt(built):
    lines = built.run("path", "reading.md", "ratio()").stdout.splitlines()
    assert [line.split()[0] for line in lines[1::3]] == [
        "--mentions-->",
        "--cites-->",
        "<--implements--",
    ]
    assert "EXTRACTED · hardy.pdf p1" in lines[4] and HYBRIDS in lines[5]

    route = json.loads(built.run("path", "reading.md", "ratio", "--json").stdout)
    assert [node["label"] for node in route["nodes"]] == ["Reading", PROPORTIONS, HYBRIDS, "ratio"]
    assert len(route["links"]) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        ("path", "Reading", "ratio", "--directed"),
        ("path", "Reading", "ratio", "--relation", "cites,mentions"),
        ("path", "Reading", "ratio", "--provenance", "inferred"),
        ("path", "Reading", VARIETIES),
        ("explain", "no such thing"),
        ("query", "xylophone"),
    ],
)
def test_nothing_found_is_exit_code_4(built, arguments):
    done = built.run(*arguments)
    assert done.returncode == 4 and done.stderr.startswith("Nothing found")


def test_a_route_avoids_hubs_and_doubt(site):
    site.put({f"leaf{n}.md": f"Leaf {n}" for n in range(12)})
    site.put({"hub.md": "[[a]] [[z]] " + " ".join(f"[[leaf{n}]]" for n in range(12))})
    site.put({"x/twin.md": "One, to [[z]]", "y/twin.md": "Two"})
    site.build({"a.md": "[[narrow]] [[twin]]", "narrow.md": "[[z]]", "z.md": "End"})
    assert [node.label for node in site.vault.path("a", "z").nodes] == ["a", "narrow", "z"]


def test_explain_and_affected(built):
    text = built.run("explain", HYBRIDS.upper()).stdout
    assert "Round peas" in text and "<--cites--" in text and "Gregor Mendel" in text
    impact = json.loads(built.run("affected", "mendel.pdf", "--json").stdout)["affected"]
    assert {(it["node"]["label"], it["depth"]) for it in impact} == {
        (PROPORTIONS, 1),
        ("ratio", 1),
        ("Reading", 2),
    }
    assert all(it["link"]["source_location"] for it in impact)
    assert len(built.vault.affected(HYBRIDS, depth=1).affected) == 2


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["nowhere"], 1, "nowhere does not exist"),
        (["search", "peas"], 1, "no command has that name"),
        (["raw/garden.md"], 1, "is a file"),
        (["vault/Papers"], 1, "cannot be a source"),
        (["qeury", "peas"], 2, "Did you mean 'query'?"),
        (["query", "peas", "--since", "soon"], 2, "2024-03"),
        (["export", "json", "-o", "raw/garden.md"], 1, "left alone"),
        (["export", "json", "-o", "raw/garden.md/x.json"], 1, "cannot write"),
    ],
)
def test_mistakes_get_a_message(built, arguments, code, message):
    done = run(*arguments, cwd=built.folder)
    assert done.returncode == code and message in done.stderr


def test_bad_files_are_listed_and_the_rest_is_built(site):
    with pymupdf.open(stream=library()["mendel.pdf"]) as pdf:
        locked = pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x", owner_pw="y")
    bad = {
        "empty.pdf": b"",
        "cut.pdf": library()["hardy.pdf"][:60],
        "locked.pdf": locked,
        "noise.png": bytes(range(256)),
        "noise.md": bytes(range(256)),
    }
    site.put(bad | {"ok.md": "Fine", "tool.exe": b"MZ", "\x1b[31m*a*.xyz": "?"})
    done = site.run(site.raw)
    assert done.returncode == 0 and all(f"Failed: {name}: " in done.stderr for name in bad)
    assert "\x1b" not in done.stderr and site.labels() == ["ok"]
    assert site.run("update", "--strict").returncode == 1

    files = {f["source_file"]: f for f in json.loads(site.run("status", "--json").stdout)["files"]}
    assert {name for name in files if files[name]["state"] == "failed"} == set(bad)
    assert (files["ok.md"]["state"], files["tool.exe"]["state"]) == ("read", "skipped")
    assert "empty" in files["empty.pdf"]["reason"] and "password" in files["locked.pdf"]["reason"]


def test_a_file_past_a_limit_is_read_once_the_limit_is_raised(site):
    site.build({"a.md": "A"})
    settings = site.root / "vaultgraph.toml"
    usual = settings.read_text()
    settings.write_text(usual.replace("file_megabytes = 500", "file_megabytes = 0"))
    assert "file_megabytes = 0" in site.build({"b.md": "B"}).files[1].reason
    assert site.labels() == ["a"]
    settings.write_text(usual)
    site.build()
    assert site.labels() == ["a", "b"]


def test_a_slip_in_a_name_gets_a_suggestion(built):
    with pytest.raises(vaultgraph.NotFound, match=f'Did you mean "{HYBRIDS}"'):
        built.vault.node(HYBRIDS[:4] + HYBRIDS[5:])
    with pytest.raises(vaultgraph.NotFound, match="To search the text"):
        built.vault.node("rhubarb")


def test_a_relation_that_no_link_has_is_pointed_out(built):
    done = built.run("affected", HYBRIDS, "--relation", "cite,cites,calls")
    assert done.returncode == 0 and PROPORTIONS in done.stdout
    assert "no link has the relation cite. " in done.stderr and "mentions" in done.stderr


def test_a_misspelt_setting_is_named(site):
    site.build({"a.md": "A"})
    settings = site.root / "vaultgraph.toml"
    settings.write_text(settings.read_text().replace("likes =", "like ="))
    done = site.run("update")
    assert done.returncode == 1 and "vaultgraph.toml" in done.stderr and "`like`" in done.stderr


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('name = ""\npath = "../more"', "needs a `name`"),
        ('name = "more"\npath = " "', "and a `path`"),
        ('name = "raw"\npath = "../more"', 'have the name "raw"'),
        ('name = "more"\npath = "../more"\nexclude = ["a"]', "no setting `exclude`"),
    ],
)
def test_a_faulty_source_in_the_settings_is_refused(site, entry, cause):
    site.build({"a.md": "A"})
    settings = site.root / "vaultgraph.toml"
    settings.write_text(f"{settings.read_text()}\n[[sources]]\n{entry}\n")
    with pytest.raises(vaultgraph.VaultgraphError, match=f"vaultgraph.toml: .*{cause}"):
        site.build()


def test_settings_leave_out_likes_retweets_and_old_tweets(site):
    def tweet(id, text, year):
        return {
            "tweet": {
                "id_str": id,
                "full_text": text,
                "created_at": f"Mon Jan 01 10:00:00 +0000 {year}",
            }
        }

    posts = [tweet("1", "old", 2012), tweet("2", "new", 2024), tweet("3", "RT @nasa: moon", 2024)]
    likes = [{"like": {"tweetId": "4", "fullText": "liked"}}]
    site.put({"like.js": f"window.YTD.like.part0 = {json.dumps(likes)}"})
    assert (
        site.build({"tweets.js": f"window.YTD.tweets.part0 = {json.dumps(posts)}"}).kinds["tweet"]
        == 4
    )
    settings = site.root / "vaultgraph.toml"
    text = settings.read_text().replace("likes = true", "likes = false")
    settings.write_text(
        text.replace("retweets = true", "retweets = false").replace('since = ""', "since = 2020")
    )
    site.build()
    assert site.labels() == ["2024-01-01 new"]


def test_a_crowded_vault_names_its_largest_folders(site, monkeypatch):
    monkeypatch.setattr("vaultgraph.builder.pipeline.COMFORTABLE_NOTES", 2)
    (warning,) = site.build({"lib/a.py": "def f(): pass\ndef g(): pass", "b.md": "B"}).warnings
    assert "--exclude" in warning and "lib/ (3), b.md (1)" in warning
