import pytest
from pdf_pages import FILLER, Book, texts, whole

from vaultgraph.extract.pdf.glyphs import repaired


def test_ligatures_are_spelt_out():
    book = Book()
    book.sheet().line(72, 100, "E\ufb03cient work\ufb02ow")
    assert whole(book.item()) == "Efficient workflow"


def test_two_columns_drawn_row_by_row():
    book = Book()
    sheet = book.sheet()
    for y, left, right in ((100, "Owls hunt", "Larks sing"), (114, "at night.", "at dawn.")):
        sheet.line(72, y, left, 11)
        sheet.line(320, y, right, 11)
    sheet.centred(760, "1")
    item = book.item()
    assert whole(item) == "Owls hunt at night. Larks sing at dawn."
    assert (item.kind, item.title) == ("document", "")


@pytest.mark.parametrize("columns", [2, 3])
def test_columns_under_a_wide_paragraph_are_read_downwards_however_drawn(columns):
    book = Book()
    sheet = book.sheet()
    rows = [[f"this is row {row} of column {c} here" for c in range(columns)] for row in range(9)]
    for row, cells in enumerate(rows):
        for column, text in reversed(list(enumerate(cells))):
            sheet.line(60 + column * 170, 200 + 12 * row, text)
    sheet.paragraph(60, 150, FILLER, 120)
    expected = " ".join(cells[column] for column in range(columns) for cells in rows)
    assert whole(book.item()) == f"{FILLER} {expected}"


def test_a_sentence_reads_whole_across_a_footnote_a_page_and_a_table():
    book = Book()
    first = book.sheet()
    first.paragraph(
        72, 600, f"{FILLER} In the second winter the owls flew to the old wood on the far", 80
    )
    first.line(72, 700, "1 The barn has since been pulled down.", 8)
    second = book.sheet()
    for row, cells in enumerate(
        (("Year", "Owls", "Larks"), ("1851", "14", "90"), ("1852", "3", "85"))
    ):
        for column, cell in enumerate(cells):
            second.line(200 + 60 * column, 100 + 12 * row, cell)
    second.line(200, 150, "Table 1: Birds counted.")
    second.paragraph(72, 200, "side of the river. They never came back. " + FILLER)
    blocks = [(block.kind, block.place, block.text) for block in book.item().text]
    assert blocks[0][:2] == ("prose", "p1")
    assert blocks[0][2].endswith("the old wood on the far side of the river.")
    assert blocks[1:] == [
        ("aside", "p1", "1 The barn has since been pulled down."),
        ("prose", "p2", "They never came back. " + FILLER),
        ("aside", "p2", "Year · Owls · Larks\n1851 14 90\n1852 3 85"),
        ("crop", "p2", ""),
        ("aside", "p2", "Table 1: Birds counted."),
    ]


def test_a_figure_keeps_its_words_and_loses_its_ticks():
    book = Book()
    sheet = book.sheet()
    sheet.paragraph(72, 100, FILLER)
    for step in range(5):
        sheet.line(150 + 40 * step, 300, f"0.{step}", 6)
    sheet.line(220, 312, "Wing length", 6)
    sheet.line(150, 340, "Figure 2: Wings.")
    assert texts(book.item(), "aside") == ["Wing length", "Figure 2: Wings."]


def test_only_the_typesetters_hyphens_are_removed():
    book = Book()
    lines = [
        "The long-eared owl and the short-eared owl have been kept under close obser-",
        "vation by us for a year, and it is now clear to all of us that the young long-",
        "eared owl leaves the nest early, as was also the view of many an old Anglo-",
        "Saxon writer, whose remarks on the matter can be read at https://example.org/",
        "owls and elsewhere.",
    ]
    book.sheet().lines(72, 100, lines)
    text = whole(book.item())
    for joined in ("observation", "young long-eared", "Anglo-Saxon", "example.org/owls"):
        assert joined in text


@pytest.mark.parametrize(
    ("drawn", "meant"),
    [("Schr¨odinger", "Schrödinger"), ("Garc´ıa", "García"), ("Fran¸cois", "François"),
     ("Erd˝os", "Erdős"), ("Amp`ere", "Ampère"), ("the `owl` command", "the `owl` command")],
)  # fmt: skip
def test_accents_as_tex_draws_them(drawn, meant):
    assert repaired(drawn) == meant


def test_superscripts_change_neither_numbers_nor_words():
    book = Book()
    sheet = book.sheet()
    x = sheet.line(sheet.line(72, 100, "There are about 10"), 96, "4", 7)
    x = sheet.line(sheet.line(x, 100, " feathers on an owl"), 96, "2", 7)
    sheet.line(x, 100, " of that size.")
    assert whole(book.item()) == "There are about 10⁴ feathers on an owl ² of that size."


def test_running_heads_page_numbers_and_line_numbers_are_dropped():
    book = Book()
    for number, bird in enumerate(("owl", "lark", "wren", "rook")):
        sheet = book.sheet()
        sheet.line(72, 50, "Notes on Birds", 9, "italic")
        sheet.line(520, 50, str(211 + number), 9)
        for row in range(40):
            sheet.line(40, 150 + 12 * row, str(40 * number + row + 1), 7)
            sheet.line(72, 150 + 12 * row, f"and the {bird} was seen again on the following day")
    text = whole(book.item())
    assert text.count("was seen") == 160
    assert "Notes" not in text
    assert not any(map(str.isdigit, text))


def test_annotations_stay_out_of_the_prose():
    book = Book()
    sheet = book.sheet()
    sheet.paragraph(72, 100, FILLER)
    sheet.page.add_freetext_annot((150, 95, 300, 115), "check this claim", fontsize=10)
    item = book.item()
    assert texts(item, "prose") == [FILLER]
    assert texts(item, "mark") == ["check this claim"]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_turned_page_reads_the_same(rotation):
    book = Book()
    sheet = book.sheet()
    sheet.paragraph(72, 200, FILLER, 60)
    sheet.page.set_rotation(rotation)
    assert texts(book.item()) == [FILLER]


def test_headings_have_levels_and_bullets_are_items():
    book = Book()
    sheet = book.title_page()
    sheet.line(72, 360, "1.1 The barn owl", 10, "bold")
    sheet.paragraph(72, 378, FILLER)
    sheet.lines(80, 420, ["• It is pale underneath.", "• It does not hoot."])
    item = book.item()
    headings = [(block.level, block.text) for block in item.text if block.kind == "heading"]
    assert headings[-2:] == [(1, "1 Introduction"), (2, "1.1 The barn owl")]
    assert texts(item, "item") == ["It is pale underneath.", "It does not hoot."]


def test_a_line_that_is_mostly_code_in_smaller_type_stays_in_its_paragraph():
    book = Book()
    sheet = book.title_page()
    sheet.line(
        72, 400, "The counts of all the mornings of both winters were put into one table and"
    )
    end = sheet.line(72, 412, "read with ")
    sheet.line(end, 412, "read_counts(roost, winter, skip_empty=True)", 9, "mono")
    sheet.line(72, 424, "before anything else was done with them, so that nothing could be lost.")
    assert "table and read with read_counts" in texts(book.item(), "prose")[-1]
    assert texts(book.item(), "prose")[-1].endswith("could be lost.")
