import pytest
from linking import drafts_of, paper, path_of, run

from vaultgraph.facts import Item
from vaultgraph.link.documents import link_documents


def edges(files):
    claims = run(link_documents, drafts_of(files))
    return [(path_of(c.source), path_of(c.target), c.provenance) for c in claims]


def test_mutual_links():
    drafts = drafts_of({"a.md": "Hello.\n\nSee [[b]]", "b.md": "Back to [[a]]"})
    there, back = run(link_documents, drafts)
    assert (there.relation, there.place, there.quote) == ("links_to", "L3", "See [[b]]")
    assert (back.source, back.target) == (there.target, there.source)
    assert drafts["raw/a.md::"].inline == {"b": "raw/b.md::"}


def test_link_in_code_span():
    files = {"a.md": "Type `[[b]]` to link, as in [[c]].", "b.md": "B", "c.md": "C"}
    assert edges(files) == [("a.md", "c.md", "EXTRACTED")]


def test_link_across_folders_and_no_placeholder():
    drafts = drafts_of({"hub.md": "# Hub", "log/2031/day.md": "Back to [[hub]], not [[gone]]"})
    assert [claim.target for claim in run(link_documents, drafts)] == ["raw/hub.md::"]
    assert len(drafts) == 2


def test_broken_yaml_keeps_its_links():
    files = {"bad.md": "---\ntitle: Plan: phase two\n---\nSee [[ok]]", "ok.md": "# Ok"}
    assert edges(files) == [("bad.md", "ok.md", "EXTRACTED")]


def test_each_note_gets_the_picture_beside_it():
    files = {
        "a/n.md": "![](pasted.png)",
        "b/m.md": "![](pasted.png)\n",
        "a/pasted.png": Item("image", title="red"),
        "b/pasted.png": Item("image", title="blue"),
    }
    assert [edge[:2] for edge in edges(files)] == [
        ("a/n.md", "a/pasted.png"),
        ("b/m.md", "b/pasted.png"),
    ]


TARGETS = {
    "v/deep/Cafe\u0301 list.md": "---\naliases: [Coffee]\n---\n# Where to drink",
    "v/near/twin.md": "near",
    "far/twin.md": "far",
    "v/one/same.md": "one",
    "v/two/same.md": "two",
    "src/run.py": Item("file"),
    "p.pdf": paper("Adam: A Method for Stochastic Optimization"),
    "copy of p.pdf": paper("Adam: A Method for Stochastic Optimization"),
    "page.html": '<link rel="canonical" href="https://example.org/page/"><p>Saved</p>',
}


@pytest.mark.parametrize(
    ("text", "target", "provenance"),
    [
        ("[[CAFÉ LIST#Best|here]]", "v/deep/Cafe\u0301 list.md", "EXTRACTED"),
        ("[x](deep/Caf%C3%A9%20list.md#best)", "v/deep/Cafe\u0301 list.md", "EXTRACTED"),
        ("[[coffee]]", "v/deep/Cafe\u0301 list.md", "EXTRACTED"),
        ("[[Where to drink]]", "v/deep/Cafe\u0301 list.md", "INFERRED"),
        ("[[twin]]", "v/near/twin.md", "EXTRACTED"),
        ("[[far/twin]]", "far/twin.md", "EXTRACTED"),
        ("[[same]]", "v/one/same.md", "AMBIGUOUS"),
        ("[x](../src/run.py)", "src/run.py", "EXTRACTED"),
        ("[x](elsewhere/run.py)", "src/run.py", "AMBIGUOUS"),
        ("![[copy of p.pdf#page=3]]", "p.pdf", "EXTRACTED"),
        ("[[Adam - A Method for Stochastic Optimization]]", "p.pdf", "EXTRACTED"),
        ("[x](http://www.example.org/page#top)", "page.html", "EXTRACTED"),
        ('---\nup: "[[twin]]"\n---\n', "v/near/twin.md", "EXTRACTED"),
    ],
)
def test_resolution(text, target, provenance):
    assert edges({"v/n.md": text, **TARGETS}) == [("v/n.md", target, provenance)]


def test_links_that_lead_nowhere():
    assert edges({"v/n.md": "[[#Top]] [x](#top) [y](https://example.org/run.py)", **TARGETS}) == []


def test_a_saved_page_finds_the_picture_saved_beside_it():
    page = '<link rel="canonical" href="https://example.org/post/"><img src="img/a.png">'
    assert edges({"c/p.html": page, "c/img/a.png": Item("image")}) == [
        ("c/p.html", "c/img/a.png", "EXTRACTED")
    ]
