import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.extract.image.layout import passages_of
from vaultgraph.extract.image.text_and_title import blocks_of, title_of
from vaultgraph.extract.ocr import OcrLine
from vaultgraph.facts import Item
from vaultgraph.link.image_titles import picture_title

BANK = [
    "It is interesting to contemplate an",
    "entangled bank, clothed with many",
    "plants of many kinds, with birds sing-",
    "ing on the bushes.",
]
SENTENCE = " ".join(BANK).replace("- ", "")


def lines(x, y, *texts, size=20, pitch=24):
    return [
        OcrLine(text, x, y + n * pitch, x + len(text) * size * 0.45, y + n * pitch + size)
        for n, text in enumerate(texts)
    ]


def text(found):
    return [block.text for block in blocks_of(passages_of(found))]


def test_columns_under_a_heading_are_read_apart():
    heading = lines(100, 0, "On the Origin of Species by Means", size=34)
    found = heading + lines(0, 80, *BANK) + lines(400, 80, *BANK)
    assert text(found) == [heading[0].text, SENTENCE, SENTENCE]
    assert title_of(passages_of(found)) == heading[0].text


def test_a_menu_beside_prose_is_no_table():
    menu = lines(0, 0, "Home", "Letters", pitch=48)
    assert text(menu + lines(200, 0, *BANK)) == ["Home · Letters", SENTENCE]


def test_table_rows_stay_whole_above_a_wide_footnote():
    note = "Counted at dusk on three days in May."
    found = lines(0, 0, "Species", "Barn owl", "Skylark", pitch=60)
    found += lines(200, 0, "Habit", "Hunts", "Sings", pitch=60) + lines(200, 84, "at night")
    found += lines(600, 0, "Count", "9", "7", pitch=60) + lines(0, 200, note)
    assert text(found) == [
        "Species | Habit | Count\nBarn owl | Hunts at night | 9\nSkylark | Sings | 7",
        note,
    ]


def test_code_keeps_its_lines():
    code = ["square = radius * radius * scale", "area = math.pi * square", "return area"]
    assert text(lines(0, 0, *code)) == ["\n".join(code)]


def test_crumbs_and_axis_ticks_are_left_out():
    found = lines(0, 0, "40", "30", "20", "10", "→", "O", "Rainfall", pitch=60)
    assert text([*found, OcrLine("lj", 0, 500, 20, 520, 0.6)]) == ["Rainfall"]


@pytest.mark.parametrize(
    ("above", "title"),
    [
        (["9:41", "example.org/origin", "Sign in"], "It is interesting to contemplate an"),
        (["Charles Darwin", "@darwin"], "@darwin It is interesting"),
        (["Back", "The entangled bank"], "The entangled bank"),
    ],
)
def test_titles_pass_over_what_the_app_shows(above, title):
    found = lines(0, 0, *above, pitch=50) + lines(0, 200, *BANK)
    assert title_of(passages_of(found)).startswith(title)


@given(st.lists(st.tuples(st.integers(0, 600), st.integers(0, 300), st.integers(5, 60))))
def test_no_line_is_lost_or_repeated(spots):
    found = [lines(x, y, f"Word{n}x", size=size)[0] for n, (x, y, size) in enumerate(spots)]
    whole = " ".join(passage.text for passage in passages_of(found))
    assert all(whole.count(line.text) == 1 for line in found)


@pytest.mark.parametrize(
    "stem",
    [
        *("Screenshot 2026-01-02 at 10.11.12", "Screen Shot 2019-01-02 at 1.11.12 PM", "IMG_0001"),
        *("image (3)", "Pasted image 20250101120000", "PXL_20240101_101112345.MP", "Untitled"),
        *("Bildschirmfoto 2024-01-02 um 10.11.12", "Capture d’écran 2024-01-02 à 10.11.12"),
        *("スクリーンショット 2024-01-02", "微信图片_20240102", "Снимок экрана 2024-01-02 в 10.11"),
        *("9e107d9d372bb6826bd81d3542a419d6", "123e4567-e89b-12d3-a456-426614174000"),
        *("FbaQ4GxHUEAE4t9", "Screenshot_20240102-101112_Reddit", "IMG-20240102-WA0003"),
    ],
)
def test_a_name_that_says_nothing_gives_way(stem):
    assert picture_title(stem, Item("image", title="Tides")) == "Tides"
    assert picture_title(stem, Item("image")) == stem


@pytest.mark.parametrize(
    "stem",
    ["krebs-cycle", "Screenshot of tide table", "潮汐表", "ResNet50v2", "DNA", "myBestPlotEver"],
)
def test_a_chosen_name_is_kept(stem):
    assert picture_title(stem, Item("image", title="Tides")) == stem
