"""Small inputs that broke other tools, each taken from raw files to the vault."""

import json
import os
import re
import unicodedata

import pymupdf
import pytest
from papers import picture
from vaults import snapshot

from vaultgraph import AmbiguousName


def found(site, question):
    return [passage.label for passage in site.vault.query(question).passages]


def everything(site):
    files = [path for path in site.root.rglob("*") if path.is_file()]
    return b"".join(os.fsencode(path) + path.read_bytes() for path in files)


def test_secrets_name(site):
    site.put(
        {
            "secrets.md": "# Secrets of good bread\nUse a wet dough.",
            ".env": "API_KEY=fake-0000-1111",
        }
    )
    done = site.run(site.raw)
    assert site.labels() == ["Secrets of good bread"]
    assert re.search(r"Skipped: \.env: \w", done.stderr)
    assert b"fake-0000-1111" not in everything(site) + (done.stdout + done.stderr).encode()


def test_folder_named_build(site):
    site.put(
        {"build/shed.md": "# Shed plan", "target/goals.md": "# Goals", "node_modules/a/b.js": "1"}
    )
    done = site.run(site.raw)
    assert site.labels() == ["Goals", "Shed plan"]
    assert "node_modules/" in done.stderr


def test_utf16_note(site):
    site.build({"trip.txt": b"\xff\xfe" + "Café in Zürich".encode("utf-16-le")})
    assert found(site, "Zürich") == found(site, "zurich") == ["trip"]
    assert not {"\0", "\ufffd"} & set(site.read("trip"))


def test_pdf_ligature(site):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        writer = pymupdf.TextWriter(page.rect)
        writer.append((72, 100), "E\ufb03cient work\ufb02ow", pymupdf.Font("cjk"))
        writer.write_text(page)
        assert "\ufb02" in page.get_text()
        pdf.subset_fonts()
        site.build({"a.pdf": pdf.tobytes()})
    assert "Efficient workflow" in site.read("a.pdf")
    assert site.vault.query("workflow").passages[0].source_file == "a.pdf"


def test_pdf_two_columns(site):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        for y, row in ((100, ("Owls hunt", "Larks sing")), (114, ("at night.", "at dawn."))):
            page.insert_text((72, y), row[0])
            page.insert_text((320, y), row[1])
        page.insert_text((295, 800), "1")
        site.build({"a.pdf": pdf.tobytes()})
    assert re.search(
        r"Owls hunt at night\..*Larks sing at dawn\.", " ".join(site.read("a.pdf").split())
    )


def test_pictures_and_a_scanned_page(site):
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 100), "Tide tables")
        pdf.new_page().insert_image((0, 0, 595, 842), stream=picture("grey"))
        files = {"a.pdf": pdf.tobytes(), "shot.png": picture("green", format="JPEG")}
    files |= {"a/pasted.png": picture("red"), "b/pasted.png": picture("blue")}
    files |= {"a/n.md": "![](pasted.png)", "b/m.md": "![](pasted.png)\n"}
    files |= {"IMG_0001.png": picture(text="Ferns of the northern coast")}
    done = site.put(files).run(site.raw)

    assert "Tide tables" in site.read("a.pdf")
    assert "page 2 gave no text" in done.stderr and "page 2 gave no text" in site.read("a.pdf")
    assert "![[shot.jpg]]" in site.read("shot.png")
    assert site.note("IMG_0001.png").name == "Ferns of the northern coast.md"
    for note, image in (("a/n.md", "a/pasted.png"), ("b/m.md", "b/pasted.png")):
        assert [it.node.source_file for it in site.vault.explain(note).outgoing] == [image]
        for name in (note, image):
            embedded = re.search(r"^!\[\[(.+?)\]\]", site.read(name), re.MULTILINE)[1]
            assert (site.root / "Attachments" / embedded).read_bytes() == files[image]

    # Without OCR, and with no cache either, nothing that OCR gave is taken away.
    before = {path: data for path, data in snapshot(site.root).items() if "/" in path}
    for file in (site.root / ".vaultgraph").glob("*.sqlite"):
        file.unlink()
    site.build(ocr=False)
    assert {path: data for path, data in snapshot(site.root).items() if "/" in path} == before


@pytest.mark.parametrize(
    ("parts", "count"),
    [
        ({"tweets.js": "tweets.part0", "tweets-part1.js": "tweets.part1"}, 2),
        ({"tweet.js": "tweet.part0"}, 1),
    ],
)
def test_tweet_archive_parts(site, parts, count):
    tweets = [
        {"id_str": "11", "full_text": "first frost"},
        {"id_str": "12", "full_text": "first thaw"},
    ]
    for (name, prefix), tweet in zip(parts.items(), tweets, strict=False):
        site.put({f"data/{name}": f"window.YTD.{prefix} = {json.dumps([{'tweet': tweet}])}"})
    assert site.build().kinds == {"tweet": count}


@pytest.mark.parametrize("gap", [{}, {"expanded_url": None}])
def test_tweet_link_gaps(site, gap):
    urls = [
        {"url": "short.example/a1", "expanded_url": "long.example/moss"},
        {"url": "short.example/b2", **gap},
    ]
    tweet = {
        "id_str": "11",
        "full_text": "see short.example/a1 and short.example/b2",
        "entities": {"urls": urls},
    }
    site.build({"data/tweets.js": f"window.YTD.tweets.part0 = {json.dumps([{'tweet': tweet}])}"})
    assert "see long.example/moss and short.example/b2" in site.read("tweet:11")


def test_mutual_links(site):
    site.build({"a.md": "See [[b]]", "b.md": "Back to [[a]]"})
    assert site.links() == {("a", "links_to", "b"), ("b", "links_to", "a")}
    assert site.properties("a")["links_to_extracted"] == ["[[b]]"]
    assert site.properties("b")["links_to_extracted"] == ["[[a]]"]
    assert len(json.loads((site.root / "graph.json").read_bytes())["links"]) == 2


def test_link_in_code_span(site):
    site.build({"a.md": "Type `[[b]]` to link, as in [[c]].", "b.md": "B", "c.md": "C"})
    assert site.links() == {("a", "links_to", "c")}


def test_link_across_folders(site):
    site.build({"hub.md": "# Hub", "log/2031/day.md": "Back to [[hub]]"})
    assert site.links() == {("day", "links_to", "Hub")}
    assert site.labels() == ["Hub", "day"]


def test_bom_frontmatter(site):
    site.build({"n.md": "\ufeff---\r\ntitle: Kelp\r\ntags: [sea]\r\n---\r\nBody"})
    assert site.properties("Kelp")["title"] == "Kelp" and "sea" in site.properties("Kelp")["tags"]
    assert site.read("Kelp").split("\n").count("---") == 2
    assert re.findall(r"^#+ (.*)", site.read("Kelp"), re.MULTILINE) == ["Text"]


def test_broken_yaml(site):
    site.put({"bad.md": "---\ntitle: Plan: phase two\n---\nSee [[ok]]", "ok.md": "# Ok"})
    done = site.run(site.raw)
    assert done.returncode == 0 and "bad.md" in done.stderr
    assert [it.node.label for it in site.vault.explain("bad.md").outgoing] == ["Ok"]

    site.edit("Ok", "added:", "topic: Plan: phase two\nadded:")
    broken = site.note("Ok").read_bytes()
    done = site.put({"ok.md": "# Ok\nChanged"}).run("update")
    assert done.returncode == 0 and "Documents/Ok.md" in done.stderr
    assert site.note("Ok").read_bytes() == broken and len(site.labels()) == 2


def test_decorator_not_call(site):
    site.build(
        {
            "api.py": 'from webkit import app\n@app.post("/x")\ndef create(): pass',
            "blog.py": "def post(): pass",
        }
    )
    assert {link for link in site.links() if link[2] == "post"} == {("blog.py", "contains", "post")}


def test_dotted_import(site):
    site.build(
        {
            "b/__init__.py": "",
            "b/util.py": "def helper(): pass",
            "a.py": "import b.util\ndef run(): b.util.helper()",
        }
    )
    assert site.links("calls", detail=["confidence"]) == {("run", "calls", "helper", "EXTRACTED")}
    assert "run" in site.run("affected", "helper()").stdout


def test_same_name_files(site):
    site.build({"x/app/cli.py": "def main(): pass", "y/app/cli.py": "def main(): pass"})
    assert site.labels() == ["cli.py", "cli.py", "main", "main"]
    assert len({path.name.casefold() for path in (site.root / "Code").rglob("*.md")}) == 4
    done = site.run("explain", "main")
    assert done.returncode == 3 and not done.stdout
    assert "x/app/cli.py::main" in done.stderr and "y/app/cli.py::main" in done.stderr
    assert site.vault.node("Y/app/cli.py::MAIN()").source_file == "y/app/cli.py"
    with pytest.raises(AmbiguousName):
        site.vault.node("cli.py::main")


def test_docstring_password(site):
    site.build(
        {"db.py": 'def connect():\n    """Log in with password=Tr0ub-fake-77 on staging."""'}
    )
    assert "on staging" in site.read("connect")
    assert b"Tr0ub-fake-77" not in everything(site)


def test_reserved_name(site):
    site.build({"CON.md": "Conference list", "aux.py": "def nul(): pass", "com1/x.py": ""})
    assert site.labels() == ["CON", "aux.py", "nul", "x.py"]
    stems = {path.name.split(".")[0].strip().upper() for path in site.root.rglob("*")}
    assert not stems & {"CON", "AUX", "NUL", "COM1"}


def test_case_and_nfd_twins(site):
    names = ["a/Caf\u00e9", "b/Cafe\u0301", "c/Fern", "d/fern"]
    site.put({f"{name}.md": f"Body {name}" for name in names})
    site.build({"all.md": " ".join(f"[[{name}]]" for name in names)})
    stems = [
        unicodedata.normalize("NFC", p.stem).casefold() for p in (site.root / "Documents").iterdir()
    ]
    assert len(set(stems)) == 5
    linked = {link[2:-2].casefold() for link in site.properties("all")["links_to_extracted"]}
    assert linked == set(stems) - {"all"}


@pytest.mark.parametrize(
    "title", ['C# tips: "why?" [v2] ^ a/b...', 'C# tips | "why?" [v2] ^ a/b...']
)
def test_title_punctuation(site, title):
    site.build({"t.md": f"# {title}\nBody", "other.md": "See [[t]]"})
    stem = site.note("t.md").stem
    assert not set(stem) & set('#^[]:"?/\\*<>|') and stem[-1] not in ". "
    assert site.properties("t.md")["title"] == title
    assert site.properties("other")["links_to_extracted"] == [f"[[{stem}]]"]


def test_long_title(site):
    site.build({f"{end}.md": f"# {'界' * 120}{end}" for end in "AB"})
    for end in "AB":
        assert site.properties(f"{end}.md")["title"] == "界" * 120 + end
        assert len(site.note(f"{end}.md").name.encode()) <= 143
    assert site.note("A.md") != site.note("B.md")


def test_existing_vault(site):
    own = {"Fern.md": b"My own fern", ".obsidian/graph.json": b'{"search": "mine"}'}
    (site.root / ".obsidian").mkdir(parents=True)
    for name, data in own.items():
        (site.root / name).write_bytes(data)
    site.build({"Fern.md": "# Fern", "walk.md": "Saw a [[Fern]]"})
    assert all((site.root / name).read_bytes() == data for name, data in own.items())
    assert (site.root / "vaultgraph/Documents/Fern (notes).md").exists()
    assert site.properties("walk")["links_to_extracted"] == ["[[Fern (notes)]]"]
    assert sorted(path.name for path in site.root.iterdir()) == [
        ".obsidian",
        "Fern.md",
        "vaultgraph",
    ]


def test_removed_things(site):
    site.build({"m.py": "def keep(): pass\ndef drop(): pass", "old.md": "# Old"})
    (site.raw / "old.md").unlink()
    site.put({"m.py": "def keep(): pass"}).vault.update()
    assert site.labels() == ["keep", "m.py"] and site.links() == {("m.py", "contains", "keep")}
    assert {"drop.md", "Old.md"} <= {path.name for path in (site.root / ".trash").iterdir()}
    site.put({".vaultgraphignore": "m.py"}).vault.update()
    assert site.labels() == []


def test_update_no_change(site):
    for group in ("abc", "def"):
        site.put({f"{name}.md": " ".join(f"[[{n}]]" for n in group if n != name) for name in group})
    site.build()
    before = snapshot(site.root)
    for seed in ("1", "2"):
        (site.root / ".vaultgraph/cache.sqlite").unlink()  # or the update would have nothing to do
        assert site.run("update", env=os.environ | {"PYTHONHASHSEED": seed}).returncode == 0
        assert snapshot(site.root) == before
