import io
import json

from pdf_pages import Book
from PIL import Image, ImageDraw, ImageFont

WORDS = "The engine weaves algebraic patterns\njust as the loom weaves flowers."
RECORD = {"id_str": "1843", "full_text": WORDS, "user": {"screen_name": "ada", "name": "Ada King"}}
TITLE = "On the Habits of Owls in the Southern Counties"


def paper(title=TITLE, byline="Charles Darwin and Mary Anning", ending=()):
    book = Book()
    sheet = book.title_page(title, byline)
    if ending:
        sheet.line(72, 400, "References", 12, "bold")
        sheet.lines(72, 420, ending)
    return book.data()


def nodes(site, kind):
    return [node for node in site.graph()["nodes"] if node["kind"] == kind]


def test_the_same_bytes_make_one_note_and_one_attachment(site):
    data = paper()
    site.build({"owls.pdf": data, "old/owls (1).PDF": data})
    (node,) = nodes(site, "paper")
    assert (node["source_file"], node["also_in"]) == ("owls.pdf", ["old/owls (1).PDF"])
    assert [path.name for path in (site.root / "Attachments").iterdir()] == ["owls.pdf"]


def test_the_same_tweet_in_two_formats_makes_one_note(site):
    table = f'url,text\nhttps://x.com/ada/status/1843,"{WORDS}"\n'
    site.build({"a.json": json.dumps(RECORD), "b.csv": table})
    (node,) = nodes(site, "tweet")
    assert {node["source_file"], *node["also_in"]} == {"a.json", "b.csv"}


def test_two_versions_are_linked_and_cited_as_one(site):
    entries = [
        f"[1] C. Darwin and M. Anning. {TITLE}. Ibis, 1859.",
        "[2] G. White. The Natural History of Selborne. London, 1789.",
    ]
    citing = paper("Notes on the Voles of Kent", "Alfred Wallace", entries)
    site.build({"v1.pdf": paper(), "v2.pdf": paper(ending=entries[1:]), "voles.pdf": citing})
    assert site.links("duplicate_of") == {(TITLE, "duplicate_of", TITLE)}
    links = site.graph()["links"]
    (kept,) = (link["target"] for link in links if link["relation"] == "duplicate_of")
    papers = {node["id"] for node in nodes(site, "paper")}
    cited = [k for k in links if k["relation"] == "cites" and k["target"] in papers]
    assert [(k["target"], k["confidence"]) for k in cited] == [(kept, "EXTRACTED")]


def test_a_screenshot_links_to_its_author_and_its_tweet(site):
    image = Image.new("RGB", (760, 330), "white")
    for y, text in ((20, "Ada King\n@ada"), (130, WORDS), (270, "2:44 PM · Jul 10, 2021")):
        ImageDraw.Draw(image).text((30, y), text, "black", ImageFont.load_default(30), spacing=10)
    image.save(file := io.BytesIO(), "PNG")
    site.build({"loom.png": file.getvalue(), "a.json": json.dumps(RECORD)})
    assert ("loom", "authored_by", "Ada King") in site.links()
    assert site.labels("person") == ["Ada King"]
    assert site.links("duplicate_of", detail=["confidence"]) == {
        ("loom", "duplicate_of", *site.labels("tweet"), "INFERRED")
    }
    assert site.vault.check() == ()
