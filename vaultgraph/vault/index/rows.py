"""Makes the index's rows for one note: its node, names and links."""

import re
from collections.abc import Iterator

from vaultgraph.model import CODE_KINDS, Provenance
from vaultgraph.text.normalize import fold
from vaultgraph.vault.index.passages import PassageRow
from vaultgraph.vault.index.resolver import LinkResolver, lookup_key
from vaultgraph.vault.merge.link_edits import link_edits_of
from vaultgraph.vault.names import name_key
from vaultgraph.vault.note.record import Record
from vaultgraph.vault.note.state import StoredLink

Row = tuple[str | int | None, ...]

# Properties that say nothing a person would search for.
_UNSEARCHED = frozenset(
    {"title", "source", "also_in", "added", "pages", "width", "height", "language", "cssclasses"}
)


def wanted_by(record: Record) -> str:
    names = {lookup_key(written.target) for written in record.written}
    names.update(map(lookup_key, record.state.named if record.state else ()))
    return "\n".join({*names, *(link.target for link in record.links)})


def card_passage(record: Record) -> PassageRow:
    """Return the title and properties as a passage, so that search finds them too."""
    parts = [record.title]
    for key, values in record.properties.items():
        shown = [value for value in values if not value.startswith("vg/")]
        if shown and key not in _UNSEARCHED and not key.startswith("vg_"):
            parts.append(f"{key}: {', '.join(shown)}")
    if record.state and fold(record.name) not in fold(record.title) and _was_renamed(record):
        parts.append(record.name)
    return PassageRow(" · ".join(parts), "", "", 1, "card")


def node_row(record: Record) -> Row:
    state = record.state
    source, *copies = state.sources if state and state.sources else [None]
    year = re.search(r"\b\d{4}\b", record.text("year"))
    return (
        record.id,
        record.title,
        record.kind,
        record.path,
        source.root if source else None,
        source.path if source else None,
        (state and state.place) or None,
        "\0".join(copy.path for copy in copies if copy),
        "\0".join(record.properties.get("authors", ())),
        year and int(year[0]),
        record.orphaned,
        record.text("added"),
        record.text("date"),
    )


def name_rows(record: Record) -> set[tuple[str, int]]:
    """List the names that a person may type for the note. The lowest rank that matches wins."""
    state, title = record.state, record.title
    ranked = [(record.path, 0), (title, 1), (record.name, 1)]
    ranked += [(alias, 2) for alias in record.properties.get("aliases", ())]
    if record.kind in CODE_KINDS - {"file"}:
        ranked.append((title.rpartition(".")[2], 3))
    elif record.kind not in CODE_KINDS:
        ranked += [(title.partition(":")[0], 3), (fold(title), 4)]
    if state:
        for identifier in state.identifiers:
            ranked += [(identifier, 2), (identifier.partition(":")[2], 2)]
        if not state.symbol or record.kind == "tweet":
            for source in state.sources:
                ranked += [(source.path, 1), (str(source.file), 1)]
                ranked.append((source.path.rpartition("/")[2], 3))
    return {(name_key(name), rank) for name, rank in ranked if name}


def link_rows(record: Record, resolver: LinkResolver) -> Iterator[Row]:
    source = resolver.node(record.id)
    edits = link_edits_of(record, resolver)
    confirmed, rejections = edits.confirmed(resolver), set(edits.rejections)
    file = record.state.sources[0] if record.state and record.state.sources else None
    seen: set[tuple[str, str | None]] = set()

    def receipt(link: StoredLink) -> Row:
        root, path = (file.root, file.path) if file else (None, None)
        return root, path, link.place or None, link.quote or None

    for link in record.links:
        target = resolver.node(link.target)
        pair = (link.relation, target)
        if target is None or target == source or pair in seen:
            continue
        if pair in confirmed:
            how, verdict = (Provenance.EXTRACTED, "user"), "confirmed"
        else:
            how = (link.provenance, link.origin)
            verdict = "rejected" if link.rejection in rejections else ""
        if verdict != "rejected":
            seen.add(pair)
        via = resolver.resolve(confirmed[pair].target, record.path) if pair in confirmed else None
        yield source, target, link.relation, *how, *receipt(link), verdict, via or link.target
    for written, via in edits.theirs:
        target = resolver.node(via)
        if target and target != source and (written.relation, target) not in seen:
            seen.add((written.relation, target))
            place = f"L{written.line}" if written.line else None
            evidence = (None, None, place, written.quote or None)
            yield source, target, written.relation, Provenance.EXTRACTED, "user", *evidence, "", via


def _was_renamed(record: Record) -> bool:
    return record.state is not None and record.state.names[:1] != (record.name,)
