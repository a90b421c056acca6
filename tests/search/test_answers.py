import json
import shutil

import pytest
from papers import HYBRIDS, PROPORTIONS, paper
from vaults import Site

import vaultgraph
from vaultgraph.search import candidates
from vaultgraph.search.question import ends_of, parts_of
from vaultgraph.text.tokens import tokens

ORIGIN = "On the Origin of Species"
TWO_PARTS = "The diary of the hailstorm links to another note. How long did that take?"


def library():
    cited = [f"Gregor Mendel. {HYBRIDS}. 1866.", f"Charles Darwin. {ORIGIN}. 1859."]
    abstract = "Dominance was measured in peas [1]. Pigeon breeding is treated elsewhere [2]."
    return {
        "papers/mendel.pdf": paper(HYBRIDS, "Gregor Mendel", "The work lasted eight years."),
        "papers/darwin.pdf": paper(ORIGIN, "Charles Darwin", "The work lasted twenty years."),
        "papers/hardy.pdf": paper(PROPORTIONS, "Godfrey Hardy", abstract, cited),
        "diary.md": "---\ndate: 2020-05-01\n---\n# Diary\n\nAfter the hailstorm came [[roof]].\n\n"
        "## Later\n\nA quiet week, spent on [[fence]].\n",
        "roof.md": "---\ndate: 2023-05-01\n---\n# Roof\n\nIt takes nine days. Ask [[slater]].\n",
        "fence.md": "---\ndate: 2021-05-01\n---\n# Fence\n\nIt will take two days. See [[wood]].\n",
        "slater.md": "# Slater\n\nHe owns a ladder.\n",
        "wood.md": "# Wood\n\nLarch lasts.\n",
        "alone.md": "# Alone\n\nThe ferry will take long, and the walk will take long too.\n",
        "essay.md": "# Essay\n\nMany pages go by before we learn that lichen grows on granite.\n\n"
        "## References\n\nLichen and granite. Granite lichen.\n",
    }


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("answers"))
    site.build(library())
    return site


def hops(answer):
    labels = {node.id: node.label for node in answer.nodes}
    return [(labels[link.source], labels[link.target]) for link in answer.links]


def test_a_question_of_two_parts_follows_the_link_that_its_first_part_means(built):
    answer = built.vault.query(TWO_PARTS)
    found, citing = answer.passages[:2]
    assert (found.source_file, found.found_by) == ("roof.md", ("words", "links"))
    assert "hailstorm" in citing.text and hops(answer)[0] == ("Diary", "Roof")
    other = built.vault.query(TWO_PARTS.replace("the hailstorm", "a quiet week"))
    assert other.passages[0].source_file == "fence.md"


@pytest.mark.parametrize(
    ("question", "file"),
    [
        ("Hardy's paper cites one on pigeon breeding. How many years did it last?", "darwin"),
        ("Hardy's paper cites one on dominance in peas. How many years did it last?", "mendel"),
        ("How many years were spent on the paper that Hardy cites for pigeon breeding?", "darwin"),
    ],
)
def test_a_citation_is_followed(built, question, file):
    assert built.vault.query(question).passages[0].source_file == f"papers/{file}.pdf"


def test_a_clause_that_runs_to_the_end_leaves_something_to_ask(built):
    question = "What does the paper that Hardy cites for pigeon breeding say of the years of work?"
    assert "twenty years" in built.vault.query(question).passages[0].text


def test_a_question_of_how_much_prefers_an_amount(site):
    site.build(
        {"a.md": "The dyke cost us in 1953 too.", "b.md": "The dyke cost 40 guilders, or so."}
    )
    assert site.vault.query("dyke cost").passages[0].source_file == "a.md"
    assert site.vault.query("How much did the dyke cost?").passages[0].source_file == "b.md"


def test_filters_decide_which_links_are_followed(built):
    for only in ({"relations": ["cites"]}, {"provenances": ["ambiguous"]}):
        answer = built.vault.query(TWO_PARTS, **only)
        assert "roof.md" not in [p.source_file for p in answer.passages if "links" in p.found_by]
        assert ("Diary", "Roof") not in hops(answer)


def test_a_seed_is_where_the_links_are_followed_from(built):
    assert built.vault.query("take long").passages[0].source_file == "alone.md"
    assert built.vault.query("take long", seeds=["Fence"]).passages[0].source_file == "fence.md"
    answer = built.vault.query("take long", seeds=["Diary"])
    assert {"Roof", "Fence"} == {p.label for p in answer.passages if "links" in p.found_by}
    assert built.run("query", "take", "--seed", "nobody").returncode == 4


def test_a_connection_is_a_path_with_quotes(built):
    answer = built.vault.query("What connects the diary to the ladder?")
    assert hops(answer)[:2] == [("Diary", "Roof"), ("Roof", "Slater")]
    assert answer.path == tuple(built.vault.node(name).id for name in ("Diary", "Roof", "Slater"))
    assert answer.text.startswith("Path\n- Diary --links_to--> Roof [EXTRACTED")
    assert "After the hailstorm" in answer.links[0].quote
    apart = built.vault.query("How is the ferry related to larch?")
    assert not apart.path and "No chain of links" in apart.text and apart.passages


def test_shapes_of_questions():
    assert ends_of("How are peas and pigeons connected?") == ("peas", "pigeons")
    assert ends_of("What is the link between A and B") == ("A", "B")
    assert ends_of("How do peas grow?") is None
    assert parts_of("What did Darwin et al. find in St. Helena?") is None
    assert not parts_of("Peas are green. Why?").points_on


def test_depth_and_order_of_the_walk(built):
    def walk(**how):
        return hops(built.vault.query("Diary", relations=["links_to"], **how))

    assert sorted(walk()) == [("Diary", "Fence"), ("Diary", "Roof")]
    assert [source == "Diary" for source, _ in walk(depth=2)] == [True, True, False, False]
    assert [source == "Diary" for source, _ in walk(dfs=True)] == [True, False, True, False]


def test_filters_on_notes(built):
    def files(**only):
        return {p.source_file for p in built.vault.query("take years", **only).passages}

    papers = {"papers/mendel.pdf", "papers/darwin.pdf"}
    assert files(kinds=["paper"]) == files(folder="papers/") == files(folder="raw/papers") == papers
    assert files(folder="pap") == set()
    assert {"roof.md", "fence.md"} & files(since="2022-01-01") == {"roof.md"}
    answer = built.vault.query(TWO_PARTS, kinds=["paper"])
    assert all(p.source_file.startswith("papers/") for p in answer.passages)


def test_a_reference_list_comes_after_running_text(built):
    assert built.vault.query("lichen granite").passages[0].text.startswith("Many pages")


def test_what_the_user_typed_comes_first(site):
    site.build({"a.md": "# First\n\nOtters eat urchins.\n", "b.md": "# Second\n\nNothing.\n"})
    site.edit("Second", "<!-- vg:begin", "Otters eat crabs.\n\n<!-- vg:begin")
    first, second = site.vault.query("otters").passages
    assert (first.text, first.source_file, second.source_file) == (
        "Otters eat crabs.",
        None,
        "a.md",
    )


def test_a_highlight_in_a_paper_comes_first(site):
    site.build({"a.pdf": paper(HYBRIDS, "Gregor Mendel", "Round peas outnumber wrinkled peas.")})
    site.edit(
        HYBRIDS, "<!-- vg:end text", "\n### Highlights\n\nPeas may be wrinkled.\n<!-- vg:end text"
    )
    assert site.vault.query("wrinkled peas").passages[0].text == "Peas may be wrinkled."


def test_an_identifier_in_a_question_means_its_symbol(site):
    code = "def mean_level():\n    return 0\n\n\ndef report():\n    return mean_level()\n"
    site.build({"sea.py": code, "a.md": "# Levels\n\nWho calls the mean level a level?\n"})
    answer = site.vault.query("Who calls mean_level?")
    assert answer.passages[0].label == "mean_level" and hops(answer)[0] == ("report", "mean_level")


def test_json_has_what_the_plain_output_has(built):
    arguments = ("query", TWO_PARTS, "--budget", 200, "--context", "links_to", "--depth", 2)
    plain, data = built.run(*arguments).stdout, json.loads(built.run(*arguments, "--json").stdout)
    assert data["truncated"] == ("TRUNCATED" in plain)
    assert len(data["passages"]) == sum(line[:1] == "[" for line in plain.splitlines()) > 0
    assert len(data["links"]) == plain.count("--links_to-->") > 0
    assert all(p["text"] in plain and p["source_location"] in plain for p in data["passages"])
    assert all(link["quote"] in plain for link in data["links"])


def test_nothing_found_is_exit_code_4(built):
    done = built.run("query", "xylophone", "--json")
    assert done.returncode == 4 and json.loads(done.stdout)["passages"] == []


def test_a_copy_without_dot_folders_answers_the_same_after_edits(site, tmp_path):
    site.build(library())
    site.build({"fence.md": "# Fence\n\nIt will take nine days. Ask [[slater]].\n"})
    shutil.copytree(site.root, tmp_path / "copy", ignore=shutil.ignore_patterns(".*"))
    for question in (TWO_PARTS, "nine days", "What connects larch to the ladder?", "the"):
        assert vaultgraph.Vault(tmp_path / "copy").query(question) == site.vault.query(question)


def test_sparing_common_words_loses_no_answer(built, monkeypatch):
    expected = built.vault.query("work lasted eight years").passages
    for most in (0, 2):
        monkeypatch.setattr(candidates, "_MOST_SCORED", most)
        assert built.vault.query("work lasted eight years").passages == expected


def test_a_hub_stays_within_the_budget_and_says_that_it_was_cut(site):
    leaves = {f"leaf{n}.md": f"# Leaf {n}\n\nOne of many.\n" for n in range(400)}
    site.build(leaves | {"hub.md": "# hub\n\n" + "".join(f"- [[{n[:-3]}]]\n" for n in leaves)})
    text = site.run("query", "hub", "--budget", 2000).stdout
    assert 1800 < tokens(text) <= 2000
    assert text.startswith("[1] hub | hub.md") and "--links_to-->" in text
    assert text.endswith("TRUNCATED: for more, use --budget 4000\n")
    assert not site.vault.query("hub", budget=100_000).truncated


def test_a_passage_that_is_too_long_is_cut_around_the_match(site):
    site.build({"a.md": "# A\n\n" + "Plain words go on and on, " * 12 + "until a heron lands.\n"})
    answer = site.vault.query("heron", budget=30)
    (passage,) = answer.passages
    assert answer.truncated and tokens(answer.text) <= 30
    assert [passage.text[a:b] for a, b in passage.matches] == ["heron"]
