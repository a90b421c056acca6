"""Notes that nothing generates any more: which go to the trash, and which stay as orphans."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from vaultgraph.builder.notes.assign import Assignment
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.layout import FOLDERS
from vaultgraph.vault.merge.link_edits import link_edits_of
from vaultgraph.vault.note.record import ORPHANED, VIEW_KINDS, Record
from vaultgraph.vault.note.state import State, StoredLink


@dataclass(slots=True)
class Leftovers:
    records: dict[str, Record]
    # The user edited these or linked to them.
    orphans: set[str] = field(default_factory=set)
    # Damaged notes, and shared notes that a note which was not rewritten still links to.
    spared: set[str] = field(default_factory=set)

    def is_shared(self, id: str) -> bool:
        record = self.records.get(id)
        return record is not None and record.state is not None and not record.state.sources

    def spare_linked(self, lists: Iterable[Iterable[StoredLink]]) -> None:
        if self.records:
            linked = {k.target for links in lists for k in links if self.is_shared(k.target)}
            self.spared |= linked
            self.orphans -= linked

    def kept(self) -> set[str]:
        return self.orphans | self.spared

    def to_remove(self) -> set[str]:
        return self.records.keys() - self.kept()


def leftovers(
    index: Index, records: Mapping[str, Record], cast: Assignment, resolver: LinkResolver
) -> Leftovers:
    found = Leftovers(
        {
            id: record
            for id, record in records.items()
            if record.state and record.kind in FOLDERS.keys() - VIEW_KINDS and id not in cast.drafts
        }
    )
    if not found.records:
        return found
    linked = {via for (via,) in index.db.execute("SELECT via FROM links WHERE origin = 'user'")}
    for view in (record for record in records.values() if record.kind in VIEW_KINDS):
        linked |= {resolver.resolve(k.target, view.path) for k in view.written if not k.in_block}
    linked |= {resolver.resolve(path, "") for path in _on_canvases(index)}
    for id, record in found.records.items():
        if record.problem:
            found.spared.add(id)
        elif id in linked or _was_touched(record, resolver, index.layout.prefix):
            found.orphans.add(id)
    found.spare_linked(record.links for record in records.values() if record.problem)
    return found


def as_orphan(state: State) -> State:
    tags = tuple(dict.fromkeys([*state.properties.get("tags", ()), "vg/orphaned"]))
    return replace(state, properties={**state.properties, "tags": tags, ORPHANED: "true"})


def _on_canvases(index: Index) -> Iterator[str]:
    """The files on the user's own canvases."""
    ours = f"{index.layout.prefix}Views/"
    for path in index.listing.others:
        if path.endswith(".canvas") and not path.startswith(ours):
            with suppress(OSError, ValueError, TypeError, KeyError):
                refs = json.loads((index.layout.root / path).read_bytes())["nodes"]
                yield from (str(ref["file"]) for ref in refs if "file" in ref)


def _was_touched(record: Record, resolver: LinkResolver, prefix: str) -> bool:
    assert record.state is not None
    edits = link_edits_of(record, resolver)
    moved = not record.path.startswith(f"{prefix}{FOLDERS[record.kind]}/")
    renamed = record.state.names != (record.name,)
    return bool(record.edited or moved or renamed or edits.theirs or edits.rejections)
