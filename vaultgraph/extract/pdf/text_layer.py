"""Reads the lines of a page's text layer, with their positions and fonts."""

import re
from collections import Counter
from functools import lru_cache

import pymupdf
from pymupdf import mupdf

from vaultgraph.extract.pdf import glyphs
from vaultgraph.extract.pdf.hidden_text import normalized_lines
from vaultgraph.extract.pdf.layout import SEPARATOR, Line, PdfPage, Raw

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_CID_FOR_UNKNOWN_UNICODE
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|bx|cmb\d|[.-]BI?(?:\+|$)|T[BZ]I?$", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|(?:cm|sf)(?:bx)?ti|[.-]B?It?(?:\+|$)", re.IGNORECASE)
_MONO = re.compile(
    r"mono(?!type)|courier|consol|typewriter|(?:cm|sf|tx|t1x)s?[il]?tt|nimbusmon", re.IGNORECASE
)
_MATHS = re.compile(
    r"math|symbol|cm(?:mi|b?sy|ex)|ms[ab]m|eu[fsr]m|rsfs|[tp]x(?:mi|sy|ex)|mt(?:mi|sy|ex)|advp4c4e",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"cmex|extension|[tpm][xt]ex", re.IGNORECASE)
_BIG_OPERATORS = dict.fromkeys(range(33, 256)) | str.maketrans("PXQYRZpqrs", "∑∑∏∏∫∫√√√√")
_NOT_PLAIN = bytes(code for code in range(256) if not bytes([code]).isalnum())
_UPRIGHT = (1, 0)
_TURNS = {(0, -1): 90, (-1, 0): 180, (0, 1): 270}


def read_page(text: pymupdf.TextPage, number: int) -> PdfPage:
    # True heights double the cost, and matter only for lines that are not upright.
    content, raws = _extracted(text, true_heights=False)
    direction = _UPRIGHT
    if any(raw["dir"] != _UPRIGHT for raw in raws):
        content, raws = _extracted(text, true_heights=True)
        direction = _main_direction(raws)
    width, height = content["width"], content["height"]
    page = PdfPage(number, *((width, height) if direction[0] else (height, width)))
    page.turn = _TURNS.get(direction, 0)
    page.scanned = sum(not raw["spans"][0]["alpha"] for raw in raws) > 0.7 * len(raws)
    if page.scanned:
        raws = list(normalized_lines(raws))
    for raw in raws:
        turned = raw["dir"] != direction and _direction(raw) != direction
        if direction != _UPRIGHT:
            _turn_upright(raw, direction, width, height)
        if line := _plain_line(raw, number) or _line(raw, number):
            line.turned = turned
            (page.margins if turned and _is_stamp(line, raw, page) else page.lines).append(line)
    return page


def is_garbled(page: PdfPage) -> bool:
    """Whether the page's fonts lack a character map, so that its text is noise."""
    sample = "".join([line.text for line in page.lines[:60]])
    if len(sample.encode().translate(None, _NOT_PLAIN)) >= 0.5 * len(sample):
        return False
    readable = sum(map(str.isalnum, sample)) + sample.count(" ") + sample.count(".")
    return len(sample) > 200 and readable < 0.5 * len(sample)


def text_page(source: pymupdf.Page) -> pymupdf.TextPage:
    # `get_text` would draw the annotations too, and mix a reader's remarks into the lines.
    text = mupdf.FzStextPage(mupdf.fz_bound_page(source.this))
    device = mupdf.fz_new_stext_device(text, mupdf.FzStextOptions(_FLAGS))
    try:
        for run in (mupdf.fz_run_page_contents, mupdf.fz_run_page_widgets):
            run(source.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    finally:
        mupdf.fz_close_device(device)
    return pymupdf.TextPage(text)


def _extracted(text: pymupdf.TextPage, *, true_heights: bool) -> tuple[Raw, list[Raw]]:
    """Return MuPDF's description of the page, and the lines in it."""
    was = pymupdf.TOOLS.unset_quad_corrections()
    pymupdf.TOOLS.unset_quad_corrections(not true_heights)
    try:
        content: Raw = text.extractDICT()
    finally:
        pymupdf.TOOLS.unset_quad_corrections(was)
    lines = (line for block in content["blocks"] for line in block.get("lines", ()))
    return content, [line for line in lines if line["spans"]]


def _is_stamp(line: Line, raw: Raw, page: PdfPage) -> bool:
    """Whether a rotated line is a stamp in the margin or a slanted watermark."""
    x, y = raw["dir"]
    in_margin = line.x1 < 0.1 * page.width or line.x0 > 0.92 * page.width
    return in_margin or bool(abs(x) > 0.2 and abs(y) > 0.2)


def _direction(raw: Raw) -> tuple[int, int]:
    x, y = raw["dir"]
    return round(x), round(y)


def _main_direction(raws: list[Raw]) -> tuple[int, int]:
    weights: Counter[tuple[int, int]] = Counter()
    for raw in raws:
        weights[_direction(raw)] += sum(len(span["text"]) for span in raw["spans"])
    direction = weights.most_common(1)[0][0]
    # A sideways figure with an upright caption is still an upright page.
    sideways = weights[direction] > 4 * weights[_UPRIGHT] and 0 in direction
    return direction if sideways else _UPRIGHT


def _turn_upright(raw: Raw, direction: tuple[int, int], width: float, height: float) -> None:
    def turn(x: float, y: float) -> tuple[float, float]:
        if direction == (0, -1):
            return height - y, x
        return (y, width - x) if direction == (0, 1) else (width - x, height - y)

    (xa, ya), (xb, yb) = turn(*raw["bbox"][:2]), turn(*raw["bbox"][2:])
    raw["bbox"] = (min(xa, xb), min(ya, yb), max(xa, xb), max(ya, yb))
    for span in raw["spans"]:
        span["origin"] = turn(*span["origin"])


@lru_cache(maxsize=4096)
def _face(font: str, flags: int) -> tuple[bool, bool, bool, bool]:
    """Return (bold, italic, monospaced, maths). The name is used too, as flags are unreliable."""
    return (
        bool(flags & pymupdf.TEXT_FONT_BOLD or _BOLD.search(font)),
        bool(flags & pymupdf.TEXT_FONT_ITALIC or _ITALIC.search(font)),
        bool(_MONO.search(font)),
        bool(_MATHS.search(font)),
    )


def _plain_line(raw: Raw, page: int) -> Line | None:
    """A fast path for `_line`, for the usual case of one span with no wide gap. Else None."""
    spans = raw["spans"]
    text, font, size = spans[0]["text"], spans[0]["font"], spans[0]["size"]
    if len(spans) > 1 or size < 1 or "  " in text or not text.isprintable():
        return None
    bold, italic, mono, maths = _face(font, spans[0]["flags"])
    if maths or not (text := glyphs.repaired(text)):
        return None
    x0, _, x1, _ = raw["bbox"]
    return Line(text, text, x0, x1, spans[0]["origin"][1], size, page, font, bold, italic, mono)


def _line(raw: Raw, page: int) -> Line | None:
    spans = raw["spans"]
    main, longest, total, maths, bold, mono = None, 0, 0, 0, 0, 0
    for span in spans:
        length = len(span["text"].strip())
        if not length:
            continue
        is_bold, _, is_mono, is_maths = _face(span["font"], span["flags"])
        total += length
        if is_maths:
            maths += length
            if _EXTENSION.search(span["font"]):  # pieces of big brackets, coded as letters
                span["text"] = span["text"].translate(_BIG_OPERATORS)
            elif not span["text"].isascii():
                span["text"] = glyphs.from_symbol_font(span["text"])
        else:
            bold += length * is_bold
            mono += length * is_mono
            if not span["text"].isprintable():
                span["text"] = glyphs.from_t1_slots(span["text"])
        if (
            main is None
            or (length > longest and span["size"] > 0.85 * main["size"])
            or (span["size"] > 1.15 * main["size"] and (length > 1 or longest < 4))
        ):
            main, longest = span, length
    if main is None or main["size"] < 1:
        return None
    size, base = main["size"], main["origin"][1]
    small_caps = len(spans) > 1 and _lower_small_caps(spans, base)
    if small_caps:
        size = max(span["size"] for span in spans if span["text"].strip())
    text, bare = _texts(spans, size, base)
    if not text:
        return None
    x0, _, x1, _ = raw["bbox"]
    if spans[0]["text"].startswith("  "):  # an indent typed as spaces
        first = spans[0]
        blank = 1 - len(first["text"].lstrip()) / len(first["text"])
        x0 += 0.6 * blank * (first["bbox"][2] - first["bbox"][0])
    return Line(
        text, bare, x0, x1, base, size, page, main["font"],
        bold=bold > 0.85 * (total - maths),
        italic=_face(main["font"], main["flags"])[1] and longest > 0.6 * total,
        mono=mono > 0.9 * total,
        maths=maths / total,
        small_caps=small_caps,
        other_sizes=tuple([
            s["size"] for s in spans
            if s["size"] != size and abs(s["origin"][1] - base) < 0.5 and s["text"].strip()
        ]),
    )  # fmt: skip


def _lower_small_caps(spans: list[Raw], base: float) -> bool:
    """Lower-case small capitals, which are drawn as smaller capitals. Return whether any were."""
    for span in spans:
        if span["text"] != span["text"].upper():
            return False
    level = [s for s in spans if s["text"].strip() and abs(s["origin"][1] - base) < 0.5]
    largest = max((span["size"] for span in level), default=0)
    small = [s for s in level if 0.6 < s["size"] / largest < 0.9 and s["text"].isupper()]
    if sum(len(span["text"].strip()) for span in small) < 2:
        return False
    for span in small:
        span["text"] = span["text"].lower()
    return True


def _texts(spans: list[Raw], size: float, base: float) -> tuple[str, str]:
    text = bare = ""
    marked = False
    last = None
    for span in spans:
        piece, before, last = span["text"], last, span
        # MuPDF puts no space after some symbols, however wide the gap.
        if before and text[-1:] > "\u2000" and span["bbox"][0] - before["bbox"][2] > 0.15 * size:
            piece = " " + piece
        if span["size"] < 0.87 * size and piece.strip():
            rise = base - span["origin"][1]
            if rise > 0.18 * size:
                first = before is not None and before["size"] > span["size"]
                is_power = first and _face(span["font"], span["flags"])[3]
                text += glyphs.raised(piece, text, is_power=is_power)
                bare += SEPARATOR
                marked = True
                continue
            if rise < -0.08 * size and len(piece) > 2 and piece.isalpha() and text[-1:].isalpha():
                text += "_"
        text += piece
        bare += piece
    text = glyphs.repaired(text)
    if marked or "  " in bare:
        return text, SEPARATOR.join(map(glyphs.repaired, re.split(r"\t| {3,}", bare)))
    return text, text
