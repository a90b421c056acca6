"""Typesetting small PDFs for tests."""

import textwrap

import pymupdf

from vaultgraph.extract.options import Options
from vaultgraph.extract.pdf.reader import extract

FONTS = {"roman": "tiro", "bold": "tibo", "italic": "tiit", "mono": "cour"}
FILLER = (
    "The birds were counted each morning from the same hide, and the counts were written down "
    "before the weather had time to change. Nothing else was recorded on those days."
)


class Sheet:
    """One page. Text is drawn in the order of the calls."""

    def __init__(self, page):
        self.page = page

    def line(self, x, y, text, size=10, face="roman"):
        """Draw one line and return where it ends."""
        writer = pymupdf.TextWriter(self.page.rect)
        _, end = writer.append((x, y), text, font=pymupdf.Font(FONTS[face]), fontsize=size)
        writer.write_text(self.page)
        return end.x

    def centred(self, y, text, size=10, face="roman"):
        width = pymupdf.Font(FONTS[face]).text_length(text, size)
        return self.line((self.page.rect.width - width) / 2, y, text, size, face)

    def lines(self, x, y, texts, size=10, face="roman", hang=0):
        """Draw lines under each other and return the next baseline."""
        for index, text in enumerate(texts):
            self.line(x + hang * bool(index), y, text, size, face)
            y += 1.2 * size
        return y

    def paragraph(self, x, y, text, width=100, **style):
        return self.lines(x, y, textwrap.wrap(text, width, break_on_hyphens=False), **style)

    def picture(self):
        pixels = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 40, 40))
        pixels.clear_with(170)
        self.page.insert_image(self.page.rect, pixmap=pixels, keep_proportion=False)


class Book:
    def __init__(self):
        self.document = pymupdf.open()

    def sheet(self, width=612, height=792):
        return Sheet(self.document.new_page(width=width, height=height))

    def title_page(self, title="On the Habits of Owls", byline="Charles Darwin and Mary Anning"):
        """A page with title, byline, abstract and introduction. It is free from y = 330 on."""
        sheet = self.sheet()
        sheet.centred(100, title, 17, "bold")
        sheet.centred(130, byline, 12)
        sheet.centred(145, "Royal Society of London", 10, "italic")
        sheet.centred(180, "Abstract", 12, "bold")
        sheet.paragraph(110, 200, "We describe how owls hunt in the dark. " * 4, 85)
        sheet.line(72, 260, "1 Introduction", 12, "bold")
        sheet.paragraph(72, 280, FILLER * 2)
        return sheet

    def data(self, **options):
        return self.document.tobytes(**options)

    def facts(self, ocr=False):
        return extract(self.data(), Options(ocr=ocr))

    def item(self):
        (item,) = self.facts().items
        return item


def texts(item, kind=None):
    return [block.text for block in item.text if kind in (None, block.kind)]


def whole(item):
    return " ".join(" ".join(texts(item)).split())
