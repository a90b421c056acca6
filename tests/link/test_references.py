import pytest
from essays import paper_pdf
from linking import drafts_of, paper, run

from vaultgraph.facts import Ref
from vaultgraph.link.citations.citations import link_citations
from vaultgraph.link.citations.references import link_references

TITLE = "A Mathematical Theory of Communication"
IEEE = f"C. E. Shannon, “{TITLE},” Bell Syst. Tech. J., vol. 27, pp. 379-423, 1948."
APA = "Shannon, C. E. (1948). A mathematical theory of communication. Bell Journal, 27, 379."
DOI = "10.1002/j.1538-7305.1948.tb01338.x"
OTHERS = [
    "A. M. Turing. Computing machinery and intelligence. Mind, 59:433-460, 1950.",
    "R. W. Hamming. Error detecting and error correcting codes. Bell Journal, 29:147-160, 1950.",
]


def references(*entries, **shelf):
    """Each entry is in a paper of its own."""
    citing = {
        f"{n}.pdf": paper(f"Paper {n}", refs=(Ref("cites", place="p9", quote=entry),))
        for n, entry in enumerate(entries)
    }
    drafts = drafts_of(citing | shelf)
    claims = run(link_references, drafts, {}, run(link_citations, drafts))
    return [
        (draft.item, sum(claim.target == key for claim in claims))
        for key, draft in drafts.items()
        if draft.item.kind == "reference"
    ]


def test_styles_slips_and_identifiers_join():
    slip = APA.replace("communication", "comunication")
    ((item, count),) = references(IEEE, f"{APA} doi:{DOI}", slip, f"https://doi.org/{DOI}")
    assert (item.title, item.identifiers, count) == (TITLE, (f"doi:{DOI}",), 4)
    assert item.properties["year"] == 1948 and item.authors[0].name == "C. E. Shannon"


def test_one_citation_is_not_enough():
    assert references(IEEE, *OTHERS) == []


@pytest.mark.parametrize(
    "pair",
    [
        (
            "W. Feller. Probability theory. Wiley, 1950.",
            "M. Loeve. Probability theory. Wiley, 1955.",
        ),
        (
            "N. Bohr. On the constitution of atoms and molecules, Part I. Phil. Mag., 1913.",
            "N. Bohr. On the constitution of atoms and molecules, Part II. Phil. Mag., 1913.",
        ),
        (
            "A. Einstein. On the special theory of relativity and its uses. Annalen, 1916.",
            "A. Einstein. On the general theory of relativity and its uses. Annalen, 1916.",
        ),
        (f"{OTHERS[0]} doi:10.1000/book1", f"{OTHERS[1]} doi:10.1000/book1"),
        ("C. Darwin. Personal communication, 1858.",) * 2,
    ],
)
def test_what_only_looks_alike_makes_no_reference(pair):
    assert references(*pair) == []


def test_styles_without_titles_join_by_volume_and_page():
    ((item, _),) = references(
        "Hubble, E. 1929, PNAS, 15, 168", "E. Hubble, Proc. Natl. Acad. Sci. 15, 168 (1929)."
    )
    assert item.title.startswith("Hubble 1929, ") and item.title.endswith(" 15, 168")


def test_a_page_cites_by_address():
    page = {"page.md": f"# Reading\n\nStart with [Shannon](https://doi.org/{DOI}).\n"}
    assert [count for _, count in references(f"{APA} doi:{DOI}", **page)] == [2]


@pytest.mark.parametrize("title", [TITLE, "The Mathematical Theory of Communication"])
def test_a_paper_in_the_folder_is_no_reference(title):
    assert references(IEEE, APA, held=paper(title, ["Claude Shannon"], 1948)) == []


@pytest.fixture
def citing(site):
    site.build({
        "a.pdf": paper_pdf("On the Habits of Owls", "Charles Darwin", [IEEE, OTHERS[0], OTHERS[0]]),
        "b.pdf": paper_pdf("Fossils of the Dorset Coast", "Mary Anning", [APA, *OTHERS[1:] * 2]),
    })  # fmt: skip
    assert site.labels("reference") == [TITLE]
    return site


def test_a_reference_becomes_the_paper_when_it_arrives(citing):
    assert "Cited by (2)" in citing.read(TITLE)
    before = citing.vault.node(TITLE)
    citing.edit(TITLE, "<!-- vg:begin", "Borrow it from the library.\n\n<!-- vg:begin")
    citing.build({"c.pdf": paper_pdf(TITLE, "Claude E. Shannon")})
    after = citing.vault.node(TITLE)
    assert (after.id, after.kind) == (before.id, "paper") and not citing.labels("reference")
    note = citing.read(TITLE)
    assert "Borrow it" in note and "not in your folder" not in note
    assert after.note.startswith("Papers/")
    assert len(citing.links("cites")) == 2 and citing.run("check").returncode == 0


def test_a_deleted_reference_stays_deleted(citing):
    citing.note(TITLE).unlink()
    citing.build()
    entries = [f"{APA} doi:{DOI}", *["G. Boole. The laws of thought. Walton, 1854."] * 2]
    citing.build({"c.pdf": paper_pdf("Notes on the Engine", "Ada Lovelace", entries)})
    assert citing.labels("reference") == [] and not citing.links("cites")
