"""Only a damaged index or cache is thrown away: never a busy one, nor for a fault of ours."""

import sqlite3
from contextlib import closing

import pytest

from vaultgraph.graph import status

NOTES = {"a.md": "Moss, as in [[b]]", "b.md": "B"}


@pytest.fixture
def site(site):
    site.build(NOTES)
    with connect(site, "index") as db:
        db.execute("INSERT INTO meta VALUES ('witness', '')")
    return site


def connect(site, name):
    return closing(sqlite3.connect(site.root / f".vaultgraph/{name}.sqlite", isolation_level=None))


def was_rebuilt(site):
    with connect(site, "index") as db:
        return not db.execute("SELECT 1 FROM meta WHERE key = 'witness'").fetchone()


@pytest.mark.parametrize("statement", ["SELECT typo FROM notes", "SELECT ?"])
def test_a_faulty_statement_is_not_taken_for_damage(site, monkeypatch, statement):
    monkeypatch.setattr(status, "status", lambda index: index.db.execute(statement))
    with pytest.raises(sqlite3.Error):
        site.vault.status()
    assert not was_rebuilt(site)


def test_a_link_can_be_settled_while_a_build_holds_the_index(site):
    item = site.vault.find_link("a", "b")
    with connect(site, "index") as build:
        build.execute("BEGIN IMMEDIATE")
        site.vault.settle(item, "rejected")
        assert site.links() == set()
    assert site.links() == set() and not was_rebuilt(site)


@pytest.mark.parametrize(
    "harm",
    [
        "DROP TABLE passages",
        "ALTER TABLE notes RENAME stamp TO stomp",
        "UPDATE words_config SET v = 99",
        "UPDATE notes SET card = x'c1'",
    ],
)
def test_a_harmed_index_is_rebuilt_and_costs_no_reading(site, harm):
    def read_nothing(stage, done, total):
        assert not stage.startswith("Reading")

    for action in (lambda: site.vault.query("moss"), lambda: site.build(progress=read_nothing)):
        with connect(site, "index") as db:
            db.execute(harm)
        with open(site.root / "Idea.md", "a") as note:
            note.write("More moss. ")
        action()
        assert was_rebuilt(site) and len(site.vault.search("moss")) == 2


def test_a_busy_cache_is_an_error_and_is_kept(site):
    with connect(site, "cache") as other:
        other.execute("BEGIN IMMEDIATE")
        done = site.put({"c.md": "C"}).run("update")
        assert done.returncode == 1 and "locked" in done.stderr
    assert not was_rebuilt(site)


def test_a_note_whose_words_stay_is_found_at_its_new_lines_and_forgotten_with_them(site):
    (idea := site.root / "Idea.md").write_text("Lichen grows slowly.\n")
    (before,) = site.vault.search("lichen")
    idea.write_text("\n\n\nLichen grows slowly.\n")
    (after,) = site.vault.search("lichen")
    assert (after.text, after.line) == (before.text, before.line + 3)
    idea.write_text("Ferns grow fast.\n")
    assert not site.vault.search("lichen") and len(site.vault.search("ferns")) == 1
