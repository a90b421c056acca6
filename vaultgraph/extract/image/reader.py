"""Extracts a picture's size, date and text."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from vaultgraph.extract import ocr
from vaultgraph.extract.crop_request import CropRequest
from vaultgraph.extract.image.layout import passages_of
from vaultgraph.extract.image.text_and_title import blocks_of, title_of
from vaultgraph.extract.options import Options
from vaultgraph.facts import Block, Facts, Item, Value
from vaultgraph.limits import Limits

_NOT_IN_OBSIDIAN = (".heic", ".tiff")


def extract(data: bytes, options: Options) -> Facts:
    from vaultgraph.extract.image.pixels import load, opaque

    picture = load(data, options.ocr, options.limits)
    properties: dict[str, Value] = {"width": picture.width, "height": picture.height}
    if picture.date:
        properties["date"] = picture.date
    passages = passages_of(ocr.read_lines(opaque(picture.image)) if options.ocr else [])
    text = list(blocks_of(passages))
    if picture.pages > 1:
        properties["pages"] = picture.pages
        text = [structs.replace(block, place="p1") for block in text]
    for page in range(2, picture.pages + 1):
        text.append(Block("crop", "", f"p{page}"))
        if options.ocr:
            lines = ocr.read_lines(opaque(load(data, True, options.limits, page).image))
            text += (
                structs.replace(block, place=f"p{page}") for block in blocks_of(passages_of(lines))
            )
    item = Item("image", title=title_of(passages), properties=properties, text=tuple(text))
    converted = picture.suffix in _NOT_IN_OBSIDIAN
    suffix = ".webp" if converted else picture.suffix
    return Facts((item,), wants_ocr=not options.ocr, attachment=suffix, converted=converted)


def render_crops(data: bytes, crops: Sequence[CropRequest], limits: Limits) -> Iterator[bytes]:
    """Convert whole pages of the picture to a format that Obsidian shows."""
    from vaultgraph.extract.image.pixels import for_screen

    return (for_screen(data, limits, crop.page) for crop in crops)
