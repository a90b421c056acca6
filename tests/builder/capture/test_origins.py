import io
import shutil
from datetime import date

from figures import RED, illustrated
from vaults import snapshot

from vaultgraph.api.add import add

TITLE = "On the Habits of Owls"


def test_the_origin_outlasts_the_vault_a_move_and_marks(site, public, web):
    book = illustrated(RED)
    url = public.serve("/owls.pdf", book.data())
    days = {date.today().isoformat()}
    added = add(url, vault=site.root, folder=site.raw, contributor="Gilbert White", web=web)
    days.add(date.today().isoformat())  # midnight may have passed
    assert [file.state for file in added.build.files] == ["read"]

    def is_told():
        found = site.properties(TITLE)
        told = (found["origin"], found["url"], str(found["captured"]), found["contributor"])
        return told in {(url, url, day, "Gilbert White") for day in days}

    assert is_told()
    before = snapshot(site.root)
    site.build()
    assert snapshot(site.root) == before

    shutil.rmtree(site.root)
    (site.raw / "owls.pdf").rename(site.raw / "moved.pdf")
    site.build()
    assert is_told()

    (site.raw / "moved.pdf").unlink()
    book.document[0].add_text_annot((50, 50), "Read again")
    site.build({"owls.pdf": book.data()})
    assert is_told() and "Read again" in site.read(TITLE)


def test_an_author_is_linked_and_a_damaged_line_is_passed_over(site):
    site.build({"a.md": "# Larks", ".vaultgraph-origins.jsonl": '{"path": "cut'})
    site.vault.add(io.BytesIO(b"# Tides\n\nHigh at noon."), author="Mary Somerville")
    assert ("Tides", "authored_by", "Mary Somerville") in site.links()
    assert site.properties("Tides")["origin"] == "standard input"
