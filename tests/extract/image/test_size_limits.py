import io
import struct
import zlib

import pymupdf
import pytest
from PIL import Image

from vaultgraph.errors import OverLimit
from vaultgraph.extract import registry
from vaultgraph.limits import Limits


def saved(kind, *sizes):
    first, *rest = (Image.new("L", size) for size in sizes)
    first.save(file := io.BytesIO(), kind, save_all=bool(rest), append_images=rest)
    return file.getvalue()


def book(pages):
    document = pymupdf.open()
    for number in range(pages):
        document.new_page().insert_text((72, 300), f"The tide came in {number} times that year.")
    return document.tobytes()


def test_a_pdf_past_the_limit_on_pages():
    with pytest.raises(OverLimit, match="it has 4 pages, past the limit `pages = 3`"):
        registry.read("pdf", book(4), False, Limits(pages=3))
    assert registry.read("pdf", book(3), False, Limits(pages=3)).items[0].properties["pages"] == 3


def test_a_tiff_past_the_limit_on_pages():
    with pytest.raises(OverLimit, match="`pages = 3`"):
        registry.read("picture", saved("TIFF", *[(8, 8)] * 4), False, Limits(pages=3))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP"])
def test_a_picture_past_the_limit_on_pixels(kind):
    data = saved(kind, (1200, 1000))
    with pytest.raises(OverLimit, match="`megapixels = 1`"):
        registry.read("picture", data, False, Limits(megapixels=1))
    assert registry.read("picture", data, False, Limits(megapixels=2)).items


def test_a_later_page_of_a_tiff_is_checked_before_any_is_read():
    with pytest.raises(OverLimit, match="`megapixels = 1`"):
        registry.read("picture", saved("TIFF", (8, 8), (1200, 1000)), False, Limits(megapixels=1))


def test_the_header_alone_gets_a_huge_picture_refused():
    data = saved("PNG", (8, 8))
    header = b"IHDR" + struct.pack(">II", 90_000, 90_000) + data[24:29]
    data = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    with pytest.raises(OverLimit, match="`megapixels = 120`"):
        registry.read("picture", data, False, Limits())
