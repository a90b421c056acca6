"""The linking steps, in order, and the one best claim that they leave for each link."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from vaultgraph.link.assemble import assemble
from vaultgraph.link.citations.bibtex import apply_bibliography
from vaultgraph.link.citations.citations import link_citations
from vaultgraph.link.citations.references import link_references
from vaultgraph.link.code import link_code
from vaultgraph.link.concepts.concepts import link_concepts
from vaultgraph.link.concepts.short_texts import link_code_concepts
from vaultgraph.link.documents import link_documents
from vaultgraph.link.drafts import Claim, Draft, Drafts, Source
from vaultgraph.link.mentions.mentions import link_mentions
from vaultgraph.link.people.people import link_people
from vaultgraph.link.similarity import link_similar
from vaultgraph.link.tweets.tweets import link_tweets
from vaultgraph.text.digest import DIGESTED_KINDS, digest_of

# A link of these relations says all that a mention of the same note would.
_OUTWEIGH_MENTION = ("cites", "implements", "duplicate_of")

# By source, relation and target: the name of a step, and its claim.
_Best = dict[tuple[str, str, str], tuple[str, Claim]]


@dataclass(frozen=True, slots=True)
class Graph:
    drafts: Drafts
    # By the source's key: each claim with the name of the step that made it.
    claims: dict[str, list[tuple[str, Claim]]]
    steps: frozenset[str]


def link(sources: Sequence[Source], corrected_titles: Mapping[str, str], deep: bool) -> Graph:
    """`corrected_titles` are the user's, by the SHA-256 of the paper's file."""
    drafts = assemble(sources)
    _fill_digests(drafts)
    lent = _lend_titles(drafts, corrected_titles)
    apply_bibliography(drafts)
    best: _Best = {}
    steps: dict[str, Callable[[Drafts], Iterable[Claim]]] = {
        "tweets": link_tweets,
        "people": link_people,
        "citations": link_citations,
        "documents": link_documents,
        "mentions": link_mentions,
        "code": lambda drafts: link_code(drafts, sources),
        "references": lambda drafts: link_references(
            drafts, _works(best), _claims_of("citations", best)
        ),
        "concepts": lambda drafts: link_concepts(drafts, _works(best)),
    }
    if deep:
        steps["code concepts"] = link_code_concepts
        steps["similarity"] = lambda drafts: link_similar(
            drafts, _works(best), {(source, target) for source, _, target in best}
        )
    for name, step in steps.items():
        for claim in step(drafts):
            key = (claim.source, claim.relation, claim.target)
            rival = best.get(key)
            if rival is None or claim.provenance.doubt < rival[1].provenance.doubt:
                best[key] = (name, claim)
    for draft, title in lent:
        draft.item = replace(draft.item, aliases=tuple(a for a in draft.item.aliases if a != title))

    claims: dict[str, list[tuple[str, Claim]]] = {}
    for (source, relation, target), made in best.items():
        stronger = _OUTWEIGH_MENTION if relation == "mentions" else ()
        rivals = filter(None, (best.get((source, other, target)) for other in stronger))
        doubt = made[1].provenance.doubt
        if source != target and all(rival.provenance.doubt > doubt for _, rival in rivals):
            claims.setdefault(source, []).append(made)
    return Graph(drafts, claims, frozenset(steps))


def _claims_of(step: str, best: _Best) -> list[Claim]:
    return [claim for name, claim in best.values() if name == step]


def _works(best: _Best) -> dict[str, str]:
    """For each further version of a paper, the key of the version that is cited."""
    return {source: target for source, relation, target in best if relation == "duplicate_of"}


def _fill_digests(drafts: Drafts) -> None:
    """For facts that were cached without one."""
    for draft in drafts.values():
        if draft.item.digest is None and draft.item.kind in DIGESTED_KINDS:
            draft.item = replace(draft.item, digest=digest_of(draft.item))


def _lend_titles(drafts: Drafts, titles: Mapping[str, str]) -> list[tuple[Draft, str]]:
    """Let the steps know a paper by its corrected title too, as an alias for the time being."""
    lent = []
    for draft in drafts.values() if titles else ():
        title = titles.get(draft.sources[0].sha256) if draft.item.kind == "paper" else None
        if title and title not in draft.item.aliases:
            draft.item = replace(draft.item, aliases=(*draft.item.aliases, title))
            lent.append((draft, title))
    return lent
