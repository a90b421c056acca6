import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.deep.quotes import QuoteFinder
from vaultgraph.text.normalize import clean, one_line

PARAGRAPHS = [
    "The gauge was unable to follow the surge (see [the log](https://example.org/log) of May).",
    "Poincaré’s waves run along the shelf, and they reach the coast some",
    "hours later. Encoder",
    "潮汐是海水的周期性涨落现象。",
]


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("the GAUGE was  unable", "The gauge was unable"),
        ("Poincare's waves run", "Poincaré’s waves run"),
        ("see the log of May", "(see [the log](https://example.org/log) of May)."),
        ("they reach the coast some hours later", "they reach the coast some"),
        ("海水的周期性", "海水的周期性"),
        ("able to follow the surge", None),
        ("The gauge was ... the surge", None),
        ("The gauge was able to follow", None),
        ("the shelf", None),
        ("...", None),
    ],
)
def test_what_counts_as_found(quote, found):
    stretch = QuoteFinder(PARAGRAPHS).find(quote)
    assert (stretch and stretch.text) == found


def test_a_short_quote_counts_if_it_names_its_subject():
    assert QuoteFinder(PARAGRAPHS).find("Encoder", "encoder").text == "Encoder"
    assert QuoteFinder(PARAGRAPHS).find("Encoder", "decoder") is None


@given(st.lists(st.text().map(clean), min_size=1, max_size=4), st.data())
def test_what_is_found_is_one_stretch_of_one_paragraph(paragraphs, data):
    whole = " ".join(paragraphs)
    quote = whole[data.draw(st.slices(len(whole)))]
    if stretch := QuoteFinder(paragraphs).find(quote, quote):
        assert stretch.text and stretch.text in one_line(paragraphs[stretch.paragraph])
