import copy
import json
from dataclasses import FrozenInstanceError

import pytest
from linking import paper

from vaultgraph.extract import bibtex
from vaultgraph.extract.code import reader as code
from vaultgraph.extract.markdown import document
from vaultgraph.extract.options import Options
from vaultgraph.extract.tweets import reader as tweets
from vaultgraph.facts import Block, Facts, Item, Ref
from vaultgraph.link import steps
from vaultgraph.link.drafts import Source
from vaultgraph.model import SourceFile

STEPS = [
    "missing_digests",
    "complete_from_bibliography",
    *(name for name in vars(steps) if name.startswith("link_")),
]
ENTRY = "[1] Mary Somerville. On the connexion of the physical sciences. Murray, 1834."
THREAD = [
    {"id_str": str(n), "text": "Ice", "in_reply_to_status_id": n - 1, "user": {"screen_name": "a"}}
    for n in (1, 2)
]


def sources():
    def citing(title):
        keywords = [Block("prose", "Keywords: sea ice, ocean heat", "p1")]
        refs = (Ref("cites", place="p9", quote=ENTRY),)
        return Facts((paper(title, ["Ada Byron"], text=keywords, refs=refs),))

    shot = Item("image", text=(Block("prose", "Mary @mary · 2h\nThe tide is out"),))
    facts = {
        "a.pdf": citing("Sea Ice in the Winter Months"),
        "b.pdf": citing("Microsoft Word - draft"),
        "refs.bib": bibtex.extract(b"@book{ice, title={Sea ice in the winter months}}", Options()),
        "n.md": document.extract(b"See [[a.pdf]] and [[Why the Ocean Stays Warm]].", Options()),
        "t.json": tweets.extract(json.dumps(THREAD).encode(), Options(dialect="json")),
        "shot.png": Facts((shot,)),
        "m.py": code.extract(b"import numpy\ndef sea_ice(): pass", Options(dialect="python")),
    }
    return [Source(SourceFile("raw", name), name, found) for name, found in facts.items()]


@pytest.mark.parametrize("name", STEPS)
def test_no_step_changes_its_input(name, monkeypatch):
    step, unchanged = getattr(steps, name), []

    def watched(drafts, *arguments):
        before = copy.deepcopy((dict(drafts), arguments))
        findings = step(drafts, *arguments)
        unchanged.append((dict(drafts), arguments) == before)
        with pytest.raises(TypeError):
            drafts["new"] = None
        with pytest.raises(FrozenInstanceError):
            drafts["raw/a.pdf::"].item = None
        return findings

    monkeypatch.setattr(steps, name, watched)
    steps.link(sources(), {}, deep=True)
    assert unchanged == [True]


def test_the_graph_holds_what_the_steps_found():
    drafts = steps.link(sources(), {}, deep=True).drafts
    new = {draft.item.kind for draft in drafts.values() if not draft.sources}
    assert new == {"person", "package", "reference", "concept"}
    assert drafts["raw/a.pdf::"].item.aliases == ("ice",)
    assert drafts["raw/n.md::"].inline == {"a.pdf": "raw/a.pdf::"}
    assert drafts["raw/t.json::1"].item.summary and drafts["raw/shot.png::"].item.authors


def test_a_corrected_title_is_matched_but_does_not_become_an_alias():
    graph = steps.link(sources(), {"b.pdf": "Why the Ocean Stays Warm"}, deep=False)
    found = {claim.relation for _, claim in graph.claims["raw/n.md::"] if "b.pdf" in claim.target}
    assert found == {"links_to", "mentions"}
    assert graph.drafts["raw/b.pdf::"].item.aliases == ()
