import io
import json
from pathlib import Path

import pytest
from pdf_pages import FILLER, Book
from vaults import run

from vaultgraph.api.add import add
from vaultgraph.builder.capture.addresses import from_address
from vaultgraph.errors import VaultgraphError
from vaultgraph.limits import Limits


@pytest.fixture
def capture(site, web):
    return lambda what, **more: add(what, vault=site.root, folder=site.raw, web=web, **more)


def saved(site):
    return sorted(path.name for path in site.raw.iterdir() if path.name[0] != ".")


def test_an_arxiv_paper_is_saved_once_and_unchanged(site, public, capture):
    book = Book()
    book.title_page()
    public.serve("/pdf/2101.00001", data := book.data())
    first, again = capture("2101.00001"), capture("arXiv:2101.00001")
    assert (first.is_new, again.is_new, saved(site)) == (True, False, ["2101.00001.pdf"])
    assert first.file.read_bytes() == data
    assert first.notes == again.notes == ("Papers/On the Habits of Owls.md",)


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("https://arxiv.org/abs/2101.00001v2?context=cs", "2101.00001v2"),
        ("arxiv.org/pdf/2101.00001.pdf", "2101.00001"),
        ("hep-th/9901001", "hep-th/9901001"),
    ],
)
def test_spellings_of_an_arxiv_paper(public, web, written, number):
    public.serve(f"/pdf/{number}", b"%PDF-1.4")
    assert from_address(written, web, Limits()).origin == f"https://arxiv.org/abs/{number}"


def test_a_tweet_comes_by_oembed(site, public, capture):
    html = (
        '<blockquote><p>Looms &amp; engines<br>weave alike</p>&mdash; Ada King (@ada) <a href="#">'
        "July 10, 2009</a></blockquote>"
    )
    embed = {"html": html, "author_name": "Ada King", "author_url": "https://twitter.com/ada"}
    public.serve("/oembed", json.dumps(embed).encode())
    capture("https://x.com/i/status/1843?s=20")
    title = "@ada 2009-07-10 Looms & engines weave alike"
    assert site.links() == {(title, "authored_by", "Ada King")}
    assert "status%2F1843" in public.asked[0]


def test_a_page_keeps_its_charset_and_its_address(site, public, capture):
    page = f'<html><title>Совы</title><p>Совы спят. {FILLER} <a href="more">More</a> follows.</p>'
    kind = "text/html; charset=koi8-r"
    added = capture(public.serve("/birds/owls.php", page.encode("koi8-r"), Content_Type=kind))
    assert added.file.name == "Совы.html"
    assert "Совы спят" in site.read("Совы") and f"{public.url}/birds/more" in site.read("Совы")


@pytest.mark.parametrize(
    ("name", "expected"),
    [("../../.hidden.exe", "hidden.pdf"), ("..\\\\CON.pdf", "CON_.pdf"), ("a:b*.pdf", "a b.pdf")],
)
def test_a_server_does_not_choose_the_folder_or_the_suffix(site, public, capture, name, expected):
    header = f'attachment; filename="{name}"'
    added = capture(public.serve("/get", b"%PDF-1.4", Content_Disposition=header))
    assert added.file == site.raw / expected
    assert added.status.state == "failed"


def test_nothing_is_overwritten(site, capture):
    site.put({"tides.MD": "# Mine"})
    capture(io.BytesIO(b"# Tides\n\nHigh at noon."))
    assert saved(site) == ["Tides (2).md", "tides.MD"]
    assert (site.raw / "tides.MD").read_text() == "# Mine"


def test_what_is_refused_leaves_nothing_behind(site, public, capture):
    public.serve("/pdf/2101.00001", b"<html>Try later</html>")
    public.serve("/oembed", b"[]")
    (site.folder / ".env").write_text("A=b")
    for what, cause in {
        "2101.00001": "no PDF",
        "https://x.com/ada/status/1": "holds no tweet",
        public.serve("/setup.exe", b"MZ\0\0"): "does not read .exe",
        public.url.replace("http", "ftp"): "only http and https",
        public.url.replace("//", "//me:word@"): "cannot add http://127.*password",
        site.folder / ".env": "keys or passwords",
        site.folder / "gone.pdf": "no file",
        site.raw: "folder",
        io.BytesIO(b" \n"): "empty",
    }.items():
        with pytest.raises(VaultgraphError, match=cause):
            capture(what)
    assert not site.root.exists() and not list(site.raw.iterdir())


def test_the_command_starts_a_vault_and_then_finds_its_source_folder(tmp_path):
    done = run("add", "-", cwd=tmp_path, input="High tide at noon\n")
    assert done.returncode == 0 and "Note: Documents/High tide at noon.md" in done.stdout
    (tmp_path / "Larks.txt").write_text("Larks sing at dawn.")
    done = run("add", tmp_path / "Larks.txt", "--json", cwd=tmp_path / "vault")
    assert Path(json.loads(done.stdout)["file"]) == tmp_path / "raw/Larks.txt"
    assert run("add", "gone.txt", cwd=tmp_path).returncode == 1


def test_a_missing_source_folder_is_not_made_anew(site):
    site.build({"a.md": "# Owls"})
    site.raw.rename(site.folder / "unplugged")
    with pytest.raises(VaultgraphError, match="is missing"):
        site.vault.add(io.BytesIO(b"Larks"))
