"""Accepts and rejects links, by editing a note's properties as a person would."""

from contextlib import suppress
from typing import Literal

from vaultgraph.errors import NotFound
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.layout import Layout
from vaultgraph.vault.merge.edit import edit_note
from vaultgraph.vault.merge.link_edits import link_edits_of
from vaultgraph.vault.merge.merge import merge, regenerated
from vaultgraph.vault.note.note import Note
from vaultgraph.vault.note.record import REJECTED, record_of

Verdict = Literal["confirmed", "rejected", ""]

_LOG = "decisions"


def settle(index: Index, source: str, relation: str, target: str, verdict: Verdict) -> None:
    """Give a generated link a verdict. The empty one undoes an earlier verdict."""
    resolver = index.resolver()
    found = index.db.execute(
        "SELECT path FROM all_links JOIN notes ON number = note WHERE source = ? AND relation = ?"
        " AND target = ? AND (origin != 'user' OR verdict != '')",
        (source, relation, target),
    ).fetchone()
    if found is None:
        raise NotFound(f"there is no generated `{relation}` link between these notes")
    path = found[0]

    def change(note: Note) -> None:
        _edit_properties(path, note, resolver, (relation, target), verdict)
        # The list of links follows at once, so that a rejected link draws no edge in Obsidian.
        record = record_of(path, note)
        merge(path, note, regenerated(note, record), resolver)

    with index.changing():
        edit_note(index, path, index.record(path).id, change)
    if verdict:
        with suppress(OSError), open(index.layout.private / _LOG, "a", encoding="utf-8") as log:
            log.write(f"{source} {relation} {target}\n")


def decisions(layout: Layout) -> list[tuple[str, ...]]:
    """The source, relation and target of each link that was settled here, oldest first."""
    lines = (disk.read(layout.private / _LOG) or b"").decode(errors="replace").splitlines()
    return [tuple(line.split()) for line in lines]


def _edit_properties(
    path: str, note: Note, resolver: LinkResolver, pair: tuple[str, str], verdict: Verdict
) -> None:
    record, front = record_of(path, note), note.front
    edits = link_edits_of(record, resolver)
    link = next((k for k in record.links if (k.relation, resolver.node(k.target)) == pair), None)
    if link is None:
        raise NotFound(f"{path} no longer has this link")
    items = [place for place, ours in edits.ours.items() if ours == link]
    items += [
        (written.key, written.item)
        for written, target in edits.theirs
        # An item with more in it than the link is the user's text, and stays.
        if written.is_whole_item and (written.relation, resolver.node(target)) == pair
    ]
    for key, item in items:
        front.set(key, tuple(other for other in front.items(key) if other != item))
    rejections = [entry for entry in edits.rejections if entry != link.rejection]
    front.set(REJECTED, (*rejections, link.rejection) if verdict == "rejected" else (*rejections,))
    if verdict == "confirmed" or (not verdict and link.status != "rejected"):
        key = link.relation if verdict else link.key
        wikilink = items[0][1] if items else f"[[{resolver.link_name(link.target)}]]"
        front.set(key, (*front.items(key), wikilink))
