import io
import socket

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont

from vaultgraph.errors import Unreadable
from vaultgraph.extract import ocr
from vaultgraph.extract.image.reader import extract
from vaultgraph.extract.ocr import tesseract
from vaultgraph.extract.options import Options


def drawn(size, lines, mode="RGB", ground="white", ink="black"):
    image = Image.new(mode, size, ground)
    for x, y, text in lines:
        ImageDraw.Draw(image).text((x, y), text, fill=ink, font=ImageFont.load_default(30))
    return image


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def read(data):
    return extract(data, Options(ocr=True)).items[0]


@pytest.mark.parametrize(
    ("kind", "suffix"),
    [("JPEG", ".jpg"), ("PNG", ".png"), ("GIF", ".gif"), ("WEBP", ".webp"), ("TIFF", ".webp")],
)
def test_the_first_pass_only_checks_the_bytes(kind, suffix):
    facts = extract(saved(Image.new("RGB", (40, 20), "red"), kind), Options())
    assert (facts.attachment, facts.wants_ocr) == (suffix, True)
    assert facts.items[0].properties == {"width": 40, "height": 20}


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_cut_off_picture_fails_in_the_first_pass(kind):
    data = saved(Image.effect_noise((200, 200), 50), kind)
    with pytest.raises(Unreadable, match="cut off"):
        extract(data[: len(data) // 2], Options())


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"<html>", "not a picture")])
def test_other_bytes_fail_with_their_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        extract(data, Options())


def test_too_many_pixels_are_refused():
    with pytest.raises(Unreadable, match=r"132 million pixels.*megapixels = 120"):
        extract(saved(Image.new("1", (12000, 11000))), Options())


def test_exif_gives_the_date_and_the_way_up():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.DateTime] = "2020:02:29 10:00:00"
    image = drawn((400, 300), [(20, 20, "Tide tables")]).rotate(90, expand=True)
    item = read(saved(image, "JPEG", exif=exif))
    assert item.properties == {"width": 400, "height": 300, "date": "2020-02-29"}
    assert item.title == "Tide tables"


@pytest.mark.parametrize("ink", ["white", "black"])
def test_writing_on_a_transparent_ground(ink):
    image = drawn((400, 300), [(20, 20, "Tide tables")], "RGBA", (0, 0, 0, 0), ink)
    assert [block.text for block in read(saved(image)).text] == ["Tide tables"]


def test_a_page_photographed_upside_down():
    image = drawn((400, 300), [(20, 20, "Owls hunt at night."), (20, 200, "Larks sing at dawn.")])
    texts = [block.text for block in read(saved(image.rotate(180))).text]
    assert texts == ["Owls hunt at night.", "Larks sing at dawn."]


def test_a_picture_without_writing_has_no_text_or_title():
    item = read(saved(Image.new("RGB", (50, 50), "blue")))
    assert (item.text, item.title) == ((), "")


def test_a_tall_picture_gives_each_line_once_in_its_own_pixels():
    tops = range(45, 2000, 150)  # one lies on the seam between two strips
    lines = ocr.read_lines(drawn((700, 2100), [(20, top, f"Depth {top}") for top in tops]))
    assert [line.text for line in lines] == [f"Depth {top}" for top in tops]
    assert all(abs(line.y0 - top) < 15 for line, top in zip(lines, tops, strict=True))


@pytest.mark.parametrize("middles", [(961, 119), (959, 121)])
def test_a_line_that_two_strips_place_differently_is_kept_once(monkeypatch, middles):
    readings = iter([ocr.OcrLine("Seam", 0, y - 10, 90, y + 10)] for y in middles)
    monkeypatch.setattr(ocr, "_engine", lambda: lambda strip: next(readings))
    assert [line.text for line in ocr.read_lines(Image.new("RGB", (700, 1900)))] == ["Seam"]


@pytest.fixture
def fresh_engine():
    ocr._engine.cache_clear()
    yield
    ocr._engine.cache_clear()


def test_the_engine_loads_silently_and_offline(fresh_engine, monkeypatch, capfd):
    monkeypatch.setattr(socket, "socket", None)
    assert ocr.read_lines(drawn((400, 300), [(20, 20, "Kelp")]))[0].text == "Kelp"
    assert capfd.readouterr() == ("", "")


def test_without_an_engine_the_error_names_what_is_missing(fresh_engine, monkeypatch):
    monkeypatch.setattr(ocr, "find_spec", lambda name: None)
    monkeypatch.setenv("PATH", "")
    assert not ocr.available()
    with pytest.raises(ocr.OcrUnavailable, match="tesseract is not on PATH"):
        read(saved(Image.new("RGB", (9, 9))))


def test_tesseracts_words_become_lines_that_end_at_wide_gaps():
    words = [(0, "Barn"), (110, "owl"), (600, "12")]
    table = "header\n" + "".join(f"5\t1\t1\t1\t1\t1\t{x}\t0\t100\t40\t90\t{w}\n" for x, w in words)
    lines = tesseract.lines_of(table, zoom=2)
    assert [(line.text, line.x0, line.x1) for line in lines] == [
        ("Barn owl", 0, 105),
        ("12", 300, 350),
    ]
