import pymupdf
import pytest
from pdf_pages import FILLER, Book


def marks(book):
    return [(b.place, b.marked, b.text) for b in book.item().text if b.kind == "mark"]


def mark(sheet, words, comment="", kind="highlight"):
    note = getattr(sheet.page, f"add_{kind}_annot")(sheet.page.search_for(words, quads=True))
    note.set_info(content=comment)
    note.update()


def test_marks_come_in_the_order_of_the_text_with_their_page():
    book = Book()
    book.title_page()
    sheet = book.sheet()
    sheet.lines(72, 100, ["Barn owls swallow voles whole, and", "cough up the bones next day."])
    sheet.page.add_text_annot((400, 105), "Ask about pellets")
    mark(sheet, "next day", kind="underline")
    mark(sheet, "voles whole, and cough up", "Always?")
    mark(sheet, "Barn", kind="strikeout")
    assert marks(book) == [
        ("p2", "voles whole, and cough up", "Always?"),
        ("p2", "", "Ask about pellets"),
        ("p2", "next day", ""),
    ]


def test_a_stroke_inside_a_word_takes_the_word_and_a_copied_comment_is_dropped():
    book = Book()
    sheet = book.sheet()
    sheet.line(72, 100, "Barn owls swallow voles whole.")
    mark(sheet, "allow vol", "swallow voles")
    assert marks(book) == [("p1", "swallow voles", "")]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_marks_on_a_turned_page(rotation):
    book = Book()
    sheet = book.sheet()
    sheet.paragraph(72, 100, FILLER)
    mark(sheet, "the same hide")
    sheet.page.set_rotation(rotation)
    assert marks(book) == [("p1", "the same hide", "")]


def test_marks_leave_the_front_matter_alone():
    book = Book()
    sheet = book.title_page()
    clean = book.item()
    mark(sheet, "Habits of Owls", "Abstract")
    sheet.page.add_freetext_annot(pymupdf.Rect(72, 30, 500, 70), "READ THIS FIRST", fontsize=30)
    item = book.item()
    assert (item.title, item.summary, item.authors) == (clean.title, clean.summary, clean.authors)
    assert item.text[: len(clean.text)] == clean.text


def test_the_note_opens_with_the_highlights_and_search_prefers_them(site):
    book = Book()
    book.title_page()
    book.sheet().paragraph(72, 100, "Voles are caught in the long grass at dusk. " + FILLER)
    sheet = book.sheet()
    sheet.paragraph(72, 100, "Voles are caught by ear in the snow as well. " + FILLER)
    mark(sheet, "Voles are caught by ear in the snow as well.", "see [[Mice]] #now")
    site.build({"owls.pdf": book.data()})
    text = site.read("On the Habits of Owls").partition("## Text\n")[2]
    assert text.startswith("### Highlights\n\n*[[owls.pdf#page=3|p. 3]]*\n\n- “Voles are caught")
    assert "\n*[[owls.pdf#page=1|p. 1]]*\n\n### On the Habits of Owls" in text
    assert "[[Mice]]" not in text and " #now" not in text
    best = site.vault.query("voles caught").passages[0]
    assert best.source_location == "p3" and "Comment" in best.text
    assert site.vault.check() == ()
