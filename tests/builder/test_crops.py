import io
import re
import shutil

from figures import BLUE, RED, illustrated
from PIL import Image
from vaults import snapshot

import vaultgraph

TITLE = "On the Habits of Owls"


def crops(site):
    return sorted(path.name for path in site.root.glob("Attachments/Crops/*"))


def is_blue(path):
    return Image.open(path).getpixel((50, 50))[2] > 200


def test_crops_follow_their_paper(site):
    folder = site.root / "Attachments/Crops"
    site.build({"owls.pdf": illustrated(RED, RED).data()})
    assert crops(site) == ["owls p2-1.webp", "owls p3-1.webp"]
    assert "![[owls p2-1.webp]]\n\n> Figure 1: Pellets" in site.read(TITLE)
    assert "webp" not in str(site.vault.query("pellets roost").passages)

    before = snapshot(site.root)
    site.build()
    shutil.rmtree(site.root / ".vaultgraph")
    site.build()
    assert snapshot(site.root) == before

    (folder / "owls p3-1.webp").unlink()
    site.build()
    assert len(crops(site)) == 2

    site.build({"owls.pdf": illustrated(BLUE).data()})
    assert crops(site) == ["owls p2-1.webp"] and is_blue(folder / "owls p2-1.webp")

    (site.raw / "owls.pdf").unlink()
    site.build({"other.md": "# Larks"})
    assert crops(site) == []
    assert any(map(is_blue, site.root.glob(".trash/*.webp")))


def test_the_text_is_there_before_any_crop_is_drawn(site):
    seen = []

    def progress(stage, done, total):
        if stage.startswith("Drawing"):
            seen.append((len(list(site.root.glob("Papers/*.md"))), len(crops(site))))

    site.build({"owls.pdf": illustrated(RED).data()}, progress=progress)
    assert seen == [(1, 0), (1, 1)]


def test_namesakes_inside_the_vault_have_crops_of_their_own(site):
    site.raw = site.root / "raw"
    site.put({"a/owls.pdf": illustrated(RED).data(), "b/owls.pdf": illustrated(BLUE).data()})
    vaultgraph.build(site.raw, vault=site.root)
    assert sorted(map(is_blue, site.root.glob("Attachments/Crops/*"))) == [False, True]


def test_a_tiff_is_shown_page_by_page(site):
    first, second = (Image.new("RGB", (90, 60), colour) for colour in ("red", "blue"))
    first.save(file := io.BytesIO(), "TIFF", save_all=True, append_images=[second])
    site.build({"charts.tif": file.getvalue()}, ocr=False)
    embedded = re.findall(r"!\[\[(.+)\]\]", site.read("charts"))
    assert [is_blue(next(site.root.rglob(name))) for name in embedded] == [False, True]
    assert site.vault.check() == ()
    (site.raw / "charts.tif").unlink()
    site.build({"other.md": "# Larks"})
    assert not list(site.root.glob("Attachments/**/*.webp"))
