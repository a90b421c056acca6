"""Draws pictures with half-block characters, which any colour terminal can show."""

from pathlib import Path

from PIL import Image, ImageOps
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

_LARGEST = (240, 240)


def load(path: Path) -> Image.Image | None:
    """Return an upright thumbnail on a white background, or None if the file cannot be read."""
    try:
        with Image.open(path) as file:
            file.draft("RGB", _LARGEST)
            image = ImageOps.exif_transpose(file).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    image.thumbnail(_LARGEST)
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def draw(image: Image.Image, columns: int, rows: int) -> list[Strip]:
    """Fit the image in `columns` by `rows`. Each cell shows two pixels, one above the other."""
    scale = min(columns / image.width, 2 * rows / image.height, 1)
    width, height = max(1, int(image.width * scale)), max(1, int(image.height * scale / 2))
    data = image.resize((width, 2 * height), Image.Resampling.LANCZOS).tobytes()
    colours = [Color.from_rgb(*data[at : at + 3]) for at in range(0, len(data), 3)]
    return [
        Strip(
            Segment("▀", Style(color=colours[at], bgcolor=colours[at + width]))
            for at in range(2 * row * width, (2 * row + 1) * width)
        )
        for row in range(height)
    ]
