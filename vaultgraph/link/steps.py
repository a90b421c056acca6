"""Runs the link steps in order, and combines their findings into one graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from vaultgraph.link.assemble import assemble, missing_digests
from vaultgraph.link.citations.bibtex import complete_from_bibliography
from vaultgraph.link.citations.citations import link_citations
from vaultgraph.link.citations.references import link_references
from vaultgraph.link.code import link_code
from vaultgraph.link.concepts.concepts import link_concepts
from vaultgraph.link.concepts.short_texts import link_code_concepts
from vaultgraph.link.documents import link_documents
from vaultgraph.link.drafts import Claim, Drafts, Findings, Source
from vaultgraph.link.mentions.mentions import link_mentions
from vaultgraph.link.people.people import link_people
from vaultgraph.link.similarity import link_similar
from vaultgraph.link.tweets.tweets import link_tweets

# A link with one of these relations makes a mention of the same note redundant.
_OUTWEIGH_MENTION = ("cites", "implements", "duplicate_of")


@dataclass(frozen=True, slots=True)
class Graph:
    drafts: Drafts
    # By the source's key: each claim with the name of the step that made it.
    claims: dict[str, list[tuple[str, Claim]]]
    steps: frozenset[str]


def link(sources: Sequence[Source], corrected_titles: Mapping[str, str], deep: bool) -> Graph:
    """Link the sources. `corrected_titles` are the user's, by the SHA-256 of the paper's file."""
    graph = _GraphBuilder(assemble(sources, corrected_titles))
    drafts = MappingProxyType(graph.drafts)  # each step sees what the earlier ones added
    apply(missing_digests(drafts), graph.drafts)
    apply(complete_from_bibliography(drafts), graph.drafts)
    graph.add("tweets", link_tweets(drafts))
    graph.add("people", link_people(drafts))
    graph.add("citations", link_citations(drafts))
    graph.add("documents", link_documents(drafts))
    graph.add("mentions", link_mentions(drafts))
    graph.add("code", link_code(drafts, sources))
    works = {source: target for source, kind, target in graph.best if kind == "duplicate_of"}
    citations = [claim for step, claim in graph.best.values() if step == "citations"]
    graph.add("references", link_references(drafts, works, citations))
    graph.add("concepts", link_concepts(drafts, works))
    if deep:
        graph.add("code concepts", link_code_concepts(drafts))
        graph.add("similarity", link_similar(drafts, works, {(s, t) for s, _, t in graph.best}))
    return graph.finish()


def apply(findings: Findings, drafts: Drafts) -> None:
    """Put a step's new drafts, completed items and inline links into `drafts`."""
    drafts.update((draft.key, draft) for draft in findings.drafts)
    for key, item in findings.items.items():
        drafts[key] = replace(drafts[key], item=item)
    for key, inline in findings.inline.items():
        drafts[key] = replace(drafts[key], inline=inline)


class _GraphBuilder:
    def __init__(self, drafts: Drafts) -> None:
        self.drafts = drafts
        # By source, relation and target: the most certain claim, with its step's name.
        self.best: dict[tuple[str, str, str], tuple[str, Claim]] = {}
        self._steps: set[str] = set()

    def add(self, step: str, findings: Findings) -> None:
        self._steps.add(step)
        apply(findings, self.drafts)
        for claim in findings.claims:
            key = (claim.source, claim.relation, claim.target)
            rival = self.best.get(key)
            if rival is None or claim.provenance.doubt < rival[1].provenance.doubt:
                self.best[key] = (step, claim)

    def finish(self) -> Graph:
        claims: dict[str, list[tuple[str, Claim]]] = {}
        for (source, relation, target), made in self.best.items():
            if source != target and not (relation == "mentions" and self._is_redundant(made[1])):
                claims.setdefault(source, []).append(made)
        return Graph(self.drafts, claims, frozenset(self._steps))

    def _is_redundant(self, mention: Claim) -> bool:
        rivals = (self.best.get((mention.source, r, mention.target)) for r in _OUTWEIGH_MENTION)
        return any(r[1].provenance.doubt <= mention.provenance.doubt for r in rivals if r)
