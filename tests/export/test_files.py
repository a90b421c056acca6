"""Exports from real vaults: where they go, and when they are written."""

import json
import os
from contextlib import closing

import msgspec
import networkx
import pytest
from lxml import etree
from vaults import snapshot

from vaultgraph import VaultgraphError
from vaultgraph.export.files import FORMATS
from vaultgraph.export.snapshot import take_snapshot
from vaultgraph.graph import store
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import open_layout

NOTES = {
    f"{name}.md": f"# {name}\n\nSee [[{one}]] and [[{other}]].\n"
    for triangle in (("Fern", "Moss", "Lichen"), ("Granite", "Basalt", "Slate"))
    for name, one, other in (triangle[at:] + triangle[:at] for at in range(3))
}


def test_control_characters_and_markup_survive_every_format(site):
    site.build({"log.md": "---\ntags: [a, b]\n---\n# Run \x1b[32mok\x1b[0m <b> & done"})
    for name, format in FORMATS.items():
        assert site.run("export", name).returncode == 0
        assert b"\x1b" not in (site.root / format.file).read_bytes()
    etree.parse(site.root / "graph.svg")
    ((_, label),) = networkx.read_graphml(site.root / "graph.graphml").nodes(data="label")
    assert label.startswith("Run ok") and label.endswith("& done")
    assert all(path.name.isprintable() for path in site.root.rglob("*"))


def test_graph_json_says_what_queries_see(site):
    site.build(NOTES)
    (site.root / "Mine.md").write_text("From [[Home]] to [[Fern]] and [[Nowhere]].")
    graph = json.loads(site.vault.export_bytes("json"))
    with closing(Index.for_reading(open_layout(site.root))) as index:
        expected = [list(store.nodes(index).values()), store.links(index)]
    nodes, links = json.loads(msgspec.json.encode(expected))
    assert graph["links"] == links and len(links) >= 13
    assert all(a.items() >= b.items() for a, b in zip(graph["nodes"], nodes, strict=True))
    assert all(bool(n["community_name"]) == (n["community"] is not None) for n in graph["nodes"])
    assert b'"Mine"' in site.vault.export_bytes("html")


def test_to_networkx_gives_the_graph_of_graph_json(site):
    site.build(NOTES)
    site.vault.add_link("Fern", "Moss", "shades")
    graph = site.vault.to_networkx()
    assert type(graph) is networkx.MultiDiGraph
    assert networkx.utils.graphs_equal(graph, networkx.node_link_graph(site.graph(), edges="links"))
    fern, moss = (site.vault.node(name).id for name in ("Fern", "Moss"))
    assert graph.nodes[fern]["label"] == "Fern"
    assert {"links_to", "shades"} <= {edge["relation"] for edge in graph[fern][moss].values()}


def test_questions_and_an_update_with_nothing_to_do_never_load_networkx(site):
    site.build(NOTES, svg=True, graphml=True)

    def loads_networkx(*command):
        done = site.run(*command, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
        assert done.returncode == 0
        return "networkx" in {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    for command in (["update"], ["query", "fern"], ["path", "Fern", "Moss"], ["explain", "Fern"]):
        assert not loads_networkx(*command), command
    assert loads_networkx("export", "graphml")


def test_a_build_keeps_the_chosen_files_current_and_leaves_the_same_bytes_alone(site):
    site.put(NOTES).run(site.raw, "--svg", "--graphml", "--neo4j")
    files = [format.file for name, format in FORMATS.items() if name != "canvas"]
    before = snapshot(site.root)
    (site.root / "graph.json").unlink()  # so that the update has work to do
    site.run("update", env={**os.environ, "PYTHONHASHSEED": "7"})
    after = snapshot(site.root)
    assert [after[file] for file in files[1:]] == [before[file] for file in files[1:]]
    site.build({"Quartz.md": "# Quartz\n\nIn [[Granite]]."})
    assert all(b"Quartz" in (site.root / file).read_bytes() for file in files)
    assert not any(str(site.folder).encode() in (site.root / file).read_bytes() for file in files)


def test_no_viz_writes_graph_json_alone(site):
    site.put(NOTES).run(site.raw, "--no-viz")
    assert [name for name, it in FORMATS.items() if (site.root / it.file).exists()] == ["json"]


def test_output_may_be_stdout_a_file_or_a_folder(site):
    site.build(NOTES)
    printed = site.run("export", "graphml", "-o", "-", cwd=site.folder).stdout
    file = site.folder / "new" / "g.xml"
    done = site.run("export", "graphml", "-o", file, "--json")
    assert json.loads(done.stdout) == {"file": str(file)} and file.read_text("utf-8") == printed
    assert site.vault.export("svg", site.folder) == site.folder / "graph.svg"
    failed = site.run("export", "json", "-o", file / "below-a-file")
    assert failed.returncode == 1 and "cannot write" in failed.stderr
    with pytest.raises(VaultgraphError, match="no export format `pdf`"):
        site.vault.export("pdf")


def test_an_edited_canvas_is_not_replaced_unasked(site):
    site.build(NOTES)
    file = site.vault.export("canvas")
    canvas = json.loads(file.read_bytes())
    assert all((site.root / card["file"]).is_file() for card in canvas["nodes"])
    canvas["nodes"].reverse()
    file.write_text(json.dumps(canvas, sort_keys=True))  # saved again, and no more
    site.vault.export("canvas")
    canvas["nodes"].append({"id": "1", "type": "text", "text": "my thought"})
    file.write_text(json.dumps(canvas))
    with pytest.raises(VaultgraphError, match="has been edited"):
        site.vault.export("canvas")
    assert "my thought" in file.read_text()
    assert "my thought" not in site.vault.export("canvas", file).read_text()


def test_of_a_link_that_merged_notes_both_hold_the_most_certain_is_kept(site):
    site.build(NOTES)
    with closing(Index.for_reading(open_layout(site.root))) as index:
        (own, *_), count = store.links(index), len(store.links(index))
        index.db.execute(
            "INSERT INTO all_links (source, target, relation, confidence, origin, place, verdict)"
            " VALUES (?, ?, ?, 'AMBIGUOUS', 'rule', 'L9', '')",
            (own.source, own.target, own.relation),
        )
        assert store.links(index)[0] == own and len(store.links(index)) == count
        assert take_snapshot(index).links[0].confidence == own.confidence == "EXTRACTED"
