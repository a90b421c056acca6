import hashlib
import os
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest
from containers import archive_part, docx, epub, members_of, pptx, read, texts, zipped

from vaultgraph.builder.workers.protocol import Job
from vaultgraph.builder.workers.worker import run
from vaultgraph.errors import OverLimit
from vaultgraph.limits import Limits

DEEP = 200_000
# Reads each file it is given, in 2 GB where the system can enforce that.
CAPPED = """
import pathlib, sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from vaultgraph.errors import OverLimit
from vaultgraph.extract import registry
from vaultgraph.limits import Limits
for path in map(pathlib.Path, sys.argv[1:]):
    data = path.read_bytes()
    try:
        registry.read(registry.choose(path.name, data[:512]), data, False, Limits())
    except OverLimit as error:
        print(path.name, error)
"""


def refusals(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    command = [sys.executable, "-c", CAPPED, *(folder / name for name in files)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert not done.stderr
    return dict(line.split(" ", 1) for line in done.stdout.splitlines())


def bomb(name, claimed):
    """A zip file whose one member is 3 GB of zeros, and claims to be the first `claimed`."""
    packer = zlib.compressobj(9, wbits=-15)
    megabyte = packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH)
    data = bytearray(zipped({name: megabyte * 3000 + packer.flush()}, zipfile.ZIP_STORED))
    for method in (8, data.rindex(b"PK\x01\x02") + 10):
        struct.pack_into("<H", data, method, zipfile.ZIP_DEFLATED)
        struct.pack_into("<I", data, method + 6, zlib.crc32(bytes(min(claimed, 100))))
        struct.pack_into("<I", data, method + 14, claimed)
    return bytes(data)


def test_zip_bombs(tmp_path):
    files = {
        "honest.docx": bomb("word/document.xml", 3 * 10**9),
        "lying.xlsx": bomb("xl/workbook.xml", 100),
        "lying.zip": bomb("data/tweets.js", 100),
    }
    found = refusals(tmp_path, files)
    assert found.keys() == files.keys()
    assert all("`unpacked_megabytes = 500`" in message for message in found.values())


def test_deep_nesting(tmp_path):
    files = {
        "a.json": "[" * DEEP,
        "a.js": "window.YTD.tweets.part0 = " + '[{"tweet":' * DEEP,
        "a.ipynb": '{"cells":' * DEEP,
        "a.zip": zipped({"data/tweets.js": archive_part("tweets.part0")[:-2] + "[" * DEEP}),
        "a.html": "<div>" * DEEP + "x",
        "bold.html": "<b>" * DEEP + "x",
        "a.svg": "<svg>" + "<g>" * DEEP,
        "a.webloc": "<plist>" + "<array>" * DEEP,
        "a.docx": docx("<w:sdt>" * DEEP),
        "a.epub": epub("<div>" * DEEP),
        "marks.md": "- " * DEEP + "x",
        "quotes.md": ">" * DEEP,
        "indents.md": "".join(f"{'  ' * level}- x\n" for level in range(1000)),
        "tags.md": "<div>" * 5000 + "x",
        "a.rst": "".join(f"{' ' * level}x\n\n" for level in range(1000)),
        "a.tex": "{" * DEEP,
    }
    found = refusals(tmp_path, files)
    assert found.keys() == files.keys()
    assert all("`nesting = 200`" in message for message in found.values())


def test_too_many_slides_or_chapters(tmp_path):
    slides = {f"ppt/slides/slide{number}.xml": "<a/>" for number in range(5001)}
    deck = zipped(members_of(pptx(("A", "", ""))) | slides)
    found = refusals(tmp_path, {"a.pptx": deck, "a.epub": epub(*["x"] * 5001)})
    assert found["a.pptx"].startswith("it has 5,001 slides, past the limit `pages = 5000`")
    assert found["a.epub"].startswith("it has 5,001 chapters, past the limit `pages = 5000`")


@pytest.mark.parametrize(
    ("name", "content", "setting", "enough"),
    [
        ("a.html", "<div>" * 220 + "x", "nesting", 250),
        ("a.md", "> " * 220 + "x", "nesting", 250),
        ("a.epub", epub("x" * 10**6), "unpacked_megabytes", 2),
        ("a.epub", epub("x", "y"), "pages", 2),
    ],
    ids=range(4),
)
def test_a_raised_limit_lets_the_file_through(name, content, setting, enough):
    with pytest.raises(OverLimit, match=setting):
        read(name, content, **{setting: enough // 2})
    assert texts(read(name, content, **{setting: enough}))


def test_what_only_looks_deep():
    assert texts(read("a.html", "<font>" * 400 + "x")) == ["x"]
    cut_lines = '{"id_str": "1", "user": {"name": "[[[\n' * 300
    assert read("a.jsonl", cut_lines + '{"id_str": "2", "text": "' + "[" * 300 + '"}').items


def test_media_do_not_count_as_text(site):
    video = {"media/clip.mp4": bytes(2 * 10**6)}
    tweets = {"data/tweets.js": archive_part("tweets.part0", {"id_str": "1", "full_text": "thaw"})}
    files = {
        "archive.zip": zipped(tweets | video, zipfile.ZIP_STORED),
        "deck.pptx": zipped(members_of(pptx(("Tides", "", ""))) | video, zipfile.ZIP_STORED),
        "essay.docx": zipped(members_of(docx(("Title", "Ebb"))) | video, zipfile.ZIP_STORED),
        "talk.mp4": b"\0\0\0\x18ftypisom" + bytes(2 * 10**6),
        "text.txt": "x" * 2 * 10**6,
    }
    site.build({"a.md": "A"})
    settings = site.root / "vaultgraph.toml"
    settings.write_text(settings.read_text().replace("megabytes = 500", "megabytes = 1"))
    failed = {f.source_file: f.reason for f in site.build(files).files if f.state != "read"}
    assert list(failed) == ["text.txt"] and "`file_megabytes = 1`" in failed["text.txt"]

    (site.folder / "later.mp4").write_bytes(later := files["talk.mp4"] + b"more")
    assert site.vault.add(site.folder / "later.mp4").notes == ("Media/later.md",)
    assert (site.raw / "later.mp4").read_bytes() == later

    settings.write_text(settings.read_text().replace("megabytes = 20000", "megabytes = 1"))
    assert sum("`media_megabytes = 1`" in str(f.reason) for f in site.build().files) == 5


def test_a_container_that_changed_since_the_scan_is_not_read(tmp_path):
    (path := tmp_path / "a.epub").write_bytes(data := epub("Ebb"))
    stamp = path.stat().st_size, path.stat().st_mtime_ns
    job = Job(str(path), hashlib.sha256(data).hexdigest(), "zip", False, Limits(), stamp)
    os.utime(path, (1, 1))
    assert run(job).state == "read"
    path.write_bytes(epub("Ebb and flood"))
    assert (run(job).reason, run(job).cacheable) == ("it changed while it was being read", False)
