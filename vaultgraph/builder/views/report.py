"""Writes `GRAPH_REPORT.md`, a short overview of the vault's hubs, topics and gaps."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from vaultgraph.builder.views.context import ViewContext, verb
from vaultgraph.graph.analysis.hubs import hubs, isolated
from vaultgraph.graph.analysis.network import Edge
from vaultgraph.graph.analysis.surprises import Surprise, surprises
from vaultgraph.model import CODE_KINDS
from vaultgraph.text.normalize import counted, one_line
from vaultgraph.vault.note.escape import escape_inline
from vaultgraph.vault.templates import Templates
from vaultgraph.vault.views import read_view, unread_files, write_view

_T = TypeVar("_T")

REPORT = "GRAPH_REPORT"
_HUBS, _TOPICS, _READING, _FEW = 10, 12, 8, 5
# Isolated notes of the first kinds are the likeliest to deserve a link.
_ISOLATED_ORDER = ("paper", "document", "note", "media", "image", "file", "tweet")


def write_report(context: ViewContext, templates: Templates, views: Mapping[str, str]) -> None:
    network = context.network
    top, lone = hubs(network, _HUBS), isolated(network)
    lone.sort(key=lambda node: _ISOLATED_ORDER.index(network.kinds[node]))
    unread = [it for it in unread_files(read_view(context.index, "Sources")) if it.state != "read"]
    unread.sort(key=lambda file: file.state != "failed")
    rows = context.index.db.execute("SELECT confidence, count(*) FROM links GROUP BY 1")
    links = Counter(dict(rows))
    doubtful = sorted(
        context.doubtful,
        key=lambda edge: (-network.degrees[edge.source] - network.degrees[edge.target], edge),
    )
    text = templates.render(
        "report",
        counts=context.kind_counts(range(len(network.nodes))),
        links=counted(links.total(), "link"),
        provenances=[f"{n:,} {name.lower()}" for name, n in links.most_common()],
        hubs=[
            {"link": context.link(n), "kind": network.kinds[n], "degree": network.degrees[n]}
            for n in top
        ],
        topics=context.topic_rows(_TOPICS),
        topic_count=len(context.topics),
        surprises=[
            _claim(context, it.edge) | {"reason": _reason(context, it)}
            for it in surprises(network, context.topic_of, context.crossings, _FEW)
        ],
        reading=[
            {
                "link": context.link(it.reference),
                "count": len(it.citers),
                "citers": [context.short_link(node) for node in it.citers[:2]],
            }
            for it in context.reading[:_READING]
        ],
        reading_count=len(context.reading),
        doubtful=[_claim(context, edge) for edge in _varied(doubtful, lambda edge: edge.source)],
        doubtful_count=len(context.doubtful),
        isolated=[context.short_link(node) for node in lone[:_FEW]],
        isolated_counts=context.kind_counts(lone),
        isolated_count=len(lone),
        unread=[
            {
                "state": it.state,
                "path": escape_inline(it.path),
                "reason": escape_inline(one_line(it.reason)),
            }
            for it in _varied(unread, lambda it: it.path if it.state == "failed" else it.reason)
        ],
        unread_count=len(unread),
        questions=[{"text": text, "command": name} for text, name in _questions(context, top)],
        views=views,
        sources=context.view_link("Sources", "Sources"),
    )
    write_view(context.index, context.resolver, REPORT, text)


def _varied(items: list[_T], key: Callable[[_T], object]) -> list[_T]:
    """Return the first few items, preferring those whose key has not occurred yet."""
    seen: Counter[object] = Counter()

    def repeats(item: _T) -> int:
        seen[key(item)] += 1
        return seen[key(item)]

    return sorted(items, key=repeats)[:_FEW]


def _claim(context: ViewContext, edge: Edge) -> dict[str, str]:
    source, target = context.short_link(edge.source), context.short_link(edge.target)
    return {"text": f"{source} {verb(edge.relation)} {target}", "quote": context.quote(edge)}


def _reason(context: ViewContext, surprise: Surprise) -> str:
    ends, reasons = surprise.edge[:2], []
    if surprise.joins_code_to_prose:
        prose = next(kind for end in ends if (kind := context.network.kinds[end]) not in CODE_KINDS)
        reasons.append(f"it ties code to {'a picture' if prose == 'image' else f'a {prose}'}")
    if links := surprise.between_topics:
        a, b = (context.topic_link(context.topic_of[end]) for end in ends)
        share = "the only link" if links == 1 else f"one of {links:,} links"
        reasons.append(f"it is {share} between the topics {a} and {b}")
    return "I" + ", and ".join(reasons)[1:]


def _questions(context: ViewContext, top: list[int]) -> Iterator[tuple[str, str]]:
    """Yield questions that this vault can answer, each with the command that answers it."""
    network, link = context.network, context.short_link
    leads = [(at, topic.works[0]) for at, topic in enumerate(context.topics[:_TOPICS])]
    leads = [(at, node) for at, node in leads if network.kinds[node] not in ("tweet", "image")]
    apart = (
        (context.crossings[a, b], first, second)
        for a, first in leads
        for b, second in leads
        if (a, b) in context.crossings and second not in network.neighbours[first]
    )
    for _, first, second in heapq.nsmallest(1, apart):
        yield f"What connects {link(first)} to {link(second)}?", "path"

    def spread(node: int) -> int:
        return len({context.topic_of.get(other) for other in network.neighbours[node]} - {None})

    bridges = ((-spread(node), *network.by_degree(node)) for node in network.of_kind("concept"))
    for topics, _, node in heapq.nsmallest(2, bridges):
        if -topics > 1:
            yield f"{link(node)} comes up in {-topics} topics. What does each say of it?", "query"
    for it in context.reading[:1]:
        yield f"Why do {len(it.citers)} of your sources cite {link(it.reference)}?", "explain"
    cited = {t for _, t, relation, _ in network.edges if relation in ("cites", "calls", "imports")}
    for node in [node for node in top if node in cited and network.kinds[node] == "paper"][:1]:
        yield f"What builds on {link(node)}?", "affected"
    for node in [node for node in top if node in cited and network.kinds[node] in CODE_KINDS][:1]:
        yield f"What would a change to {link(node)} touch?", "affected"
