"""What one file gives: its items, their text, and what becomes of broken code."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.code import config
from vaultgraph.extract.code.languages import LANGUAGES
from vaultgraph.extract.code.reader import extract
from vaultgraph.extract.options import Options

SOURCE = '''\
# Copyright 2020. Licensed under https://example.org/licence
"""Sorting by merging."""

import os


@cached
class Merger(Base):
    """Merges runs.

    Details
    -------
    After Knuth.

    >>> Merger().merge([])
    []
    """

    limit = 3

    # Joins two runs.
    def merge(
        self, runs
    ):  # a remark
        # HACK: short runs are faster by insertion,
        # so they are not split.
        def inner():
            """Stays where it is."""

        # an ordinary comment
        return inner()  # see Hoare (1962)

    order = 1


def sort(rows): ...
'''


@pytest.fixture
def items(read):
    return {item.symbol: item for item in read("a.py", SOURCE).items}


def blocks(item, kind):
    return [(block.place, block.text) for block in item.text if block.kind == kind]


def test_items_have_qualified_names_and_the_line_of_the_name(items):
    assert [(i.kind, i.symbol, i.title, i.place) for i in items.values()] == [
        ("file", "", "", "L1"),
        ("class", "Merger", "Merger", "L8"),
        ("function", "Merger.merge", "Merger.merge", "L22"),
        ("function", "sort", "sort", "L36"),
    ]


def test_the_summary_is_the_signature(items):
    assert items["Merger.merge"].summary[0].text == "def merge(\n    self, runs\n)"
    assert items["Merger"].summary[0].text == "class Merger(Base)"


def test_docs_are_paragraphs_with_their_places(items):
    assert blocks(items[""], "prose") == [("L2", "Sorting by merging.")]
    assert blocks(items["Merger"], "prose") == [
        ("L9", "Merges runs."),
        ("L11", "Details"),
        ("L13", "After Knuth."),
    ]
    assert ("L15", ">>> Merger().merge([])\n[]") in blocks(items["Merger"], "code")


def test_reasons_and_citations_are_asides_but_licences_are_not(items):
    assert blocks(items["Merger.merge"], "aside") == [
        ("L25", "HACK: short runs are faster by insertion,\nso they are not split."),
        ("L31", "see Hoare (1962)"),
    ]
    assert blocks(items[""], "aside") == []


def test_each_line_of_code_stands_once_at_its_own_place(items):
    lines = SOURCE.split("\n")
    shown = [
        (int(place[1:]) + offset, line.strip())
        for item in items.values()
        for place, text in blocks(item, "code")
        for offset, line in enumerate(text.split("\n"))
        if line.strip()
    ]
    assert all(lines[number - 1].strip() == line for number, line in shown)
    documentation = {2, 9, 11, 12, 13, 17, 21}
    expected = [n for n, line in enumerate(lines, 1) if line.strip() and n not in documentation]
    assert sorted(number for number, _ in shown) == expected


def test_an_empty_file_is_an_item(read):
    assert [(item.kind, item.text) for item in read("__init__.py", "").items] == [("file", ())]


def test_overloads_share_an_item_and_namespaces_part_namesakes(read):
    facts = read("a.cpp", "namespace a {\nint f() {}\nint f(int) {}\n}\nnamespace b { int f() {} }")
    assert [item.symbol for item in facts.items] == ["", "f", "b.f"]
    assert facts.items[1].summary[0].text == "int f()\nint f(int)"


def test_doc_comments_lose_their_markers(read):
    java = "/**\n * Sorts a {@link List}.\n *\n * <p>Stable.\n */\nclass A {}"
    assert blocks(read("A.java", java).items[1], "prose") == [
        ("L2", "Sorts a List."),
        ("L4", "Stable."),
    ]


def test_docs_lose_their_markup_and_parameters_stand_apart(read):
    text = """
        def f():
            '''As in [Knuth](https://example.org/a), with :func:`g`::

                f()

            Args:
                rows: The `Row` objects,
                    in any order.
                key (str): A name.
            '''"""
    item = read("a.py", text).items[1]
    assert blocks(item, "prose") == [
        ("L2", "As in Knuth (https://example.org/a), with g:"),
        ("L6", "Args:"),
        ("L7", "rows: The Row objects,\nin any order."),
        ("L9", "key (str): A name."),
    ]
    assert blocks(item, "code")[0] == ("L4", "f()")


def test_an_export_macro_does_not_hide_a_class(read):
    facts = read("a.h", "class SHOP_API Store : public Base {\n  void save() {}\n};")
    assert [item.symbol for item in facts.items] == ["", "Store", "Store.save"]


BROKEN = {
    "a.py": "class A:\n    def a(self): pass\n    def b(self):\n        x = f(1, [\n"
    "    def c(self): pass\ndef d(): pass\n",
    "b.py": "class A:\n    def a(self): pass\n    def b(:\n        pass\n"
    "    def c(self): pass\ndef d(): pass\n",
    "a.ts": "class A {\n  a() {}\n  b() {\n    f(`, [\n  }\n  c() {}\n}\nfunction d() {}\n",
    "a.rs": "impl A {\n  fn a() {}\n  fn b() {\n    f(1, {[\n  }\n  fn c() {}\n}\nfn d() {}\n",
    "a.rb": 'class A\n  def a; end\n  def b\n    f(1, "[\n  end\n  def c; end\nend\ndef d; end\n',
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_syntax_error_leaves_the_definitions_around_it(read, name):
    facts = read(name, BROKEN[name])
    assert {"A.a", "A.c", "d"} <= {item.symbol for item in facts.items}
    assert "could not be parsed" in facts.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "x = " + "(" * 3000 + "f()" + ")" * 3000,
        "a" + ".b()" * 1500,
        "def f():\n a0 = g()\n"
        + "".join(f" a{n + 1} = a{n}.b()\n" for n in range(1500))
        + " a1500()",
        "class A0: pass\n"
        + "".join(f"class A{n + 1}(A{n}): pass\n" for n in range(1500))
        + "A1500.f()",
        "def f(): return f()\nclass A(A):\n def __iter__(self): return self\n"
        "for a in A(): a.b(f().c())",
    ],
    ids=["brackets", "chain", "variables", "bases", "circles"],
)
def test_extreme_code_is_read(link, text):
    assert link({"a.py": text}).item("a.py").kind == "file"


PIECES = "class def fn function impl struct import use module end A b self "
PIECES += '. :: ( ) { } [ ] < > = : ; , " # // /* é'


@given(
    st.sampled_from(sorted(LANGUAGES)),
    st.lists(st.sampled_from([*PIECES.split(), "\n", "\n  "]), max_size=40),
)
def test_any_text_gives_a_file_and_distinct_symbols(language, pieces):
    items = extract(" ".join(pieces).encode(), Options(dialect=language)).items
    assert items[0].kind == "file"
    assert len({item.symbol for item in items}) == len(items)


def test_what_is_not_code_is_refused_with_a_cause():
    with pytest.raises(Unreadable, match="binary"):
        extract(b"G\x00\x11\x10\x00\x00\xb0" * 40, Options(dialect="typescript"))
    with pytest.raises(Unsupported, match="Objective-C"):
        extract(b"@interface Shop : NSObject\n@end", Options(dialect="c"))
    with pytest.raises(Unreadable, match="settings"):
        config.extract(b'{"name": ', Options())


def test_choosing_a_language_does_not_load_the_parser():
    script = (
        "import sys, vaultgraph.extract.code.languages, vaultgraph.extract.code.config;"
        "sys.exit('tree_sitter' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
