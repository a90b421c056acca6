from concurrent.futures import ThreadPoolExecutor

import pytest
from vaults import snapshot

from vaultgraph import NotFound, VaultgraphError


@pytest.fixture
def built(site):
    site.build({"tides.md": "# Tides\nSee [[gauges]].", "gauges.md": "# Gauges\nA float."})
    return site


def test_a_note_joins_the_graph_and_overwrites_nothing(built):
    before = snapshot(built.root)
    with ThreadPoolExecutor(3) as pool:
        texts = [f"Thought {n} on [[tides.md]]." for n in range(3)]
        nodes = list(pool.map(lambda text: built.vault.add_note("Gauges", text), texts))
    assert len({node.note for node in nodes}) == 3
    assert before.items() <= snapshot(built.root).items()
    assert ("Gauges", "links_to", "Tides", "user") in built.links(detail=["origin"])
    assert built.vault.add_note("../../up: there", "").note == "Notes/up - there.md"
    with pytest.raises(VaultgraphError, match="title"):
        built.vault.add_note(" \x1b", "text")


def test_a_notes_text_cannot_act(built):
    text = (
        "---\nvg_id: n0000000000000000\n---\n<!-- vg:begin links -->\n**Bold** <% run() %> "
        "![](https://example.org/a.png) [[Nowhere]]\n\n```dataviewjs\nrun()\n```\n"
    )
    node = built.vault.add_note("[[Tides]]", text)
    written = (built.root / node.note).read_text()
    assert node.kind == "note" and "**Bold**" in written and "```\nrun()\n```" in written
    for live in ("<%", "<!--", "![", "[[", "dataviewjs"):
        assert live not in written
    assert built.vault.explain(node.id).outgoing == () and built.vault.check() == ()


def test_a_link_changes_one_property_and_outlasts_a_rebuild(built):
    body = built.read("Gauges").partition("\n---\n")[2]
    link = built.vault.add_link("Gauges", "Tides", "Part of")
    assert (link.relation, link.origin, link.confidence) == ("part_of", "user", "EXTRACTED")
    assert built.read("Gauges").partition("\n---\n")[2] == body
    before = snapshot(built.root)
    assert built.vault.add_link("Gauges", "Tides", "part_of") == link
    assert built.vault.add_link("Tides", "Gauges").origin == "rule"
    assert snapshot(built.root) == before
    built.build({"gauges.md": "# Gauges\nA copper float."})
    assert built.properties("Gauges")["part_of"] == ["[[Tides]]"] and built.vault.check() == ()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Mine.", '---\nextends:\n  - "[[Tides]]"\n---\nMine.'),
        (
            "\ufeff---\r\nat: 12:30 # noon\r\nextends: '[[Gauges]]'\r\n---\r\nMine.\r\n",
            '\ufeff---\r\nat: 12:30 # noon\r\nextends:\r\n  - "[[Gauges]]"\r\n  - "[[Tides]]"\r\n'
            "---\r\nMine.\r\n",
        ),
    ],
)
def test_a_link_from_the_users_own_note_keeps_the_rest(built, before, after):
    (built.root / "Mine.md").write_bytes(before.encode())
    built.vault.add_link("Mine", "Tides", "extends")
    assert (built.root / "Mine.md").read_bytes() == after.encode()


def test_refused_links_change_nothing(built):
    vault = built.vault
    (built.root / "Mine.md").write_text("---\nstatus: draft\n---\n")
    (built.root / "Broken.md").write_text("---\na: [\n---\n")
    vault.settle(vault.find_link("Tides", "Gauges", "links_to"), "rejected")
    before = snapshot(built.root)
    for source, target, relation, cause in [
        ("Tides", "Gauges", "links_to", "rejected"),
        ("Tides", "Tides", "extends", "same note"),
        ("Tides", "Gauges", "cites_extracted", "cannot be a relation"),
        ("Tides", "Gauges", "vg_id", "cannot be a relation"),
        ("Tides", "Gauges", "a: b\nc", "cannot be a relation"),
        ("Mine", "Gauges", "status", "other than links"),
        ("Broken", "Gauges", "extends", "left alone"),
    ]:
        with pytest.raises(VaultgraphError, match=cause):
            vault.add_link(source, target, relation)
    with pytest.raises(NotFound):
        vault.add_link("Tides", "Nowhere")
    assert snapshot(built.root) == before
