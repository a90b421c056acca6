import io

import pytest
from figures import BLUE, RED, figure, illustrated
from pdf_pages import FILLER, Book, texts
from PIL import Image

from vaultgraph.extract import registry
from vaultgraph.extract.crop_request import CropRequest
from vaultgraph.extract.pdf.crop_areas import MOST_EQUATIONS
from vaultgraph.limits import Limits


def crops(book):
    return [block for block in book.item().text if block.kind == "crop"]


def drawn(book):
    wanted = [CropRequest(int(crop.place[1:]), crop.area) for crop in crops(book)]
    pictures = registry.render_crops("pdf", book.data(), wanted, Limits())
    return [Image.open(io.BytesIO(picture)) for picture in pictures]


def shows(image, colour, width, height):
    """Whether it is a rectangle of that many points, whole and with nothing else."""
    middle = image.getpixel((image.width // 2, image.height // 2))
    size = [(side - 16) / 1.8 for side in image.size]
    fits = size == pytest.approx([width, height], abs=4)
    return fits and middle == pytest.approx([255 * part for part in colour], abs=12)


def test_a_figure_stands_before_its_caption():
    book = illustrated(RED)
    text = book.item().text
    assert text[text.index(*crops(book)) + 1].text.startswith("Figure 1: Pellets")
    assert shows(*drawn(book), RED, 300, 150)


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_figure_on_a_turned_page_is_upright(rotation):
    book = illustrated(RED)
    book.document[1].set_rotation(rotation)
    assert shows(*drawn(book), RED, 300, 150)


def test_a_figure_under_its_caption_and_wider_than_the_text():
    book = Book()
    sheet = book.title_page()
    sheet.line(180, 360, "Figure 1: Prices of corn.")
    figure(sheet, (30, 375, 520, 500))
    sheet.paragraph(72, 530, FILLER * 3)
    assert shows(*drawn(book), RED, 490, 125)


def test_figures_at_the_head_of_two_columns_stay_apart():
    book = Book()
    sheet = book.sheet()
    for number, (x, height, colour) in enumerate([(72, 100, RED), (320, 160, BLUE)], 1):
        figure(sheet, (x, 80, x + 200, 80 + height), colour)
        sheet.line(x, 100 + height, f"Figure {number}: Pellets.")
        sheet.paragraph(x, 130 + height, FILLER * 8, 52)
    book.sheet().paragraph(72, 85, FILLER * 8, 52)
    left, right = drawn(book)
    assert shows(left, RED, 200, 100) and shows(right, BLUE, 200, 160)


def test_a_table_ends_with_its_rows_and_leaves_the_rest_to_a_figure():
    book = Book()
    sheet = book.title_page()
    sheet.line(200, 360, "Table 1: Pellets by month.")
    for row in range(4):
        for column in range(3):
            sheet.line(180 + 80 * column, 380 + 13 * row, f"{row}{column}.5")
    figure(sheet, (130, 470, 430, 570))
    sheet.line(180, 590, "Figure 1: Pellets found under the roost.")
    sheet.paragraph(72, 630, FILLER * 3)
    _, top, _, bottom, _ = crops(book)[0].area
    assert 360 < top < 372 and 419 < bottom < 440
    assert shows(drawn(book)[1], RED, 300, 100)
    assert any("32.5" in text for text in texts(book.item(), "aside"))


def with_equations(pages, each):
    book = Book()
    for page in range(pages):
        sheet, y = book.sheet(), 100
        for number in range(each):
            y = sheet.paragraph(72, y, FILLER + " We put x = 2 and y = 3 in what follows:")
            sheet.line(230, y + 12, f"z = {page + 2} x + {number + 2} y")
            sheet.line(465, y + 12, f"({page * each + number + 1})")
            y += 40
        sheet.paragraph(72, y, FILLER)
    return book


def test_a_display_equation_is_shown_without_the_prose_around_it():
    (image,) = drawn(with_equations(1, 1))
    assert image.height < 45 and image.width > 400


def test_a_long_derivation_is_not_all_shown():
    assert len(crops(with_equations(10, 7))) == MOST_EQUATIONS


def test_prose_that_names_a_figure_or_holds_a_formula_has_no_crop():
    book = Book()
    sheet = book.title_page()
    sheet.paragraph(72, 450, "Figure 1 shows that x = 2 y + 1 for all of them. " + FILLER)
    assert crops(book) == []


SIDE_CAPTION = "Pellets found under the roost in the first and in the second winter"


@pytest.mark.parametrize("caption_top", [200, 280, 345])
@pytest.mark.parametrize(("caption_left", "figure_left"), [(72, 190), (400, 72)])
def test_a_figure_beside_its_caption(caption_left, figure_left, caption_top):
    book = Book()
    book.title_page()
    sheet = book.sheet()
    sheet.paragraph(72, 100, FILLER * 3)
    figure(sheet, (figure_left, 190, figure_left + 280, 380))
    sheet.paragraph(caption_left, caption_top, f"Fig. 1 {SIDE_CAPTION}", 26, size=8)
    sheet.paragraph(72, 410, FILLER * 3)
    assert shows(*drawn(book), RED, 280, 190)


@pytest.mark.parametrize("drop", [8, 125])
def test_two_figures_beside_their_captions_stay_apart(drop):
    book = Book()
    book.title_page()
    sheet = book.sheet()
    for number, (top, colour) in enumerate([(90, RED), (260, BLUE)], 1):
        figure(sheet, (190, top, 470, top + 145), colour)
        sheet.paragraph(72, top + drop, f"Fig. {number} {SIDE_CAPTION}", 28, size=8)
    sheet.paragraph(72, 440, FILLER * 3)
    upper, lower = drawn(book)
    assert shows(upper, RED, 280, 145) and shows(lower, BLUE, 280, 145)


def test_a_figure_in_one_column_with_its_caption_in_the_other():
    book = Book()
    sheet = book.sheet()
    figure(sheet, (72, 80, 280, 220))
    sheet.paragraph(320, 88, f"Figure 1: {SIDE_CAPTION}. {FILLER}", 62, size=8)
    for x in (72, 320):
        sheet.paragraph(x, 250, FILLER * 8, 52)
    assert shows(*drawn(book), RED, 208, 140)


def test_figures_side_by_side_each_over_a_narrow_caption():
    book = Book()
    book.title_page()
    sheet = book.sheet()
    for number, (x, height, colour) in enumerate([(72, 100, RED), (320, 140, BLUE)], 1):
        figure(sheet, (x, 90, x + 140, 90 + height), colour)
        sheet.paragraph(x, 105 + height, f"Figure {number}: {SIDE_CAPTION}", 40, size=8)
    sheet.paragraph(72, 290, FILLER * 3)
    left, right = drawn(book)
    assert shows(left, RED, 140, 100) and shows(right, BLUE, 140, 140)


def test_a_table_beside_its_caption():
    book = Book()
    sheet = book.title_page()
    sheet.paragraph(72, 380, f"Table 1 {SIDE_CAPTION}", 26, size=8)
    for row in range(8):
        for column in range(3):
            sheet.line(220 + 80 * column, 380 + 13 * row, f"{row}{column}.5", 8)
    sheet.paragraph(72, 600, FILLER * 3)
    ((left, top, right, bottom, _),) = [crop.area for crop in crops(book)]
    assert 140 < left < 220 and right > 400 and 360 < top < 373 and 471 < bottom < 490


def test_a_caption_whose_words_stand_under_its_number():
    book = Book()
    book.title_page()
    sheet = book.sheet()
    sheet.line(72, 90, "Figure 1", face="bold")
    sheet.line(72, 103, "Pellets found under the roost.", face="italic")
    figure(sheet, (72, 120, 372, 270))
    sheet.paragraph(72, 300, FILLER * 3)
    assert shows(*drawn(book), RED, 300, 150)
    assert "Figure 1 Pellets found under the roost." in texts(book.item(), "aside")


def test_an_equation_stands_between_the_halves_of_its_sentence():
    book = Book()
    sheet = book.title_page()
    y = sheet.paragraph(72, 400, FILLER + " The catch is given by:")
    sheet.line(465, y + 12, "(1)")
    y = sheet.lines(230, y + 12, [f"z = {n} x + 3 y" for n in range(2, 6)])
    sheet.paragraph(72, y + 15, "where x counts the voles and y the shrews. " + FILLER)
    text = book.item().text
    at = text.index(*crops(book))
    assert text[at - 1].text.endswith("given by:") and text[-1].text.startswith("where x counts")
