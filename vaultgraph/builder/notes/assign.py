"""Gives each draft an id and a path, and respects what the user has merged and deleted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePosixPath

from msgspec import structs

from vaultgraph.builder.notes.contents import VaultContents
from vaultgraph.builder.notes.identity import first_id, free_id, match, normal_name
from vaultgraph.link.drafts import Draft, Drafts
from vaultgraph.model import CODE_KINDS, SHARED_KINDS
from vaultgraph.text.normalize import fold
from vaultgraph.vault.index.resolver import LinkResolver, NoteRef
from vaultgraph.vault.layout import FOLDERS
from vaultgraph.vault.names import Namer, name_key, portable
from vaultgraph.vault.note.record import Record
from vaultgraph.vault.views import Deleted

# When several new notes have one title, the first of these kinds gets it as its bare name.
_PRECEDENCE = ("paper", "reference", "person", "concept", "document", "media", "image", "tweet")
_KIND_WORDS = {"document": "notes", "image": "picture"}


@dataclass(slots=True)
class Assignment:
    # For each draft that has a note, by key, that note's id. Merged drafts share one.
    ids: dict[str, str] = field(default_factory=dict)
    # The draft that each note is written from, by id.
    drafts: dict[str, Draft] = field(default_factory=dict)
    # For each draft merged into another's note, by key, the id that it would have on its own.
    own_ids: dict[str, str] = field(default_factory=dict)
    deleted: list[Deleted] = field(default_factory=list)


def assign_notes(drafts: Drafts, vault: VaultContents) -> Assignment:
    records, resolver = vault.records, vault.resolver
    assignment, matched = Assignment(), match(drafts, records)
    claimed = {
        (ref.kind, normal_name(ref.kind, alias)): resolver.merged.get(ref.id, ref.id)
        for ref in sorted(resolver.refs.values(), key=lambda ref: ref.id, reverse=True)
        for alias in ref.user_aliases
    }
    # We remove a note only after the links to it, so a link to no note shows a user's deletion.
    dead = {
        link.target: link
        for record in records.values()
        for link in (() if record.problem else record.links)
        if link.target not in records
    }
    # The id of a person or concept may date from another spelling of the name than today's.
    dead_names = {
        (kind, normal_name(kind, link.name)): id
        for id, link in dead.items()
        if (kind := {"authored_by": "person", "about": "concept"}.get(link.relation))
    }
    assignment.deleted = [note for note in vault.deleted if note.id not in records]
    listed = {note.id for note in assignment.deleted}
    listed_names = {(note.kind, normal_name(note.kind, note.title)) for note in assignment.deleted}

    merged, has_decisions = {}, bool(claimed or dead_names or listed_names)
    for key, draft in drafts.items():
        item, id = draft.item, matched.get(key)
        if item.kind in SHARED_KINDS:
            own = id or first_id(draft)
            # Normalising a concept's name loads a dictionary, so it is done only when needed.
            spellings = (item.title, *item.aliases) if id is None and has_decisions else ()
            names = [(item.kind, normal_name(item.kind, name)) for name in spellings]
            into = resolver.merged.get(own) if id else names and claimed.get(names[0])
            if into:
                merged[key], assignment.own_ids[key] = into, own
                continue
            if id is None:
                if own in listed or not listed_names.isdisjoint(names):
                    continue
                spelt = filter(None, map(dead_names.get, names))
                if was := own if own in dead else next(iter(spelt), None):
                    assignment.deleted.append(Deleted(item.kind, item.title, was))
                    continue
        id = id or free_id(draft, lambda id: id in records or id in assignment.drafts)
        assignment.ids[key], assignment.drafts[id] = id, draft
    for key, into in merged.items():
        assignment.ids[key] = into
        if into not in assignment.drafts:
            assignment.drafts[into] = _under_own_name(drafts[key], records[into])
    arrived = {fold(draft.item.title) for draft in drafts.values() if draft.item.kind == "paper"}
    assignment.deleted = sorted(
        note
        for note in assignment.deleted
        if note.kind != "reference" or fold(note.title) not in arrived
    )
    return assignment


def place_notes(assignment: Assignment, vault: VaultContents, namer: Namer) -> LinkResolver:
    """Return a resolver that also knows the paths of the new notes, and of those that move."""
    resolver = vault.resolver.copy()
    for id, draft in assignment.drafts.items():
        if (ref := resolver.refs.get(id)) and ref.kind != draft.item.kind:
            resolver.refs[id] = _with_kind(ref, draft.item.kind, vault)
    new = [(id, draft) for id, draft in assignment.drafts.items() if id not in resolver.refs]
    new.sort(key=lambda pair: _precedence(pair[1]))
    if not new:
        return resolver
    symbols = Counter(name_key(d.item.title) for _, d in new if d.item.kind in CODE_KINDS)
    spellings = {name_key(path): path for path in _folders(resolver)}

    @cache
    def folder_for(kind: str, source_folder: str) -> str:
        folder = vault.prefix + FOLDERS[kind]
        for part in PurePosixPath(source_folder).parts[:3]:
            # Folders that differ only in case are one folder on most disks.
            folder = f"{folder}/{portable(part, 30)}"
            folder = spellings.setdefault(name_key(folder), folder)
        return folder

    for id, draft in new:
        item = draft.item
        # Symbols that share a name, such as `main`, all get a qualifier.
        bare = item.kind not in CODE_KINDS or symbols[name_key(item.title)] == 1
        name = namer.note(item.title, _qualifiers(draft), bare=bare)
        above = draft.sources[0].file.path.rpartition("/")[0] if item.kind in CODE_KINDS else ""
        folder = folder_for(item.kind, above)
        resolver.add(NoteRef(f"{folder}/{name}.md", id, item.kind, item.title, (name,)))
    return resolver


def _with_kind(ref: NoteRef, kind: str, vault: VaultContents) -> NoteRef:
    """A reference may become a paper. Its note changes folder, unless the user has moved it."""
    was, due = (f"{vault.prefix}{FOLDERS.get(it)}/{ref.name}.md" for it in (ref.kind, kind))
    moves = ref.path == was and due not in vault.listing.notes
    return structs.replace(ref, path=due if moves else ref.path, kind=kind)


def _under_own_name(draft: Draft, record: Record) -> Draft:
    """Keep the title and key of a note whose only draft is one that was merged into it."""
    if record.state is None:
        return draft
    title = str(record.state.properties.get("title", record.title))
    return Draft(record.state.symbol, replace(draft.item, title=title, aliases=(), identifiers=()))


def _precedence(draft: Draft) -> tuple[int, int, str]:
    kind = draft.item.kind
    rank = _PRECEDENCE.index(kind) if kind in _PRECEDENCE else len(_PRECEDENCE)
    return rank, len(draft.key), draft.key


def _folders(resolver: LinkResolver) -> set[str]:
    folders = {ref.path.rpartition("/")[0] for ref in resolver.refs.values()}
    return folders | {str(above) for folder in folders for above in PurePosixPath(folder).parents}


def _qualifiers(draft: Draft) -> Iterator[str]:
    item = draft.item
    path = PurePosixPath(draft.sources[0].file.path if draft.sources else "")
    if item.kind in CODE_KINDS:
        parts = path.parts[:-1] if item.kind == "file" else (*path.parts[:-1], path.stem)
        yield from (".".join(parts[-count:]) for count in range(min(2, len(parts)), len(parts) + 1))
    elif item.kind == "paper":
        yield str(item.properties.get("year", ""))
    yield _KIND_WORDS.get(item.kind, item.kind)
    yield path.parent.name
    yield path.stem if fold(path.stem) != fold(item.title) else ""
