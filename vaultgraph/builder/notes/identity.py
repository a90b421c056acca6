"""Matches each draft to its existing note, so that edits follow a file that moves or changes."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import count, takewhile
from operator import eq
from typing import NamedTuple

from vaultgraph.facts import Facts
from vaultgraph.link.drafts import Draft, Drafts
from vaultgraph.model import CODE_KINDS, SHARED_KINDS, SourceFile
from vaultgraph.text.normalize import fold
from vaultgraph.text.terms.english import key_of_term
from vaultgraph.vault.names import mint
from vaultgraph.vault.note.record import Record


class _Traits(NamedTuple):
    """What a draft and a note can be recognised by."""

    kind: str
    symbol: str
    files: list[tuple[SourceFile, str]]  # each with its SHA-256
    identifiers: list[str]
    names: list[str]


def _same_key(it: _Traits) -> Iterable[Hashable]:
    return [] if it.files else [it.symbol]


def _same_file_and_bytes(it: _Traits) -> Iterable[Hashable]:
    return [(file, sha256, it.symbol) for file, sha256 in it.files]


def _same_bytes(it: _Traits) -> Iterable[Hashable]:
    return [(sha256, it.symbol) for _, sha256 in it.files]


def _same_file(it: _Traits) -> Iterable[Hashable]:
    return [(file, it.symbol) for file, _ in it.files]


def _same_identifier(it: _Traits) -> Iterable[Hashable]:
    return it.identifiers


def _same_file_name(it: _Traits) -> Iterable[Hashable]:
    """For code that was moved and edited between two updates."""
    files = it.files[:1] if it.kind in CODE_KINDS else []
    return [(file.path.rpartition("/")[2], it.symbol, it.kind) for file, _ in files]


def _same_title(it: _Traits) -> Iterable[Hashable]:
    """For a file that was renamed and edited, and for a function that went to another file."""
    return [(it.kind, it.symbol, it.names[0])] if it.files else []


def _same_name(it: _Traits) -> Iterable[Hashable]:
    """For a name that is spelt more fully now, and for a cited work whose PDF has arrived."""
    kind = "reference" if it.kind == "paper" else it.kind
    names = (normal_name(kind, name) for name in it.names if kind in SHARED_KINDS)
    return [(kind, name) for name in names if name]


def normal_name(kind: str, name: str) -> str:
    """Fold a name. A stored concept's may be a plural that an earlier release did not know."""
    return key_of_term(name) if kind == "concept" else fold(name)


# Each gives values that a draft and its note would share. The surest comes first.
_MATCHERS: tuple[Callable[[_Traits], Iterable[Hashable]], ...] = (
    _same_key,
    _same_file_and_bytes,
    _same_bytes,
    _same_file,
    _same_identifier,
    _same_file_name,
    _same_title,
    _same_name,
)


def match(drafts: Drafts, records: Mapping[str, Record]) -> dict[str, str]:
    """Return the id of the existing note for each draft that has one, by the draft's key."""
    matched = _unchanged(drafts, records)
    taken = set(matched.values())
    waiting = {key: _of_draft(draft) for key, draft in drafts.items() if key not in matched}
    # A note that still has its source goes before an orphan.
    by_priority = sorted(
        (record for id, record in records.items() if id not in taken),
        key=lambda record: (record.orphaned, record.id),
    )
    free = {record.id: traits for record in by_priority if (traits := _of_note(record))}
    for key, id in list(_edited_in_place({key: drafts[key] for key in waiting}, free)):
        matched[key] = id
        del waiting[key], free[id]
    for matcher in _MATCHERS:
        holders: dict[Hashable, list[str]] = {}
        for id, traits in free.items() if waiting else ():
            for value in matcher(traits):
                holders.setdefault(value, []).append(id)
        for key, traits in list(waiting.items()) if holders else ():
            ids = [id for value in matcher(traits) for id in holders.get(value, ()) if id in free]
            if matcher not in (_same_key, _same_file_and_bytes, _same_bytes):
                ids = [id for id in ids if not _different_works(traits, free[id])]
            if matcher is _same_title:  # too weak to choose among several, or to match an orphan
                ids = ids if len(ids) == 1 and not records[ids[0]].orphaned else []
            if ids:
                id = (
                    ids[0]
                    if len(ids) == 1
                    else max(ids, key=lambda id: _nearness(traits, free[id]))
                )
                matched[key] = id
                del waiting[key], free[id]
    # A note that lost its state line is known only by the id that it was given.
    stateless = {id for id, record in records.items() if record.problem and not record.state}
    for key in waiting if stateless else ():
        draft = drafts[key]
        for id in sorted(stateless):
            if id == first_id(draft) or _shows(records[id], draft):
                matched[key] = id
                stateless.remove(id)
                break
    return matched


def _unchanged(drafts: Drafts, records: Mapping[str, Record]) -> dict[str, str]:
    """Match the notes whose file has the same path and bytes as before, which most have."""
    ids = {
        (source.root, source.path, source.sha256, record.state.symbol): id
        for id, record in records.items()
        if record.state and not record.orphaned
        for source in record.state.sources[:1]
    }
    return {
        key: id
        for key, draft in drafts.items()
        for it in draft.sources[:1]
        if (id := ids.get((it.file.root, it.file.path, it.sha256, draft.item.symbol)))
    }


def _edited_in_place(drafts: Drafts, notes: Mapping[str, _Traits]) -> Iterator[tuple[str, str]]:
    """Match each file that was copied and then edited, so that the copy does not take its note.

    The copy has the note's bytes, as a file that was moved would. The text tells the two apart.
    """
    by_bytes = {it.sha256: it for draft in drafts.values() for it in draft.sources} if notes else {}
    noted = {sha256 for note in notes.values() for _, sha256 in note.files}
    copied = {
        (note.files[0][0], note.symbol): id
        for id, note in notes.items()
        if note.files and note.files[0][1] in by_bytes
    }
    alike: dict[tuple[str, str], bool] = {}
    for key, draft in drafts.items() if copied else ():
        for now in (it for it in draft.sources[:1] if it.sha256 not in noted):
            if id := copied.pop((now.file, draft.item.symbol), None):
                files = notes[id].files
                pair = files[0][1], now.sha256
                if pair not in alike:
                    alike[pair] = _keeps_most(by_bytes[pair[0]].facts, now.facts)
                # Of two files that were known as equal, the edited one may be the copy.
                if alike[pair] and (len(files) == 1 or first_id(draft) == id):
                    yield key, id


def _keeps_most(old: Facts, new: Facts) -> bool:
    before, after = (
        {line for item in facts.items for block in item.text for line in block.text.split("\n")}
        - {""}
        for facts in (old, new)
    )
    return 2 * len(before & after) > len(before)


def first_id(draft: Draft) -> str:
    return next(_ids(draft))


def free_id(draft: Draft, taken: Callable[[str], bool]) -> str:
    return next(id for id in _ids(draft) if not taken(id))


def _ids(draft: Draft) -> Iterator[str]:
    yield from map(mint, _own(draft.item.identifiers)[:1])
    yield mint(draft.key)
    yield from (mint(draft.key, str(number)) for number in count(2))


def _own(identifiers: Iterable[str]) -> list[str]:
    return [identifier for identifier in identifiers if not identifier.startswith("url:")]


def _of_draft(draft: Draft) -> _Traits:
    item = draft.item
    files = [(source.file, source.sha256) for source in draft.sources]
    names = [item.title, *item.aliases]
    return _Traits(
        item.kind, item.symbol if files else draft.key, files, _own(item.identifiers), names
    )


def _of_note(record: Record) -> _Traits | None:
    state = record.state
    if state is None or not (state.sources or state.symbol):
        return None
    files = [(source.file, source.sha256) for source in state.sources]
    names = [str(state.properties.get("title", ""))]
    return _Traits(state.kind, state.symbol, files, _own(state.identifiers), names)


def _different_works(a: _Traits, b: _Traits) -> bool:
    """Whether two works differ, as when another paper is saved under the first one's name."""
    schemes = {i.partition(":")[0] for i in a.identifiers} & {
        i.partition(":")[0] for i in b.identifiers
    }
    if schemes:
        return set(a.identifiers).isdisjoint(b.identifiers)
    # People retitle their own notes, so different titles count only for PDFs.
    are_pdfs = all(it.files and it.files[0][0].path.lower().endswith(".pdf") for it in (a, b))
    ours, theirs = ({fold(word) for word in it.names[0].split() if len(word) > 3} for it in (a, b))
    return are_pdfs and bool(ours and theirs) and ours.isdisjoint(theirs)


def _nearness(a: _Traits, b: _Traits) -> int:
    """Count the characters that the two paths share at their ends."""
    ours, theirs = (it.files[0][0].path[::-1] if it.files else "" for it in (a, b))
    return sum(1 for _ in takewhile(bool, map(eq, ours, theirs)))


def _shows(record: Record, draft: Draft) -> bool:
    source = draft.sources[0].file.path if draft.sources else ""
    whole_file = source and not draft.item.symbol
    return (
        record.kind == draft.item.kind
        and record.text("source") == source
        and bool(whole_file or record.title == draft.item.title)
    )
