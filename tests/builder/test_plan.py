"""A plan says what an update will do, and making one changes nothing."""

import copy
from contextlib import closing

import pytest
from papers import HYBRIDS, library
from vaults import snapshot

from vaultgraph.builder.notes.contents import read_vault
from vaultgraph.builder.notes.plan import plan_notes
from vaultgraph.builder.pipeline import Build
from vaultgraph.builder.progress import BuildLog, silent
from vaultgraph.builder.sources.cache import Cache
from vaultgraph.builder.sources.corpus import load_corpus
from vaultgraph.link.steps import link
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import open_layout

NOTES = {"a.md": "# Ash\n\nIt grows by [[b]].", "b.md": "# Birch", "c.md": "# Cedar"}


@pytest.fixture
def changed(site):
    """A vault with one source added, one removed, and one removed whose note was edited."""
    site.build({**NOTES, **library()})
    site.edit("Birch", "<!-- vg:state", "Silver bark.\n<!-- vg:state")
    (site.raw / "b.md").unlink()
    (site.raw / "c.md").unlink()
    return site.put({"d.md": f"# Dogwood\n\nSee {HYBRIDS}."})


def inputs_of(site):
    layout = open_layout(site.root)
    with closing(Cache(layout)) as cache, closing(Index.for_writing(layout)) as index:
        build = Build(index, cache, silent, BuildLog())
        build.scan_and_read()
        vault = read_vault(index)
        corpus = load_corpus(layout, build.inventory, vault.records.values(), cache, True, False)
    return link(corpus.sources, {}, False), corpus, vault


def decisions(plan):
    return plan.deleted, plan.write, plan.repair, plan.remove, plan.new_paths


def test_a_plan_says_what_the_update_then_does(changed):
    plan = plan_notes(*inputs_of(changed))
    assert plan.new_paths == ("Documents/Dogwood.md",)
    assert [(it.record.name, it.is_orphan) for it in plan.repair] == [("Birch", True)]
    assert [it.record.name for it in plan.remove] == ["Cedar"]

    result = changed.build()
    assert (result.created, result.removed) == (1, 1)
    assert changed.vault.node("Birch").orphaned
    assert changed.vault.node("Dogwood").note == "Documents/Dogwood.md"


def test_planning_changes_neither_the_vault_nor_its_own_inputs(changed):
    files = snapshot(changed.root)
    graph, corpus, vault = inputs_of(changed)  # with the index and the cache closed again

    def state():
        return (
            graph.drafts,
            graph.claims,
            corpus,
            vault.records,
            vault.listing,
            vars(vault.resolver),
        )

    before = copy.deepcopy(state())
    first = plan_notes(graph, corpus, vault)
    assert state() == before
    assert decisions(plan_notes(graph, corpus, vault)) == decisions(first)
    assert snapshot(changed.root) == files
