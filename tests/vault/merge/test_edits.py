"""What a person does in a note is an edit of the graph, and outlasts every update."""

import re
import shutil

import pytest
from papers import HYBRIDS, PROPORTIONS, VARIETIES, library, paper
from vaults import snapshot

CITATION = (PROPORTIONS, "cites", HYBRIDS)
CITES = f'cites_extracted:\n  - "[[{HYBRIDS}]]"\n'


@pytest.fixture
def site(site):
    site.build(library())
    return site


def settle(site, files=None):
    """Update with no cache, and see that one update was enough."""
    shutil.rmtree(site.root / ".vaultgraph")
    result = site.build(files)
    before = snapshot(site.root)
    (site.root / ".vaultgraph/cache.sqlite").unlink()
    site.build()
    assert snapshot(site.root) == before
    return result


def found(site, words):
    return [passage.label for passage in site.vault.query(words).passages]


def test_prose_and_properties_stay_as_typed_and_are_found(site):
    typed = "mood: 12:30 # late\nshelf: {row: 3}\ncontent: quokka\n"
    site.edit("Garden", "added:", f"{typed}added:")
    site.edit(
        "Garden", '  - "vg/document"\n', '  - "vg/document"\n  - wombat\naliases: [Allotment]\n'
    )
    site.edit("Garden", "<!-- vg:begin links", "My axolotl lives here.\n<!-- vg:begin links")
    for _ in range(2):
        for word in ("axolotl", "quokka", "wombat", "allotment"):
            assert found(site, word)[0] == "Garden"
        settle(site, {"garden.md": "# Garden\n\nNow with #leeks.\n"})
    assert typed in site.read("Allotment") and "aliases: [Allotment]" in site.read("Garden")
    assert set(site.properties("Garden")["tags"]) == {"vg/document", "wombat", "leeks"}


def test_a_corrected_title_and_year_win_and_resolve_citations(site):
    german = "Versuche über Pflanzen-Hybriden und ihre Nachkommen"
    site.edit(HYBRIDS, f'title: "{HYBRIDS}"', f"title: {german}\nyear: 1866")
    assert site.vault.node("mendel.pdf").year == 1866
    cited = [f"Gregor Mendel. {german}. 1866."]
    settle(site, {"wallace.pdf": paper(VARIETIES, "Alfred Wallace", "Revised.", cited)})
    assert {(VARIETIES, "cites", german), (PROPORTIONS, "cites", german)} <= site.links()
    assert site.note(german).stem == HYBRIDS and "Gregor Mendel · 1866" in site.read(german)


def test_typing_inside_a_block_stays_and_then_is_kept_below_it(site):
    site.edit(
        "Reading",
        "Then see [[Garden|garden]].",
        "==Then== see [[Garden|garden]] or [[Gregor Mendel]].",
    )
    settle(site)
    assert "Kept from your edits" not in site.read("Reading")
    assert ("Reading", "links_to", "Gregor Mendel", "user") in site.links(detail=["origin"])

    settle(site, {"reading.md": "# Reading\n\nAll new.\n"})
    kept = site.read("Reading").partition("<!-- vg:end text -->")[2]
    assert "## Kept from your edits" in kept and "==Then== see garden or [[Gregor Mendel]]." in kept
    assert {link for link in site.links() if link[0] == "Reading"} == {
        ("Reading", "links_to", "Gregor Mendel")
    }


def test_links_typed_or_corrected_inside_a_block_are_kept_whole(site):
    site.edit("Reading", "[[Garden|garden]]", "[[Gregor Mendel|garden]]")
    settle(site)
    assert "Kept from" not in site.read("Reading")
    settle(site, {"reading.md": library()["reading.md"] + "\nMore.\n"})
    assert "[[Gregor Mendel|garden]]" in site.read("Reading").partition("Kept from")[2]

    site.edit("Reading", "\nMore.", "\nMore in [[Garden#Beans]] and [[Garden]].")
    settle(site, {"reading.md": library()["reading.md"]})
    assert "More in [[Garden#Beans]] and [[Garden]]." in site.read("Reading")


def test_a_highlight_in_a_quote_changes_no_link(site):
    before = site.graph()
    site.edit("Reading", '"Start with', '"==Start== with')
    settle(site)
    assert site.graph() == before and '"==Start== with' in site.read("Reading")


def test_the_users_links_join_the_graph(site):
    site.edit("Garden", "added:", f'contradicts: "[[{VARIETIES}]]"\nsee also: [[Reading]]\nadded:')
    (site.root / "Idea.md").write_text("From [[mendel.pdf#page=1]], not `[[Garden]]`.")
    expected = {
        ("Garden", "contradicts", VARIETIES, "user", "EXTRACTED"),
        ("Garden", "see also", "Reading", "user", "EXTRACTED"),
        ("Idea", "links_to", HYBRIDS, "user", "EXTRACTED"),
    }
    for _ in range(2):
        assert {
            k for k in site.links(detail=["origin", "confidence"]) if k[3] == "user"
        } == expected
        settle(site)
    assert "[[Idea]]" in site.read(HYBRIDS)


def test_a_deleted_link_stays_gone_until_its_rejection_is_removed(site):
    site.edit(PROPORTIONS, CITES, "")
    assert CITATION not in site.links()
    settle(site)
    rejection = f"cites {site.vault.node(HYBRIDS).id}"
    assert CITATION not in site.links() and site.properties(PROPORTIONS)["vg_rejected"] == [
        rejection
    ]
    assert f"[[{HYBRIDS}]]" not in site.read(PROPORTIONS)

    site.edit(PROPORTIONS, f'vg_rejected:\n  - "{rejection}"\n', "")
    assert CITATION in site.links()
    settle(site)
    assert CITES in site.read(PROPORTIONS) and site.vault.check() == ()


def test_a_link_moved_to_the_bare_key_is_confirmed(site):
    site.edit(PROPORTIONS, "cites_extracted:", "cites:")
    for _ in range(2):
        (link,) = [k for k in site.graph()["links"] if k["relation"] == "cites"]
        assert link["origin"] == "user" and HYBRIDS in link["quote"]
        settle(site)
    assert not {"vg_rejected", "cites_extracted"} & set(site.properties(PROPORTIONS))


def test_review_accepts_rejects_and_undoes(site):
    settle(site, {"a/twin.md": "One", "b/twin.md": "Two", "which.md": "See [[twin]]."})
    before = site.graph()
    key = re.match(r"\w+", site.run("review").stdout)[0]
    assert site.run("review", "accept", key).returncode == 0
    assert site.properties("which")["links_to"]
    assert site.run("review", "reject", PROPORTIONS, HYBRIDS).returncode == 0
    assert CITATION not in site.links() and f"[[{HYBRIDS}]]" not in site.read(PROPORTIONS)
    site.build()
    assert [item.verdict for item in site.vault.review(settled=True)] in (
        ["confirmed", "rejected"],
        ["rejected", "confirmed"],
    )
    assert [site.run("review", "undo").returncode for _ in range(3)] == [0, 0, 4]
    settle(site)
    assert site.graph()["links"] == before["links"] and site.vault.check() == ()


@pytest.mark.parametrize("fixes", [(), ("Peas",), ("Peas", "Mendel 1866")])
def test_a_renamed_note_is_followed_by_its_id(site, fixes):
    (site.root / "Idea.md").write_text(f"On [[{HYBRIDS}]].")
    (site.root / "Shelf").mkdir()
    before, old = site.links(detail=["quote"]), HYBRIDS
    for name in ("Peas", "Mendel 1866"):
        site.note("mendel.pdf").rename(site.root / "Shelf" / f"{name}.md")
        for note in site.root.rglob("*.md") if name in fixes else ():
            if note.name != "Idea.md":
                note.write_text(
                    note.read_text("utf-8").replace(f"[[{old}]]", f"[[{name}]]"), "utf-8"
                )
        old = name
        assert site.links(detail=["quote"]) == before
    settle(site)
    assert site.links(detail=["quote"]) == before and site.vault.check() == ()
    assert site.properties(PROPORTIONS)["cites_extracted"] == ["[[Mendel 1866]]"]
    assert len(list((site.root / "Papers").iterdir())) == 2
    assert not any("Kept from" in note.read_text("utf-8") for note in site.root.rglob("*.md"))


def test_a_deleted_person_stays_deleted_until_ticked(site):
    site.note("Gregor Mendel").unlink()
    settle(site)
    assert "Gregor Mendel" not in site.labels() and "[[Gregor Mendel]]" not in site.read(HYBRIDS)
    listing = site.root / "Deleted.md"
    listing.write_text(
        listing.read_text("utf-8").replace("[ ] person · Gregor", "[x] person · Gregor"), "utf-8"
    )
    settle(site)
    assert (HYBRIDS, "authored_by", "Gregor Mendel") in site.links()
    assert "Gregor" not in listing.read_text("utf-8")


def test_a_deleted_paper_note_is_written_again(site):
    before = site.graph()
    site.note(HYBRIDS).unlink()
    settle(site)
    assert site.graph() == before


def test_an_alias_merges_two_people_and_its_removal_parts_them(site):
    before = site.links()
    site.edit("Godfrey Hardy", "<!-- vg:begin", "Fond of cricket.\n<!-- vg:begin")
    site.edit("Gregor Mendel", "tags:", "aliases: [Godfrey Hardy, Alfred Wallace]\ntags:")
    for _ in range(2):
        assert {link[2] for link in site.links("authored_by")} == {"Gregor Mendel"}
        assert site.labels("person") == found(site, "cricket") == ["Gregor Mendel"]
        settle(site)
    assert sorted(path.stem for path in (site.root / "People").iterdir()) == [
        "Godfrey Hardy",
        "Gregor Mendel",
    ]
    site.edit("Gregor Mendel", "aliases: [Godfrey Hardy, Alfred Wallace]\n", "")
    settle(site)
    assert site.links() == before and not site.vault.node("Godfrey Hardy").orphaned


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("added:", "a: b: c\nadded:"),
        ("added:", "tags: twice\nadded:"),
        ("---\n", ""),
        ("vg_id:", "id:"),
        ("<!-- vg:end links -->", ""),
        ("<!-- vg:begin text -->", "<!-- vg:begin text --> typed"),
        ("<!-- vg:state {", "<!-- vg:state {{"),
        ("<!-- vg:state", "<!-- gone"),
    ],
)
def test_a_broken_note_is_left_alone_and_reported(site, old, new):
    path, sound, before = site.note("Reading"), site.note("Reading").read_bytes(), site.links()
    site.edit("Reading", old, new)
    broken = path.read_bytes()
    result = settle(site, {"reading.md": library()["reading.md"] + "\nMore.\n"})
    assert path.read_bytes() == broken and len(list(path.parent.iterdir())) == 2
    assert any("Documents/Reading.md" in warning for warning in result.warnings)
    assert site.run("check").returncode == 1
    path.write_bytes(sound)
    settle(site)
    assert site.links() == before and "More." in site.read("Reading")


@pytest.mark.parametrize(
    "name",
    [
        "Garden 2",
        "Garden (Conflicted copy phone 202601010900)",
        "Garden.sync-conflict-20260101-090000-AB",
    ],
)
def test_a_conflict_copy_is_left_alone_and_reported(site, name):
    copy = site.root / "Documents" / f"{name}.md"
    copy.write_bytes(data := site.note("Garden").read_bytes() + b"From my phone")
    result = settle(site, {"garden.md": "# Garden\n\nLeeks.\n"})
    assert copy.read_bytes() == data and "Leeks" in site.read("Garden")
    assert any(name in warning for warning in result.warnings)


def test_windows_line_ends_are_no_edit_and_are_kept(site):
    path = site.note("Garden")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    settle(site, {"garden.md": "# Garden\n\nLeeks.\n"})
    data = path.read_bytes()
    assert b"Leeks" in data and b"Kept" not in data and data.count(b"\n") == data.count(b"\r\n")


def test_check_finds_a_quote_that_no_longer_stands(site):
    assert site.run("check").returncode == 0
    site.edit("Reading", "\nStart with the paper", "\nEnd with the paper")
    done = site.run("check")
    assert done.returncode == 1 and "Documents/Reading.md: the quote for mentions" in done.stdout
