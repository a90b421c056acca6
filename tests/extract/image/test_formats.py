import base64
import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from vaultgraph.extract import registry
from vaultgraph.extract.crop_request import CropRequest
from vaultgraph.limits import Limits

# A red rectangle of 96 by 64 pixels.
HEIC = base64.b64decode(
    "AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAVZtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAA"
    "AAAAAAAAACJpbG9jAAAAAERAAAEAAQAAAAABegABAAAAAAAAABwAAAAjaWluZgAAAAAAAQAAABVpbmZlAgAAAAABAABo"
    "dmMxAAAAAA5waXRtAAAAAAABAAAA1mlwcnAAAAC3aXBjbwAAAHhodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEA"
    "GEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQArQgEBA3AAAAMAkAAAAwAAAwAeoDCBBZbqSSmubgIaDAgAAAMAyAAA"
    "AwAIQGIAAQAHRAHBcrAiQAAAABNjb2xybmNseAABAA0ABoAAAAAUaXNwZQAAAAAAAABgAAAAQAAAABBwaXhpAAAAAAMI"
    "CAgAAAAXaXBtYQAAAAAAAAABAAEEgQIDBAAAACRtZGF0AAAAGCgBrxmA93yFN//4oYf+a1r/r8FeK0KzwA=="
)


def saved(kind, *frames):
    frames[0].save(file := io.BytesIO(), kind, save_all=True, append_images=frames[1:])
    return file.getvalue()


def read(data, ocr=False):
    return registry.read(registry.choose("picture.tif", data[:512]), data, ocr, Limits())


def shown(data, *pages):
    pictures = registry.render_crops("picture", data, [*map(CropRequest, pages)], Limits())
    return [Image.open(io.BytesIO(picture)) for picture in pictures]


@pytest.mark.parametrize("kind", ["WEBP", "GIF"])
def test_an_animation_is_attached_as_it_is(kind):
    facts = read(saved(kind, *(Image.new("RGB", (60, 40), c) for c in ("red", "blue"))))
    assert (facts.attachment, facts.converted) == (f".{kind.lower()}", False)
    assert facts.items[0].properties == {"width": 60, "height": 40}


def test_heic_is_converted():
    facts, (image,) = read(HEIC), shown(HEIC, 1)
    assert (facts.attachment, facts.converted) == (".webp", True)
    assert (image.format, image.size) == ("WEBP", (96, 64))
    assert image.getpixel((40, 30)) == pytest.approx((255, 0, 0), abs=12)


def test_each_page_of_a_tiff_is_read_and_shown():
    pages = [Image.new("RGB", (width, 120), "white") for width in (500, 600)]
    for page, words in zip(pages, ("Tide tables", "Harbour dues"), strict=True):
        ImageDraw.Draw(page).text((20, 30), words, "black", ImageFont.load_default(40))
    data = saved("TIFF", *pages)
    assert [(b.kind, b.place, b.text) for b in read(data, ocr=True).items[0].text] == [
        ("prose", "p1", "Tide tables"),
        ("crop", "p2", ""),
        ("prose", "p2", "Harbour dues"),
    ]
    assert [image.width for image in shown(data, 1, 2)] == [500, 600]
