"""Chooses the parts of the pages to show as pictures. `render_crops` draws them later."""

from itertools import groupby

from vaultgraph.extract.pdf.equations import RELATION, find_equations
from vaultgraph.extract.pdf.figures_tables import Sheet, find_floats
from vaultgraph.extract.pdf.layout import BodyStyle, PdfPage, PdfParagraph
from vaultgraph.extract.pdf.paragraphs import CAPTION
from vaultgraph.extract.pdf.regions import (
    Frame,
    Rect,
    frame_of,
    is_cell,
    is_doubtful,
    is_running,
    rect_of,
)
from vaultgraph.facts import Block

# If a document has more equations, only the first numbered ones are shown.
MOST_EQUATIONS = 60


def find_crops(
    paragraphs: list[PdfParagraph], pages: list[PdfPage], body: BodyStyle
) -> dict[PdfParagraph, Block]:
    """Return the crop blocks, keyed by the caption or formula that each belongs to."""
    by_number = {page.number: page for page in pages}
    frames: dict[tuple[int, int], Frame] = {}
    sheets = []
    for number, run in groupby(paragraphs, lambda paragraph: paragraph.page):
        page, members = by_number[number], list(run)
        if any(map(_is_promising, members)):
            if (shape := _shape(page)) not in frames:
                frames[shape] = frame_of([p for p in pages if _shape(p) == shape], body)
            sheets.append(_sheet(page, members, frames[shape], body))

    floats = [(each, each.area) for each in find_floats(sheets) if each.area]
    areas = {each.caption: area for each, area in floats if each.kind != "listing"}
    taken: dict[int, list[Rect]] = {}
    for each, area in floats:
        taken.setdefault(each.caption.page, []).append(area)
    equations = [
        equation
        for sheet in sheets
        if not sheet.page.scanned
        for equation in find_equations(sheet, taken.get(sheet.page.number, []))
    ]
    equations.sort(key=lambda equation: not equation.numbered)
    if len(equations) > MOST_EQUATIONS and equations[0].numbered:
        equations = [equation for equation in equations if equation.numbered]
    areas |= {equation.paragraph: equation.area for equation in equations[:MOST_EQUATIONS]}
    return {
        paragraph: Block(
            "crop",
            "",
            f"p{paragraph.page}",
            area=(*map(round, area), by_number[paragraph.page].turn),
        )
        for paragraph, area in areas.items()
    }


def _shape(page: PdfPage) -> tuple[int, int]:
    return page.number % 2, round(page.width / 10)


def _is_promising(paragraph: PdfParagraph) -> bool:
    is_formula = paragraph.role == "formula" and RELATION.search(paragraph.rough_text)
    return paragraph.role == "caption" or bool(is_formula)


def _sheet(page: PdfPage, paragraphs: list[PdfParagraph], frame: Frame, body: BodyStyle) -> Sheet:
    sheet = Sheet(page, frame, body, [], [], [], [])
    debris = [line for p in paragraphs if p.role == "debris" for line in p.lines]
    for paragraph in paragraphs:
        if is_cell(paragraph, debris, frame):
            sheet.loose.append(paragraph)
            continue
        if paragraph.role == "caption":
            if CAPTION.match(paragraph.rough_text):
                sheet.captions.append([paragraph])
            elif sheet.captions and sheet.captions[-1][0].box is paragraph.box:
                sheet.captions[-1].append(paragraph)
        lines = [line for line in paragraph.lines if line.page == page.number]
        if is_running(paragraph, frame, body):
            sheet.running += map(rect_of, lines)
            if is_doubtful(paragraph, frame, body):
                sheet.doubtful.update(map(rect_of, lines))
        elif paragraph.role == "footnote":
            sheet.footnotes += map(rect_of, lines)
        else:
            sheet.loose.append(paragraph)
    return sheet
