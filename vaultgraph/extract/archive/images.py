"""Finds and draws the pictures in a zip container. A crop's area is its member's number."""

import io
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from vaultgraph.errors import Unreadable
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.extract.crop_request import CropRequest
from vaultgraph.extract.html.inline import BLOCK_TAGS
from vaultgraph.extract.html.tree import PICTURE, Element
from vaultgraph.facts import Block
from vaultgraph.limits import Limits

# Smaller ones are icons, bullets, rules and symbols in a line of text.
_LEAST_SIDE = 40
_LEAST_PIXELS = 100 * 100
# A picture cannot go inside these elements, so it is shown after them.
_UNBROKEN = frozenset({"p", "pre", "table", "h1", "h2", "h3", "h4", "h5", "h6"})


class ArchiveImages:
    def __init__(self, archive: ZipArchive) -> None:
        self._archive = archive
        self._unseen = {name: number for number, name in enumerate(archive.names)}

    def crop(self, name: str) -> Block | None:
        """Return a member's crop block. None for an icon, an unknown format or a repeat."""
        if (number := self._unseen.pop(name, None)) is None:
            return None
        from vaultgraph.extract.image.pixels import size_of  # imports Pillow

        try:
            width, height = size_of(self._archive.head(name))
        except Unreadable:
            return None
        is_icon = min(width, height) < _LEAST_SIDE or width * height < _LEAST_PIXELS
        return None if is_icon else Block("crop", "", area=(number,))

    def insert_into(self, root: Element, member_at: Callable[[str], str]) -> None:
        """Insert a PICTURE element for each image worth showing. The others keep their alt text."""
        from lxml import etree

        etree.strip_tags(root, PICTURE)  # the document itself must not supply this tag
        for image in list(root.iter("img", "image")):
            address = image.get("src") or image.get("xlink:href") or image.get("href") or ""
            if crop := self.crop(member_at(address)):
                alt, number = image.attrib.pop("alt", ""), str(crop.area[0])
                before = _insertion_point(image)
                for after in before.itersiblings():  # several in a paragraph keep their order
                    if after.tag != PICTURE or (before.tail or "").strip():
                        break
                    before = after
                picture = root.makeelement(PICTURE, {"member": number})
                picture.set("alt", "".join(filter(str.isprintable, " ".join(alt.split()))))
                picture.tail, before.tail = before.tail, None
                before.addnext(picture)


def _insertion_point(image: Element) -> Element:
    """Return the element after which the picture goes: the image or one of its ancestors."""
    holder = image
    for outer in image.iterancestors():
        is_inline = outer is holder.getparent() and outer.tag not in BLOCK_TAGS
        if outer.tag in _UNBROKEN or (is_inline and outer.tag != "html"):
            holder = outer
    return holder


def render_crops(file: BinaryIO, crops: Sequence[CropRequest], limits: Limits) -> Iterator[bytes]:
    from vaultgraph.extract.image.pixels import for_screen

    archive = ZipArchive(file, limits)
    names = list(archive.names)
    for crop in crops:
        try:
            yield for_screen(archive.read_alone(names[crop.area[0]]), limits)
        except Unreadable as error:  # the note already embeds it, and the others may be fine
            yield _notice(f"Not shown: {error}")


def _notice(words: str) -> bytes:
    import textwrap

    from PIL import Image, ImageDraw

    image = Image.new("RGB", (640, 100), "#eeeeee")
    ImageDraw.Draw(image).text((16, 16), textwrap.fill(words, 70), "black", font_size=16)
    image.save(file := io.BytesIO(), "WEBP")
    return file.getvalue()
