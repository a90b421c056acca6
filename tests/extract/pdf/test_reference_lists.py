import pytest
from pdf_pages import FILLER, Book, texts

from vaultgraph.text.reference_parser import entry_quote, parse_reference

ENTRIES = [
    "Darwin, C. (1859). On the origin of species by means of natural selection, or the "
    "preservation of favoured races in the struggle for life. London: John Murray.",
    "Shannon, C. E. (1948). A mathematical theory of communication. Bell System Technical "
    "Journal, 27, 379–423.",
    "Turing, A. M. (1950). Computing machinery and intelligence. Mind, 59, 433–460.",
    "Watson, J. D., & Crick, F. H. C. (1953). Molecular structure of nucleic acids. "
    "Nature, 171, 737–738.",
]


@pytest.mark.parametrize(
    ("label", "hang", "gap", "heading"),
    [
        ("[{}] ", 15, 0, "References"),
        ("{}. ", 0, 0, "Literature Cited"),
        ("{}. ", 10, 0, ""),
        ("", 12, 0, "Bibliography"),
        ("", 0, 6, "REFERENCES"),
        ("", 0, 0, "Works Cited"),
    ],
)
def test_a_list_is_split_into_entries_and_ends_where_it_should(label, hang, gap, heading):
    book = Book()
    sheet = book.title_page()
    if heading:
        sheet.line(72, 360, heading, 12, "bold")
    entries = [label.format(number) + entry for number, entry in enumerate(ENTRIES, 1)]
    y = 380
    for entry in entries:
        y = sheet.paragraph(72, y, entry, 70, size=9, hang=hang) + gap
    sheet.line(72, y + 30, "Appendix", 12, "bold")
    sheet.paragraph(72, y + 50, FILLER)
    item = book.item()
    assert texts(item, "item") == entries
    assert [(ref.relation, ref.place, ref.quote) for ref in item.refs] == [
        ("cites", "p1", entry) for entry in entries
    ]
    assert texts(item)[-2:] == ["Appendix", FILLER]


def test_an_entry_that_crosses_a_page_is_whole_but_quoted_from_one_side():
    book = Book()
    sheet = book.title_page()
    sheet.line(72, 660, "References", 12, "bold")
    sheet.line(72, 680, "[1] Claude E. Shannon and Warren Weaver, editors and authors, 1949.")
    sheet.centred(750, "1")
    second = book.sheet()
    second.line(87, 100, "The mathematical theory of communication. Urbana, 1949.")
    second.line(72, 114, "[2] " + ENTRIES[2])
    item = book.item()
    assert texts(item, "item")[0].endswith(
        "1949. The mathematical theory of communication. Urbana, 1949."
    )
    entry = item.refs[0].quote
    start = entry.index("The mathematical")
    assert entry_quote(entry, start, start + 40).startswith("The mathematical")
    assert [ref.place for ref in item.refs] == ["p1", "p2"]


def test_a_numbered_list_of_steps_is_no_reference_list():
    book = Book()
    steps = ["1. Find a barn with owls.", "2. Wait until it is dark.", "3. Count them, as in 1859."]
    book.title_page().lines(72, 360, steps)
    assert book.item().refs == ()


def test_citations_in_footnotes():
    book = Book()
    note = "1 Alan Turing, “Computing Machinery and Intelligence,” Mind 59 (1950): 433."
    book.title_page().lines(72, 700, [note, "2 The barn has since been pulled down."], 8)
    assert [ref.quote for ref in book.item().refs] == [note]


TITLE = "Molecular structure of nucleic acids"


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        (f"[3] J. D. Watson and F. H. Crick. {TITLE}. Nature, 171:737–738, 1953.", TITLE),
        (f"James D. Watson and Francis Crick. 1953. {TITLE}. In Nature.", TITLE),
        (f"Watson, J. D., & Crick, F. H. (1953). {TITLE}. Nature, 171, 737.", TITLE),
        (f"12. Watson JD, Crick FH. {TITLE}. Nature. 1953;171:737-8.", TITLE),
        (f"4. Watson, J. D. & Crick, F. H. {TITLE}. Nature 171, 737–738 (1953).", TITLE),
        (f"[1] J. Watson and F. Crick, “{TITLE},” Nature, vol. 171, p. 737, 1953.", TITLE),
        (f"Watson, James D., and Francis Crick. 1953. “{TITLE}.” Nature 171: 737.", TITLE),
        (f"(7) Watson, J. D.; Crick, F. H. {TITLE}. Nature 1953, 171, 737.", TITLE),
        (f"[WC53] J. Watson and F. Crick, {TITLE}, Nature 171 (1953), 737.", TITLE),
        ("²J. D. Watson and F. H. Crick, Nature (London) 171, 737 (1953).", ""),
        ("Watson, J. D., & Crick, F. H. 1953, Natur, 171, 737", ""),
    ],
)
def test_parse_reference(entry, title):
    reference = parse_reference(entry)
    assert (reference.title, reference.year) == (title, 1953)
    assert [name.split()[-1] for name in reference.authors] == ["Watson", "Crick"]


@pytest.mark.parametrize("entry", ["", "[1]", "———", "Ibid., 12.", "https://example.org/1953"])
def test_an_entry_with_nothing_to_read(entry):
    assert parse_reference(entry).title == ""


@pytest.mark.parametrize("style", ["Lack, D. ({}). Swifts.", "D. Lack, Swifts, Ibis ({})."])
def test_digits_of_two_scripts_make_no_year(style):
    assert parse_reference(style.format("1954")).year == 1954
    assert parse_reference(style.format("195\N{ARABIC-INDIC DIGIT FOUR}")).year is None


def listed(entries):
    """A paper with these entries, its page, and the baseline that follows them."""
    book = Book()
    sheet = book.title_page()
    sheet.line(72, 360, "References", 12, "bold")
    y = 380
    for entry in entries:
        y = sheet.paragraph(72, y, entry, 80, hang=12) + 8
    return book, sheet, y


@pytest.mark.parametrize("label", ["Affiliation:", ""])
def test_the_addresses_after_a_list_are_no_entries(label):
    book, sheet, y = listed(ENTRIES)
    if label:
        sheet.line(72, y + 20, label, 11, "bold")
    address = "Mary Anning, Dept. of Zoology, Lyme Regis, U.K. E-mail: mary@example.org, "
    sheet.paragraph(72, y + 40, address + "URL: https://example.org/mary", 80, hang=12)
    assert [ref.quote for ref in book.item().refs] == ENTRIES


def test_an_entry_in_italics_that_starts_with_an_initial_does_not_end_the_list():
    book, sheet, y = listed(ENTRIES[:2])
    sheet.line(72, y, "H. Weyl. The theory of groups and quantum mechanics", face="italic")
    sheet.line(84, y + 12, "(Methuen and Company, London, 1931).")
    sheet.paragraph(72, y + 32, ENTRIES[2], 80, hang=12)
    assert [ref.quote[:7] for ref in book.item().refs] == [
        "Darwin,",
        "Shannon",
        "H. Weyl",
        "Turing,",
    ]


def test_numbered_points_that_cite_works_are_no_reference_list():
    book = Book()
    sheet = book.title_page()
    for number in range(1, 5):
        point = f"{number}. Counting voles, mice, and shrews (Darwin 1859; Anning 1840, 1841)."
        sheet.line(72, 360 + 20 * number, point)
    assert book.item().refs == ()


TITLE = "Seasonal diet of barn owls"


@pytest.mark.parametrize(
    "style",
    [
        "Lack, David, and Charles Elton, 1951, {}, Journal of Ecology 56, 1–9.",
        "Lack, D. L., and C. S. Elton (1951), {}, J. Geophys. Res., 106, 1–9.",
        "Lack, D. L. and Elton, C. S.: {}, Biogeosciences, 12, 1–9, 1951.",
        "Lack DL, Elton CS. 1951 {}. Proc. R. Soc. B 268, 1–9.",
        "Lack,D.L. and Elton,C.S. (1951) {}. Bioinformatics, 17, 1–9.",
        "Lack, D. L. (1951, March 3). {} [Blog post]. https://example.org",
        "Lack DL 3rd, Elton CS Jr. {}. JAMA. 1951;285:1-9.",
        "Lack DL, Elton CS, for the Owl Trial Investigators. {}. JAMA. 1951;285:1-9.",
        "Lack, D. L. [1951], {}, Ecology 82, 1–9.",
        "Lack, D. L. (1951 [1940]). {}. London: Methuen.",
        "Lack, D. L. 1951–1952. {}. London: Methuen.",
        "Yu. I. Lack, {}, Math. Notes 12 (1951), 1–9.",
        "Lack, D./Elton, C. (1951): {}, in: Journal für Ornithologie 30, S. 1–9.",
        "LACK D L, ELTON C S. {}[J]. Acta Ecologica Sinica, 1951, 21(2): 1-9.",
        "Lack, David Lambert Henry. {}. Methuen, London (1951).",
        "Lack D.L., Elton C.S. {} // Zool. Zh. 1951. V. 80. P. 1–9.",
        "Lack, D.L., Elton, C.S., and 12 others, 1951, {}: Geology, v. 29, p. 1–9.",
    ],
)
def test_the_styles_of_many_fields(style):
    parsed = parse_reference(style.format(TITLE))
    assert (parsed.title, parsed.year) == (TITLE, 1951)
    assert parsed.authors[0].lower().endswith(" lack")


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ("Lack D (1951). “The “Silent Flight” Data.” Ibis, 3.", "The “Silent Flight” Data"),
        ("D. Lack, “Population studies,” (Clarendon, Oxford, 1966).", "Population studies"),
        ("D. Lack and C. Elton, Animal Ecology, Clarendon Press, 1966.", "Animal Ecology"),
        ("Lack, David. Forthcoming. “Do Owls Sleep?” Ibis.", "Do Owls Sleep?"),
        ("Lack D (1951). Census 6: Software for Counts. Oxford.", "Census 6: Software for Counts"),
        ("Lack D (1951). Diet of Strix sp. in spring. Ibis, 3.", "Diet of Strix sp. in spring"),
        ("OWL 1950 Census Collaborators. Diet of owls. Lancet 1951; 3: 1.", "Diet of owls"),
        ("D. Lack, in Bird Studies, edited by C. Elton (Methuen, London, 1951).", ""),
        ("E. Witten, (2001), hep-th/0106109.", ""),
    ],
)
def test_titles_that_are_hard_to_bound(entry, title):
    assert parse_reference(entry).title == title
