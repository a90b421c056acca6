import io

from containers import docx, epub, members_of, read, saved, zipped
from PIL import Image
from vaults import snapshot

DRAWING = (
    '<w:r><w:drawing><wp:inline xmlns:wp="{0}drawingml/2006/wordprocessingDrawing"'
    ' xmlns:a="{0}drawingml/2006/main" xmlns:pic="{0}drawingml/2006/picture"'
    ' xmlns:r="{0}officeDocument/2006/relationships"><wp:docPr descr="{1}"/><a:graphic>'
    '<a:graphicData><pic:pic><pic:blipFill><a:blip r:{2}="r1"/></pic:blipFill></pic:pic>'
    "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
)


def png(colour, side=200):
    Image.new("RGB", (side, side), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def essay(picture, held="embed"):
    schemas = "http://schemas.openxmlformats.org/"
    drawing = DRAWING.format(schemas, "A tide gauge", held)
    text = docx(("Title", "Ebb"), f"<w:p><w:r><w:t>See</w:t></w:r>{drawing}</w:p>")
    relations = (
        f'<Relationships xmlns="{schemas}package/2006/relationships">'
        '<Relationship Id="r1" Type="image" Target="media/a.png"/></Relationships>'
    )
    more = {"word/_rels/document.xml.rels": relations, "word/media/a.png": picture}
    return zipped(members_of(text) | more)


def shown(facts):
    return [block.text or "crop" for block in facts.items[0].text]


def crops(site):
    return sorted(site.root.glob("Attachments/Crops/*"))


def test_pictures_follow_their_document(site):
    site.build({"a.docx": essay(png("red"))})
    (crop,) = crops(site)
    assert f"See\n\n![[{crop.name}]]\n\n> Picture: A tide gauge" in site.read("Ebb")
    assert Image.open(crop).getpixel((9, 9))[0] > 200
    assert "tide gauge" in site.vault.query("gauge").passages[0].text
    assert [b.picture for b in site.vault.page("Ebb").blocks if b.kind == "picture"] == [crop]

    before = snapshot(site.root)
    site.build()
    assert snapshot(site.root) == before

    site.build({"a.docx": essay(png("blue"))})
    assert crops(site) == [crop] and Image.open(crop).getpixel((9, 9))[2] > 200

    (site.raw / "a.docx").unlink()
    site.build({"b.md": "B"})
    assert not crops(site)


def test_what_cannot_be_shown_leaves_its_alt_text():
    for data in (essay(b"\1\0\0\0 EMF"), essay(png("red", 16)), essay(png("red"), held="link")):
        assert shown(read("a.docx", data)) == ["Ebb", "See (Picture: A tide gauge)"]


def test_a_logo_is_shown_once():
    from pptx import Presentation

    deck = Presentation()
    for colour in ("red", "red", "blue"):
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        slide.shapes.add_picture(io.BytesIO(png(colour)), 0, 0)
    blocks = read("a.pptx", saved(deck)).items[0].text
    assert [(block.kind, block.place) for block in blocks] == [("crop", "p1"), ("crop", "p3")]


def test_pictures_break_no_sentence_or_table():
    chapter = (
        '<p>The <a href="x"><img src="../i/a%20b.png" alt="Moon"/></a> pulls'
        '<img src="c.png" alt="Sun"/>.</p>Then<packed-picture member="x"/>'
        '<table><tr><td>a</td><td><img src="d.png" alt="d.png"/></td></tr><tr><td>b</td></tr>'
        '</table><div><svg><image xlink:href="e.png"/></svg></div>'
    )
    more = dict.fromkeys(("i/a b.png", "b/c.png", "b/d.png", "b/e.png"), png("red"))
    assert shown(read("a.epub", epub(chapter, more=more))) == [
        *("The pulls.", "crop", "Picture: Moon", "crop", "Picture: Sun", "Then"),
        *("| a |  |\n| --- | --- |\n| b |  |", "crop", "crop"),
    ]


def test_a_damaged_picture_costs_no_other(site):
    more = {"b/a.png": png("red")[:80], "b/b.png": png("blue")}
    result = site.build({"a.epub": epub('<img src="a.png"/><img src="b.png"/>', more=more)})
    notice, sound = map(Image.open, crops(site))
    assert notice.size == (640, 100) and sound.size == (200, 200) and not result.warnings
