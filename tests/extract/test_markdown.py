import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.extract.markdown.document import extract
from vaultgraph.extract.options import Options
from vaultgraph.facts import Author, Block, Ref
from vaultgraph.text.normalize import clean


def read(text):
    return extract(text.encode(), Options()).items[0]


def blocks(text):
    return [(block.kind, block.text, block.place) for block in read(text).text]


def test_bom_frontmatter():
    item = read("\ufeff---\r\ntitle: Kelp\r\ntags: [sea]\r\n---\r\nBody")
    assert (item.title, item.tags) == ("Kelp", ("sea",))
    assert item.text == (Block("markdown", "Body", "L5"),)


def test_broken_yaml_warns_and_reads_the_rest():
    facts = extract(b"---\ntitle: Plan: phase two\ntags: [a]\n---\nSee [[ok]]", Options())
    assert facts.warnings == ("its frontmatter is not valid YAML at line 2",)
    item = facts.items[0]
    assert (item.title, item.tags, item.text[0].text) == ("Plan: phase two", ("a",), "See [[ok]]")


def test_known_keys_carry_over_and_others_stay_as_text():
    item = read(
        "---\nauthor: Darwin, Charles\naliases: [Worms]\ndate: 10 October 1881\n"
        "url: https://www.example.org/worms/?utm_source=x\ndescription: On mould.\n"
        "time: 12:30\nup: [[Soil]]\n---\n"
    )
    assert item.authors == (Author("Charles Darwin"),)
    assert item.aliases == ("Worms",)
    assert item.properties.keys() == {"date", "url"}
    assert item.properties["date"] == "1881-10-10"
    assert item.identifiers == ("url:example.org/worms",)
    assert item.summary[0].text == "On mould."
    assert Block("aside", "time: 12:30", "L7") in item.text
    assert item.refs == (Ref("links_to", "Soil", "L8", "up: Soil"),)


def test_a_note_does_not_own_the_address_of_its_paper():
    item = read("---\nsource: https://arxiv.org/abs/1706.03762\n---\nGood.")
    assert item.identifiers == ()
    assert item.properties == {"url": "https://arxiv.org/abs/1706.03762"}


def test_frontmatter_keeps_its_line_numbers_and_any_key():
    assert blocks("---\n\ncontent: no\nhandler: 1.10\n\n...\n\n\nBody") == [
        ("aside", "content: no", "L3"),
        ("aside", "handler: 1.10", "L4"),
        ("markdown", "Body", "L9"),
    ]


@pytest.mark.parametrize("text", ["---\ntitle: Kelp", "--- a\n---\ntitle: Kelp\n---"])
def test_frontmatter_needs_a_fence_above_and_below(text):
    assert read(text).title != "Kelp"


def test_toml_frontmatter():
    item = read('+++\ntitle = "Kelp"\ndate = 2020-05-01\n+++\nBody')
    assert (item.title, item.properties) == ("Kelp", {"date": "2020-05-01"})


def test_text_between_rules_is_no_frontmatter():
    assert "Just a thought" in read("---\nJust a thought\n\n---\nMore").text[0].text


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Kelp\ntext\n## Holdfast", "Kelp"),
        ("#sea\n\n## [Kelp *beds*](https://example.org)\n#### Points", "Kelp beds"),
        ("# Kelp [![CI](https://example.org/b.svg)](https://example.org)", "Kelp"),
        ('<h1 align="center">Kelp</h1>\n\n## Use', "Kelp"),
        ('# C# tips: "why?" [v2] ^ a/b...', 'C# tips: "why?" [v2] ^ a/b...'),
        ("# Run \x1b[32mok\x1b[0m <b> & done", "Run ok & done"),
        ("# Monday\ntext\n# Tuesday\ntext", ""),
        ("## Summary\ntext", ""),
        ("A whole paragraph of at least nine words comes first here.\n\n# Later", ""),
    ],
)
def test_title(text, title):
    assert read(text).title == title


def test_tags_are_not_taken_from_code_addresses_or_numbers():
    text = "#sea and #deep/cold, `#code` https://example.org/#part [a](#b) #12 C#\n```\n#x\n```"
    assert read(text).tags == ("sea", "deep/cold")


def test_links_in_a_heading_follow_it():
    assert blocks("## On [[Kelp|kelp]]") == [
        ("heading", "On kelp", "L1"),
        ("markdown", "[[Kelp|kelp]]", "L1"),
    ]


def test_code_is_hoisted_out_of_lists_and_quotes():
    assert blocks("1. run\n    ```sh\n    make\n    ```\n    wait\n\n> ```\n> x\n> ```") == [
        ("markdown", "1. run", "L1"),
        ("code", "make", "L3"),
        ("markdown", "wait", "L5"),
        ("code", "x", "L8"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "So\n$$\nx\n=\ny\n$$",
        "> [!note] Mind\n> the *gap*",
        "| a | b |\n|---|---|\n| 1 | [[x\\|y]] |",
        "- [ ] one\n  - two",
        "List<String>, a<b and c>d, `<b>` and $a<i>b$",
        "[^1]: note",
    ],
)
def test_markdown_is_kept_as_written(text):
    assert blocks(text) == [("markdown", text, "L1")]


@pytest.mark.parametrize(
    ("text", "converted"),
    [
        (
            'A <b>bold</b> <a href="b c.md">link</a><br>\nnext',
            "A **bold** [link](<b c.md>)  \nnext",
        ),
        ('See <img src="a.png" alt="A"><!-- no --> H<sub>2</sub>O', "See ![A](a.png) H₂O"),
        ("[a][r], [r] and [s]\n\n[r]: x.md", "[a](x.md), [r](x.md) and [s]"),
        ("At <https://example.org>", "At [https://example.org](https://example.org)"),
        ("[a](x.md 'title') ![](my plot.png)", "[a](x.md) ![](<my plot.png>)"),
        (
            '<iframe title="Talk" src="https://example.org/v"></iframe>',
            "[Talk](https://example.org/v)",
        ),
        ("<script>\nrun()\n\nmore()\n</script>\n\nText", "Text"),
        (
            "<table>\n<tr><th>a</th><th>b</th></tr>\n\n    <tr><td>1</td><td>2</td></tr>\n</table>",
            "| a | b |\n| --- | --- |\n| 1 | 2 |",
        ),
    ],
)
def test_html_and_links_are_converted(text, converted):
    assert [block.text for block in read(text).text] == [converted]


def test_a_heading_right_after_html_is_a_heading():
    assert blocks("<div>\n<p>One</p>\n</div>\n## Two") == [
        ("markdown", "One", "L2"),
        ("heading", "Two", "L4"),
    ]


PIECES = [
    "---\n", "a: [", "\n", "\n\n", "# ", "- ", "> ", "    ", "```", "$$", "<div>", "</div>", "<b>",
    "</b>", "<a href=x>", "</a>", "<!--", "-->", "<table>", "<td>", "<pre>", "<br>", "[", "](",
    ")", "[r]: u", "&#27;", "&#0;", "word", "|", "`", "<math>", "<body>", "<frameset>", "\\",
    "<ul>",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_gives_clean_blocks_within_the_file(pieces):
    text = "".join(pieces) + "end"
    for block in read(text).text:
        assert block.text.strip() and block.text == clean(block.text)
        assert 1 <= int(block.place[1:]) <= text.count("\n") + 1
