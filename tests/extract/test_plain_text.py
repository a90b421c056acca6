import textwrap

import pytest

from vaultgraph.errors import Unreadable
from vaultgraph.extract.options import Options
from vaultgraph.extract.plain_text import extract
from vaultgraph.facts import Block


def read(data):
    return extract(data, Options()).items[0]


def test_utf16_note():
    assert read("Café in Zürich".encode("utf-16")).text == (Block("prose", "Café in Zürich", "L1"),)


def test_wrapped_lines_are_joined_and_lists_are_not():
    prose = "the tide comes in twice a day and leaves its line of weed on the sand " * 4
    item = read(f"{textwrap.fill(prose, 72)}\n\n\neggs\nflour\n".encode())
    assert [(block.text, block.place) for block in item.text] == [
        (prose.strip(), "L1"),
        ("eggs\nflour", "L7"),
    ]


def test_an_underlined_first_line_is_the_title():
    item = read(b"Tides\n=====\nThey turn.\n\nNeaps\n-----\n")
    assert item.title == "Tides"
    assert [block.kind for block in item.text] == ["heading", "prose", "heading"]


def test_an_empty_file_is_reported():
    with pytest.raises(Unreadable, match="empty"):
        read(b" \n")
