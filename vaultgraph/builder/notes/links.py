"""Turns the linker's claims into each note's links, and keeps old links that it could not check."""

from collections.abc import Collection, Container, Iterable, Iterator

from msgspec.structs import replace

from vaultgraph.builder.notes.assign import Assignment
from vaultgraph.builder.notes.contents import VaultContents
from vaultgraph.link.drafts import Draft
from vaultgraph.link.steps import Graph
from vaultgraph.model import SourceFile
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.merge.link_edits import link_edits_of
from vaultgraph.vault.note.escape import StoredText
from vaultgraph.vault.note.state import MODEL_STEP, State, StoredLink


def frozen_notes(
    assignment: Assignment, vault: VaultContents, unread: Container[SourceFile]
) -> frozenset[str]:
    """The notes that must stay as they are, because they are damaged or their file was not read."""

    def is_frozen(id: str, draft: Draft) -> bool:
        record, old = vault.records.get(id), vault.state(id)
        if (record and record.problem) or (draft.sources and draft.sources[0].file in unread):
            return True
        return bool(
            old and old.sources and old.sources[0].file in unread and not _same_bytes(old, draft)
        )

    return frozenset(id for id, draft in assignment.drafts.items() if is_frozen(id, draft))


class NoteLinks:
    """The generated links of every note that has a draft.

    An old link is dropped only when the step that made it has run on all its sources, and has not
    found it again. With `partial`, some sources were missing, so that holds for no step.
    """

    def __init__(
        self,
        graph: Graph,
        assignment: Assignment,
        vault: VaultContents,
        resolver: LinkResolver,
        frozen: Container[str],
        other_targets: Collection[str],
        partial: bool,
    ) -> None:
        self._graph, self._assignment = graph, assignment
        self._vault, self._resolver = vault, resolver
        checked_steps = frozenset() if partial else graph.steps
        self.outgoing: dict[str, tuple[StoredLink, ...]] = {}
        for id, draft in assignment.drafts.items():
            old = vault.state(id)
            if old and id in frozen:
                self.outgoing[id] = old.links
                continue
            found = self._claimed(id, draft)
            unchecked = (
                _renamed(link, resolver)
                for link in (old.links if old else ())
                if link.step not in checked_steps
                and (link.relation, link.target) not in found
                and (link.target in assignment.drafts or link.target in other_targets)
                and old
                and _source_still_has(link, old, draft)
            )
            self.outgoing[id] = (*found.values(), *unchecked)

    def into(self, targets: Container[str]) -> Iterator[tuple[str, StoredLink]]:
        """The links to `targets` that the user has not rejected, each with its note's id."""
        for id, links in self.outgoing.items():
            if found := [link for link in links if link.target in targets]:
                rejected = self._rejections(id)
                yield from ((id, link) for link in found if link.rejection not in rejected)

    def _claimed(self, id: str, draft: Draft) -> dict[tuple[str, str], StoredLink]:
        links: dict[tuple[str, str], StoredLink] = {}
        for step, claim in self._graph.claims.get(draft.key, ()):
            target = self._assignment.ids.get(claim.target)
            own = self._assignment.own_ids.get(claim.target)
            # A rejected link must not come back because its target was merged into another note.
            rejected = own and f"{claim.relation} {own}" in self._rejections(id)
            if not target or target == id or rejected:
                continue
            rival = links.get((claim.relation, target))
            if rival is None or claim.provenance.doubt < rival.provenance.doubt:
                links[claim.relation, target] = StoredLink(
                    claim.relation,
                    target,
                    self._resolver.link_name(target),
                    step,
                    claim.provenance,
                    "model" if step == MODEL_STEP else "rule",
                    place=claim.place,
                    quote=claim.quote,
                )
        return links

    def _rejections(self, id: str) -> list[str]:
        record = self._vault.records.get(id)
        return link_edits_of(record, self._resolver).rejections if record else []


def repaired_links(
    links: Iterable[StoredLink], resolver: LinkResolver, removed: Container[str]
) -> tuple[StoredLink, ...]:
    """The links under their targets' present names, without those whose target is gone."""
    staying = (it for it in links if it.target in resolver.refs and it.target not in removed)
    return tuple(_renamed(link, resolver) for link in staying)


def _renamed(link: StoredLink, resolver: LinkResolver) -> StoredLink:
    return replace(link, name=resolver.link_name(link.target))


def _source_still_has(link: StoredLink, old: State, draft: Draft) -> bool:
    if _same_bytes(old, draft):
        return True
    text = "\n".join(block.text for block in draft.item.text)
    return bool(link.quote) and StoredText(text).holds(link.quote)


def _same_bytes(old: State, draft: Draft) -> bool:
    return bool(old.sources and draft.sources and old.sources[0].sha256 == draft.sources[0].sha256)
