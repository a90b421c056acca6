"""Source files move, change and vanish. Notes and edits follow."""

import shutil

import pytest
from papers import HYBRIDS, PROPORTIONS, VARIETIES, library, paper
from vaults import Site, run, snapshot

import vaultgraph


def annotate(site, name):
    site.edit(name, "<!-- vg:begin links", "My own words.\n<!-- vg:begin links")


def forget(site):
    shutil.rmtree(next(site.root.rglob(".vaultgraph")))


def test_a_moved_or_copied_file_keeps_its_note_and_is_not_read_again(site):
    site.build(library())
    annotate(site, HYBRIDS)
    before, stages = site.vault.node(HYBRIDS), []
    (site.raw / "mendel.pdf").unlink()
    site.put({"a/peas.pdf": library()["mendel.pdf"], "a/peas (1).pdf": library()["mendel.pdf"]})
    site.build(progress=lambda stage, done, total: stages.append(stage))
    node = site.vault.node(HYBRIDS)
    assert (node.id, node.note) == (before.id, before.note) and "My own words." in site.read(
        HYBRIDS
    )
    assert (node.source_file, node.also_in) == ("a/peas.pdf", ("a/peas (1).pdf",))
    assert not any(stage.startswith("Reading") for stage in stages)


def test_files_that_swap_names_or_move_and_change_keep_their_notes(site):
    site.build({"a.md": "# Ash", "b.md": "# Birch", "m.py": "def f(): pass"})
    ids = {name: site.vault.node(name).id for name in ("Ash", "Birch", "f")}
    (site.raw / "m.py").unlink()
    site.build({"a.md": "# Birch", "b.md": "# Ash", "lib/m.py": "def f(): return 1"})
    assert ids == {name: site.vault.node(name).id for name in ids}


def test_another_paper_under_the_same_file_name_gets_its_own_note(site):
    site.build({"download.pdf": paper(HYBRIDS, "Gregor Mendel", "Peas.", doi="10.5555/a")})
    annotate(site, HYBRIDS)
    site.build({"download.pdf": paper(VARIETIES, "Alfred Wallace", "Birds.", doi="10.5555/b")})
    assert site.vault.node(HYBRIDS).orphaned and "My own words." not in site.read(VARIETIES)


def test_a_deleted_source_leaves_only_notes_that_were_edited_or_linked_to(site):
    site.build(library())
    annotate(site, PROPORTIONS)
    (site.root / "Idea.md").write_text("See [[Garden]].")
    for name in ("hardy.pdf", "mendel.pdf", "garden.md"):
        (site.raw / name).unlink()
    site.build()
    assert {node["label"] for node in site.graph()["nodes"] if node["orphaned"]} == {
        PROPORTIONS,
        "Garden",
    }
    assert site.properties("Garden")["vg_orphaned"] is True and "beans" in site.read("Garden")
    assert {f"{HYBRIDS}.md", "mendel.pdf"} <= {
        path.name for path in (site.root / ".trash").iterdir()
    }
    assert (site.root / "Attachments/hardy.pdf").exists() and site.vault.check() == ()

    site.build(library())
    assert not any(node["orphaned"] for node in site.graph()["nodes"])
    assert (PROPORTIONS, "cites", HYBRIDS) in site.links() and "Gregor Mendel" in site.labels()


@pytest.mark.parametrize("loss", ["the folder", "most files"])
def test_an_unplugged_disk_removes_nothing_without_prune(site, loss):
    site.build({f"{n}.md": f"Note {n}, after [[{n - 1}]]" for n in range(20)})
    before = site.links()
    if loss == "the folder":
        shutil.rmtree(site.raw)
    else:
        for n in range(11):
            (site.raw / f"{n}.md").unlink()
    for _ in range(2):
        done = site.run("update")
        assert done.returncode == 0 and "--prune" in done.stderr and site.links() == before
        forget(site)
    assert site.run("update", "--prune").returncode == 0
    assert len(site.labels()) == (0 if loss == "the folder" else 9)


def test_newly_ignored_files_go_however_many(site):
    site.build({f"old/{n}.md": f"Note {n}" for n in range(25)} | {"new.md": "New"})
    assert site.build(exclude=["old/"]).warnings == () and site.labels() == ["new"]
    assert site.vault.update().created == 0


@pytest.mark.parametrize("cached", [True, False])
@pytest.mark.parametrize("less", ["a failed read", "code only"])
def test_a_run_that_knows_less_withdraws_nothing(site, less, cached):
    code = f'def ratio():\n    """Implements the paper "{HYBRIDS}"."""'
    site.build(library() | {"peas.py": code})
    before = {path: data for path, data in snapshot(site.root).items() if "/" in path}
    assert ("ratio", "implements", HYBRIDS) in site.links()
    if not cached:
        forget(site)
    if less == "code only":
        site.build(code_only=True)
    else:
        result = site.build({"mendel.pdf": b"%PDF-1.7 cut off", "garden.md": b""})
        assert {f.source_file for f in result.files if f.state == "failed"} == {
            "mendel.pdf",
            "garden.md",
        }
    assert {path: data for path, data in snapshot(site.root).items() if "/" in path} == before


def test_code_only_is_remembered(site):
    site.build({"a.py": "", "b.md": "B"}, code_only=True)
    site.put({"c.md": "C"}).vault.update()
    assert site.labels() == ["a.py"]


def test_raw_inside_the_vault_is_linked_and_not_copied(site):
    site.raw = site.root / "raw"
    before = snapshot(site.put(library()).raw)
    site.build()
    (site.root / "Idea.md").write_text("See [[garden]] and [[hardy.pdf]].")
    assert site.build().created == 0 and snapshot(site.raw) == before
    assert not (site.root / "Attachments").exists() and "[[raw/hardy.pdf#page=1" in site.read(
        PROPORTIONS
    )
    assert (
        "[[raw/garden.md|" in site.read("Garden") and site.note("Garden").stem == "Garden (notes)"
    )
    assert {("Idea", "links_to", "Garden"), ("Idea", "links_to", PROPORTIONS)} <= site.links()
    assert site.vault.check() == ()


@pytest.mark.parametrize("inside", ["vault", "."])
def test_the_output_is_never_read_as_a_source(site, inside):
    site.root = site.raw / inside
    site.build(library(), svg=True)
    before, labels = snapshot(site.root), site.labels()
    forget(site)
    site.build()
    assert snapshot(site.root) == before and len(labels) == len(set(labels))


def test_a_second_folder_and_a_move_keep_everything(tmp_path):
    site = Site(tmp_path / "here")
    site.build(library())
    annotate(site, HYBRIDS)
    other = Site(site.folder / "more").put(
        {"garden.md": f'# Orchard\n\nRead the paper "{HYBRIDS}".'}
    )
    vaultgraph.build(other.raw, vault=site.root)
    before = site.graph()
    assert {node["source_root"] for node in before["nodes"]} == {"raw", "raw-2", None}

    site.folder.rename(tmp_path / "there")
    site = Site(tmp_path / "there")
    assert run("update", cwd=site.root / "Papers").returncode == 0
    assert site.graph() == before and "My own words." in site.read(HYBRIDS)

    site.raw = site.raw.rename(tmp_path / "library")
    result = site.build()
    assert (result.created, result.removed, result.warnings) == (0, 0, ())
    assert site.vault.update().warnings == ()


def test_comments_in_the_settings_stay(site):
    site.build({"a.md": "A"})
    file = site.root / "vaultgraph.toml"
    file.write_text(file.read_text().replace("[build]", "[build] # mine"))
    site.build(exclude=["*.tmp"])
    assert "# mine" in file.read_text() and "*.tmp" in file.read_text()


def test_a_namesake_folder_does_not_take_the_place_of_an_unplugged_one(site):
    site.build({"a.md": "# Ash"})
    away = site.raw.rename(site.folder / "away")
    other = Site(site.folder / "more").put({"a.md": "# Birch"})
    assert vaultgraph.build(other.raw, vault=site.root).removed == 0
    assert site.labels() == ["Ash", "Birch"]

    (site.folder / "disk").mkdir()
    vaultgraph.build(away.rename(site.folder / "disk/raw"), vault=site.root)
    assert site.vault.node("Ash").source_root == "raw" and site.vault.update().warnings == ()


def test_a_note_follows_its_title_and_not_a_mere_file_name(site):
    site.build({"p/README.md": "# Ash", "log.md": "# Gauge log", "a.py": "def surge(): pass"})
    for name in ("Ash", "Gauge log", "surge"):
        annotate(site, name)
    shutil.rmtree(site.raw)
    site.build({"q/README.md": "# Eggs", "b.md": "# Gauge log\nMore", "b.py": "def surge(): 1"})
    assert site.vault.node("Ash").orphaned and "My own words." not in site.read("Eggs")
    assert [site.vault.node(name).source_file for name in ("Gauge log", "surge")] == [
        "b.md",
        "b.py",
    ]


def test_a_note_moved_into_raw_inside_the_vault_is_still_that_note(site):
    site.raw = site.root / "raw"
    site.build({"a.md": "# Ash"})
    site.note("Ash").rename(site.raw / "Ash.md")
    assert site.build().created == 0 and site.labels() == ["Ash"]


def test_a_link_on_home_or_a_canvas_keeps_a_note(site):
    site.build({"a.md": "A", "b.md": "B"})
    with open(site.root / "Home.md", "a") as home:
        home.write("[[a]]")
    (site.root / "Mine.canvas").write_text('{"nodes": [{"file": "Documents/b.md"}]}')
    for file in site.raw.iterdir():
        file.unlink()
    assert site.build().removed == 0
