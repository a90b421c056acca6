"""Draws the topics as cards on a ring, each joined to its two closest topics."""

import math
from typing import Any

from vaultgraph.builder.views.context import ViewContext
from vaultgraph.export.canvas import card_box, edge_ends
from vaultgraph.text.normalize import counted

_MOST_CARDS = 20
_CARD, _SPACING = 420 + 260j, 600


def topics_canvas(context: ViewContext) -> dict[str, Any] | None:
    """Return the JSON Canvas, whose first node is the caption, or None if there is no topic."""
    ring = _ring(context)
    if not ring:
        return None
    radius = max(_SPACING * 0.8, _SPACING * len(ring) / math.tau)
    angles = {topic: math.tau * at / len(ring) for at, topic in enumerate(ring)}
    centres = {t: radius * complex(math.sin(a), -math.cos(a)) for t, a in angles.items()}
    shown = f"The {len(ring)} largest of " if len(ring) < len(context.topics) else ""
    caption = (
        f"# Topics\n{shown}{counted(len(context.topics), 'topic')}. A line counts the links between"
        " two of them.\n\nUpdates keep this canvas current until you change it."
    )
    nodes = [_card("caption", caption, complex(0, -radius - _CARD.imag - 80))]
    for at, topic in enumerate(ring):
        works = context.topics[topic].works
        lines = [f"### {context.topic_link(topic)}", ", ".join(context.kind_counts(works)), ""]
        lines += (f"- {context.short_link(node)}" for node in works[:3])
        card = _card(context.topic_ids[topic], "\n".join(lines), centres[topic])
        nodes.append(card | {"color": str(at % 6 + 1)})
    pairs = {
        (min(topic, other), max(topic, other))
        for topic in ring
        for other in [other for other in context.related[topic] if other in centres][:2]
    }
    edges = [_edge(context, a, b, centres[b] - centres[a]) for a, b in sorted(pairs)]
    return {"nodes": nodes, "edges": edges}


def _ring(context: ViewContext) -> list[int]:
    """Order the largest topics so that each is followed by its closest remaining one."""
    left = list(range(min(len(context.topics), _MOST_CARDS)))
    ring: list[int] = []
    while left:
        near = context.related[ring[-1]] if ring else []
        ring.append(next((topic for topic in near if topic in left), left[0]))
        left.remove(ring[-1])
    return ring


def _card(id: str, text: str, centre: complex) -> dict[str, Any]:
    return {"id": id, "type": "text", "text": text, **card_box(centre, _CARD)}


def _edge(context: ViewContext, a: int, b: int, gap: complex) -> dict[str, str]:
    start, end = context.topic_ids[a], context.topic_ids[b]
    ends = edge_ends(start, end, complex(round(gap.real), round(gap.imag)), _CARD)
    label = counted(context.crossings[a, b], "link")
    return {"id": start + end, **ends, "toEnd": "none", "label": label}
