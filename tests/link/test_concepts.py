from essays import essay
from linking import drafts_of, paper, path_of, run
from vaults import snapshot

from vaultgraph.facts import Block, Item
from vaultgraph.facts.digest import Digest, Term
from vaultgraph.link.concepts.concepts import link_concepts
from vaultgraph.text.terms.english import key_of_term

DEFINITION = "A coral reef is a ridge of limestone that is built by colonies of polyps."
VOYAGES = {
    "beagle.md": essay("The Beagle", "coral reef", "volcanic island", opening=DEFINITION),
    "challenger.md": essay("The Challenger", "coral reefs", "manganese nodule"),
}


def using(*labels, weight=50, **more):
    found = (Term(key_of_term(text), text, weight=weight, quote=text, **more) for text in labels)
    return tuple(found)


def about(files, works=None):
    items = {
        name: Item("paper", title=name, digest=Digest(it)) if isinstance(it, tuple) else it
        for name, it in files.items()
    }
    drafts = drafts_of(items)
    claims = run(link_concepts, drafts, works or {})
    return {(path_of(c.source), drafts[c.target].item.title) for c in claims}


def test_a_concept_is_shared_or_central():
    files = {"a": using("tide", "swell"), "b": using("tides") + using("fetch", central=True)}
    assert about(files) == {("a", "tide"), ("b", "tide"), ("b", "fetch")}


def test_passing_uses_and_two_versions_of_a_paper_share_nothing():
    assert not about({"a": using("tide", weight=21), "b": using("tide", weight=21)})
    assert not about({"a": using("tide"), "b": using("tide")}, {"raw/b::": "raw/a::"})


def test_an_acronym_means_what_a_source_on_the_same_subject_says():
    found = about({
        "ecology": using("principal component analysis", acronym="PCA") + using("ordination"),
        "medicine": using("patient-controlled analgesia", acronym="PCA") + using("morphine"),
        "ward": using("PCA", "morphine"),
    })  # fmt: skip
    assert {b for a, b in found if a == "ward"} == {"patient-controlled analgesia", "morphine"}


def test_a_paper_is_about_few_concepts():
    assert len(about({"a": using(*(f"gene{n}" for n in range(40)), central=True)})) <= 20


def test_tweets_join_concepts_but_make_none():
    tweet = Item("tweet", "1", text=(Block("prose", "Coral reefs! Sea ice, sea ice! The tide."),))
    found = about({"t": tweet, "a": using("coral reef", "tide", central=True)})
    assert {b for a, b in found if a == "t"} == {"coral reef"}


def test_only_a_keyword_is_extracted():
    keywords = [Block("prose", "Keywords: sea ice, ocean heat", "p1")]
    drafts = drafts_of({"a.pdf": paper("Ice", text=keywords), **VOYAGES})
    found = {(path_of(c.source), c.provenance) for c in run(link_concepts, drafts, {})}
    assert found == {("a.pdf", "EXTRACTED"), *((name, "INFERRED") for name in VOYAGES)}


def test_tiny_notes_make_no_concepts(site):
    site.build({f"{n}.md": f"# Coral reef\n\nThe coral reef of day {n}.\n" for n in range(4)})
    assert site.labels("concept") == []


def test_the_note_shows_a_definition_and_each_source(site):
    site.build(VOYAGES)
    assert site.labels("concept") == ["coral reef", "manganese nodule", "volcanic island"]
    note = site.read("coral reef")
    assert f"> {DEFINITION}" in note and "— [[The Beagle" in note
    assert "- [[The Challenger]]: “We looked at the coral reefs" in note
    assert site.run("check").returncode == 0
    before = snapshot(site.root)
    site.build()
    assert snapshot(site.root) == before


def test_a_source_cannot_put_live_text_in_a_concept(site):
    definition = "A coral reef is a ridge of #limestone that is <% built %> by `= polyps` at sea."
    site.build({"a.md": essay("Reefs]] #loud [[x", "coral reef", opening=definition)})
    body = site.read("coral reef").partition("vg:begin")[2].partition("vg:end")[0]
    assert "limestone" in body
    assert not any(live in body for live in (" #limestone", "<% ", "`= ", "[[x"))


def test_a_deleted_concept_stays_deleted(site):
    site.build(VOYAGES)
    site.note("coral reef").unlink()
    site.build()
    site.build({"fram.md": essay("The Fram", "coral reef")})
    assert site.labels("concept") == ["manganese nodule", "volcanic island"]


def test_an_alias_merges_two_concepts(site):
    site.build(VOYAGES)
    site.edit("volcanic island", "\ntags:", "\naliases:\n  - manganese nodule\ntags:")
    site.build()
    assert site.labels("concept") == ["coral reef", "volcanic island"]
    assert ("The Challenger", "about", "volcanic island") in site.links("about")


def test_deep_mode_adds_code_and_similar_documents(site):
    shared = ("coral reef", "volcanic island", "trade wind")
    site.build({
        "a.md": essay("The Beagle", *shared),
        "b.md": essay("The Challenger", *shared),
        "c.md": essay("The Fram", "pack ice", "trade wind"),
        "survey.py": "def map_coral_reef():\n    pass\n\n\ndef repack_ice():\n    pass\n",
    })  # fmt: skip
    quick = site.links("about", "similar_to")
    site.build(mode="deep")
    added = site.links("about", "similar_to") - quick
    assert {(a.removesuffix("()"), *rest) for a, *rest in added if a != "survey.py"} == {
        ("The Beagle", "similar_to", "The Challenger"),
        ("map_coral_reef", "about", "coral reef"),
    }
    site.build(mode="quick")
    assert site.links("about", "similar_to") == quick | added
    assert site.run("check").returncode == 0
