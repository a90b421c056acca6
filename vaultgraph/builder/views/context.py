"""Holds what all views share: the graph, its topics, and Markdown links to both."""

from collections.abc import Iterable
from functools import cached_property

from vaultgraph.graph.analysis.communities import communities
from vaultgraph.graph.analysis.network import Edge, Network
from vaultgraph.graph.analysis.reading_list import reading_list
from vaultgraph.graph.analysis.topic_summary import summarize_topic
from vaultgraph.graph.analysis.topics import crossings
from vaultgraph.text.normalize import counted, one_line, shorten
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import FOLDERS
from vaultgraph.vault.note.escape import escape_inline, inert, plain
from vaultgraph.vault.views import view_id

_QUOTE_LENGTH = 160
_LABEL_LENGTH = 72
# For relations whose names are not verbs.
_VERBS = {
    "about": "is about",
    "authored_by": "is by",
    "inherits": "inherits from",
    "part_of": "is part of",
    "similar_to": "is similar to",
    "duplicate_of": "is a duplicate of",
}


class ViewContext:
    def __init__(self, index: Index) -> None:
        self.index, self.resolver, self.network = index, index.resolver(), Network(index)
        groups = communities(self.network) if index.layout.settings.build.cluster else []
        # The views identify a topic by its position in this list, the largest first.
        self.topics = [summarize_topic(self.network, group) for group in groups]
        self.topic_of = {node: at for at, group in enumerate(groups) for node in group}
        self.crossings = crossings(self.network, self.topic_of)
        self.reading = reading_list(self.network, self.topic_of)
        self.doubtful = [Edge(*edge) for edge in self.network.edges if edge[3] == "AMBIGUOUS"]
        self.topic_ids: list[str] = []  # filled in by TopicNotes

    @cached_property
    def related(self) -> list[list[int]]:
        """For each topic, list the topics that it is linked with, the closest first."""
        found: list[list[int]] = [[] for _ in self.topics]
        for a, b in sorted(self.crossings, key=lambda pair: (-self.crossings[pair], pair)):
            found[a].append(b)
            found[b].append(a)
        return found

    def link(self, node: int) -> str:
        return f"[[{self.resolver.link_name(self.network.nodes[node].id)}]]"

    def short_link(self, node: int) -> str:
        """Return a wikilink for running text, with a long title shortened."""
        entry = self.network.nodes[node]
        target, name = self.resolver.link_name(entry.id), self.resolver.refs[entry.id].name
        is_long_title = entry.kind == "paper" and len(name) > _LABEL_LENGTH // 2
        label = name.partition(" - ")[0] if is_long_title else name
        if len(label) > _LABEL_LENGTH:
            label = shorten(label, _LABEL_LENGTH - 16) + "…"
        return f"[[{target}]]" if label == name else f"[[{target}|{inert(label)}]]"

    def topic_link(self, topic: int) -> str:
        return f"[[{self.resolver.link_name(self.topic_ids[topic])}]]"

    def view_link(self, name: str, label: str) -> str:
        if view_id(name) not in self.resolver.refs:
            return label
        target = self.resolver.link_name(view_id(name))
        return f"[[{target}]]" if target == label else f"[[{target}|{label}]]"

    def kind_counts(self, nodes: Iterable[int]) -> list[str]:
        """Count the nodes by kind, in phrases such as "3 papers" and "1 tweet"."""
        counts = dict.fromkeys((*FOLDERS, "note"), 0)
        for node in nodes:
            kind = self.network.kinds[node]
            counts[kind] = counts.get(kind, 0) + 1
        return [escape_inline(counted(count, kind)) for kind, count in counts.items() if count]

    def topic_rows(self, most: int) -> list[dict[str, object]]:
        return [
            {
                "link": self.topic_link(at),
                "counts": self.kind_counts(topic.works),
                "central": [self.short_link(node) for node in topic.works[:2]],
            }
            for at, topic in enumerate(self.topics[:most])
        ]

    def quote(self, edge: Edge) -> str:
        """Return the link's quote, shortened and escaped."""
        source, target = self.network.nodes[edge.source], self.network.nodes[edge.target]
        (text,) = self.index.db.execute(
            "SELECT coalesce(min(quote), '') FROM links"
            " WHERE source = ? AND +target = ? AND relation = ?",
            (source.id, target.id, edge.relation),
        ).fetchone()
        text = one_line(plain(text) if source.kind in ("document", "note") else text)
        return escape_inline(shorten(text, _QUOTE_LENGTH)) + "…" * (len(text) > _QUOTE_LENGTH)


def verb(relation: str) -> str:
    return _VERBS.get(relation) or escape_inline(relation.replace("_", " "))
