"""The less obvious places where a person's work lives, and the ways in which it could go."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from papers import HYBRIDS, PROPORTIONS, VARIETIES, library, paper
from vaults import Site, snapshot

from vaultgraph import VaultgraphError
from vaultgraph.vault import disk

NOTES = {"a.md": "# Ash\n\nIt grows by [[b]].", "b.md": "# Birch", "c.md": "# Cedar"}
CHANGED = {"a.md": "# Ash\n\nIt grows by nothing."}


def found(site, word):
    return [passage.note for passage in site.vault.search(word)]


@pytest.mark.parametrize("verdict", ["confirmed", "rejected"])
@pytest.mark.parametrize("before", ["## Links", "grows by"])
def test_settling_a_link_does_not_adopt_what_was_typed_in_its_block(site, verdict, before):
    site.build({**NOTES, "a.md": NOTES["a.md"] + " And [[c]]."})
    site.edit("Ash", before, "axolotl" + "\n" * before.startswith("#") + before)
    site.vault.settle(site.vault.find_link("Ash", "Cedar"), verdict)
    site.build(CHANGED)
    assert "axolotl" in site.read("Ash")


def test_an_orphan_keeps_what_was_typed_in_its_block(site):
    site.build(NOTES)
    site.edit("Ash", "## Links", "axolotl\n## Links")
    (site.raw / "a.md").unlink()
    site.build()
    site.build({"d.md": "D"})
    assert site.vault.node("Ash").orphaned
    site.build(NOTES)
    assert "axolotl" in site.read("Ash")


@pytest.mark.parametrize(
    "item", ["axolotl [[Birch]]", "[[Birch|axolotl]]", '[[Birch]]"\n  - "axolotl']
)
def test_words_among_generated_links_stay_and_are_found(site, item):
    site.build(NOTES)
    site.edit("Ash", '"[[Birch]]"', f'"{item}"')
    for files in ({"d.md": "D"}, CHANGED):
        site.build(files)
        assert found(site, "axolotl") == ["Documents/Ash.md"]


def test_an_edited_list_follows_when_one_note_takes_the_place_of_another(site):
    signed = "---\nauthor: Agnes Arber\n---\n# "
    site.build({"a.md": f"{signed}Ash", "b.md": f"{signed}Birch", "c.md": "# Cedar"})
    site.edit("Agnes Arber", "<!-- vg:end", "axolotl\n<!-- vg:end")
    site.build({"b.md": "# Birch", "c.md": f"{signed}Cedar"})
    assert "[[Cedar]]" in site.read("Agnes Arber") and "axolotl" in site.read("Agnes Arber")
    assert site.links("links_to") == set()


def test_a_corrected_line_of_the_link_list_is_kept(site):
    site.build(NOTES)
    site.edit("Ash", "- links to [[Birch]]", "- links to [[Cedar]]")
    for files in ({"d.md": "D"}, CHANGED):
        site.build(files)
        assert "- links to [[Cedar]]" in site.read("Ash")


@pytest.mark.parametrize("line", ["x = [[", "x = y[[0]]"])
def test_typing_after_two_brackets_in_code_is_an_edit(site, line):
    site.build({"a.md": f"```\n{line}\n```"})
    site.edit("a", "[[", "[[axolotl")
    site.build({"a.md": "Other"})
    assert "axolotl" in site.read("a")


@pytest.mark.parametrize("view", ["Home.md", "GRAPH_REPORT.md", "Topics/*.md"])
@pytest.mark.parametrize("marker", ["<!-- vg:begin", "<!-- vg:end"])
def test_what_is_typed_in_a_view_is_found_and_stays_out_of_the_graph(site, view, marker):
    site.build({f"{n}.md": f"Moss {n}: [[{(n + 1) % 4}]], [[{(n + 2) % 4}]]" for n in range(4)})
    before, file = site.graph(), next(site.root.glob(view))
    file.write_text(file.read_text("utf-8").replace(marker, f"Axolotl [[1]].\n{marker}"), "utf-8")
    path = file.relative_to(site.root).as_posix()
    for _ in range(2):
        (passage,) = site.vault.query("axolotl").passages
        assert passage.note == site.vault.node(passage.node).note == path
        assert site.graph() == before and set(site.vault.status().kinds) == {"document"}
        site.build()
    assert site.vault.page(passage.node).blocks and not site.vault.explain(passage.node).outgoing


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        ("Documents/Ash.md", "Ash.md"),
        ("Shelf/Trees/Ash.md", "Documents/Ash.md"),
        ("Documents/Ash.md", "Documents/A.md"),
    ],
)
def test_a_copy_of_a_note_never_takes_its_id(site, original, copy):
    site.build(NOTES)
    (site.root / original).parent.mkdir(parents=True, exist_ok=True)
    site.note("Ash").rename(site.root / original)
    site.build()
    (site.root / copy).write_bytes(data := (site.root / original).read_bytes() + b"Mine")
    (warning,) = site.build(CHANGED).warnings
    assert site.vault.node("a.md").note == original and warning.startswith(copy)
    assert (site.root / copy).read_bytes() == data and "nothing" in site.read("a.md")


def test_a_renamed_note_goes_before_its_numbered_copy(site):
    site.build(NOTES)
    shutil.copy(site.note("Ash"), site.root / "Documents/Ash 1.md")
    site.note("Ash").rename(site.root / "Documents/The common ash.md")
    assert site.vault.node("a.md").note == "Documents/The common ash.md"


@pytest.mark.parametrize("seen", [False, True], ids=["at once", "after an update"])
@pytest.mark.parametrize("edited", ["log.md", "log copy.md"])
def test_a_note_stays_with_the_file_that_was_copied(site, seen, edited):
    site.build({"log.md": (text := "Rain.\n\nMore rain.\n")})
    id = site.vault.node("log.md").id
    site.put({"log copy.md": text})
    if seen:
        site.build()
    site.build({edited: text + "\nSun.\n"})
    assert site.vault.node(id).source_file == "log.md"


def test_a_note_follows_a_file_whose_name_is_used_again(site):
    site.build({"log.md": "Rain."})
    id = site.vault.node("log.md").id
    site.build({"2025.md": "Rain.", "log.md": "A new year."})
    assert site.vault.node(id).source_file == "2025.md"


def test_a_marked_up_pdf_stays_in_sight(site):
    site.build(library())
    folder = site.root / "Attachments"
    for name in ("mendel.pdf", "wallace.pdf"):
        (folder / name).write_bytes(b"with my highlights")
    (site.raw / "wallace.pdf").unlink()
    (warning,) = site.build({"mendel.pdf": paper(HYBRIDS, "Gregor Mendel", "Revised.")}).warnings
    assert "mendel (marked up).pdf" in warning and site.vault.node(VARIETIES).orphaned
    for name in ("mendel (marked up).pdf", "wallace.pdf"):
        assert (folder / name).read_bytes() == b"with my highlights"
    assert (folder / "mendel.pdf").read_bytes() == (site.raw / "mendel.pdf").read_bytes()


def test_a_namesake_of_an_attachment_is_not_replaced(site):
    site.build(library())
    (site.root / "Mine").mkdir()
    (site.root / "Mine/mendel.pdf").write_bytes(b"mine")
    site.build({"mendel.pdf": paper(HYBRIDS, "Gregor Mendel", "Revised.")})
    assert (site.root / "Mine/mendel.pdf").read_bytes() == b"mine"


@pytest.mark.parametrize("typed", ["", "axolotl "])
def test_a_paper_that_is_only_cited_now_keeps_its_text_only_if_edited(site, typed):
    cited = [f"Gregor Mendel. {HYBRIDS}. 1866."]
    site.build(library() | {"wallace.pdf": paper(VARIETIES, "Alfred Wallace", "Birds.", cited)})
    site.edit(HYBRIDS, "This page is", f"{typed}This page is")
    (site.raw / "mendel.pdf").unlink()
    site.build()
    assert (PROPORTIONS, "cites", HYBRIDS) in site.links() and site.vault.check() == ()
    assert site.vault.node(HYBRIDS).kind == "reference"
    assert (site.root / "Attachments/mendel.pdf").exists() == bool(typed)
    assert (f"{typed}This page is" in site.read(HYBRIDS)) == bool(typed)


@pytest.mark.parametrize("how", ["evicted", "linked"])
def test_notes_out_of_reach_are_not_taken_for_deleted(site, how):
    site.build(NOTES)
    if how == "evicted":
        site.note("Ash").rename(site.root / "Documents/.Ash.md.icloud")
    else:
        (site.root / "Documents").symlink_to((site.root / "Documents").rename(site.folder / "d"))
    before = snapshot(site.root)
    with pytest.raises(VaultgraphError, match="Documents"):
        site.build(CHANGED)
    assert snapshot(site.root) == before


def test_threads_that_write_in_one_folder_keep_their_files_apart(tmp_path):
    names = [str(number) for number in range(100)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: disk.create(tmp_path / name, name.encode()), names))
    assert [(tmp_path / name).read_text() for name in names] == names


def test_only_links_to_originals_tell_where_the_vault_is_and_they_can_be_turned_off(tmp_path):
    def telling(site):
        files = snapshot(site.root).items()
        return [path for path, (data, _) in files if site.folder.as_posix().encode() in data]

    site = Site(tmp_path / "here")
    site.build({"a.md": "# Ash", "m.py": "def f(): pass", "empty.pdf": ""})
    assert telling(site) == ["Documents/Ash.md"] and "Function in m.py · L1" in site.read("f")

    site = Site(site.folder.rename(tmp_path / "there"))
    assert site.build().updated == 1 and (site.raw / "a.md").as_uri() in site.read("Ash")

    file = site.root / "vaultgraph.toml"
    file.write_text(file.read_text().replace("file_links = true", "file_links = false"))
    site.build()
    assert telling(site) == [] and "\na.md\n" in site.read("Ash")
