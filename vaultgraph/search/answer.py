"""Builds an answer within a token budget: the best passages, then the links of their notes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain

from vaultgraph.graph import lookup, store
from vaultgraph.model import Link, Node
from vaultgraph.results.query import Answer, Passage
from vaultgraph.search import related_links
from vaultgraph.search.answer_text import AnswerText, cost
from vaultgraph.search.candidates import ANYWHERE, NoteFilter
from vaultgraph.search.keyword import passages_of
from vaultgraph.search.ranking import Ranker, named_in
from vaultgraph.search.retrieve import Findings, find
from vaultgraph.text.normalize import clean
from vaultgraph.vault.index.index import Index

SMALLEST_BUDGET = 30
# The share of the budget reserved for links: by default, if the question names a note, and if the
# request asks for links.
_LINK_SHARE = 0.08
_NAMED_SHARE = 0.25
_ASKED_SHARE = 0.5
_DFS_DEPTH = 3
_SMALLEST_PASSAGE = 12


@dataclass(frozen=True, slots=True)
class QueryRequest:
    question: str
    budget: int = 2000
    notes: NoteFilter = ANYWHERE
    links: store.LinkFilter = field(default_factory=store.LinkFilter)
    seeds: tuple[str, ...] = ()
    depth: int | None = None
    dfs: bool = False
    remarks: tuple[str, ...] = ()

    @property
    def wants_links(self) -> bool:
        return bool(self.dfs or self.depth or self.seeds or self.links.relations)


def answer(ranker: Ranker, request: QueryRequest) -> Answer:
    index, text, budget = ranker.index, clean(request.question), request.budget
    seeds = [lookup.find(index, name).id for name in request.seeds]
    most = min(budget // _SMALLEST_PASSAGE, ranker.lexicon.size) + 1
    found = find(ranker, text, request.notes, request.links, seeds, most)
    spent = accumulate((cost(hit.candidate.text) for hit in found.hits), initial=0)
    affordable = [hit for hit, before in zip(found.hits, spent, strict=False) if before < budget]
    passages = passages_of(affordable, ranker.lexicon.terms(text))

    notice = f"TRUNCATED: for more, use --budget {budget * 2}\n"
    output = AnswerText(budget - cost(notice))
    for remark in (*request.remarks, *found.remarks, *_corrections(ranker, passages)):
        output.add_remark(remark, spare=budget * 0.75)
    nodes = {node.id: node for node in found.route.nodes} if found.route else {}
    if found.route:
        output.add_path(found.route.links, nodes)
    starts = seeds or ([] if request.notes else named_in(index, text)[:1])
    share = _ASKED_SHARE if request.wants_links else _NAMED_SHARE if starts else _LINK_SHARE
    output.add_passages(passages, spare=budget * share)
    if passages and not output.passages and not output.add_passage(passages[0]):
        output.add_start_of(passages[0])
    _add_links(output, index, _links(index, request, found, starts, output), nodes)
    output.add_passages(passages)  # what the links left over

    links = (*output.path, *output.links)
    ends = dict.fromkeys(id for link in links for id in (link.source, link.target))
    path = found.route.nodes[: len(output.path) + 1] if found.route and output.path else ()
    truncated = output.is_cut or len(output.passages) < len(found.hits)
    return Answer(
        passages=tuple(output.passages),
        links=links,
        truncated=truncated,
        text=output.text + notice * truncated,
        nodes=tuple(nodes[id] for id in ends),
        path=tuple(node.id for node in path),
        remarks=tuple(output.remarks),
    )


def _corrections(ranker: Ranker, passages: tuple[Passage, ...]) -> Iterator[str]:
    """Report the spelling corrections whose terms occur in the first three passages."""
    for typed, term in ranker.lexicon.corrections.items():
        if any(term.stem[:-1] in f"{p.label} {p.text}".lower() for p in passages[:3]):
            yield f'No note has "{typed}". Searched for "{term.word}".'


def _add_links(
    output: AnswerText, index: Index, links: Iterable[Link], nodes: dict[str, Node]
) -> None:
    seen = set(output.path)
    for link in links:
        if link not in seen:
            seen.add(link)
            nodes |= store.nodes(index, {link.source, link.target} - nodes.keys())
            if not output.add_link(link, nodes):
                output.is_cut = True
                return


def _links(
    index: Index, request: QueryRequest, found: Findings, starts: list[str], output: AnswerText
) -> Iterator[Link]:
    """Return the links that were followed, those among the notes shown, and onward links."""
    shown = list(dict.fromkeys(passage.node for passage in output.passages))
    depth = request.depth if request.depth is not None else _DFS_DEPTH if request.dfs else 1
    onward = related_links.walk(index, starts or shown[:1], request.links, depth, dfs=request.dfs)
    among = related_links.links_among(index, shown, request.links)
    followed = [found.followed[id] for id in shown if id in found.followed]
    if starts or request.wants_links:
        return chain(followed, onward, among)
    return chain(followed, among, onward)
