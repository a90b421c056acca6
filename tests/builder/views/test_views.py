import json
import re
import shutil

import yaml
from vaults import snapshot

from vaultgraph.text.markup import links_in


def section(site, file, title):
    text = (site.root / file).read_text()
    return re.search(rf"^## {title}\n(.*?)^(?:## |<!-- vg:end)", text, re.M | re.S)[1]


def test_home_opens_with_what_came_last_and_its_links_to_older_notes(library):
    library.build()
    library.build({"Ebb.md": "# Ebb\n\nIt is weakest at a [[Neap tide]].\n"})
    library.build(
        {
            "Flood.md": "# Flood\n\nSee [[Slack]], and then the [[Tide gauge]].\n",
            "Slack.md": "# Slack\n\nNothing moves.\n",
        }
    )
    assert "<!-- vg:begin view -->\n## New arrivals\n" in (library.root / "Home.md").read_text()
    new = section(library, "Home.md", "New arrivals")
    assert re.findall(r"^- \*\*\[\[(.*?)\]\]", new, re.M) == ["Flood", "Slack", "Ebb"]
    assert new.splitlines()[1].startswith("    - links to [[Tide gauge]]")
    assert "links to [[Neap tide]]: “It is weakest at a Neap tide.”" in new

    before = snapshot(library.root)
    shutil.rmtree(library.root / ".vaultgraph")
    library.build()
    assert snapshot(library.root) == before


def test_the_report_gives_reasons_and_names_what_is_left_out(library):
    library.build({"torn.pdf": b"%PDF-1.7 and no more"})
    surprising = section(library, "GRAPH_REPORT.md", "Surprising connections")
    assert "[[Storm surge]] links to [[Bracken]]: “Salt water killed" in surprising
    assert "It is the only link between the topics" in surprising
    assert section(library, "GRAPH_REPORT.md", "God nodes").count("\n1. [[Bracken]]") == 1
    assert "- [[Shopping]]" in section(library, "GRAPH_REPORT.md", "Isolated notes")
    assert "**torn.pdf** · failed" in section(library, "GRAPH_REPORT.md", "Unread files")


def test_a_sources_text_stays_inert_and_every_link_leads_to_a_file(library):
    library.build()
    text = "# Ebb <% x %> [[Trap]] #trap\n\nAt a [[Neap tide]] `[[Trap]] <% y %>` \\#trap.\n"
    library.build({"Ebb.md": text, "<% z %> [[Trap]].pdf": b"%PDF-"})
    paths = {path.removesuffix(".md") for path in snapshot(library.root)}
    names = paths | {path.rpartition("/")[2] for path in paths}
    views = [library.root / "Home.md", library.root / "GRAPH_REPORT.md"]
    for view in [*views, *(library.root / "Topics").iterdir()]:
        body = view.read_text().partition("<!-- vg:state")[0]
        assert "<%" not in body and " #trap" not in body
        assert {link.target for link in links_in(body)} <= names


def test_bases_canvas_and_settings_are_well_formed(library):
    library.build()
    bases = {f.stem: yaml.safe_load(f.read_text()) for f in library.root.glob("Views/*.base")}
    assert set(bases) == {"Papers", "Tweets", "Pictures", "Reading list", "Links to review"}
    assert all(base["filters"] and base["views"][0]["order"] for base in bases.values())
    canvas = json.loads((library.root / "Views/Topics.canvas").read_bytes())
    ids = [node["id"] for node in canvas["nodes"]]
    (edge,) = canvas["edges"]
    assert len(set(ids)) == 3 and {edge["fromNode"], edge["toNode"]} == set(ids[1:])
    assert edge["label"] == "1 link"

    def setting(name):
        return json.loads((library.root / ".obsidian" / f"{name}.json").read_bytes())

    assert setting("types")["types"]["cites_extracted"] == "multitext"
    assert {"-tag:#vg/person", r"-path:/^Views\//"} < set(setting("graph")["search"].split())
    (snippet,) = setting("appearance")["enabledCssSnippets"]
    assert "_extracted" in (library.root / f".obsidian/snippets/{snippet}.css").read_text()


def test_changed_bases_and_canvases_stay_and_the_others_are_kept_current(library):
    library.build()
    papers, tweets = library.root / "Views/Papers.base", library.root / "Views/Tweets.base"
    canvas = library.root / "Views/Topics.canvas"
    papers.write_text(mine := papers.read_text().replace("By year", "Mine"))
    canvas.write_text(json.dumps(json.loads(canvas.read_bytes())))  # saved, but not changed
    (library.root / "Templates").mkdir()
    for name in ("papers", "tweets"):
        (library.root / f"Templates/{name}.base.jinja").write_text("views: []\n")
    shutil.rmtree(library.root / ".vaultgraph")
    library.build({"Ebb.md": "# Ebb\n\nSee [[Spring tide]] and [[Neap tide]].\n"})
    assert papers.read_text() == mine and yaml.safe_load(tweets.read_text()) == {"views": []}
    assert "5 documents" in canvas.read_text()

    moved = json.loads(canvas.read_bytes())
    moved["nodes"][1]["x"] += 20
    canvas.write_text(json.dumps(moved))
    library.build({"Flood.md": "# Flood\n\nSee [[Spring tide]] and [[Neap tide]].\n"})
    library.build(cluster=False)
    assert json.loads(canvas.read_bytes()) == moved


def test_a_lived_in_vault_keeps_its_settings_and_its_own_home(library):
    theirs = {"Home.md": "See [[Bracken]].\n", ".obsidian/appearance.json": '{"theme":"moonstone"}'}
    (library.root / ".obsidian").mkdir(parents=True)
    for path, text in theirs.items():
        (library.root / path).write_text(text)
    library.build()
    assert all((library.root / path).read_text() == text for path, text in theirs.items())
    assert "[[vaultgraph/Views/Topics.canvas|" in (library.root / "vaultgraph/Home.md").read_text()
    assert all(topic.note.startswith("vaultgraph/Topics/") for topic in library.vault.topics())
    graph = json.loads((library.root / ".obsidian/graph.json").read_bytes())
    assert graph["search"].endswith(r"-path:/^vaultgraph\/Views\//")
    assert "year" not in json.loads((library.root / ".obsidian/types.json").read_bytes())["types"]

    before = snapshot(library.root)
    library.vault.cluster()
    assert snapshot(library.root) == before


def test_an_empty_folder_gets_a_home_that_says_what_to_do(site):
    site.build()
    assert "Nothing here yet" in (site.root / "Home.md").read_text()
    assert site.vault.topics() == site.vault.god_nodes() == ()
    assert site.run("god-nodes").returncode == 4


def test_settings_that_cannot_be_written_cost_only_a_warning(library):
    library.root.mkdir()
    (library.root / ".obsidian").write_text("A file, where a folder should be.")
    (warning,) = library.build().warnings
    assert ".obsidian" in warning and len(library.vault.topics()) == 2
