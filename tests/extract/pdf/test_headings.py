import pymupdf
import pytest
from pdf_pages import FILLER, Book, texts


def outline(book):
    """The headings after those of the title page, with their levels."""
    return [(b.level, b.text) for b in book.item().text if b.kind == "heading"][3:]


def test_a_heading_directly_under_another():
    book = Book()
    sheet = book.title_page()
    y = sheet.lines(72, 360, ["2 Field Methods", "2.1 The Roost"], 12, "bold")
    sheet.paragraph(72, y + 6, FILLER)
    assert outline(book) == [(1, "2 Field Methods"), (2, "2.1 The Roost")]


def test_a_heading_that_breaks_after_a_colon_is_one():
    book = Book()
    sheet = book.title_page()
    y = sheet.lines(72, 360, ["2 Methods:", "Counting Owls From a Hide at Dawn"], 12, "bold")
    sheet.paragraph(72, y + 6, FILLER)
    assert outline(book) == [(1, "2 Methods: Counting Owls From a Hide at Dawn")]


@pytest.mark.parametrize(("number", "found"), [("1.1.", [(2, "1.1. The roost")]), ("7.5", [])])
def test_a_heading_that_opens_its_paragraph_belongs_to_its_section(number, found):
    book = Book()
    book.title_page().paragraph(72, 360, f"{number} The roost. {FILLER}")
    assert outline(book) == found
    assert (texts(book.item())[-1] == FILLER) == bool(found)


@pytest.mark.parametrize("paged", [True, False])
def test_a_table_of_contents_gives_no_headings(paged):
    book = Book()
    sheet = book.title_page()
    sheet.line(72, 360, "Contents", 12, "bold")
    names = ["2 Methods of Counting", "3 Discussion"]
    for index, name in enumerate(names):
        sheet.line(72, 385 + 25 * index, name, face="bold")
        if paged:
            sheet.line(480, 385 + 25 * index, str(index + 2), face="bold")
    for name in names:
        later = book.sheet()
        later.line(72, 200, name, 12, "bold")
        later.paragraph(72, 220, FILLER * 2)
    assert [text for _, text in outline(book) if text != "Contents"] == names


def test_a_centred_heading_over_a_heading_is_known_by_its_like():
    book = Book()
    sheet = book.title_page()
    sheet.centred(360, "Method", face="bold")
    sheet.line(72, 385, "Participants", face="bold")
    sheet.paragraph(72, 400, FILLER)
    sheet.centred(450, "Discussion", face="bold")
    sheet.paragraph(72, 470, FILLER)
    assert [text for _, text in outline(book)] == ["Method", "Participants", "Discussion"]


def test_roman_numerals_then_letters_then_digits():
    book = Book()
    sheet = book.sheet()
    sheet.centred(80, "On the Habits of Owls", 17, "bold")
    for index, name in enumerate(["I. METHODS", "A. The roost", "1. Pellets"]):
        sheet.line(72, 200 + 70 * index, name, face="bold")
        sheet.paragraph(72, 220 + 70 * index, FILLER)
    assert [b.level for b in book.item().text if b.kind == "heading"][1:] == [1, 2, 3]


def test_a_theorem_is_no_heading():
    book = Book()
    sheet = book.title_page()
    sheet.line(72, 360, "Theorem 1 (Owls hunt at night)", face="bold")
    sheet.paragraph(72, 375, FILLER)
    assert outline(book) == []


def test_a_numbered_heading_in_a_font_of_small_capitals():
    book = Book()
    sheet = book.title_page()
    sheet.page.insert_text((250, 360), "2. Field Methods", fontname="helv", fontsize=10)
    sheet.paragraph(72, 380, FILLER)
    (xref,) = [font[0] for font in sheet.page.get_fonts() if font[3] == "Helvetica"]
    book.document.xref_set_key(xref, "BaseFont", "/CMCSC10")
    book.document = pymupdf.open(stream=book.data())
    assert outline(book) == [(1, "2. Field Methods")]


def test_a_large_running_head_on_every_other_page_is_no_heading():
    book = Book()
    book.title_page()
    for number in range(2, 9):
        sheet = book.sheet()
        if number % 2 == 0:
            sheet.line(72, 50, f"{number} C. Darwin", 13, "italic")
        sheet.paragraph(72, 150, FILLER * 3)
    assert not any("C. Darwin" in text for text in texts(book.item()))
