"""The part of the facade that the terminal interface stands on."""

import shutil
import sqlite3
import threading
from contextlib import closing
from queue import SimpleQueue

import pytest
from tui_vault import CHART, DOODSON, KELVIN, LAPLACE, LOG, NEWTON

from vaultgraph import NotFound, Vault


def test_a_vault_that_does_not_refresh_still_writes_on_current_notes(tides):
    held = Vault(tides.root, refresh=False)
    item = held.review()[0]
    tides.edit(LOG, "---\n\n", "---\nA seiche, perhaps.\n\n")
    (tides.root / "Mine.md").write_text("A bore.")
    assert not held.search("bore")
    held.settle(item, "confirmed")
    assert "A seiche, perhaps." in tides.read(LOG) and "mentions" in tides.properties(LOG)
    assert held.search("bore")
    shutil.rmtree(tides.root / ".vaultgraph")
    assert held.search("seiche")
    (tides.root / ".vaultgraph/index.sqlite").write_bytes(b"damaged" * 999)
    assert held.search("seiche")


def test_following_keeps_up_while_another_process_holds_the_index(tides):
    held, stop, changes = Vault(tides.root, refresh=False), threading.Event(), SimpleQueue()
    held.status()
    thread = threading.Thread(target=held.follow, args=(lambda: changes.put(1), stop))
    with closing(sqlite3.connect(tides.root / ".vaultgraph/index.sqlite")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        (tides.root / "Mine.md").write_text("A bore.")
        thread.start()
        try:
            changes.get(timeout=60)
            assert [passage.label for passage in held.search("bore")] == ["Mine"]
        finally:
            stop.set()
            thread.join()


def test_a_page_has_places_and_resolved_links_but_no_link_list(tides):
    vault = tides.vault
    blocks = vault.page(LOG).blocks
    assert [(block.kind, block.place) for block in blocks] == [
        ("prose", "L1"),
        ("prose", "L3"),
        ("prose", "L5"),
        ("code", "L9"),
    ]
    assert blocks[1].text.endswith(f"[the numbers](note:{vault.node(DOODSON).id}).")
    assert vault.page(CHART).blocks[0].picture == tides.root / "Attachments/chart.png"
    (tides.root / "Mine.md").write_text(
        "![[../raw/chart.png]] [[Nowhere]] $a*b*c$ [🖼](file:a/b.png)"
    )
    picture, prose = vault.page("Mine").blocks
    assert picture.picture is None and prose.text == " Nowhere `` a*b*c `` ▣ b.png"


def test_completion_prefers_the_start_of_a_name(tides):
    assert [node.label for node in tides.vault.complete("TIDE")] == [CHART, KELVIN]
    assert [node.label for node in tides.vault.complete("mech cel")] == [LAPLACE]
    assert tides.vault.complete(" ") == tides.vault.complete("%") == ()


def test_routes_differ_and_start_with_the_path(tides):
    routes = tides.vault.routes(KELVIN, DOODSON)
    ways = [tuple(node.label for node in route.nodes[1:-1]) for route in routes]
    assert routes[0] == tides.vault.path(KELVIN, DOODSON)
    assert ways[:2] == [(LAPLACE,), (NEWTON, LAPLACE)] and len(set(ways)) == len(ways)
    assert tides.vault.routes(KELVIN, CHART) == ()


def test_a_source_that_is_gone_is_stood_in_for_by_its_attachment(tides):
    assert tides.vault.source_path("raw", "chart.png") == tides.raw / "chart.png"
    shutil.rmtree(tides.raw)
    assert tides.vault.source_path("raw", "chart.png") == tides.root / "Attachments/chart.png"
    with pytest.raises(NotFound):
        tides.vault.source_path("raw", "../vault/vaultgraph.toml")


def test_topic_sizes_agree_with_the_topics(site):
    rings = {
        f"{c}{n}.md": f"# {c}{n}\n\n[[{c}{(n + 1) % 4}]] [[{c}0]]" for c in "ab" for n in range(4)
    }
    site.build(rings, viz=False)
    sizes = site.vault.topic_sizes()
    assert sizes and sizes == {topic.name: len(topic.members) for topic in site.vault.topics()}
