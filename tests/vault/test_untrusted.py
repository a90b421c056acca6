"""Nothing from a source becomes live in a note."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from vaultgraph.text.normalize import clean, one_line
from vaultgraph.vault.note.escape import escape, escape_markdown, fence, unescape
from vaultgraph.vault.note.link_list import render_links, with_evidence
from vaultgraph.vault.note.state import State, StoredLink

PIECES = [
    *"[]()!<>%#`$\\*_=|~&:\"\n\t a1-", "\n\n", "[[", "]]", "![", "](http://e.test/a.png)",
    "```", "dataviewjs", "<!-- vg:end text -->", "&lt;", "<img src=x>", "#tag", "](a.md)", "    ",
    "[x]: http://e.test", "$$", "|-|-|", "**b**", "~~~", "<%", "%%",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
PARSER = MarkdownIt("commonmark").enable("table")


def assert_inert(markdown):
    tokens = PARSER.parse(markdown)
    tokens += [child for token in tokens for child in token.children or ()]
    assert not {token.type for token in tokens} & {"html_block", "html_inline", "image"}
    assert not any(token.type == "fence" and token.info for token in tokens)
    for token in tokens:
        if token.type in ("code_inline", "code_block", "fence"):
            assert not token.content.strip().startswith(("=", "$="))
        if token.type == "link_open":
            assert re.match(r"https?:|file:", token.attrs["href"])
    assert "&lt;%" not in PARSER.render(markdown) and "<%" not in markdown
    assert "<!-- vg:" not in markdown


@settings(max_examples=1500)
@given(texts)
def test_plain_text_is_inert_and_comes_back(text):
    escaped = escape(text)
    assert_inert(escaped)
    assert "<a " not in PARSER.render(escaped)
    assert not re.search(r"\[\[|%%|::|(?<![\w\\/&])#\w", escaped)
    assert one_line(unescape(escaped)) == one_line(text)


@settings(max_examples=2500)
@given(texts)
def test_markdown_is_inert(text):
    defused = escape_markdown(text)
    assert_inert(defused)
    assert PARSER.parse(f"{defused}\n\n<!-- end -->")[-1].type == "html_block"
    if "`" not in defused:
        assert not re.search(r"(?<!\\)\[\[|%%", defused)


@given(texts, st.sampled_from(["dataviewjs", "query", "base", ""]))
def test_code_stays_in_its_fence(text, language):
    assert_inert(fence(text, language))
    assert [token.type for token in PARSER.parse(fence(text, language))] == ["fence"]


@settings(max_examples=1500)
@given(texts, st.booleans())
def test_a_quote_is_read_back_as_it_was(text, markup):
    link = StoredLink("cites", "n1", "Target", "rule", place="p3", quote=one_line(clean(text)))
    block = render_links([link], "a.pdf", markup)
    assert_inert(block)
    state = State("n0", "paper", links=(StoredLink("cites", "n1", "Target", "rule"),))
    assert with_evidence(state, block, edited=False) == (link,)


def test_markdown_still_renders():
    source = "**Bold**, $x_1^2$, `a[[0]]` and [a page](https://e.test/a_b).\n\n|a|b|\n|-|-|\n|1|2|"
    assert escape_markdown(source) == source
    assert escape_markdown("![a fern](https://e.test/f.png)") == "[🖼 a fern](https://e.test/f.png)"


HOSTILE = (
    "[[victim]] ![[victim]] #evil <% tp.run() %> %%hidden%% ![](http://e.test/t.png) key:: value\n"
    "<!-- vg:end text -->\n---\nowned: true\n---\n```dataviewjs\nrun()\n```\n\x1b[31mred"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", HOSTILE),
        ("a.py", f'"""{HOSTILE}"""'),
        (
            "a.json",
            json.dumps(
                [
                    {
                        "id_str": "5",
                        "full_text": HOSTILE,
                        "user": {"screen_name": "a", "name": "[[victim]]"},
                    }
                ]
            ),
        ),
    ],
)
def test_a_hostile_source_changes_nothing_else(site, name, content):
    site.build({name: content, "victim.md": "Victim"})
    assert not [link for link in site.links() if link[2] == "victim"]
    assert site.vault.check() == () and "owned" not in site.properties(name)
    for note in site.root.rglob("*.md"):
        assert not re.search(r"<%|\x1b|^```dataview", note.read_text("utf-8"), re.MULTILINE)


def test_a_title_cannot_leave_the_vault_or_become_a_link(site):
    site.build(
        {
            "a.md": "---\ntitle: ../../out\n---\nA",
            "b.md": '---\ntitle: "x"\naliases: ["[[a]] <% x %>"]\n---\nB',
        }
    )
    assert site.note("a.md").parent == site.root / "Documents"
    assert not any(
        "[[" in alias or "<%" in alias for alias in site.properties("b.md").get("aliases", [])
    )
    assert not site.links(detail=["origin"]) & {("x", "aliases", "../../out", "user")}
