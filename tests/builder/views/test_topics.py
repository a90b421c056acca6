import json
import os
import random
import shutil

import pytest
from vaults import Site, run, snapshot

TIDES = frozenset({"Spring tide", "Neap tide", "Tide gauge", "Storm surge"})
FERNS = frozenset({"Bracken", "Maidenhair", "Royal fern", "Spleenwort"})


def remove(site, names):
    for name in names:
        (site.raw / f"{name}.md").unlink()


def test_subjects_become_topics_that_are_no_part_of_the_graph(library, topics):
    library.build()
    found = topics(library)
    assert set(found) == {TIDES, FERNS}
    text = (library.root / found[TIDES].note).read_text()
    assert all(f"- [[{name}]]" in text for name in TIDES)
    assert f"**Close to** [[{found[FERNS].name}]]" in text
    assert library.vault.node("Bracken").community == found[FERNS].number
    assert library.vault.node("Shopping").community is None
    assert library.labels("topic") == []
    assert found[FERNS].name not in library.read("Bracken")
    assert library.vault.check() == ()


def test_a_growing_topic_keeps_its_note_number_and_the_users_words(library, topics):
    library.build()
    before = topics(library)
    note = library.root / before[TIDES].note
    note.write_text(note.read_text() + "\nFor chapter two.\n")
    note = note.rename(note.with_name("The sea.md"))
    library.build({"Ebb.md": "# Ebb\n\nAfter a [[Spring tide]] or a [[Neap tide]].\n"})
    grown = topics(library)[TIDES | {"Ebb"}]
    assert (grown.number, grown.name) == (before[TIDES].number, "The sea")
    assert "- [[Ebb]]" in note.read_text() and "For chapter two." in note.read_text()
    assert topics(library)[FERNS].note == before[FERNS].note
    assert "[[The sea]]" in (library.root / "Home.md").read_text()


def test_a_dissolved_topic_goes_to_the_trash(library, topics):
    library.build()
    gone = topics(library)[FERNS]
    remove(library, FERNS)
    library.build(prune=True)
    assert set(topics(library)) == {TIDES}
    assert not (library.root / gone.note).exists()
    assert (library.root / ".trash" / f"{gone.name}.md").exists()
    assert not any(gone.name.encode() in data for data, _ in snapshot(library.root).values())


@pytest.mark.parametrize("care", ["edit", "link", "canvas"])
def test_a_topic_that_the_user_cares_for_outlasts_its_members(library, topics, care):
    library.build()
    topic = topics(library)[FERNS]
    note = library.root / topic.note
    if care == "edit":
        note.write_text(note.read_text() + "\nMine.\n")
    elif care == "link":
        (library.root / "Plans.md").write_text(f"Read [[{topic.name}]].\n")
    else:
        card = {"id": "1", "type": "file", "file": topic.note}
        (library.root / "Plans.canvas").write_text(json.dumps({"nodes": [card], "edges": []}))
    library.build(cluster=False)
    assert topics(library) == {} and library.vault.node("Bracken").community is None
    assert "No longer a topic" in note.read_text()
    assert list(note.parent.iterdir()) == [note]

    library.build(cluster=True)
    assert topics(library)[FERNS].note == topic.note
    assert "No longer a topic" not in note.read_text() and "orphaned" not in note.read_text()
    assert ("Mine." in note.read_text()) == (care == "edit")


def test_a_topic_never_takes_the_name_of_another_note(library, topics, tmp_path):
    library.build()
    wanted = topics(library)[FERNS].name
    other = Site(tmp_path / "other")
    shutil.copytree(library.raw, other.raw, dirs_exist_ok=True)
    other.build(cluster=False)
    assert not (other.root / "Topics").exists()
    (other.root / f"{wanted.upper()}.md").write_text("Mine.\n")
    other.build(cluster=True)
    assert topics(other)[FERNS].name == f"{wanted} (topic)"


def test_a_new_topic_does_not_echo_the_name_that_an_older_one_keeps(library, topics):
    library.build()
    ferns = topics(library)[FERNS]
    note = library.root / ferns.note
    note.rename(note.with_name("Moss and liverwort.md"))
    mosses = ("Moss", "Peat", "Sphagnum")
    library.build({f"{a}.md": " ".join(f"[[{b}]]" for b in mosses if b != a) for a in mosses})
    assert topics(library)[frozenset(mosses)].name == "Around Peat"


def test_updates_renames_and_the_hash_seed_do_not_steer_the_partition(site, topics, tmp_path):
    # So loosely knit that the order of the nodes decides the outcome.
    draw, names = random.Random(7), [f"Card {number}" for number in range(40)]
    files = {
        f"{name}.md": f"# {name}\n\n" + " ".join(f"[[{n}]]" for n in draw.sample(names, 2))
        for name in names
    }
    site.build({f"old/{name}": text for name, text in list(files.items())[::2]})
    shutil.rmtree(site.raw / "old")
    site.build(files, prune=True)
    note = site.note("Card 30")
    note.rename(note.with_name("Aardvark.md"))
    site.build()

    fresh = Site(tmp_path / "fresh").put(files)
    assert fresh.run(fresh.raw, env=os.environ | {"PYTHONHASHSEED": "5"}).returncode == 0
    assert len(topics(site)) > 2 and set(topics(site)) == set(topics(fresh))


def test_code_is_grouped_by_file_and_a_shared_package_glues_nothing(site, topics):
    files = {}
    for folder in ("tides", "ferns"):
        files[f"{folder}/core.py"] = "import numpy\n\ndef base():\n    return 1\n"
        for name in ("left", "right"):
            files[f"{folder}/{name}.py"] = (
                f"import numpy\nfrom {folder}.core import base\n\ndef {name}():\n    base()\n"
            )
    site.build(files)
    found = site.vault.topics()
    assert sorted(topic.name for topic in found) == [
        "ferns - core, left, right",
        "tides - core, left, right",
    ]
    for topic in found:
        assert len(topic.members) == 6
        assert {node.source_file.split("/")[0] for node in topic.members} == {topic.name[:5]}
    assert "numpy" not in {hub.node.label for hub in site.vault.god_nodes(limit=50)}


def test_cluster_only_needs_neither_the_sources_nor_the_private_folder(library, topics):
    library.build(cluster=False)
    shutil.rmtree(library.raw)
    shutil.rmtree(library.root / ".vaultgraph")
    done = run("cluster-only", library.folder, "--no-label", "--no-viz", "--json")
    assert done.returncode == 0 and len(json.loads(done.stdout)["topics"]) == 2
    assert set(topics(library)) == {TIDES, FERNS}
    nodes = json.loads((library.root / "graph.json").read_bytes())["nodes"]
    assert {node["community"] for node in nodes} == {1, 2, None}

    before = snapshot(library.root)
    assert "2 topics" in library.run("cluster-only").stdout
    assert snapshot(library.root) == before


def test_god_nodes_are_ranked_by_their_neighbours(library):
    library.build()
    hubs = json.loads(library.run("god-nodes", "--top", "2", "--json").stdout)
    assert [hub["label"] for hub in hubs] == ["Bracken", "Storm surge"]
    assert hubs[0]["degree"] > library.vault.god_nodes(limit=3)[2].degree
    assert library.run("god-nodes", "--top", "0").returncode == 2
