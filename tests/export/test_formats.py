"""Each format, as a reader that is not ours sees it."""

import io
import json
import re
import sys
from itertools import combinations

import ladybug
import networkx
import pymupdf
import pytest
from exporting import AWKWARD, awkward_graph, large_graph, link, node, snapshot
from lxml import etree

from vaultgraph.export.files import FORMATS


def render(format, graph):
    return FORMATS[format].render(graph)


def test_graphml_keeps_text_types_and_parallel_links():
    graph = awkward_graph()
    graph.links.append(link("n0", "n1", "mentions", "AMBIGUOUS", "a \x1b bell\x07"))
    read = networkx.read_graphml(io.BytesIO(render("graphml", graph)))
    assert read.is_directed()
    assert tuple(label for _, label in read.nodes(data="label")) == AWKWARD
    assert read.nodes["n0"]["authors"] == f"{AWKWARD[0]}; B"
    assert read.nodes["n0"]["community"] == 0 and read.nodes["n0"]["orphaned"] is False
    assert "year" not in read.nodes["n0"]
    assert [it["quote"] for it in read["n0"]["n1"].values()] == [AWKWARD[1], "a  bell"]


def test_graphml_declares_every_field_and_repeats_no_id():
    graph = snapshot([node("a"), node("b")], [link("a", "b"), link("a", "b", "x"), link("b", "a")])
    root = etree.fromstring(render("graphml", graph))
    fields = json.loads(render("json", graph))
    declared = {(key.get("for"), key.get("attr.name")) for key in root.iterfind("{*}key")}
    assert declared == {
        *(("node", name) for name in fields["nodes"][0].keys() - {"id"}),
        *(("edge", name) for name in fields["links"][0].keys() - {"source", "target"}),
    }
    ids = root.xpath("//@id")
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_is_repeatable_and_needs_no_scipy(format, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    graph = large_graph(600, topics=200)
    assert render(format, graph) == render(format, graph)


def load_cypher(database, text):
    """Ladybug wants its tables declared, and has primary keys in place of constraints."""
    constraint, *statements = text.decode().splitlines()
    assert constraint.startswith("CREATE CONSTRAINT")
    shared = "source_root STRING, source_file STRING, source_location STRING"
    database.execute(
        "CREATE NODE TABLE IF NOT EXISTS Note (id STRING PRIMARY KEY, label STRING, kind STRING,"
        f" note STRING, {shared}, community INT64, also_in STRING[], authors STRING[], year INT64,"
        " orphaned BOOL, community_name STRING, file_type STRING)"
    )
    for name in set(re.findall(r"\[r:(`\w+`)", text.decode())):
        database.execute(
            f"CREATE REL TABLE IF NOT EXISTS {name} (FROM Note TO Note, relation STRING,"
            f" confidence STRING, origin STRING, {shared}, quote STRING)"
        )
    for statement in statements:
        database.execute(statement)


@pytest.fixture
def database():
    opened = ladybug.Database(buffer_pool_size=2**28, max_db_size=2**30, max_num_threads=1)
    with opened, ladybug.Connection(opened) as connection:
        yield connection


def test_cypher_loads_twice_without_duplicates_and_text_stays_text(database):
    graph = awkward_graph()
    graph.links.extend(link("n0", "n1", name) for name in ("see also", "see-also", "match", "→"))
    for _ in range(2):
        load_cypher(database, render("neo4j", graph))
    nodes = database.execute("MATCH (n:Note) RETURN n.label, n.authors ORDER BY n.id").get_all()
    assert nodes == [[text, [text, "B"]] for text in AWKWARD]
    links = database.execute("MATCH (a)-[r]->(b) RETURN a.id, b.id, r.relation, r.quote").get_all()
    assert sorted(links) == sorted([k.source, k.target, k.relation, k.quote] for k in graph.links)


def test_newer_cypher_updates_what_was_loaded(database):
    for it in (node("a", "Old", topic=1), node("a", "New\nline")):
        load_cypher(database, render("neo4j", snapshot([it])))
    assert database.execute("MATCH (n) RETURN n.label, n.community").get_all() == [
        ["New line", None]
    ]


def test_cypher_holds_no_unicode_escape():
    assert b"\\u" not in render("neo4j", awkward_graph())


def test_svg_holds_text_only_as_text():
    root = etree.fromstring(render("svg", awkward_graph()))
    tags = {etree.QName(element).localname for element in root.iter()}
    assert tags == {"svg", "defs", "marker", "path", "rect", "g", "text", "title", "circle"}
    assert {it.text for it in root.iterfind("{*}g[@id='nodes']/{*}g/{*}title")} == set(AWKWARD)


def test_svg_of_a_large_graph_is_capped_and_its_words_do_not_touch():
    data = render("svg", large_graph(1000))
    page = pymupdf.open(stream=data, filetype="svg")[0]
    assert "1,000 notes" in page.get_text() and "most linked" in page.get_text()
    # Letters depend on the viewer's font, so the plates behind them are measured.
    plates = [
        pymupdf.Rect(x, y, x + width, y + height)
        for it in etree.fromstring(data).iterfind("{*}g[@id='nodes']/{*}g/{*}rect")
        for x, y, width, height in [[int(it.get(key)) for key in ("x", "y", "width", "height")]]
    ]
    assert 100 < len(plates) <= 300 and all(plate in page.rect for plate in plates)
    assert not any(a.intersects(b) for a, b in combinations(plates, 2))
    assert all(f"Note {hub} on" in page.get_text() for hub in range(10))


def test_canvas_follows_the_specification_and_its_cards_do_not_overlap():
    canvas = json.loads(render("canvas", large_graph(1000)))
    cards, edges = canvas["nodes"], canvas["edges"]
    assert 40 < len(cards) <= 60 and len({it["id"] for it in cards + edges}) == len(cards + edges)
    boxes = []
    for card in cards:
        x, y, width, height = numbers = [card[key] for key in ("x", "y", "width", "height")]
        assert card["type"] == "file" and {type(number) for number in numbers} == {int}
        boxes.append(pymupdf.Rect(x, y, x + width, y + height))
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
    assert {e[end] for e in edges for end in ("fromNode", "toNode")} == {c["id"] for c in cards}
    sides = {edge[end] for edge in edges for end in ("fromSide", "toSide")}
    assert sides <= {"top", "right", "bottom", "left"}


@pytest.mark.parametrize("size", [0, 1])
def test_a_graph_with_no_links_exports(size):
    graph = snapshot([node("a")][:size])
    assert len(networkx.node_link_graph(json.loads(render("json", graph)), edges="links")) == size
    assert len(networkx.read_graphml(io.BytesIO(render("graphml", graph)))) == size
    assert len(json.loads(render("canvas", graph))["nodes"]) == size
    assert f"{size} note" in pymupdf.open(stream=render("svg", graph), filetype="svg")[0].get_text()
