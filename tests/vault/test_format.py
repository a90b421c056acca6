"""The note format, and that the notes alone are the store."""

import json
import shutil
import subprocess
from pathlib import Path

import networkx
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from papers import HYBRIDS, PROPORTIONS, library
from vaults import Site, snapshot

import vaultgraph
from vaultgraph.vault.index.passages import passages_of
from vaultgraph.vault.names import Namer, name_key
from vaultgraph.vault.note.frontmatter import Frontmatter
from vaultgraph.vault.note.note import parse_note
from vaultgraph.vault.note.record import record_of


@given(st.lists(st.text(max_size=200), max_size=6))
def test_names_are_portable_and_unique(titles):
    namer = Namer([])
    names = [namer.note(title, ["notes"]) for title in titles * 3]
    assert len({name_key(name) for name in names}) == len(names)
    for name in names:
        assert len(f"{name}.md".encode()) <= 143 and name[0] != "." and name[-1] not in ". "
        assert not set(name) & set('/\\:*?"<>|#^[]') and min(name) >= " "


@given(st.text(min_size=1), st.lists(st.text(min_size=1), min_size=1, max_size=3))
def test_properties_come_back_as_written(text, items):
    front = Frontmatter()
    front.set("title", text)
    front.set("aliases", tuple(items))
    assert yaml.safe_load(str(front)) == {"title": text, "aliases": items}
    assert Frontmatter.parse(str(front)).get("aliases") == tuple(items)


def test_setting_a_property_keeps_the_others_and_all_comments():
    text = (
        "# top\ntime: 12:30\ntags: # why\n  - a # first\n  # between\n  - 'b # not'\nmap: {x: 1}\n"
    )
    front = Frontmatter.parse(text)
    assert str(front) == text
    front.set("tags", (*front.items("tags"), "c"))
    assert str(front) == (
        '# top\ntime: 12:30\ntags:\n  - "a"\n  - "b # not"\n  - "c"\n'
        "# why\n# first\n# between\nmap: {x: 1}\n"
    )


NOTE_PARTS = [
    "---\n", 'vg_id: "n0123456789abcdef"\n', "a: [[b]]\n", "a: &x [*x]\n", "- x\n", "? [a]\n: b\n",
    "<!-- vg:begin links -->\n", "<!-- vg:end links -->\n", "<!-- vg:begin text -->\n", "```\n",
    "<!-- vg:end text -->\n", '<!-- vg:state {"id":"n0123456789abcdef","kind":"paper"} -->\n',
    "<!-- vg:state { -->\n", "[[a|b]] text\r\n", "\ufeff", "\0", "# h\n", "*p. 3*\n",
]  # fmt: skip


@settings(max_examples=600)
@given(st.lists(st.sampled_from(NOTE_PARTS), max_size=10).map("".join))
def test_any_note_can_be_read_and_a_sound_one_is_written_back_whole(text):
    note = parse_note(text.encode())
    assert record_of("a.md", note).id and all(piece.text for piece in passages_of(note))
    if note.state and not note.problem:
        assert note.to_bytes() == text.encode()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("library"))
    before = snapshot(site.put(library()).raw)
    site.build()
    assert snapshot(site.raw) == before
    return site


def test_a_paper_has_typed_links_with_receipts(built):
    properties, text = built.properties(PROPORTIONS), built.read(PROPORTIONS)
    assert properties["vg_kind"] == "paper" and properties["source"] == "hardy.pdf"
    assert properties["cites_extracted"] == [f"[[{HYBRIDS}]]"]
    assert properties["authored_by_extracted"] == ["[[Godfrey Hardy]]"]
    assert f'- cites [[{HYBRIDS}]] · EXTRACTED · [[hardy.pdf#page=1|p. 1]] · "' in text
    assert f"> - [[{PROPORTIONS}]]" in built.read(HYBRIDS)
    assert (built.root / "Attachments/hardy.pdf").read_bytes() == library()["hardy.pdf"]


def test_graph_json_loads_in_networkx(built):
    data = json.loads((built.root / "graph.json").read_bytes())
    graph = networkx.node_link_graph(data, edges="links")
    hardy, mendel = (built.vault.node(title).id for title in (PROPORTIONS, HYBRIDS))
    link = next(link for link in graph[hardy][mendel].values() if link["relation"] == "cites")
    assert (link["source_root"], link["source_file"], link["source_location"]) == (
        "raw",
        "hardy.pdf",
        "p1",
    )
    assert HYBRIDS in link["quote"] and link["origin"] == "rule"


def test_the_visible_notes_alone_give_the_same_answers(built, tmp_path):
    shutil.copytree(
        built.root, tmp_path / "copy", ignore=shutil.ignore_patterns(".*", "graph.json")
    )
    copy = vaultgraph.Vault(tmp_path / "copy")
    assert copy.export("json").read_bytes() == (built.root / "graph.json").read_bytes()
    assert copy.query("wrinkled peas") == built.vault.query("wrinkled peas")
    assert copy.path("Garden", HYBRIDS) == built.vault.path("Garden", HYBRIDS)
    assert copy.status() == built.vault.status()


def test_a_passage_knows_its_line(site):
    site.build({"a.md": "---\ntitle: A\n---\n\n\n# One\n\n<p>x</p>\n\n\n\n## Two\n\nMoss grows.\n"})
    assert site.vault.query("moss").passages[0].source_location == "L14"


@pytest.mark.programs
def test_properties_that_went_through_obsidians_yaml_read_as_unchanged(site):
    site.build(
        library()
        | {"no.md": '---\ntitle: "12:30"\naliases: ["no", "2301.10000", "12e345"]\n---\nA'}
    )
    graph = site.graph()
    script = Path(__file__).parents[1] / "obsidian" / "edit_properties.mjs"
    subprocess.run(["node", script, *site.root.rglob("*.md")], check=True)
    assert "title: 12:30" in site.read("no.md")
    before = snapshot(site.root)
    site.build()
    assert snapshot(site.root) == before and site.graph() == graph
    (site.raw / "no.md").unlink()
    assert site.build().removed == 1
