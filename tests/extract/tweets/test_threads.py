import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.extract.options import Options
from vaultgraph.extract.tweets.reader import extract
from vaultgraph.extract.tweets.thread.parse import is_thread

AT = "https://twitter.com/ada/status/"
READWISE = f"""# Looms weave...

![rw-book-cover](https://example.org/ada.jpg)

## Metadata
- Author: [[@ada on Twitter]]
- Category: #tweets
- Document Note: For chapter two
- URL: {AT}1

## Highlights
- Looms weave flowers.
  - and leaves ([View Tweet]({AT}1))
    - Note: Compare [[Jacquard]]
- Engines weave algebra. ([View Tweet]({AT}2))

My own last word.
"""
BYLINED = f"""---
author: "Ada Lovelace"
handle: "@ada"
source: "{AT}1"
project: Chapter two
---
![ada](assets/ada.jpg)
Ada Lovelace ([@ada](https://twitter.com/ada))

Looms weave [#flowers](https://twitter.com/hashtag/flowers).

> Charles Babbage ([@babbage](https://twitter.com/babbage))
>
> Gears
>
> [Tweet link](https://twitter.com/babbage/status/9)

[Tweet link]({AT}1)

My own last word.

---

Ada Lovelace ([@ada](https://twitter.com/ada))

Engines weave [example.org/al…](https://example.org/algebra)

[Tweet link]({AT}2)
"""
CLIPPED = f"""---
title: "Thread by @ada"
source: "{AT}1"
tags:
  - "clippings"
---
**Ada Lovelace** @ada [2020-01-01]({AT}1)

Looms weave flowers.

---

**Mary Somerville** @mary [2020-01-01](https://x.com/mary/status/2)

So they do.
"""
UNROLLED = """---
title: "Thread by @ada on Thread Reader App"
source: "https://threadreaderapp.com/thread/1.html"
---
1/ Looms weave flowers.

2/ Engines weave algebra.

## My notes
My own last word.
"""


def read(text):
    assert is_thread(text)
    return extract(text.encode(), Options(dialect="markdown")).items


def texts(item, *kinds):
    return [block.text for block in item.text if block.kind in kinds]


def refs(item):
    return [(ref.relation, ref.target) for ref in item.refs]


def test_readwise():
    first, second = read(READWISE)
    assert texts(first, "prose") == ["Looms weave flowers.\n- and leaves"]
    assert texts(first, "markdown") == [
        "Document Note: For chapter two",
        "- Note: Compare [[Jacquard]]",
    ]
    assert (second.title, second.place) == ("@ada Engines weave algebra.", "L15")
    assert refs(second) == [("replies_to", "tweet:1")]
    assert texts(second, "markdown") == ["My own last word."]


def test_a_collection_of_tweets_is_not_chained():
    assert refs(read(READWISE.replace(f"URL: {AT}1", "URL: https://twitter.com/ada"))[1]) == []


def test_bylines_with_a_quoted_tweet():
    first, quoted, second = read(BYLINED)
    assert texts(first, "prose") == ["Looms weave #flowers."]
    assert texts(first, "markdown") == ["project: Chapter two", "My own last word."]
    assert (refs(first), quoted.title) == ([("quotes", "tweet:9")], "@babbage Gears")
    assert texts(second, "prose") == ["Engines weave https://example.org/algebra"]
    assert refs(second) == [("replies_to", "tweet:1")]


def test_a_clipped_page_credits_each_author():
    first, second = read(CLIPPED)
    assert (first.title, second.title) == ("@ada Looms weave flowers.", "@mary So they do.")
    assert first.tags == ("clippings",)


def test_an_unrolled_thread_is_split_at_its_numbers():
    first, second = read(UNROLLED)
    assert (first.symbol, refs(second)) == ("1", [("replies_to", "tweet:1")])
    assert texts(first, "markdown") == ["My own last word."]


@pytest.mark.parametrize(
    "note",
    [
        f"# Reading\n\n- {AT}1\n- {AT}2\n",
        f"---\nsource: {AT}1\n---\n# What I make of it\n\nLooms are no engines.",
        f"# Day 30\n\nRecursion, at last.\n\n[Tweet link]({AT}1)",
        f"An essay on looms, at some length.\n\n- Flowers ([View Tweet]({AT}1))\n\nAnd so on.",
    ],
)
def test_a_note_that_cites_tweets_is_no_thread(note):
    assert not is_thread(note)


@given(st.sampled_from([READWISE, BYLINED, CLIPPED, UNROLLED]), st.integers(1, 30))
def test_a_line_typed_anywhere_is_kept(thread, position):
    lines = thread.split("\n")
    lines.insert(position, "Typed by hand")
    items = extract("\n".join(lines).encode(), Options(dialect="markdown")).items
    assert any("Typed by hand" in block.text for item in items for block in item.text)
