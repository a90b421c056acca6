"""Reads PowerPoint presentations. A place is a slide number."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from msgspec import structs

from vaultgraph.errors import Unsupported
from vaultgraph.extract.archive.images import ArchiveImages
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.extract.html.blocks import caption
from vaultgraph.extract.html.inline import Inline, as_label, joined, link
from vaultgraph.extract.office.equations import MATH, tex_of
from vaultgraph.extract.office.properties import read_properties
from vaultgraph.extract.options import Options
from vaultgraph.extract.safe_xml import named, parse_xml
from vaultgraph.extract.table_sample import SAMPLE_COLUMNS, SAMPLE_ROWS, markdown_table
from vaultgraph.facts import Block, Facts
from vaultgraph.limits import Limits
from vaultgraph.text.normalize import clean, one_line

_SLIDE = re.compile(r"ppt/slides/[^/]+\.xml")
_SKIPPED_ROLES = ("SLIDE_NUMBER", "FOOTER", "HEADER", "DATE")
_INLINE = Inline(web_only=True)

_Picture = Callable[[Any], Block | None]


def read(archive: ZipArchive, options: Options) -> Facts:
    # `pptx.Presentation` would refuse slide shows and templates.
    from pptx.package import Package as Presentation

    _check_count(sum(bool(_SLIDE.fullmatch(name)) for name in archive.names), options.limits)
    part: Any = Presentation.open(archive.markup_only()).main_document_part
    slides = part.presentation.slides
    _check_count(len(slides), options.limits)
    blocks: list[Block] = []
    images, names = ArchiveImages(archive), list(archive.names)

    def picture(part: Any) -> Block | None:
        return images.crop(names[int(part.blob)]) if part.blob.isdigit() else None

    for number, slide in enumerate(slides, 1):
        found = _slide(slide, picture, options.limits)
        blocks += (structs.replace(block, place=f"p{number}") for block in found)
    if not blocks:
        raise Unsupported("its slides have no text")
    item = read_properties(archive, options.limits)
    opens_with_title = blocks[0].kind == "heading" and blocks[0].place == "p1"
    item = replace(
        item,
        title=blocks[0].text if opens_with_title else item.title,
        place="p1",
        properties={**item.properties, "slides": len(slides)},
        text=tuple(blocks),
    )
    return Facts((item,))


def _check_count(count: int, limits: Limits) -> None:
    limits.check("pages", count, f"it has {count:,} slides")


def _slide(slide: Any, picture: _Picture, limits: Limits) -> Iterator[Block]:
    title = slide.shapes.title
    if title is not None and title.has_text_frame and (words := _line(title.text_frame.text)):
        yield Block("heading", words, level=1)
    yield from _shapes((shape for shape in slide.shapes if shape != title), picture)
    # The library does not see into diagrams, nor into text boxes that hold an equation.
    for alternative in named(slide.element, "Choice"):
        lines = filter(None, map(_with_equations, named(alternative, "p")))
        yield from (Block("markdown", line) for line in lines)
    for relation in slide.part.rels.values():
        if relation.reltype.endswith("/diagramData") and not relation.is_external:
            labels = named(parse_xml(relation.target_part.blob, limits)[0], "p")
            lines = filter(None, (_line("".join(label.itertext())) for label in labels))
            yield from (Block("item", line) for line in lines)
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and (said := clean(notes.text).strip()):
        yield Block("aside", f"Notes: {said}")


def _shapes(shapes: Iterable[Any], picture: _Picture) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        role = shape.placeholder_format.type.name if shape.is_placeholder else ""
        if role in _SKIPPED_ROLES:
            continue
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, picture)
        elif shape.has_text_frame:
            yield from _text(shape.text_frame, bulleted=role in ("BODY", "OBJECT"))
        elif getattr(shape, "has_table", False):
            rows = [[_line(cell.text) for cell in row.cells] for row in shape.table.rows]
            if any(map(any, rows)):
                yield Block("markdown", markdown_table(rows))
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart.element)
        else:
            for key in shape.element.xpath("./p:blipFill/a:blip/@r:embed"):
                relation = shape.part.rels.get(key)
                if relation and not relation.is_external:
                    yield from filter(None, [picture(relation.target_part)])
            if words := caption(" ".join(shape.element.xpath("./*/p:cNvPr/@descr"))):
                yield Block("aside", words)


def _chart(chart: Any) -> Iterator[Block]:
    """Yield a chart's title, and a table of its first values with a column for each series."""
    if words := _line("".join(chart.xpath("c:chart/c:title//a:t/text()"))):
        yield Block("aside", f"Chart: {words}")
    series = named(chart, "ser")[:SAMPLE_COLUMNS]
    labels = _points(series[0], "cat") if series else {}
    if series and re.search("yy|mmm", series[0].findtext("{*}cat//{*}formatCode", "")):
        labels = {at: _day(label) for at, label in labels.items()}
    columns = [_points(each, "val") for each in series]
    rows = [[label, *(_rounded(c.get(at, "")) for c in columns)] for at, label in labels.items()]
    if rows:
        header = ["", *(" ".join(_points(each, "tx").values()) for each in series)]
        yield Block("markdown", markdown_table([header, *rows[:SAMPLE_ROWS]]))


def _points(series: Any, name: str) -> dict[str, str]:
    points = reversed(series.findall(f"{{*}}{name}//{{*}}pt"))  # the innermost level comes first
    found = {point.get("idx", ""): _line(point.findtext("{*}v", "")) for point in points}
    return dict(sorted(found.items(), key=lambda pair: pair[0].zfill(9)))


def _day(serial: str) -> str:
    try:
        return (date(1899, 12, 30) + timedelta(float(serial))).isoformat()
    except (ValueError, OverflowError):
        return serial


def _rounded(value: str) -> str:
    try:
        return f"{float(value):.10g}"
    except ValueError:
        return value


def _text(frame: Any, bulleted: bool) -> Iterator[Block]:
    lines = [(p.level, line) for p in frame.paragraphs if (line := _paragraph(p))]
    if bulleted and len(lines) > 1:
        entries, depth = [], -1
        for level, line in lines:
            depth = min(level, depth + 1)  # a skipped level would read as code
            entries.append(f"{'  ' * depth}- {line}")
        yield Block("markdown", "\n".join(entries))
    elif lines:
        yield Block("markdown", "  \n".join(re.sub("^#", r"\#", line) for _, line in lines))


def _paragraph(paragraph: Any) -> str:
    rest, parts = paragraph.text, list[str]()
    for run in paragraph.runs:
        if run.text.strip() and (address := _INLINE.address(_target(run))):
            before, _, rest = rest.partition(run.text)
            parts += _INLINE.text(before), link(as_label(_INLINE.text(run.text)), address)
    return _line(joined([*parts, _INLINE.text(rest)]))


def _target(run: Any) -> str:
    try:
        return str(run.hyperlink.address or "")
    except KeyError:  # a jump to another slide has no address
        return ""


def _with_equations(paragraph: Any) -> str:
    parts = []
    for child in paragraph:
        equations = [one_line(tex_of(equation)) for equation in child.iter(f"{MATH}oMath")]
        words = "".join(text.text or "" for text in named(child, "t"))
        parts += [f"${tex}$" for tex in equations if tex] or [_INLINE.text(words)]
    return _line("".join(parts))


def _line(text: str) -> str:
    return one_line(clean(text))
