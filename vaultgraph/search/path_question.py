"""Answers a question about what connects two things, by finding a route between their notes."""

import re
from collections.abc import Iterator
from itertools import chain, product

from vaultgraph.graph import store
from vaultgraph.graph.paths import find_routes
from vaultgraph.results.graph import Route
from vaultgraph.search import candidates, question, two_hop
from vaultgraph.search.ranking import Hit, Ranker

_ARTICLE = re.compile(r"^(?:the|an?|my) ", re.IGNORECASE)
_TRIED = 3


def connection(ranker: Ranker, ends: tuple[str, str], only: store.LinkFilter) -> Route | None:
    starts, goals = (_nodes_for(ranker, end)[:_TRIED] for end in ends)
    nodes = store.nodes(ranker.index, [*starts, *goals])
    pairs = sorted(product(starts, goals), key=lambda p: starts.index(p[0]) + goals.index(p[1]))
    routes = (
        find_routes(ranker.index, nodes[a], nodes[b], directed=False, only=only, limit=1)
        for a, b in pairs
        if a != b
    )
    return next(chain.from_iterable(routes), None)


def passages_along(ranker: Ranker, route: Route, subject: str) -> Iterator[Hit]:
    """For each link of a route, yield the passage in which its source mentions its target."""
    nodes = {node.id: node for node in route.nodes}
    for link in route.links:
        target = nodes[link.target]
        words = " ".join([subject, target.label, *target.authors[:1]])
        if hit := two_hop.citing(ranker.rank(words, node=link.source), link, target):
            yield hit._replace(found_by=("links",))


def _nodes_for(ranker: Ranker, text: str) -> list[str]:
    """Return the notes with this name, or else those that best match the text."""
    index, bare = ranker.index, _ARTICLE.sub("", text)
    if named := candidates.named(index, text) or candidates.named(index, bare):
        return named
    return list(two_hop.notes_for(ranker, question.subject_of(bare), question.kinds_in(bare)))
