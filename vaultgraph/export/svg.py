"""Draws `graph.svg`, a picture of the most linked notes with their names."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from vaultgraph.export.excerpt import Excerpt, excerpt_of
from vaultgraph.export.palette import colour_of
from vaultgraph.export.placement import place
from vaultgraph.export.snapshot import LinkRow, NodeRow, Snapshot
from vaultgraph.export.xml_text import xml_text
from vaultgraph.text.normalize import counted, one_line

MOST_NODES, MOST_LINKS = 150, 360
_FONT, _LINE, _LABEL_WIDTH, _MARGIN, _HEADER = 12, 14, 150, 32, 96
_DASHES = {"EXTRACTED": "none", "INFERRED": "6 4", "AMBIGUOUS": "1.5 4"}
_INK, _FAINT, _LINK = "#1f242d", "#68707d", "#aab1bd"
_ARROW = (
    '<defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7"'
    f' markerHeight="7" orient="auto"><path d="M0 1L8 4L0 7z" fill="{_LINK}"/></marker></defs>'
)


class _Marker(NamedTuple):
    """A dot with its label below it."""

    node: NodeRow
    radius: int
    lines: list[str]

    @property
    def size(self) -> complex:
        width = max([2 * self.radius, *map(_width, self.lines)])
        return complex(math.ceil(width) + 12, 2 * self.radius + _LINE * len(self.lines) + 12)


def svg(graph: Snapshot) -> bytes:
    return "".join(f"{line}\n" for line in _lines(graph)).encode()


def _lines(graph: Snapshot) -> Iterator[str]:
    excerpt = excerpt_of(graph, MOST_NODES, MOST_LINKS)
    radii = {id: min(18, round(3 + degree**0.5 * 1.3)) for id, degree in excerpt.degrees.items()}
    markers = {node.id: _Marker(node, radii.get(node.id, 3), _wrap(node)) for node in excerpt.nodes}
    centres = place(excerpt, [marker.size for marker in markers.values()], room=2.8)
    corners = [centres[id] + side * m.size / 2 for id, m in markers.items() for side in (-1, 1)]
    xs, ys = [c.real for c in corners] or [0], [c.imag for c in corners] or [0]
    shift = complex(_MARGIN - min(xs), _MARGIN + _HEADER - min(ys))
    dots = {
        id: centres[id] + shift + 1j * (6 + marker.radius - marker.size.imag / 2)
        for id, marker in markers.items()
    }
    header, header_width = _header(graph, excerpt)
    width = round(max(max(xs) + shift.real, header_width) + _MARGIN)
    height = round(max(ys) + shift.imag + _MARGIN)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif"'
        f' font-size="{_FONT}" fill="{_INK}">'
    )
    yield _ARROW
    yield f'<rect width="{width}" height="{height}" fill="#fff"/>'
    yield from header
    yield f'<g id="links" stroke="{_LINK}" marker-end="url(#arrow)">'
    yield from (_link(link, dots, markers[link.target].radius) for link in excerpt.links)
    yield '</g>\n<g id="nodes" text-anchor="middle">'
    yield from (_node(marker, dots[id]) for id, marker in markers.items())
    yield "</g>\n</svg>"


def _header(graph: Snapshot, excerpt: Excerpt) -> tuple[list[str], float]:
    """Return the elements of the caption and the legend, and the x of their right edge."""
    caption = f"{counted(len(graph.nodes), 'note')} and {counted(len(graph.links), 'link')}"
    if len(excerpt.nodes) < len(graph.nodes) or len(excerpt.links) == MOST_LINKS:
        links = counted(len(excerpt.links), "link")
        caption += f". Drawn: the {len(excerpt.nodes)} most linked notes, with {links}"
    parts = [f'<text x="{_MARGIN}" y="44" font-size="18" font-weight="bold">{caption}</text>']
    x = _MARGIN
    for kind, _ in Counter(node.kind for node in excerpt.nodes).most_common():
        parts.append(f'<circle cx="{x + 5}" cy="68" r="5" fill="{colour_of(kind)}"/>')
        parts.append(f'<text x="{x + 15}" y="72" fill="{_FAINT}">{xml_text(kind)}</text>')
        x += round(_width(kind)) + 32
    for at, (provenance, dashes) in enumerate(_DASHES.items()):
        left = _MARGIN + 120 * at
        parts.append(f'<path d="M{left} 90h28" stroke="{_FAINT}" stroke-dasharray="{dashes}"/>')
        parts.append(f'<text x="{left + 34}" y="94" fill="{_FAINT}">{provenance.lower()}</text>')
    return parts, max(x, _MARGIN + 1.7 * _width(caption), 400)


def _link(link: LinkRow, dots: dict[str, complex], target_radius: int) -> str:
    start, end = dots[link.source], dots[link.target]
    end -= (end - start) / abs(end - start) * (target_radius + 2)
    return (
        f'<path d="M{start.real:.0f} {start.imag:.0f}L{end.real:.0f} {end.imag:.0f}"'
        f' stroke-dasharray="{_DASHES[link.confidence]}">'
        f"<title>{xml_text(link.relation)}</title></path>"
    )


def _node(marker: _Marker, dot: complex) -> str:
    x, y, node = round(dot.real), round(dot.imag), marker.node
    parts = [
        f"<title>{xml_text(node.label)}</title>",
        f'<circle cx="{x}" cy="{y}" r="{marker.radius}" fill="{colour_of(node.kind)}"/>',
    ]
    for at, line in enumerate(marker.lines):
        # A background hides links behind the text. Not every renderer supports `paint-order`.
        top, width = y + marker.radius + 2 + at * _LINE, round(_width(line))
        parts.append(
            f'<rect x="{x - width // 2}" y="{top}" width="{width}" height="{_LINE}" fill="#fff"'
            f' opacity="0.8"/><text x="{x}" y="{top + 11}">{xml_text(line)}</text>'
        )
    return f"<g>{''.join(parts)}</g>"


def _wrap(node: NodeRow) -> list[str]:
    """Wrap the label to at most two lines."""
    first, rest = _break_line(one_line(node.label))
    second, rest = _break_line(rest)
    return [line for line in (first, second + "…" * bool(rest)) if line]


def _break_line(text: str) -> tuple[str, str]:
    width = 0.0
    for at, character in enumerate(text):
        width += _width(character)
        if width > _LABEL_WIDTH:
            breaks = (text.rfind(sign, at // 3, at) + 1 for sign in " /._-")
            cut = next(filter(None, breaks), at)
            return text[:cut].rstrip(), text[cut:].lstrip()
    return text, ""


def _width(text: str) -> float:
    """Estimate the width in pixels, because the font depends on the viewer."""
    return _FONT * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in "@mwMW…" or unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.3 if character in " .,:;'!|/()fijlrtI" else 0.72 if character.isupper() else 0.57
