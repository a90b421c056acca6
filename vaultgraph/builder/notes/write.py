"""One pass of bringing the notes in line with the linker's graph.

The order of the writes lets a build that is killed at any point be finished by the next:
deletions are recorded first, a shared note is written before any link to it, and a note is
removed only after the links to it.
"""

import dataclasses
import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing

import msgspec
from msgspec.structs import replace

from vaultgraph.builder.model.results import ModelResults
from vaultgraph.builder.notes import orphans
from vaultgraph.builder.notes.assign import assign_notes, place_new_notes
from vaultgraph.builder.notes.attachments import Attachments
from vaultgraph.builder.notes.create import NewNotes
from vaultgraph.builder.notes.render_input import Subjects
from vaultgraph.builder.progress import BuildLog, Progress
from vaultgraph.builder.sources.corpus import Corpus
from vaultgraph.link.drafts import Source
from vaultgraph.link.steps import link
from vaultgraph.vault import disk, views
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.layout import FOLDERS, OUTPUT
from vaultgraph.vault.merge.edit import LeftAlone, edit_note, move_note
from vaultgraph.vault.merge.merge import merge, regenerated
from vaultgraph.vault.names import Namer
from vaultgraph.vault.note import render
from vaultgraph.vault.note.escape import StoredText
from vaultgraph.vault.note.note import Note
from vaultgraph.vault.note.record import Record, record_of
from vaultgraph.vault.note.state import State, StoredLink
from vaultgraph.vault.templates import Templates


class Sync:
    def __init__(
        self,
        index: Index,
        resolver: LinkResolver,
        records: dict[str, Record],
        corpus: Corpus,
        templates: Templates,
        log: BuildLog,
    ) -> None:
        self._index, self._resolver, self._records = index, resolver, records
        self._corpus, self._templates, self._log = corpus, templates, log
        self._version = f"{render.VERSION} {templates.fingerprint}"
        deep = index.layout.settings.build.mode == "deep"
        by_rules = link(corpus.sources, _corrected_titles(records), deep)
        corpus.release_modules(by_rules.drafts)
        self.memory = ModelResults(index.layout, by_rules, records, corpus.held)
        self._graph = self.memory.graph
        self._listed = views.deleted_notes(views.read_view(index, "Deleted"))
        self._cast = assign_notes(self._graph.drafts, records, resolver, self._listed)

        namer = Namer(_names_in_use(index, records))
        self._attachments = Attachments(index, records.values(), namer, log)
        place_new_notes(self._cast, resolver, namer, index.layout.prefix)
        self._subjects = Subjects(self._graph, self._cast, records, resolver)
        self._frozen = {id for id in self._cast.drafts if self._is_frozen(id)}
        self._leftovers = orphans.leftovers(index, records, self._cast, resolver)
        self._leftovers.orphans |= {
            id
            for id in self._leftovers.to_remove()
            if (old := self._old(id)) and self._attachments.is_marked_up(old)
        }
        self._keep_unchallenged_links()
        for id, draft in self._cast.drafts.items():
            old = self._old(id)
            if id in self._frozen:
                self._subjects.attachments[id] = old.attachment if old else ""
            elif draft.sources:
                self._subjects.attachments[id] = self._attachments.name_for(draft.sources[0], old)
        self._subjects.collect_backlinks()
        self.memory.settle(self._cast, self._subjects.into_concepts())

    def new_paths(self) -> list[str]:
        refs = self._resolver.refs
        return [refs[id].path for id in self._cast.drafts if id not in self._records]

    def write(self, marks: dict[str, str], progress: Progress) -> dict[str, str]:
        """Write what differs. `marks` tell which notes are current; the new ones are returned."""
        drafts, index = self._cast.drafts, self._index
        live = [id for id in drafts if id not in self._frozen]
        shared = [id for id in live if not drafts[id].sources]
        made_from: dict[str, str] = {}
        # In kilobytes: enough for the tables that are filled out of order.
        index.db.execute(f"PRAGMA cache_size = -{2000 + len(live) // 2}")
        with index.changing(), closing(NewNotes(index, self._templates, self._log)) as new:
            self._write_deleted()
            for done, id in enumerate([*shared, *(id for id in live if drafts[id].sources)]):
                if done % 25 == 0:
                    progress("Writing notes", done, len(live))
                if done == len(shared):
                    new.flush()
                try:
                    if fingerprint := self._write_note(id, marks.get(id), new):
                        made_from[id] = fingerprint
                except LeftAlone as error:
                    self._log.warn(str(error))
            new.flush()
            self._retire()
            progress("Writing notes", len(live), len(live))
        return {id: self._mark(id, fingerprint) for id, fingerprint in made_from.items()}

    def _mark(self, id: str, fingerprint: str) -> str:
        """Equal while neither the note nor what it is made from has changed."""
        path = self._resolver.refs[id].path
        return f"{fingerprint} {self._version} {path} {self._index.listing.notes.get(path)}"

    def _old(self, id: str) -> State | None:
        record = self._records.get(id)
        return record.state if record else None

    def _is_frozen(self, id: str) -> bool:
        """Whether the note must stay as it is, because it or its source is out of order."""
        record, old, held = self._records.get(id), self._old(id), self._corpus.held
        sources = self._cast.drafts[id].sources
        if (record and record.problem) or (sources and sources[0].file in held):
            return True
        return bool(
            old and old.sources and old.sources[0].file in held and not _same_bytes(old, sources)
        )

    def _keep_unchallenged_links(self) -> None:
        """A link goes only when its step has run, knowing all it knew before, and not found it."""
        for id, links in self._subjects.links.items():
            old = self._old(id)
            if old is None:
                continue
            if id in self._frozen:
                links[:] = old.links
                continue
            if not self._corpus.partial and all(k.step in self._graph.steps for k in old.links):
                continue
            found = {link.rejection for link in links}
            links += [
                self._subjects.renamed(link)
                for link in old.links
                if link.rejection not in found
                and (self._corpus.partial or link.step not in self._graph.steps)
                and (link.target in self._cast.drafts or self._leftovers.is_shared(link.target))
                and self._still_stands(id, old, link)
            ]
        self._leftovers.spare_linked(self._subjects.links.values())

    def _still_stands(self, id: str, old: State, link: StoredLink) -> bool:
        draft = self._cast.drafts[id]
        if _same_bytes(old, draft.sources):
            return True
        text = "\n".join(block.text for block in draft.item.text)
        return bool(link.quote) and StoredText(text).holds(link.quote)

    def _write_deleted(self) -> None:
        if self._cast.deleted or views.view_id("Deleted") in self._resolver.refs:
            lines = [views.deleted_line(note) for note in self._cast.deleted]
            text = self._templates.render("deleted", lines=lines)
            try:
                views.write_view(self._index, self._resolver, "Deleted", text)
            except LeftAlone as error:
                if self._cast.deleted != self._listed:  # going on would forget a deletion
                    raise LeftAlone(
                        f"cannot record the notes that you deleted. {error}. "
                        "Rename or repair that note, and update again."
                    ) from error

    def _write_note(self, id: str, mark: str | None, new: NewNotes) -> str | None:
        """Return the fingerprint of what the note is made from, unless it was current."""
        draft, path, old = self._cast.drafts[id], self._refiled(id), self._old(id)
        source = draft.sources[0] if draft.sources else None
        shows_original = source and draft.item.kind != "tweet" and not source.facts.attachment
        original = (
            self._attachments.original(source.file, draft.item.kind)
            if source and shows_original
            else ""
        )
        by_model = self.memory.by_model(id, self._resolver, self._subjects.attachments)
        subject = self._subjects.subject(id, original, by_model)
        if source:
            self._attachments.supply(source, subject.attachment, old)
        encoded = msgspec.msgpack.encode(subject)
        fingerprint = hashlib.sha256(encoded).hexdigest()[:24]
        if path not in self._index.listing.notes:
            new.add(path, encoded)
            return fingerprint
        if mark == self._mark(id, fingerprint):
            return None
        generated = render.render(subject, self._templates)
        self._edit(path, id, lambda note: merge(path, note, generated, self._resolver))
        # An edited note whose file is gone keeps its text, which links to the attachment.
        is_shown = not source and old and self._records[id].edited
        if old and old.attachment != subject.attachment and not is_shown:
            self._attachments.discard(old)
        return fingerprint

    def _refiled(self, id: str) -> str:
        """A note's path, once it is in the folder for its kind: a reference may be a paper now."""
        ref, kind = self._resolver.refs[id], self._cast.drafts[id].item.kind
        if ref.kind != kind:
            was, due = (
                f"{self._index.layout.prefix}{FOLDERS.get(k)}/{ref.name}.md"
                for k in (ref.kind, kind)
            )
            if ref.path == was and move_note(self._index, was, due):
                ref = self._resolver.refs[id] = replace(ref, path=due, kind=kind)
        return ref.path

    def _retire(self) -> None:
        going = self._leftovers.to_remove()
        staying = self._resolver.refs.keys() - going
        for id in sorted(self._frozen | self._leftovers.kept()):
            record = self._records.get(id)
            if record and record.state and not record.problem:
                try:
                    self._tidy(record, staying, orphan=id in self._leftovers.orphans)
                except LeftAlone as error:
                    self._log.warn(str(error))
        # Shared notes go last: while a link to one remains, its absence reads as a user's deletion.
        for id in sorted(going, key=lambda id: (self._leftovers.is_shared(id), id)):
            record, root = self._records[id], self._index.layout.root
            if disk.current_stamp(root / record.path) == self._index.listing.notes[record.path]:
                if record.state:
                    self._attachments.discard(record.state)
                disk.trash(root, record.path)
                self._index.change.drop(record.path)
                self._log.removed.add(record.path)

    def _tidy(self, record: Record, staying: set[str], orphan: bool) -> None:
        """Change a note that has no fresh source: mark it if orphaned, and mend its links."""

        def mended(links: tuple[StoredLink, ...]) -> tuple[StoredLink, ...]:
            return tuple(self._subjects.renamed(link) for link in links if link.target in staying)

        def change(note: Note) -> None:
            generated = regenerated(note, record_of(record.path, note))
            state = replace(generated.state, links=mended(generated.state.links))
            state = orphans.as_orphan(state) if orphan else state
            merge(record.path, note, dataclasses.replace(generated, state=state), self._resolver)

        if (
            record.has_moved
            or (orphan and not record.orphaned)
            or mended(record.links) != record.links
        ):
            self._edit(record.path, record.id, change)

    def _edit(self, path: str, id: str, change: Callable[[Note], None]) -> None:
        if edit_note(self._index, path, id, change):
            self._log.updated.add(path)


def _same_bytes(old: State, sources: list[Source]) -> bool:
    return bool(old.sources and sources and old.sources[0].sha256 == sources[0].sha256)


def _corrected_titles(records: dict[str, Record]) -> dict[str, str]:
    return {
        record.state.sources[0].sha256: record.title
        for record in records.values()
        if record.kind == "paper" and record.state and record.state.sources
        if record.added_by_user("title")
    }


def _names_in_use(index: Index, records: dict[str, Record]) -> Iterator[str]:
    for path in (*index.listing.notes, *index.listing.others, *OUTPUT):
        yield path.rpartition("/")[2].removesuffix(".md")
    for record in records.values():
        if record.state:
            yield from (*record.state.names, record.state.attachment)
