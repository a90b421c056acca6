"""Chooses the parts of the pages to show as pictures. `render_crops` draws them later."""

from itertools import groupby

from vaultgraph.extract.pdf.equations import RELATION, Equation, find_equations
from vaultgraph.extract.pdf.figures_tables import find_floats
from vaultgraph.extract.pdf.layout import BodyStyle, PdfPage, PdfParagraph
from vaultgraph.extract.pdf.regions import Frame, Rect, frame_of, zones_of
from vaultgraph.facts import Block

# If a document has more equations, only the first numbered ones are shown.
MOST_EQUATIONS = 60


def find_crops(
    paragraphs: list[PdfParagraph], pages: list[PdfPage], body: BodyStyle
) -> dict[PdfParagraph, Block]:
    """Return the crop blocks, keyed by the caption or formula that each belongs to."""
    by_number = {page.number: page for page in pages}
    frames: dict[tuple[int, int], Frame] = {}
    page_zones = []
    for number, run in groupby(paragraphs, lambda paragraph: paragraph.page):
        page, members = by_number[number], list(run)
        if any(map(_may_need_crop, members)):
            if (key := _frame_key(page)) not in frames:
                frames[key] = frame_of([p for p in pages if _frame_key(p) == key], body)
            page_zones.append(zones_of(page, members, frames[key], body))

    floats = [(each, each.area) for each in find_floats(page_zones) if each.area]
    areas = {each.caption: area for each, area in floats if each.kind != "listing"}
    taken: dict[int, list[Rect]] = {}
    for each, area in floats:
        taken.setdefault(each.caption.page, []).append(area)
    equations: list[Equation] = []
    for zones in page_zones:
        if not zones.page.scanned:
            equations += find_equations(zones, taken.get(zones.page.number, []))
    equations.sort(key=lambda equation: not equation.numbered)
    if len(equations) > MOST_EQUATIONS and equations[0].numbered:
        equations = [equation for equation in equations if equation.numbered]
    areas |= {equation.paragraph: equation.area for equation in equations[:MOST_EQUATIONS]}
    crops = {}
    for paragraph, area in areas.items():
        turn = by_number[paragraph.page].turn
        crops[paragraph] = Block("crop", "", f"p{paragraph.page}", area=(*map(round, area), turn))
    return crops


def _frame_key(page: PdfPage) -> tuple[int, int]:
    """Pages share a frame if they are on the same side (odd or even) and equally wide."""
    return page.number % 2, round(page.width / 10)


def _may_need_crop(paragraph: PdfParagraph) -> bool:
    is_formula = paragraph.role == "formula" and RELATION.search(paragraph.rough_text)
    return paragraph.role == "caption" or bool(is_formula)
