import random

import pymupdf
import pytest
from pdf_pages import FILLER, Book, whole

from vaultgraph.errors import Unreadable
from vaultgraph.extract import ocr
from vaultgraph.extract.options import Options
from vaultgraph.extract.pdf.reader import extract


def paper():
    book = Book()
    book.title_page()
    for _ in range(3):
        book.sheet().paragraph(72, 200, FILLER)
    return book


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<!DOCTYPE html><html>Sign in</html>", "web page"),
        (b"plain words", "not a PDF"),
        (b"%PDF-1.7\n1 0 obj\n<</Type/Cat", "truncated"),
        (b"%PDF-1.7\nnothing\n%%EOF", "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_in_silence(data, cause, capfd):
    with pytest.raises(Unreadable, match=cause):
        extract(data, Options())
    assert capfd.readouterr() == ("", "")


def test_a_password_is_named_as_the_cause():
    data = paper().data(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a", owner_pw="b")
    with pytest.raises(Unreadable, match="encrypted"):
        extract(data, Options())


def test_a_file_that_opens_without_a_password_is_read():
    data = paper().data(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="b")
    assert extract(data, Options()).items[0].title == "On the Habits of Owls"


def test_a_file_that_lost_its_end_is_read_with_a_warning(capfd):
    data = paper().data()
    facts = extract(data[: data.rindex(b"\nxref") - 200], Options())
    assert facts.items[0].title == "On the Habits of Owls"
    assert "truncated" in facts.warnings[0]
    assert capfd.readouterr() == ("", "")


def test_damage_anywhere_gives_facts_or_a_cause(capfd):
    sound = paper()
    sound.document.subset_fonts()
    data, dice, read = sound.data(garbage=3), random.Random(1), 0
    for _ in range(40):
        start = dice.randrange(len(data))
        try:
            read += len(extract(data[:start] + data[start + 300 :], Options()).items)
        except Unreadable as error:
            assert "PDF" in str(error)
    assert read > 10
    assert capfd.readouterr() == ("", "")


def test_a_page_that_is_a_picture_asks_for_ocr():
    book = Book()
    book.sheet().line(72, 100, "Tide tables")
    book.sheet().picture()
    facts = book.facts()
    assert whole(facts.items[0]) == "Tide tables"
    assert (facts.wants_ocr, facts.warnings) == (True, ("page 2 gave no text",))


def test_blank_pages_are_reported_in_ranges_and_need_no_ocr():
    book = Book()
    for number in range(1, 7):
        sheet = book.sheet()
        if number in (1, 5):
            sheet.line(72, 300, "Tide tables")
    facts = book.facts()
    assert (facts.wants_ocr, facts.warnings) == (False, ("pages 2-4, 6 gave no text",))


def test_a_scan_goes_through_the_same_layout():
    printed = Book()
    sheet = printed.sheet(400, 220)
    sheet.centred(50, "Tide Tables", 24, "bold")
    sheet.lines(30, 110, ["The tide comes in twice", "a day on this coast."], 13)
    sheet.lines(220, 110, ["The moon is the cause", "of nearly all of it."], 13)
    book = Book()
    scan = book.sheet(400, 220).page
    scan.insert_image(scan.rect, pixmap=sheet.page.get_pixmap(dpi=150))
    book.sheet(100, 100).picture()
    facts = book.facts(ocr=True)
    assert facts.items[0].title == "Tide Tables"
    assert "twice a day on this coast. The moon is the cause of" in whole(facts.items[0])
    assert (facts.wants_ocr, facts.warnings) == (False, ("page 2 gave no text",))


def test_a_missing_engine_is_left_to_the_caller(monkeypatch):
    def no_engine(image):
        raise ocr.OcrUnavailable("no engine")

    monkeypatch.setattr(ocr, "read_lines", no_engine)
    book = Book()
    book.sheet().picture()
    with pytest.raises(ocr.OcrUnavailable):
        book.facts(ocr=True)


def test_a_scanners_own_text_reads_as_prose_though_its_sizes_jump():
    book = Book()
    sheet = book.sheet()
    sheet.picture()
    dice, x, y = random.Random(1), 72, 200
    for word in (FILLER + " " + FILLER).split():
        size = dice.uniform(8, 11)
        sheet.page.insert_text((x, y), word, fontsize=size, render_mode=3)
        x += pymupdf.get_text_length(word, fontsize=size) + 4
        if x > 400:
            x, y = 72, y + 13
    facts = book.facts()
    assert [(b.kind, b.text) for b in facts.items[0].text] == [("prose", f"{FILLER} {FILLER}")]
    assert not facts.wants_ocr
