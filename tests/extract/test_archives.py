from datetime import datetime

import pytest
from containers import (
    archive_part,
    docx,
    epub,
    members_of,
    placed,
    pptx,
    read,
    saved,
    texts,
    xlsx,
    zipped,
)

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.facts import Author

ENTRY = "Darwin, G. H. (1898). The tides and kindred phenomena. London: Murray."
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
ARCHIVE = {
    "data/account.js": archive_part("account.part0", {"account": {"email": "a@example.org"}}),
    "data/direct-messages.js": archive_part("direct_messages.part0", {"text": "private"}),
    "data/deleted-tweets.js": archive_part("tweets.part0", {"id_str": "9", "full_text": "gone"}),
    "data/tweets.js": archive_part(
        "tweets.part0",
        {"tweet": {"id_str": "11", "full_text": "frost https://x.com/ada/status/11/photo/1"}},
    ),
    "data/tweets-part1.js": archive_part("tweets.part1", {"id_str": "12", "full_text": "thaw"}),
    "data/like.js": archive_part("like.part0", {"like": {"tweetId": "13", "fullText": "rain"}}),
    "data/bookmark.js": archive_part("bookmark.part0", {"tweetId": "14", "fullText": "hail"}),
}


def test_word_document():
    half = "<m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    facts = read(
        "a.docx",
        docx(
            ("Title", "On tides"),
            ("Heading1", "Range"),
            f"<w:p><w:r><w:t>It is [[not]] </w:t></w:r><m:oMath>{half}</m:oMath></w:p>",
            ("Heading1", "References"),
            ("Normal", ENTRY),
        ),
    )
    (item,) = facts.items
    assert item.title == "On tides"
    assert placed(facts)[1:3] == [("L2", "Range"), ("L3", r"It is \[\[not]] $\frac{a}{2}$")]
    assert [(ref.relation, ref.quote) for ref in item.refs] == [("cites", ENTRY)]


def test_slides_with_their_notes():
    facts = read("a.pptx", pptx(("Tides", "", ""), ("Causes", "Moon\nSun", "Mention Newton")))
    assert facts.items[0].title == "Tides"
    assert placed(facts)[1:] == [
        ("p2", "Causes"),
        ("p2", "- Moon\n- Sun"),
        ("p2", "Notes: Mention Newton"),
    ]


def test_workbook_is_sampled():
    rows = [["Gauge log"], [], ["day", "height"], *([datetime(2020, 1, 2), n] for n in range(300))]
    facts = read("a.xlsx", xlsx(Brest=rows))
    name, size, title, table = texts(facts)
    assert (name, title, facts.items[0].title) == ("Brest", "Gauge log", "Gauge log")
    assert size == "300 rows and 2 columns; the first 50 rows are shown."
    assert table.startswith("| day | height |\n| --- | --- |\n| 2020-01-02 | 0 |")
    assert table.endswith("| 49 |")


def test_book_in_reading_order():
    facts = read(
        "a.epub", epub("<h1>Ebb</h1>", '<p><a id="x"/>See <a href="a.xhtml">flood</a></p>')
    )
    (item,) = facts.items
    assert (item.title, item.authors) == ("The Tides", (Author("George Darwin"),))
    assert placed(facts) == [("p1", "Ebb"), ("p2", "See flood")]


def test_copy_protected_book():
    lock = '<encryption><CipherReference URI="b/part%200.xhtml"/></encryption>'
    with pytest.raises(Unreadable, match="DRM"):
        read("a.epub", epub("x", more={"META-INF/encryption.xml": lock}))


@pytest.mark.parametrize("folder", ["", "twitter-2020/"])
def test_archive_opens_only_public_parts(folder, monkeypatch):
    opened, chunks = set(), ZipArchive._chunks
    monkeypatch.setattr(ZipArchive, "_chunks", lambda self, n: opened.add(n) or chunks(self, n))
    facts = read("a.zip", zipped({folder + name: text for name, text in ARCHIVE.items()}))
    assert {item.symbol: (item.properties["saved_as"], item.authors) for item in facts.items} == {
        "11": (("post",), (Author(handle="ada"),)),
        "12": (("post",), (Author(handle="ada"),)),
        "13": (("like",), ()),
        "14": (("bookmark",), ()),
    }
    assert opened == {folder + name for name in list(ARCHIVE)[3:]}


def test_a_damaged_part_costs_no_other():
    facts = read("a.zip", zipped(ARCHIVE | {"data/like.js": ARCHIVE["data/like.js"][:50]}))
    assert len(facts.items) == 3
    assert facts.warnings[0].startswith("data/like.js, its JSON is damaged")


@pytest.mark.parametrize("name", ["A.DOCX", "a.pptx", "a.zip", "a.pdf", "a.doc", "a.txt", "a"])
def test_containers_are_known_by_content(name):
    for right, data in (("a.docx", docx(("Normal", "Ebb"))), ("a.epub", epub("Flood"))):
        assert read(name, data) == read(right, data)


@pytest.mark.parametrize(
    ("name", "data", "error", "cause"),
    [
        ("a.doc", OLE + "WordDocument".encode("utf-16-le"), Unsupported, "old binary Word"),
        ("a.xlsx", OLE + "Workbook".encode("utf-16-le"), Unsupported, "old binary Excel"),
        ("a.docx", OLE + "EncryptedPackage".encode("utf-16-le"), Unreadable, "password"),
        ("a.doc", b"{\\rtf1 Ebb}", Unsupported, "Rich Text"),
        ("a.docx", b"Access denied", Unreadable, "not what its name says"),
        ("a.doc", b"Access denied", Unreadable, "not what its name says"),
        ("a.docx", docx(("Normal", "Ebb"))[:200], Unreadable, "cut-off"),
        ("a.docx", zipped({"word/document.xml": "<a"}), Unreadable, "damaged Word"),
        ("a.zip", zipped({"a.txt": "Ebb"}), Unsupported, "unpack it"),
        ("a.odt", zipped({"META-INF/manifest.xml": ""}), Unsupported, "OpenDocument"),
    ],
    ids=range(10),
)
def test_the_cause_is_named(name, data, error, cause):
    with pytest.raises(error, match=cause):
        read(name, data)


def test_entities_are_never_resolved(tmp_path):
    (tmp_path / "private").write_text("classified")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    book = members_of(xlsx(A=[["x"]]))
    book["xl/workbook.xml"] = doctype.encode() + book["xl/workbook.xml"]
    for data in (docx(("Normal", "&e;"), doctype=doctype), zipped(book)):
        with pytest.raises(Unreadable, match="entities"):
            read("a.zip", data)
    facts = read("a.svg", f"{doctype}<svg><text>Ebb &e;</text></svg>")
    assert texts(facts) == ["Ebb _"] and not facts.attachment


def test_a_books_table_of_contents_is_left_out():
    contents = "".join(f'<li><a href="{n}.xhtml">Chapter {n}</a></li>' for n in range(9))
    sites = contents.replace('href="', 'href="https://example.org/')
    chapter = f'<ul>{contents}</ul><p>Ebb<a epub:type="noteref" href="#n">1</a></p><ul>{sites}</ul>'
    first, *rest = texts(read("a.epub", epub(chapter)))
    assert (first, len(rest)) == ("Ebb¹", 9)


def test_a_chart_gives_its_values():
    from pptx import Presentation
    from pptx.chart.data import CategoryChartData
    from pptx.enum.chart import XL_CHART_TYPE

    deck, values = Presentation(), CategoryChartData()
    values.categories = [datetime(2020, 1, 2), datetime(2020, 1, 3)]
    values.add_series("Height", (0.1 + 0.2, 4))
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    chart = shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, values).chart
    chart.chart_title.text_frame.text = "Brest"
    assert texts(read("a.pptx", saved(deck))) == [
        "Chart: Brest",
        "|  | Height |\n| --- | --- |\n| 2020-01-02 | 0.3 |\n| 2020-01-03 | 4 |",
    ]


def test_brackets_grow_with_a_matrix():
    row = "<m:mr><m:e><m:r><m:t>a</m:t></m:r></m:e></m:mr>"
    matrix = f"<w:p><m:oMath><m:d><m:e><m:m>{row}</m:m></m:e></m:d></m:oMath></w:p>"
    assert texts(read("a.docx", docx(matrix))) == [r"$\left(\begin{matrix}a\end{matrix}\right)$"]
