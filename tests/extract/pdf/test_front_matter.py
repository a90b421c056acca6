import pytest
from pdf_pages import FILLER, Book, texts, whole


def names(item):
    return [author.name for author in item.authors]


def test_a_paper():
    book = Book()
    sheet = book.title_page()
    sheet.page.insert_text(
        (30, 560), "arXiv:1501.00001v3  [q-bio.PE]  2 Mar 2017", fontsize=20, rotate=90
    )
    book.document.set_metadata({"title": "Microsoft Word - draft7.doc", "author": "admin"})
    facts = book.facts()
    (item,) = facts.items
    assert (item.kind, item.title, facts.attachment) == ("paper", "On the Habits of Owls", ".pdf")
    assert names(item) == ["Charles Darwin", "Mary Anning"]
    assert item.properties == {"year": 2015, "pages": 1, "arxiv": "1501.00001"}
    assert item.identifiers == ("arxiv:1501.00001",)
    assert item.summary[0].text == ("We describe how owls hunt in the dark. " * 4).strip()
    assert item.summary[0].text in texts(item, "prose")


def test_a_title_in_small_capitals_over_two_lines():
    book = Book()
    sheet = book.sheet()
    for y, pieces in ((100, ["O", "WLS OF THE ", "N", "ORTH-"]), (120, ["ERN ", "W", "OODS"])):
        x = 100
        for piece in pieces:
            x = sheet.line(x, y, piece, 17 if len(piece) == 1 else 13.6)
    sheet.paragraph(72, 200, FILLER)
    assert book.item().title == "Owls of the Northern Woods"


def test_the_journals_name_is_not_the_title():
    book = Book()
    sheet = book.title_page()
    sheet.centred(40, "Animal Behaviour 12 (1964) 101–110", 8)
    sheet.centred(70, "Animal Behaviour", 22)
    sheet.line(72, 740, "https://doi.org/10.1000/owls.1964.7", 8)
    item = book.item()
    assert item.title == "On the Habits of Owls"
    assert item.identifiers == ("doi:10.1000/owls.1964.7",)
    assert item.properties["year"] == 1964
    assert item.properties["venue"] == "Animal Behaviour 12 (1964) 101–110"


def test_a_cited_identifier_is_not_the_papers_own():
    book = Book()
    sheet = book.title_page()
    sheet.paragraph(
        72, 350, "We build on arXiv:1501.00001 and on doi:10.1000/larks here. " + FILLER
    )
    sheet.line(72, 720, "1 An earlier version appeared as https://doi.org/10.1000/early", 8)
    assert book.item().identifiers == ()


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("By ADA LOVELACE AND CHARLES BABBAGE", ["Ada Lovelace", "Charles Babbage"]),
        (
            "J. D. van der Waals*, Émilie du Châtelet†",
            ["J. D. van der Waals", "Émilie du Châtelet"],
        ),
        ("Marie Curie1,2 · Paul Langevin3", ["Marie Curie", "Paul Langevin"]),
        ("Lise Meitner, Kaiser Wilhelm Institute, Berlin Dahlem", ["Lise Meitner"]),
        ("Alan Turing, Member, IEEE, and Claude Shannon", ["Alan Turing", "Claude Shannon"]),
    ],
)
def test_bylines(byline, expected):
    book = Book()
    book.title_page(byline=byline)
    assert names(book.item()) == expected


@pytest.mark.parametrize(
    "notice",
    [
        "Your use of the JSTOR archive indicates your acceptance of its terms.",
        "See discussions, stats, and author profiles for this publication.",
        "This is the accepted manuscript, held in our repository. Take down policy: write to us.",
    ],
)
def test_a_cover_page_is_not_the_title_page(notice):
    book = Book()
    cover = book.sheet()
    cover.line(72, 100, "Open Shelves", 30, "bold")
    cover.line(72, 200, "DOI: 10.1000/owls")
    cover.line(72, 600, notice)
    book.title_page()
    item = book.item()
    assert (item.title, names(item)[0]) == ("On the Habits of Owls", "Charles Darwin")
    assert item.identifiers == ("doi:10.1000/owls",)
    assert {block.place for block in item.text} == {"p2"}
    assert "Open Shelves" not in whole(item)


def test_an_abstract_run_in_with_its_label_ends_at_the_keywords():
    book = Book()
    sheet = book.sheet()
    sheet.centred(100, "On the Habits of Larks", 17)
    sheet.centred(130, "Gilbert White", 12)
    sheet.paragraph(72, 170, f"Abstract—{FILLER} Keywords: larks, song")
    assert [block.text for block in book.item().summary] == [FILLER]


def test_an_invoice_is_a_document_without_authors():
    book = Book()
    sheet = book.sheet()
    sheet.line(72, 100, "Invoice 2041", 20, "bold")
    sheet.lines(72, 140, ["Example Optics", "Billed to: Example Customer", "One telescope, 120.00"])
    item = book.item()
    assert (item.kind, item.title, item.authors) == ("document", "Invoice 2041", ())
    assert "One telescope, 120.00" in whole(item)


def test_slides_are_a_document():
    book = Book()
    first = book.sheet(720, 405)
    first.centred(150, "On the Habits of Owls", 30)
    first.centred(200, "Charles Darwin", 18)
    second = book.sheet(720, 405)
    second.line(40, 50, "Summary", 26)
    second.line(40, 120, "Owls hunt at night, and they are very good at it.", 18)
    item = book.item()
    assert (item.kind, item.title) == ("document", "On the Habits of Owls")


def test_an_abstract_beside_a_column_of_dates_and_keywords():
    book = Book()
    sheet = book.sheet()
    sheet.line(50, 100, "On the Habits of Larks", 14)
    sheet.line(50, 125, "Gilbert White", 11)
    sheet.line(50, 170, "a r t i c l e i n f o")
    history = ["Article history:", "Received in revised form 3 May 1788", "Keywords:", "Larks"]
    sheet.lines(50, 190, history, 7)
    sheet.line(200, 170, "a b s t r a c t")
    sheet.paragraph(200, 190, FILLER, size=8)
    sheet.line(50, 270, "1. Introduction", 10, "bold")
    for x in (50, 310):
        sheet.paragraph(x, 290, FILLER * 2, 55)
    assert [block.text for block in book.item().summary] == [FILLER]


def test_a_group_may_sign_and_a_header_is_no_byline():
    book = Book()
    sheet = book.title_page(byline="The Example Collaboration")
    sheet.line(72, 40, "Example Field Notes 4 (2024), doi:10.1000/notes.4", 8)
    item = book.item()
    assert names(item) == ["The Example Collaboration"]
    assert (item.identifiers, item.properties["year"]) == (("doi:10.1000/notes.4",), 2024)
    assert item.properties["venue"] == "Example Field Notes 4 (2024)"


def test_an_abstract_goes_on_through_a_list():
    book = Book()
    sheet = book.sheet()
    sheet.centred(100, "On the Habits of Owls", 17, "bold")
    sheet.centred(130, "Charles Darwin", 12)
    sheet.centred(180, "Abstract", 12, "bold")
    y = sheet.paragraph(110, 200, FILLER + " They ate:", 85)
    y = sheet.lines(120, y + 8, ["• field voles and", "• common shrews."])
    y = sheet.paragraph(110, y + 8, FILLER, 85)
    sheet.line(72, y + 30, "1 Introduction", 12, "bold")
    sheet.paragraph(72, y + 50, FILLER * 2)
    assert [block.kind for block in book.item().summary] == ["prose", "item", "item", "prose"]


def test_a_sentence_about_the_journal_dates_the_paper_but_is_no_venue():
    book = Book()
    note = "This is a longer version of Darwin (1862), published in the Journal of Owls."
    book.title_page().line(72, 700, note, 8)
    assert book.item().properties == {"year": 1862, "pages": 1}


def test_a_column_of_names_beside_the_title_ends_at_the_first_heading():
    book = Book()
    sheet = book.sheet()
    sheet.line(250, 100, "On the Habits of Owls", 17, "bold")
    sheet.line(72, 120, "Charles Darwin", 12)
    sheet.line(72, 134, "Royal Society of London", 8)
    sheet.paragraph(250, 125, FILLER * 2, 65, face="italic")
    sheet.line(72, 260, "1 Introduction", 12, "bold")
    sheet.paragraph(72, 280, FILLER * 2)
    assert "1 Introduction" in texts(book.item(), "heading")
