import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from linking import drafts_of, paper, run

from vaultgraph.link.mentions.mentions import link_mentions
from vaultgraph.link.string_search import Prefilter, StringFinder
from vaultgraph.text.normalize import fold

TEXTS = st.text("abAB éÉ-ﬁß光\n", max_size=30)


def test_matches_come_by_their_end_and_then_the_longest_first():
    finder = StringFinder({"selection": 1, "natural selection": 2, "natural": 3, "": 4})
    assert finder.find("é natural selection") == [(2, 9, 3), (2, 19, 2), (10, 19, 1)]


def test_a_longer_name_that_breaks_off_does_not_hide_a_shorter_one():
    finder = StringFinder({"gene flow rate": 1, "flow": 2, "gene": 3}, longest=True)
    assert finder.find("gene flow rate; gene flow") == [(0, 14, 1), (16, 20, 3), (21, 25, 2)]


def test_a_file_name_that_is_not_text_is_searched():
    assert StringFinder({"owl": 1}).find("caf\udce9 owl") == [(5, 8, 1)]


@given(st.text())
def test_folding_by_table_is_folding_by_the_unicode_rules(text):
    assert fold(text) == re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).casefold())


@given(st.lists(TEXTS), st.lists(TEXTS))
def test_the_sieve_misses_no_text(strings, texts):
    found = Prefilter((string, string) for string in strings).sift(texts)
    for position, text in enumerate(texts):
        held = {string for string in strings if fold(string) and fold(string) in fold(text)}
        assert held <= found.get(position, set())


def test_the_sieve_of_a_large_library_rules_out_other_texts():
    sieve = Prefilter(
        (f"{number} voyages of the Beagle", number) for number in range(10_000, 20_000)
    )
    assert sieve.sift(["No voyages.", "", "12345 Voyages of the\nBeagle"]) == {2: {12345}}


@pytest.mark.parametrize(
    ("identifier", "written"),
    [
        ("doi:10.1038/171737a0", "https://doi.org/10.1038%2F171737A0"),
        ("arxiv:math/0211159", "arXiv:math.DG/0211159v1"),
        ("url:example.org/a?id=7&page=2", "http://www.example.org/a/?id=7&utm_source=b&page=2"),
    ],
)
def test_an_identifier_is_found_however_it_is_written(identifier, written):
    work = paper("On the Habits of Owls", identifiers=(identifier,))
    drafts = drafts_of({"owls.pdf": work, "note.md": f"First.\n\nSee {written} for more."})
    assert [claim.place for claim in run(link_mentions, drafts)] == ["L3"]
