"""Decodes a picture to upright, opaque pixels."""

import io
import math
import re
import struct
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from importlib import import_module

from PIL import ExifTags, Image, ImageChops, ImageFile, ImageFilter, UnidentifiedImageError

from vaultgraph.errors import OverLimit, Unreadable
from vaultgraph.limits import Limits

# Pillow knows more, but hands some of them, such as EPS, to other programs.
_SUFFIXES = {
    "PNG": ".png",
    "JPEG": ".jpg",
    "GIF": ".gif",
    "WEBP": ".webp",
    "BMP": ".bmp",
    "TIFF": ".tiff",
    "AVIF": ".avif",
    "HEIF": ".heic",
}
_DEFAULT_LIMITS = Limits()
_READING_PIXELS = 24_000_000
_LEAST_WIDTH = 700
_SHOWN_PIXELS = 4_000_000
_LONGEST_SIDE = 16_000  # WebP holds little more
# What makes each EXIF orientation upright.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)
_DAMAGE = (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError)
_NO_PICTURE = "it is not a picture, or its header is damaged"
_BAND = 512  # rows that are converted at a time


@dataclass(frozen=True, slots=True)
class Picture:
    image: Image.Image  # upright, and perhaps smaller than `width` by `height`
    suffix: str
    width: int
    height: int
    date: str
    pages: int


def load(
    data: bytes, for_reading: bool, limits: Limits = _DEFAULT_LIMITS, page: int = 1
) -> Picture:
    """Decode all of a page, since a file that was cut off shows it only at the end."""
    if not data:
        raise Unreadable("it is empty")
    # `open` can decode before our size check, so set Pillow's limit, which refuses at twice this.
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, limits.megapixels * 1_000_000
    try:
        with warnings.catch_warnings(action="ignore"):
            return _decode(data, for_reading, limits, page)
    except UnidentifiedImageError as error:
        raise Unreadable(_NO_PICTURE) from error
    except Image.DecompressionBombError as error:
        finding = f"it has more than {2 * limits.megapixels:,} million pixels"
        raise OverLimit(limits.refusal("megapixels", finding)) from error
    except _DAMAGE as error:
        raise Unreadable(f"the picture is damaged or cut off ({error})") from error
    finally:
        Image.MAX_IMAGE_PIXELS = usual


def size_of(head: bytes) -> tuple[int, int]:
    """Return the width and height, from the start of a file."""
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None  # `load` checks the limit
    try:
        with warnings.catch_warnings(action="ignore"):
            return _opened(head).size
    except _DAMAGE as error:
        raise Unreadable(_NO_PICTURE) from error
    finally:
        Image.MAX_IMAGE_PIXELS = usual


def for_screen(data: bytes, limits: Limits, page: int = 1) -> bytes:
    """Return a page as WebP for Obsidian: upright, scaled down and without metadata."""
    image = opaque(load(data, True, limits, page).image)
    width, height = image.size
    scale = min(math.sqrt(_SHOWN_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    image.thumbnail((math.ceil(width * scale), math.ceil(height * scale)))
    image.save(file := io.BytesIO(), "WEBP", quality=80, method=2)
    return file.getvalue()


def opaque(image: Image.Image) -> Image.Image:
    """Convert to RGB, with transparent parts on a background that contrasts with the rest."""
    if image.mode.startswith(("I", "F")):  # 16 bits or more, which `convert` would clip
        image = image.convert("F")
        brightest = max(_maximum(image), 1e-6)
        image = image.point(lambda value: value * (255 / brightest))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    flat = Image.new("RGB", image.size, _background(image))
    flat.paste(image, mask=image)
    return flat


def _maximum(image: Image.Image) -> float:
    highest = image.getextrema()[1]
    return highest[1] if isinstance(highest, tuple) else highest


def _background(image: Image.Image) -> str:
    """Return black if the pixels next to transparent ones are light, and else white."""
    size = (min(image.width, 1500), min(image.height, 1500))
    sample = image.resize(size, Image.Resampling.NEAREST)
    shown = sample.getchannel("A").point(lambda alpha: 255 * (alpha > 127))
    rim = ImageChops.subtract(shown, shown.filter(ImageFilter.MinFilter(3)))
    shades = sample.convert("L").histogram(rim)
    light, dark = sum(shades[190:]), sum(shades[:110])
    return "black" if light > 2 * dark else "white"


def _opened(data: bytes) -> ImageFile.ImageFile:
    if data[4:8] == b"ftyp":
        import_module("pillow_heif").register_heif_opener(thumbnails=False)
    Image.init()
    return Image.open(io.BytesIO(data), formats=[name for name in _SUFFIXES if name in Image.OPEN])


def _decode(data: bytes, for_reading: bool, limits: Limits, page: int) -> Picture:
    file = _opened(data)
    suffix = _SUFFIXES.get(file.format or "", ".jpg")  # a camera's JPEG may open as "MPO"
    pages = _seek_page(file, page, limits) if file.format == "TIFF" else 1
    width, height = file.size
    _check_size(file, limits)
    shrink = _shrink_factor(width, height) if for_reading else 8
    file.draft(None, (max(1, width // shrink), max(1, height // shrink)))  # JPEG only
    decoded_width = file.width
    orientation, taken = _exif(file)
    file.load()
    image: Image.Image = file
    if for_reading:
        image = _reduced(image, round(shrink * decoded_width / width))
        if file.format != "TIFF" and orientation in _TURNS:  # Pillow turns a TIFF as it loads
            image = image.transpose(_TURNS[orientation])
    if file.format == "TIFF":
        width, height = file.size
    elif orientation in _SIDEWAYS:
        width, height = height, width
    return Picture(image, suffix, width, height, taken, pages)


def _check_size(file: Image.Image, limits: Limits) -> None:
    millions = file.width * file.height / 1e6
    limits.check("megapixels", millions, f"it has {math.ceil(millions):,} million pixels")


def _seek_page(file: Image.Image, page: int, limits: Limits) -> int:
    """Seek to the page. For page 1, count the pages and return their number."""
    pages = page
    with suppress(EOFError):
        while page == 1:  # one by one, since a TIFF does not say how many it has
            _check_size(file, limits)
            file.seek(pages)
            pages += 1
            limits.check("pages", pages, f"it has more than {limits.pages:,} pages")
    file.seek(page - 1)
    return pages


def _shrink_factor(width: int, height: int) -> int:
    factor = math.ceil(math.sqrt(width * height / _READING_PIXELS))
    # A long screenshot has many pixels, but small print.
    return max(1, min(factor, width // _LEAST_WIDTH))


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Shrink the image in bands, since converting all of it at once would double the memory."""
    if factor <= 1:
        return image
    mode = "F" if image.mode.startswith(("I", "F")) else "RGBA"
    small = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, small.height, _BAND):
        box = (0, top * factor, image.width, min(image.height, (top + _BAND) * factor))
        small.paste(image.crop(box).convert(mode).reduce(factor), (0, top))
    return small


def _exif(image: Image.Image) -> tuple[int, str]:
    """Return the orientation and the date taken. Broken metadata is ignored."""
    orientation, taken = 1, ""
    with suppress(ValueError, TypeError, SyntaxError, struct.error):
        exif = image.getexif()
        orientation = int(exif.get(ExifTags.Base.Orientation, 1))
        original = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
        written = str(original or exif.get(ExifTags.Base.DateTime))
        if match := re.match(r"(\d{4})\D(\d\d)\D(\d\d)", written):
            taken = date(*map(int, match.groups())).isoformat()
    return orientation, taken
