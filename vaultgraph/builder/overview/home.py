"""`Home.md`: what is new, then the ways into the vault."""

from collections.abc import Collection, Mapping

from vaultgraph.builder.overview.report import REPORT
from vaultgraph.builder.overview.survey import Survey, verb
from vaultgraph.graph.analysis.network import Edge
from vaultgraph.graph.analysis.recent import Arrival, arrivals, with_batch
from vaultgraph.vault.templates import Templates
from vaultgraph.vault.views import view_memory, write_view

HOME = "Home"
_ARRIVALS, _LINKS, _TOPICS, _READING = 6, 2, 10, 3


def write_home(
    survey: Survey, templates: Templates, views: Mapping[str, str], created: Collection[str]
) -> None:
    index, resolver, network = survey.index, survey.resolver, survey.network
    batches = with_batch(
        network, [ids.split() for ids in view_memory(index, resolver, HOME)], created
    )
    newest, has_older = arrivals(network, batches, _ARRIVALS)
    text = templates.render(
        "home",
        arrivals=[_arrival(survey, arrival) for arrival in newest],
        has_older=has_older,
        topics=survey.topic_rows(_TOPICS),
        topic_count=len(survey.topics),
        reading=[
            {"link": survey.link(it.reference), "count": len(it.citers)}
            for it in survey.reading[:_READING]
        ],
        counts=survey.census(range(len(network.spots))),
        doubtful=len(survey.doubtful),
        views=views,
        report=survey.view_link(REPORT, "The report"),
        sources=survey.view_link("Sources", "Sources"),
    )
    write_view(index, resolver, HOME, text, tuple(map(" ".join, batches)))


def _arrival(survey: Survey, arrival: Arrival) -> dict[str, object]:
    def clause(edge: Edge) -> str:
        source, target = ("it" if end == arrival.node else survey.brief(end) for end in edge[:2])
        return f"{source} {verb(edge.relation)} {target}".removeprefix("it ")

    kin, shared = arrival.kin or (None, [])
    return {
        "link": survey.link(arrival.node),
        "kind": survey.network.kinds[arrival.node],
        "links": [
            {"text": clause(edge), "quote": survey.quote(edge)}
            for edge, _ in arrival.edges[:_LINKS]
        ],
        "kin": "" if kin is None else survey.brief(kin),
        "shared": [survey.brief(node) for node in shared[:2]],
    }
