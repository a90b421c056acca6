import pytest
from linking import run

from vaultgraph.facts import Author, Item, Ref
from vaultgraph.link.citations.citations import link_citations
from vaultgraph.link.drafts import Draft


def paper(title, authors, year, *identifiers, aliases=(), kind="paper", **properties):
    return Item(
        kind,
        title=title,
        authors=tuple(map(Author, authors.split(", "))),
        identifiers=identifiers,
        aliases=aliases,
        properties={"year": year, **properties},
    )


SHELF = {
    "shannon": paper("A Mathematical Theory of Communication", "Claude Shannon", 1948),
    "turing": paper("Computing Machinery", "Alan Turing", 1950, "doi:10.1093/mind/lix.236.433"),
    "epr": paper(
        "Can Quantum-Mechanical Description of Physical Reality Be Considered Complete?",
        "A. Einstein, B. Podolsky, N. Rosen",
        1935,
        "doi:10.1103/physrev.47.777",
    ),
}


def claims(entry, shelf=SHELF):
    citing = Item("paper", title="The citing paper", refs=(Ref("cites", place="p9", quote=entry),))
    items = {"citing": citing, **shelf}
    return run(link_citations, {key: Draft(key, item) for key, item in items.items()})


def cited(entry, shelf=SHELF):
    return [(c.target, c.provenance) for c in claims(entry, shelf) if c.relation == "cites"]


@pytest.mark.parametrize(
    ("entry", "target", "provenance"),
    [
        ("C. Shannon. A mathematical theory of communication. BSTJ, 1948.", "shannon", "EXTRACTED"),
        ("Turing (1950). https://doi.org/10.1093/mind/LIX.236.433.", "turing", "EXTRACTED"),
        ("Shannon, C. (1949). The mathematical theory of comunication.", "shannon", "INFERRED"),
        ("A. Turing. Computing machinery: a question. Mind, 1950.", "turing", "INFERRED"),
        ("Turing A M 1950 Computing machinery Mind 59 433", "turing", "INFERRED"),
        ("Turing A.M. Computing machinery // Mind. 1950. V. 59.", "turing", "EXTRACTED"),
        ("[4] A. Einstein et al., Phys. Rev. 47, 777 (1935).", "epr", "INFERRED"),
        ("[5] C. Shannon, Bell Syst. Tech. J. 27, 379 (1948).", "shannon", "AMBIGUOUS"),
    ],
)
def test_an_entry_is_resolved(entry, target, provenance):
    (claim,) = claims(entry)
    assert (claim.source, claim.target, claim.provenance) == ("citing", target, provenance)
    assert (claim.relation, claim.place, claim.quote) == ("cites", "p9", entry)


@pytest.mark.parametrize(
    "entry",
    [
        "A. Turing. Digital computing machinery. Mind, 1950.",
        "A. Turing. Computing machinery for chess and other games. Mind, 1950.",
        "C. Babbage. Computing machinery. London, 1864.",
        "A. Turing. Chess. In: Computing Machinery, 1950.",
        "C. Shannon. A mathematical theory of communication II. BSTJ, 1948.",
        "C. Shannon. Communication in the presence of noise. Proc. IRE, 1949.",
        "[4] A. Einstein and N. Rosen, Phys. Rev. 48, 73 (1935).",
    ],
)
def test_another_work_is_not_taken_for_it(entry):
    assert cited(entry) == []


def test_two_versions_are_one_work_and_the_published_one_is_cited():
    title = SHELF["shannon"].title
    shelf = {
        "draft": paper(title, "C. E. Shannon", 1947, "arxiv:0701.00001"),
        "printed": paper(title.upper(), "Claude Shannon", 1948, "doi:10.1000/bstj"),
    }
    found = claims("Shannon, arXiv:0701.00001.", shelf)
    assert [(c.source, c.relation, c.target, c.provenance) for c in found] == [
        ("draft", "duplicate_of", "printed", "INFERRED"),
        ("citing", "cites", "printed", "EXTRACTED"),
    ]


def test_different_papers_that_fit_equally_are_ambiguous():
    shelf = {
        "light": paper("On the Production of Light", "Albert Einstein", 1905),
        "motion": paper("On the Motion of Small Particles", "Albert Einstein", 1905),
    }
    assert cited("A. Einstein, Ann. Phys. 17, 132 (1905).", shelf) == [
        ("light", "AMBIGUOUS"),
        ("motion", "AMBIGUOUS"),
    ]
    shelf["light"].properties["venue"] = "Annalen der Physik 17 (1905) 132-148"
    assert cited("A. Einstein, Ann. Phys. 17, 132 (1905).", shelf) == [("light", "INFERRED")]


def test_namesakes_are_told_apart_by_their_authors():
    shelf = {
        "newton": paper("Treatise on Light", "Isaac Newton", 1704),
        "huygens": paper("Treatise on Light", "Christiaan Huygens", 1690),
    }
    assert cited("Huygens, C. (1690). Treatise on light.", shelf) == [("huygens", "EXTRACTED")]


def test_an_alias_is_a_title_and_a_document_is_no_target():
    entry = "G. Mendel. Experiments on plant hybrids. 1866."
    alias = ("Experiments on Plant Hybrids",)
    assert cited(entry, {"m": paper("scan", "Gregor Mendel", 1866, aliases=alias)}) == [
        ("m", "EXTRACTED")
    ]
    assert cited(entry, {"m": paper(alias[0], "Gregor Mendel", 1866, kind="document")}) == []


def test_a_long_entry_is_quoted_around_its_title():
    (claim,) = claims(f"C. Shannon, {'A. Author, ' * 60}et al. {SHELF['shannon'].title}. 1948.")
    assert SHELF["shannon"].title in claim.quote
    assert len(claim.quote) <= 300


def test_an_old_arxiv_number_needs_no_prefix():
    shelf = {"ads": paper("Anti de Sitter Space", "Edward Witten", 1998, "arxiv:hep-th/9802150")}
    assert cited("[2] E. Witten, hep-th/9802150.", shelf) == [("ads", "EXTRACTED")]
