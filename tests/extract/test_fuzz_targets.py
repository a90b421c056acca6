"""Properties of the parsers that we wrote. `fuzz/` explores the same ones for longer."""

import csv
import io
import json
import runpy
from contextlib import suppress
from pathlib import Path

import pytest
from containers import archive_part, read
from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.text.reference_parser import parse_reference

TARGETS = runpy.run_path(str(Path(__file__).parents[2] / "fuzz" / "targets.py"))["TARGETS"]
ID = 1212161634206814211


def soup(pieces):
    return st.lists(st.sampled_from(pieces.split("¦")) | st.text(max_size=2), max_size=25).map(
        "".join
    )


WORDS = st.lists(
    st.sampled_from(["tide", "été", "潮", "a,b", 'say "so"', "x;y", "[1]"]), min_size=1
)
PEOPLE = st.sampled_from([("G", "Darwin"), ("H", "Poincaré"), ("P", "Laplace"), ("I", "Newton")])


@given(st.lists(WORDS.map(" ".join), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_every_tweet_format_gives_the_same_tweets(texts, delimiter):
    tweets = [(str(ID + number), text) for number, text in enumerate(texts)]
    old = [{"id_str": id, "full_text": text} for id, text in tweets]
    csv.writer(table := io.StringIO(), delimiter=delimiter).writerows(
        [("Tweet ID", "Text"), *tweets]
    )
    files = {
        "a.js": archive_part("tweets.part0", *({"tweet": record} for record in old)),
        "a.jsonl": "\n".join(map(json.dumps, old)),
        "a.json": json.dumps({"data": [{"id": id, "text": text} for id, text in tweets]}),
        "a.csv": table.getvalue(),
    }
    for name, content in files.items():
        assert [(it.symbol, it.text[0].text) for it in read(name, content).items] == tweets


@pytest.mark.parametrize("fields", [{}, {"text": ""}, {"edit_history_tweet_ids": ["1"]}])
def test_a_record_with_no_text_is_reported(fields):
    page = {
        "data": [{"id": str(ID), "text": "tide"}, {"id": str(ID + 1), **fields}],
        "includes": {"users": [{"id": str(ID + 2), "username": "ada"}]},
    }
    facts = read("a.json", json.dumps(page, indent=1))
    assert len(facts.items) == 1
    assert facts.warnings == ("line 8: the tweet has no text, so it was left out",)


@given(
    st.lists(PEOPLE, min_size=1, max_size=4, unique=True),
    st.sampled_from(["The tides of the open sea", "On waves in a rotating basin"]),
    st.integers(1700, 2030),
    st.sampled_from(
        [
            ("{1}, {0}.", "{names} ({year}). {title}. Nature, 12, 34-56."),
            ("{1} {0}", "7. {names}. {title}. Nature. {year};12:34-56."),
            ("{0}. {1}", "[7] {names}, “{title},” Nature, vol. 12, {year}."),
        ]
    ),
)
def test_a_reference_is_read_back_in_any_style(people, title, year, style):
    names = ", ".join(style[0].format(*person) for person in people)
    found = parse_reference(style[1].format(names=names, year=year, title=title))
    assert (found.title, found.year) == (title, year)
    assert found.authors == tuple(f"{initial}. {family}" for initial, family in people)


@given(soup("Darwin¦G.¦, ¦ and ¦ et al.¦(1898)¦. ¦“¦”¦[1] ¦van ¦The tides¦\n¦arXiv:¦ "))
def test_any_reference(text):
    TARGETS["references"](text.encode())


@given(soup('[¦]¦{¦}¦"id_str":"1"¦"text":"a"¦,¦"¦\n¦tweet_id,text\n¦1¦https://x.com/a/status/1'))
def test_any_tweet_file(text):
    TARGETS["tweets"](text.encode())


@given(
    soup(
        "\\begin{itemize}¦\\end{itemize}¦\\item¦{¦}¦$¦\\cite¦\\href¦\\section¦\\verb¦%¦\n¦&¦\\\\¦[¦"
        "\\begin{tabular}¦\\author¦\\def\\a#1¦\\a¦\\begin{thebibliography}¦\\bibitem¦\\frac¦\\"
    )
)
def test_any_latex(text):
    with suppress(Unreadable, Unsupported):
        assert all(block.place[0] == "L" for block in read("a.tex", text).items[0].text)


@given(soup("\n¦\n\n¦   ¦a¦====¦.. ¦note::¦image:: ¦math:: ¦|a|¦[1]_¦[1] ¦:a: ¦:doc:`a`¦- ¦`¦_¦::"))
def test_any_restructured_text(text):
    with suppress(Unreadable, Unsupported):
        assert all(block.place[0] == "L" for block in read("a.rst", text).items[0].text)
