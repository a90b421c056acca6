"""Resolves ids and wikilinks to notes, as Obsidian does."""

import posixpath
import re
from collections.abc import Iterable, Mapping

import msgspec

from vaultgraph.model import SHARED_KINDS
from vaultgraph.text.normalize import fold
from vaultgraph.vault.names import name_key
from vaultgraph.vault.note.record import VIEW_KINDS, Record

_CONFLICT = re.compile(r"\.sync-conflict-\d|\(.*conflicted copy.*\)", re.IGNORECASE)

# What Obsidian and file managers add to the name of a duplicate.
_DUPLICATE = re.compile(r" (?:\d+|\(\d+\)|(?:- )?\(?copy\b.*)", re.IGNORECASE)


class NoteRef(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """The parts of a note that other notes' links depend on."""

    path: str
    id: str
    kind: str
    title: str
    # The names that we know it by, the current one last.
    names: tuple[str, ...] = ()
    # Vault paths of files that stand for it: its attachment, its source.
    files: tuple[str, ...] = ()
    # For a person, concept or reference: aliases that the user gave it.
    user_aliases: tuple[str, ...] = ()
    # Where it lay at the last update.
    folder: str = ""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2][:-3]


decode_ref = msgspec.msgpack.Decoder(NoteRef).decode


def ref_of(record: Record, sources_inside: Mapping[str, str]) -> NoteRef:
    state = record.state
    if state is None:
        return NoteRef(record.path, record.id, record.kind, record.title)
    files = [sources_inside[s.root] + s.path for s in state.sources if s.root in sources_inside]
    return NoteRef(
        record.path,
        record.id,
        record.kind,
        record.title,
        state.names,
        (*files, state.attachment) if state.attachment else tuple(files),
        record.added_by_user("aliases") if record.kind in SHARED_KINDS else (),
        state.folder,
    )


def lookup_key(target: str) -> str:
    """Return the key that a link's target is looked up by: its last part, without `.md`."""
    return name_key(target).removesuffix(".md").rpartition("/")[2]


class LinkResolver:
    def __init__(self, refs: Iterable[NoteRef]) -> None:
        self.refs: dict[str, NoteRef] = {}
        # Paths of notes that are left out, each with the path of the note that it copies.
        self.copies: dict[str, str] = {}
        # For each lookup key: (rank, path without `.md`, id). Current names outrank the rest.
        self.named: dict[str, tuple[tuple[int, str, str], ...]] = {}
        for ref in sorted(refs, key=_originals_first):
            if ref.id in self.refs:
                self.copies[ref.path] = self.refs[ref.id].path
            elif not ref.names and _CONFLICT.search(ref.name):
                self.copies[ref.path] = ""
            else:
                self.add(ref)
        self.merged = self._merges()

    def add(self, ref: NoteRef) -> None:
        self.refs[ref.id] = ref
        name = ref.name
        others = [(2, other) for other in (*ref.names, *ref.user_aliases) if other != name]
        for rank, path in [(0, ref.path), *((1, file) for file in ref.files), *others]:
            path = name_key(path).removesuffix(".md")
            key = path.rpartition("/")[2]
            self.named[key] = (*self.named.get(key, ()), (rank, path, ref.id))

    def copy(self) -> "LinkResolver":
        other = LinkResolver([])
        other.refs, other.named = dict(self.refs), dict(self.named)
        other.copies, other.merged = self.copies, self.merged
        return other

    def resolve(self, target: str, origin: str) -> str | None:
        """The id that a link in the note at `origin` leads to, by Obsidian's rules."""
        found = self.named.get(lookup_key(target))
        if not found or len(found) == 1:
            return found[0][2] if found else None
        wanted, folder = name_key(target).removesuffix(".md"), posixpath.dirname(name_key(origin))
        beside = posixpath.normpath(posixpath.join(folder, wanted))
        return min(
            found,
            key=lambda entry: (
                entry[0] == 2,
                entry[1] != wanted.lstrip("/"),
                entry[1] != beside,
                not entry[1].endswith(f"/{wanted}"),
                len(entry[1]),
                entry,
            ),
        )[2]

    def node(self, id: str | None) -> str | None:
        """Return the id of a note's node: its own, that of the note it was merged into, or None."""
        ref = self.refs.get(id or "")
        return None if ref is None or ref.kind in VIEW_KINDS else self.merged.get(ref.id, ref.id)

    def link_name(self, id: str) -> str:
        """How to write a link to a note: its name, or its path if it has a namesake."""
        ref = self.refs[id]
        name = ref.name
        namesakes = self.named[name_key(name).removesuffix(".md")]
        shared = len(namesakes) > 1 and sum(rank < 2 for rank, _, _ in namesakes) > 1
        return ref.path[:-3] if shared else name

    def _merges(self) -> dict[str, str]:
        """Map each shared note whose name the user gave to another as an alias to that other."""
        claimants = [ref for ref in self.refs.values() if ref.user_aliases]
        if not claimants:
            return {}
        owners: dict[tuple[str, str], list[str]] = {}
        for ref in self.refs.values():
            if ref.kind in SHARED_KINDS:
                for name in {fold(ref.title), fold(ref.name)} - {""}:
                    owners.setdefault((ref.kind, name), []).append(ref.id)
        merged: dict[str, str] = {}
        for ref in sorted(claimants, key=lambda ref: ref.id):
            for alias in ref.user_aliases:
                for other in owners.get((ref.kind, fold(alias)), ()):
                    into = merged.get(ref.id, ref.id)
                    if other != into and other not in merged:
                        merged = {a: into if b == other else b for a, b in merged.items()}
                        merged[other] = into
        return merged


def _originals_first(ref: NoteRef) -> tuple[int, bool, int, str]:
    """Sort notes with one id so that the one nearest to its last name and folder is first."""
    folder, _, name = ref.path[:-3].rpartition("/")
    last = ref.names[-1] if ref.names else ""
    if name == last:
        rank = 0
    elif _CONFLICT.search(name):
        rank = 3
    else:
        rank = 2 if name.startswith(last) and _DUPLICATE.fullmatch(name, len(last)) else 1
    return rank, folder != ref.folder, len(ref.path), ref.path
