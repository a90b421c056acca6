"""Writes `Home.md`: the newest works, then the topics and links to the other views."""

from collections.abc import Collection, Mapping

from vaultgraph.builder.views.context import ViewContext, verb
from vaultgraph.builder.views.report import REPORT
from vaultgraph.graph.analysis.network import Edge
from vaultgraph.graph.analysis.recent import Arrival, arrivals, with_batch
from vaultgraph.vault.templates import Templates
from vaultgraph.vault.views import view_memory, write_view

HOME = "Home"
_ARRIVALS, _LINKS, _TOPICS, _READING = 6, 2, 10, 3


def write_home(
    context: ViewContext, templates: Templates, views: Mapping[str, str], created: Collection[str]
) -> None:
    index, resolver, network = context.index, context.resolver, context.network
    earlier = [ids.split() for ids in view_memory(index, resolver, HOME)]
    batches = with_batch(network, earlier, created)
    newest, has_older = arrivals(network, batches, _ARRIVALS)
    text = templates.render(
        "home",
        arrivals=[_arrival(context, arrival) for arrival in newest],
        has_older=has_older,
        topics=context.topic_rows(_TOPICS),
        topic_count=len(context.topics),
        reading=[
            {"link": context.link(it.reference), "count": len(it.citers)}
            for it in context.reading[:_READING]
        ],
        counts=context.kind_counts(range(len(network.nodes))),
        doubtful=len(context.doubtful),
        views=views,
        report=context.view_link(REPORT, "The report"),
        sources=context.view_link("Sources", "Sources"),
    )
    write_view(index, resolver, HOME, text, tuple(map(" ".join, batches)))


def _arrival(context: ViewContext, arrival: Arrival) -> dict[str, object]:
    def clause(edge: Edge) -> str:
        ends = edge.source, edge.target
        source, target = ("it" if n == arrival.node else context.short_link(n) for n in ends)
        return f"{source} {verb(edge.relation)} {target}".removeprefix("it ")

    edges = arrival.edges[:_LINKS]
    closest, shared = arrival.closest or (None, [])
    return {
        "link": context.link(arrival.node),
        "kind": context.network.kinds[arrival.node],
        "links": [{"text": clause(edge), "quote": context.quote(edge)} for edge in edges],
        "kin": "" if closest is None else context.short_link(closest),
        "shared": [context.short_link(node) for node in shared[:2]],
    }
