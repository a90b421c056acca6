"""Reads a PDF into an item. `item_of` runs the steps in order."""

import re

from vaultgraph.extract.options import Options
from vaultgraph.extract.pdf import front_matter
from vaultgraph.extract.pdf.authors import find_authors, group_authors, is_address
from vaultgraph.extract.pdf.blocks import blocks_of, marks_of
from vaultgraph.extract.pdf.boxes import body_style, boxes_of, correct_sizes, join_pieces
from vaultgraph.extract.pdf.cover_sheets import count_covers
from vaultgraph.extract.pdf.crop_areas import find_crops
from vaultgraph.extract.pdf.doi_year_venue import likely_year, read_publication
from vaultgraph.extract.pdf.headings import find_headings, name_of
from vaultgraph.extract.pdf.hyphens import Vocabulary
from vaultgraph.extract.pdf.layout import BodyStyle, PdfPage, PdfParagraph
from vaultgraph.extract.pdf.load import Pdf, read_pdf
from vaultgraph.extract.pdf.margins import strip_line_numbers, strip_margins
from vaultgraph.extract.pdf.paragraphs import mark_float_text, paragraphs_of, rejoin_footnotes
from vaultgraph.extract.pdf.reading_order import reading_order
from vaultgraph.extract.pdf.reference_list import citations, split_references
from vaultgraph.extract.pdf.scans import even_out_sizes
from vaultgraph.extract.pdf.title import Title, find_title
from vaultgraph.facts import Author, Block, Facts, Item, Value
from vaultgraph.text.normalize import fold

# An abstract and a byline make a paper. A reference list alone does not.
_ENOUGH_SIGNS = 3
_NO_PAPER = re.compile(
    r"\b(?:manual|user['’]?s? guide|handbook|invoice|receipt|data ?sheet|brochure|syllabus"
    r"|curriculum vitae|release notes|minutes)\b",
    re.IGNORECASE,
)


def extract(data: bytes, options: Options) -> Facts:
    pdf = read_pdf(data, options.limits, ocr=options.ocr)
    return Facts((item_of(pdf),), pdf.warnings, pdf.wants_ocr, attachment=".pdf")


def item_of(pdf: Pdf) -> Item:
    for page in pdf.pages:
        strip_line_numbers(page)
        join_pieces(page)
        correct_sizes(page)
    even_out_sizes(pdf.pages)
    count = count_covers(pdf.pages)
    covers, pages = pdf.pages[:count], pdf.pages[count:]
    body = body_style(pages)
    strip_margins(pages, body)
    words = Vocabulary(pages)
    paragraphs = [paragraph for page in pages for paragraph in _paragraphs(page, body)]
    on_cover = _paragraphs(covers[0], body) if covers else []

    declared = pdf.metadata.get("title", "")
    first = next((page for page in pages[:3] if page.lines), pages[0])
    title = find_title(first, body, declared, words)
    authors, paragraphs = _take_front(title, paragraphs, words) if title else ([], paragraphs)
    # Use the cover's title and authors if the paper is a poor scan or has no title page.
    if covers and (first.scanned or not authors):
        printed = find_title(covers[0], body, declared, words)
        byline = front_matter.byline(printed, on_cover, words) if printed else []
        names = find_authors(byline, words)
        title, authors = (printed, names) if names else (title or printed, authors)

    front_matter.keep_abstract_as_prose([p for p in paragraphs if p.page <= first.number + 1])
    find_headings(paragraphs, body, pdf.outline)
    paragraphs = rejoin_footnotes(split_references(paragraphs))
    mark_float_text(paragraphs)
    shown = blocks_of(paragraphs, pages, words, find_crops(paragraphs, pages, body))
    blocks = [block for block in shown if block.kind != "crop"]
    refs = citations(paragraphs, words)

    opening = [paragraph for paragraph in paragraphs if paragraph.page == first.number]
    margins = [line.text for page in (first, *covers, *pages[1:3]) for line in page.margins]
    margins += [line.text for line in first.lines if not 0.08 < line.base / first.height < 0.94]
    if title and fold(title.text) == fold(declared):  # then the metadata is this paper's
        margins.append(pdf.metadata.get("subject", ""))
    publication = read_publication(margins, [*opening, *on_cover], words)
    ids = dict(identifier.split(":", 1) for identifier in publication.identifiers)
    abstract = front_matter.labelled_abstract(blocks, first.number + 2)
    signs = (
        2 * sum(map(bool, (abstract, refs, covers, ids)))
        + sum(map(bool, (authors, publication.venue, "arxiv" in ids, _has_introduction(blocks))))
        - 3 * bool(title and _NO_PAPER.search(title.text) and not ids)
    )
    is_paper = signs >= _ENOUGH_SIGNS and not _is_slides(pages)
    year = publication.year
    if is_paper:
        abstract = abstract or front_matter.unlabelled_abstract(opening, body, words)
        year = year or likely_year(pdf.metadata.get("creationDate", ""), refs)

    properties: dict[str, Value] = {
        "year": year or 0,
        "venue": publication.venue if is_paper else "",
        "pages": len(pdf.pages),
        **ids,
    }
    heading = [Block("heading", title.text, f"p{title.lines[0].page}", 1)] if title else []
    return Item(
        "paper" if is_paper else "document",
        title=title.text if title else "",
        place="p1",
        identifiers=publication.identifiers,
        authors=tuple(map(Author, authors)) if is_paper or _has_address(opening) else (),
        properties={name: value for name, value in properties.items() if value},
        summary=tuple(abstract),
        # Annotations go last, so that later steps do not take them for front matter.
        text=(*heading, *shown, *marks_of(pdf.pages, words)),
        refs=tuple(refs),
    )


def _paragraphs(page: PdfPage, body: BodyStyle) -> list[PdfParagraph]:
    return paragraphs_of(reading_order(boxes_of(page, body)), body)


def _take_front(
    title: Title, paragraphs: list[PdfParagraph], words: Vocabulary
) -> tuple[list[str], list[PdfParagraph]]:
    """Return the authors, and the paragraphs with title and byline taken out of the text."""
    under = front_matter.byline(title, paragraphs, words)
    over = front_matter.over_title(title, paragraphs)
    authors = find_authors(under, words) or group_authors(under[:2])
    if not authors:  # the byline may be above the title, but a line with a year is the journal's
        undated = [line for line in over[-2:] if not re.search(r"\d{4}", line.text)]
        authors = find_authors(undated, words)
    if not authors:
        under = front_matter.beside_title(title, paragraphs)
        authors = find_authors(under, words)
    # Many lines above the title are the end of the previous article, not front matter.
    lines = [*(over if len(over) < 12 else ()), *under] if authors else []
    return authors, front_matter.set_apart(paragraphs, title, lines)


def _has_address(opening: list[PdfParagraph]) -> bool:
    """Whether the byline has an address. Without one, any two capitalised words pass as a name."""
    return any(p.role == "front" and is_address(p.rough_text) for p in opening)


def _has_introduction(blocks: list[Block]) -> bool:
    return any(b.kind == "heading" and name_of(b.text) == "introduction" for b in blocks[:80])


def _is_slides(pages: list[PdfPage]) -> bool:
    wide = [page for page in pages if page.width > 1.2 * page.height]
    characters = sum(len(line.text) for page in wide for line in page.lines)
    return len(wide) > 0.8 * len(pages) and characters < 1200 * len(wide)
