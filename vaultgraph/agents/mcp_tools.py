"""Defines the MCP tools, named as in Graphify. Each tool's docstring is sent to the model."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from vaultgraph.agents.format import BUDGET, arrow, neighbour_lines, node_line, receipt, within
from vaultgraph.agents.last_query import record_query
from vaultgraph.agents.locate_vault import vault_near
from vaultgraph.api.arguments import CONTEXTS
from vaultgraph.api.vault import Vault
from vaultgraph.errors import NotFound, VaultgraphError
from vaultgraph.model import Kind
from vaultgraph.results.page import Page
from vaultgraph.search.answer import SMALLEST_BUDGET
from vaultgraph.text.normalize import counted, shorten

Budget = Annotated[int, Field(ge=SMALLEST_BUDGET, description="The most tokens to return.")]
Count = Annotated[int, Field(ge=1)]
Name = Annotated[str, Field(description="A title, alias, id, source path or file.py::Symbol.")]
Project = Annotated[str | None, Field(description="Use the vault of this folder instead.")]
Relations = Annotated[
    list[str] | str | None, Field(description="Only links of these relations, such as cites.")
]

_EVERY_NODE = 10**9


class Tools:
    def __init__(self, root: Path) -> None:
        self._root = root

    def query_graph(
        self,
        question: str,
        mode: Literal["bfs", "dfs"] = "bfs",
        depth: Annotated[int, Field(ge=1, le=6, description="Links to follow.")] | None = None,
        token_budget: Budget = BUDGET,
        context_filter: Relations = None,
        kinds: list[Kind] | None = None,
        project_path: Project = None,
    ) -> str:
        """Start here. The passages that answer a question, each with its file and place, and the
        links among them. Use the words that the sources would use."""
        answer = self._queried(project_path).query(
            question,
            budget=token_budget,
            relations=_relations(context_filter),
            kinds=kinds or (),
            depth=depth,
            dfs=mode == "dfs",
        )
        if not answer.passages and not answer.truncated:
            return "No passage has those words."
        text, _, last = answer.text.rstrip().rpartition("\n")
        if answer.truncated:
            last = "TRUNCATED: raise token_budget"
        return f"{text}\n{last}".strip()

    def get_node(
        self,
        label: Name = "",
        node_id: str = "",
        token_budget: Budget = BUDGET,
        project_path: Project = None,
    ) -> str:
        """One note: what it is, where it comes from, its summary and how many links it has."""
        found = self._queried(project_path).explain(_name(label, node_id))
        node = found.node
        links = Counter(arrow(it.link, it.node) for it in (*found.outgoing, *found.incoming))
        facts = {
            "Note": node.note,
            "Authors": shorten(", ".join(node.authors), 300),
            "Year": node.year,
            "Topic": node.community,
            "Links": ", ".join(f"{way} {count}" for way, count in links.items()),
            "Summary": found.summary,
        }
        lines = (f"{key}: {value}" for key, value in facts.items() if value not in (None, ""))
        return within(token_budget, [node_line(node), *lines])

    def get_neighbors(
        self,
        label: Name = "",
        node_id: str = "",
        relation_filter: Relations = None,
        token_budget: Budget = BUDGET,
        project_path: Project = None,
    ) -> str:
        """A note's links in and out, each with how sure it is and the quote that it rests on."""
        found = self._queried(project_path).explain(_name(label, node_id))
        wanted = _relations(relation_filter)
        neighbours = [
            it
            for it in (*found.outgoing, *found.incoming)
            if not wanted or any(part in it.link.relation.lower() for part in wanted)
        ]
        heading = f"{node_line(found.node)}: {counted(len(neighbours), 'link')}"
        return within(token_budget, [heading, *neighbour_lines(neighbours)])

    def get_section(
        self,
        label: Name = "",
        node_id: str = "",
        max_chars: Annotated[int, Field(ge=200)] = 8000,
        offset: Annotated[int, Field(ge=0, description="Where to go on from.")] = 0,
        project_path: Project = None,
    ) -> str:
        """The text of a note: a paper, a document, a tweet or a function."""
        text = "\n\n".join(_paragraphs(self._queried(project_path).page(_name(label, node_id))))
        if len(text) - offset <= max_chars:
            return text[offset:] or "The text ends before that offset."
        part = shorten(text[offset:], max_chars - 70)
        return f"{part}\nTRUNCATED: go on with offset={offset + len(part)} (of {len(text)})"

    def shortest_path(
        self,
        source: Name,
        target: Name,
        max_hops: Count = 8,
        undirected: bool = True,
        token_budget: Budget = BUDGET,
        project_path: Project = None,
    ) -> str:
        """The chain of links from one note to another, with the quote for each."""
        route = self._queried(project_path).path(source, target, directed=not undirected)
        if route is None:
            return f"No links join them{'' if undirected else ' in that direction'}."
        if len(route.links) > max_hops:
            return f"The route has {len(route.links)} links, which is more than max_hops."
        steps = (
            f"  {arrow(link, node)} {receipt(link)}\n{node_line(node)}"
            for link, node in zip(route.links, route.nodes[1:], strict=True)
        )
        return within(token_budget, [node_line(route.nodes[0]), *steps])

    def affected(
        self,
        label: Name = "",
        node_id: str = "",
        depth: Count = 2,
        relation_filter: Relations = None,
        token_budget: Budget = BUDGET,
        project_path: Project = None,
    ) -> str:
        """What rests on a symbol or a paper: callers, importers, citing papers, nearest first."""
        impact = self._queried(project_path).affected(
            _name(label, node_id), depth=depth, relations=_relations(relation_filter)
        )
        labels = {it.node.id: it.node.label for it in impact.affected}
        lines = (
            f"{it.depth}. {node_line(it.node)} {it.link.relation} "
            f"{shorten(labels.get(it.link.target, 'it'), 60)} [{it.link.confidence}]"
            for it in impact.affected
        )
        heading = f"{node_line(impact.node)}: {len(impact.affected):,} affected, by steps away"
        return within(token_budget, [heading, *lines])

    def list_topics(self, token_budget: Budget = BUDGET, project_path: Project = None) -> str:
        """The topics that the notes fall into, the largest first, numbered for get_community."""
        lines = [
            f"{it.number}. {it.name} ({counted(len(it.members), 'note')})"
            for it in self._vault(project_path).topics()
        ]
        return within(token_budget, lines or ["The vault has no topics."])

    def get_community(
        self, community_id: int, token_budget: Budget = BUDGET, project_path: Project = None
    ) -> str:
        """The notes of one topic, the best connected first."""
        for topic in self._vault(project_path).topics():
            if topic.number == community_id:
                heading = f"{topic.name}: {counted(len(topic.members), 'note')}"
                return within(token_budget, [heading, *map(node_line, topic.members)])
        raise NotFound(f"no topic has the number {community_id}. list_topics gives the numbers.")

    def god_nodes(
        self,
        top_n: Count = 10,
        exclude_hubs_percentile: Annotated[float, Field(gt=0, le=100)] | None = None,
        token_budget: Budget = BUDGET,
        project_path: Project = None,
    ) -> str:
        """The best connected notes. With a percentile, those above it are left out."""
        hubs = self._vault(project_path).god_nodes(
            limit=_EVERY_NODE if exclude_hubs_percentile else top_n
        )
        if hubs and exclude_hubs_percentile:
            above = int(len(hubs) * (100 - exclude_hubs_percentile) / 100)
            most = hubs[min(above, len(hubs) - 1)].degree
            hubs = tuple(hub for hub in hubs if hub.degree <= most)[:top_n]
        lines = [f"{node_line(hub.node)}: linked with {hub.degree:,}" for hub in hubs]
        return within(token_budget, lines or ["No two notes are linked yet."])

    def graph_stats(self, token_budget: Budget = BUDGET, project_path: Project = None) -> str:
        """How many files, notes, links and topics the vault has."""
        vault = self._vault(project_path)
        status = vault.status()
        tallies = {
            "Files": Counter[str](file.state for file in status.files),
            "Notes": Counter(status.kinds),
            "Links": Counter(vault.relations()),
        }
        lines = [
            f"{name}: {tally.total():,} ({', '.join(f'{n:,} {k}' for k, n in tally.most_common())})"
            if tally
            else f"{name}: 0"
            for name, tally in tallies.items()
        ]
        lines += [f"Doubtful links: {len(vault.review()):,}", f"Topics: {len(vault.topics()):,}"]
        return within(token_budget, [*lines, f"Vault: {vault.root}"])

    def add_note(self, title: str, text: str, project_path: Project = None) -> str:
        """Save a new note for the user, in Markdown. [[Name]] links to an existing note. Nothing
        is overwritten."""
        node = self._vault(project_path).add_note(title, text)
        return f"Added {node_line(node)} as {node.note}"

    def add_link(
        self, source: Name, target: Name, relation: str = "links_to", project_path: Project = None
    ) -> str:
        """Link two notes, with a relation such as extends or contradicts. The link counts as the
        user's own and certain, so add only what they asked for."""
        vault = self._vault(project_path)
        link = vault.add_link(source, target, relation)
        start, end = vault.node(link.source), vault.node(link.target)
        return f"{node_line(start)} {arrow(link, end)} {node_line(end)} {receipt(link)}"

    def _vault(self, project: str | None) -> Vault:
        root = vault_near(Path(project).expanduser()) if project else self._root
        if root is None:
            raise VaultgraphError(f"there is no vault in or around {project}")
        return Vault(root)

    def _queried(self, project: str | None) -> Vault:
        vault = self._vault(project)
        record_query(vault.root)
        return vault


def _name(label: str, node_id: str) -> str:
    if not (node_id or label):
        raise VaultgraphError("give a label or a node_id")
    return node_id or label


def _relations(given: list[str] | str | None) -> list[str]:
    parts = given.split(",") if isinstance(given, str) else given or ()
    return [CONTEXTS.get(name, name) for part in parts if (name := part.strip().lower())]


def _paragraphs(page: Page) -> Iterator[str]:
    yield node_line(page.node)
    for block in page.blocks:
        match block.kind:
            case "code":
                yield f"```{block.language}\n{block.text}\n```"
            case "mark":
                yield f"[{block.text}]"
            case "picture":
                yield f"[picture: {block.picture or block.text}]"
            case _:
                yield block.text
