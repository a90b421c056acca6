"""Lays out an excerpt so that linked nodes are close together and no two boxes overlap.

Points and sizes are complex numbers. The seed is fixed, so a graph always gets the same picture.
"""

import cmath
import math
from collections import Counter
from itertools import count

from vaultgraph.export.excerpt import Excerpt

_ITERATIONS = 300
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_GRAVITY = 0.9
_TOPIC_PULL = 0.1
_ASPECT = 1.5


def place(excerpt: Excerpt, sizes: list[complex], room: float) -> dict[str, complex]:
    """Return the centre of each node's box, in an area about `room` times that of the boxes."""
    if not sizes:
        return {}
    points = _spread_evenly(_spring_layout(excerpt))
    radius = math.sqrt(room * sum(size.real * size.imag for size in sizes) / math.pi)
    wide = math.sqrt(_ASPECT)
    boxes: list[tuple[complex, complex]] = []
    for point, size in zip(points, sizes, strict=True):
        wanted = complex(point.real * wide, point.imag / wide) * radius
        boxes.append((_nearest_free(wanted, size, boxes), size))
    return {node.id: centre for node, (centre, _) in zip(excerpt.nodes, boxes, strict=True)}


def _spring_layout(excerpt: Excerpt) -> list[complex]:
    import networkx

    graph: networkx.Graph[str | int] = networkx.Graph()
    graph.add_nodes_from(node.id for node in excerpt.nodes)
    degrees = Counter(end for link in excerpt.links for end in (link.source, link.target))
    for link in excerpt.links:
        weight = min(degrees[link.source], degrees[link.target]) ** -0.5
        graph.add_edge(link.source, link.target, weight=weight)
    # Extra nodes, which are not drawn, hold each topic and the whole picture together.
    for node in excerpt.nodes:
        graph.add_edge(node.id, "centre", weight=_GRAVITY / math.sqrt(len(excerpt.nodes)))
        if node.community is not None:
            graph.add_edge(node.id, node.community, weight=_TOPIC_PULL)
    # From 500 nodes on this would need scipy, but an excerpt has at most 150.
    points = networkx.spring_layout(graph, iterations=_ITERATIONS, seed=1)
    return [complex(*points[node.id]) for node in excerpt.nodes]


def _spread_evenly(points: list[complex]) -> list[complex]:
    """Spread the points over the unit disc, because springs crowd them in the middle."""
    middle = sum(points) / len(points)
    outward = sorted(range(len(points)), key=lambda at: abs(points[at] - middle))
    radii = {at: math.sqrt(rank / len(points)) for rank, at in enumerate(outward)}
    return [cmath.rect(radii[at], cmath.phase(point - middle)) for at, point in enumerate(points)]


def _nearest_free(wanted: complex, size: complex, boxes: list[tuple[complex, complex]]) -> complex:
    """Walk a spiral outwards from `wanted` until the box overlaps no other."""
    for turn in count():
        exact = wanted + cmath.rect(math.sqrt(turn), turn * _GOLDEN_ANGLE) * size.imag / 3
        point = complex(round(exact.real), round(exact.imag))
        if all(
            2 * abs(point.imag - centre.imag) >= size.imag + other.imag
            or 2 * abs(point.real - centre.real) >= size.real + other.real
            for centre, other in boxes
        ):
            break
    return point
