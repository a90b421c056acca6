"""The topics as cards on a ring, each joined to those it is closest to."""

import math
from typing import Any

from vaultgraph.builder.views.context import ViewContext
from vaultgraph.export.canvas import facing_side
from vaultgraph.text.normalize import counted

_MOST_CARDS = 20
_WIDTH, _HEIGHT, _SPACING = 420, 260, 600


def topics_canvas(context: ViewContext) -> dict[str, Any] | None:
    """In JSON Canvas. The first node is the caption."""
    ring = _ring(context)
    if not ring:
        return None
    radius = max(_SPACING * 0.8, _SPACING * len(ring) / math.tau)
    angles = {topic: math.tau * at / len(ring) for at, topic in enumerate(ring)}
    centres = {t: (radius * math.sin(a), -radius * math.cos(a)) for t, a in angles.items()}
    shown = f"The {len(ring)} largest of " if len(ring) < len(context.topics) else ""
    caption = (
        f"# Topics\n{shown}{counted(len(context.topics), 'topic')}. A line counts the links between"
        " two of them.\n\nUpdates keep this canvas current until you change it."
    )
    nodes = [_card("caption", caption, 0, -radius - _HEIGHT - 80)]
    for at, topic in enumerate(ring):
        works = context.topics[topic].works
        lines = [f"### {context.topic_link(topic)}", ", ".join(context.census(works)), ""]
        lines += (f"- {context.brief(node)}" for node in works[:3])
        card = _card(context.topic_ids[topic], "\n".join(lines), *centres[topic])
        nodes.append(card | {"color": str(at % 6 + 1)})
    pairs = {
        (min(topic, other), max(topic, other))
        for topic in ring
        for other in [other for other in context.related[topic] if other in centres][:2]
    }
    edges = [
        {
            "id": context.topic_ids[a] + context.topic_ids[b],
            "fromNode": context.topic_ids[a],
            "fromSide": _side(centres[a], centres[b]),
            "toNode": context.topic_ids[b],
            "toSide": _side(centres[b], centres[a]),
            "toEnd": "none",
            "label": counted(context.crossings[a, b], "link"),
        }
        for a, b in sorted(pairs)
    ]
    return {"nodes": nodes, "edges": edges}


def _ring(context: ViewContext) -> list[int]:
    """The largest topics, each next to the closest one that is left."""
    left = list(range(min(len(context.topics), _MOST_CARDS)))
    ring: list[int] = []
    while left:
        near = context.related[ring[-1]] if ring else []
        ring.append(next((topic for topic in near if topic in left), left[0]))
        left.remove(ring[-1])
    return ring


def _card(id: str, text: str, x: float, y: float) -> dict[str, Any]:
    corner = {"x": round(x - _WIDTH / 2), "y": round(y - _HEIGHT / 2)}
    return {"id": id, "type": "text", "text": text, **corner, "width": _WIDTH, "height": _HEIGHT}


def _side(own: tuple[float, float], other: tuple[float, float]) -> str:
    way = complex(round(other[0] - own[0]), round(other[1] - own[1]))
    return facing_side(way, complex(_WIDTH, _HEIGHT))
