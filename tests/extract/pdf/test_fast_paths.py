"""Checks that each fast path gives the same result as the general code."""

from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.extract.pdf import glyphs
from vaultgraph.extract.pdf.paragraphs import is_wordy, wordiness
from vaultgraph.extract.pdf.text_layer import _line, _plain_line

PIECES = [
    *"a1 .-`´¨¸ı²é—’\ufb01\u2010\ufffd\uf0b7\u0301\u00a0\u00ad\x1c\U0001d400",
    *("of", "word", "longest", "ffi"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(texts)
def test_counting_letters_by_threes_agrees_with_counting_words(text):
    assert is_wordy(text) == (wordiness(text) > 0.6)


@given(texts)
def test_sound_text_is_repaired_as_if_it_held_an_unknown_glyph(text):
    assert glyphs.repaired(f"x{text}") == glyphs.repaired(f"\ufffdx{text}")


@given(texts, st.sampled_from(["Times-Roman", "Times-BoldItalic", "Courier", "CMMI10"]))
def test_a_line_of_one_span_is_read_alike_both_ways(text, font):
    box = (72, 90, 300, 102)
    span = {"text": text, "font": font, "flags": 0, "size": 10, "origin": (72, 100), "bbox": box}
    raw = {"spans": [span], "bbox": box}
    quick = _plain_line(raw, 1)
    assert quick is None or repr(quick) == repr(_line(raw, 1))
