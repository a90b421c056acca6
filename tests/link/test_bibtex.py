from linking import drafts_of, paper, run

from vaultgraph.link.citations.bibtex import complete_from_bibliography

TITLE = "Molecular Structure of Nucleic Acids"
ENTRY = """@article{wc53, title = {Molecular structure of nucleic acids}, journal = {Nature},
  author = {Watson, James D. and Crick, Francis}, year = 1953, doi = {10.1038/171737a0}}"""


def completed(item, bib=ENTRY):
    drafts = drafts_of({"p.pdf": item, "refs.bib": bib})
    run(complete_from_bibliography, drafts)
    return drafts["raw/p.pdf::"].item


def names(item):
    return [author.name for author in item.authors]


def test_a_match_by_title_supplies_metadata():
    item = completed(paper(TITLE, ["J. Watson"]))
    assert (item.title, names(item)) == (TITLE, ["James D. Watson", "Francis Crick"])
    assert item.properties == {"year": 1953, "venue": "Nature", "doi": "10.1038/171737a0"}
    assert (item.identifiers, item.aliases) == (("doi:10.1038/171737a0",), ("wc53",))


def test_a_match_by_identifier_titles_an_untitled_paper():
    item = completed(paper("", identifiers=("doi:10.1038/171737a0",)))
    assert item.title == "Molecular structure of nucleic acids"


def test_a_truncated_list_does_not_replace_the_printed_one():
    bib = ENTRY.replace("Watson, James D. and Crick, Francis", "Watson, J. and others")
    assert names(completed(paper(TITLE, ["James Watson", "Francis Crick"]), bib)) == [
        "James Watson",
        "Francis Crick",
    ]


def test_other_works_are_left_alone():
    for other in (
        paper(TITLE, ["Rosalind Franklin"]),
        paper(TITLE, year=2003),
        paper("Molecular Structure of Deoxypentose Nucleic Acids", ["James Watson"]),
        paper("Worms and Mould", ["Charles Darwin"], identifiers=("doi:10.1038/171737a0",)),
    ):
        assert completed(other) == other
