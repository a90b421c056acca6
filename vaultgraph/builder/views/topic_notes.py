"""Writes the notes in `Topics/`, reusing those of continued topics and retiring the rest."""

from contextlib import suppress
from functools import cached_property
from itertools import count

from vaultgraph.builder.notes.orphans import as_orphan
from vaultgraph.builder.views.context import ViewContext
from vaultgraph.builder.views.obsidian import changed_canvases
from vaultgraph.graph.analysis.network import SYMBOL_KINDS
from vaultgraph.graph.analysis.topic_names import TopicNamer
from vaultgraph.graph.analysis.topics import successors
from vaultgraph.vault import disk
from vaultgraph.vault.index.resolver import NoteRef, lookup_key
from vaultgraph.vault.layout import FOLDERS, OUTPUT
from vaultgraph.vault.merge.edit import edit_note
from vaultgraph.vault.merge.merge import merge
from vaultgraph.vault.names import Namer, mint, portable
from vaultgraph.vault.note.note import Generated
from vaultgraph.vault.note.record import VIEW, VIEW_KINDS, Record
from vaultgraph.vault.note.state import State
from vaultgraph.vault.templates import Templates

TOPIC = "topic"
_SECTIONS = {
    "paper": "Papers",
    "document": "Documents",
    "note": "Your notes",
    "file": "Code",
    "image": "Pictures",
    "media": "Recordings",
    "tweet": "Tweets",
    "concept": "Concepts",
    "reference": "Cited, but not in your folder",
    "person": "People",
    "package": "Packages",
}


class TopicNotes:
    """Assigns a note to each topic. Call `write` and `retire` inside `index.changing()`."""

    def __init__(self, context: ViewContext, templates: Templates) -> None:
        self._context, self._templates = context, templates
        self._index, self._resolver = context.index, context.resolver
        self._folder = f"{self._index.layout.prefix}{FOLDERS[TOPIC]}/"
        refs = (ref for ref in self._resolver.refs.values() if ref.kind == TOPIC)
        records = (self._index.record(ref.path) for ref in refs)
        old = [(record, record.state) for record in records if record.state]
        old.sort(key=lambda pair: (pair[1].topic or 0, pair[1].id))

        nodes = context.network.nodes
        self._members = [sorted(nodes[node].id for node in t.members) for t in context.topics]
        self._states = self._assign_states([state for _, state in old])
        context.topic_ids = [state.id for state in self._states]
        alive = set(context.topic_ids)
        self.dissolved = [record for record, _ in old if record.id not in alive]

    def write(self, at: int) -> None:
        context, topic = self._context, self._context.topics[at]
        by_kind: dict[str, list[str]] = {kind: [] for kind in _SECTIONS}
        for node in topic.members:
            if (kind := context.network.kinds[node]) not in SYMBOL_KINDS:
                by_kind.setdefault(kind, []).append(context.link(node))
        text = self._templates.render(
            TOPIC,
            counts=context.kind_counts(topic.members),
            central=[context.short_link(node) for node in topic.works[:3]],
            concepts=[context.link(node) for node in topic.concepts[:8]],
            symbols=[context.link(node) for node in topic.symbols[:8]],
            related=[context.topic_link(other) for other in context.related[at][:4]],
            sections=[(_SECTIONS.get(k, "Others"), links) for k, links in by_kind.items() if links],
        )
        self._write_note(_state(self._states[at], tuple(self._members[at])), text)

    def retire(self, record: Record) -> None:
        assert record.state is not None
        root = self._index.layout.root
        changed = record.problem or record.edited or record.written
        moved = not changed and record.path != f"{self._folder}{record.state.names[0]}.md"
        if changed or moved or self._is_linked_to(record):
            text = self._templates.render("dissolved")
            self._write_note(as_orphan(_state(record.state, ())), text)
        elif disk.current_stamp(root / record.path) == self._index.listing.notes[record.path]:
            disk.trash(root, record.path)
            self._index.change.drop(record.path)
            with suppress(OSError):
                (root / self._folder).rmdir()

    def _assign_states(self, old: list[State]) -> list[State]:
        continued = successors([state.members for state in old], self._members)
        states = {at: old[was] for at, was in continued.items()}
        # A topic that dissolved, and whose note was kept, may form again.
        dormant = {state.symbol: state for state in old if not state.members}
        numbers = count(max((state.topic or 0 for state in old), default=0) + 1)
        namer, fresh_namer = TopicNamer(self._context.network), TopicNamer(self._context.network)
        for state in states.values():
            namer.take(self._resolver.refs[state.id].name)
        for at, topic in enumerate(self._context.topics):
            if at not in states:
                title = namer.title(topic)
                was = dormant.pop(portable(title), None)
                if dormant and not was:  # it may have been named before other topics took its terms
                    was = dormant.pop(portable(fresh_namer.title(topic)), None)
                states[at] = was or self._new(title, next(numbers))
                namer.take(self._resolver.refs[states[at].id].name)
        return [states[at] for at in sorted(states)]

    def _new(self, title: str, number: int) -> State:
        name = self._namer.note(title, [TOPIC])
        ids = (mint(TOPIC, name, str(attempt)) for attempt in count())
        id = next(id for id in ids if id not in self._resolver.refs)
        self._resolver.add(NoteRef(f"{self._folder}{name}.md", id, TOPIC, name, (name,)))
        return State(id, TOPIC, symbol=portable(title), topic=number)

    @cached_property
    def _namer(self) -> Namer:
        paths = (*self._index.listing.notes, *self._index.listing.others, *OUTPUT)
        names = [path.rpartition("/")[2].removesuffix(".md") for path in paths]
        names += (name for ref in self._resolver.refs.values() for name in ref.names)
        return Namer(names)

    def _write_note(self, state: State, text: str) -> None:
        path, generated = self._resolver.refs[state.id].path, Generated(state, {VIEW: text})
        edit_note(
            self._index, path, state.id, lambda note: merge(path, note, generated, self._resolver)
        )

    def _is_linked_to(self, record: Record) -> bool:
        """Tell whether the user links to this topic, in a note or on a canvas."""
        key = lookup_key(record.name)
        for path, wants in self._mentions:
            if key not in wants or path not in self._index.listing.notes:
                continue
            other = self._index.record(path)
            if any(
                self._resolver.resolve(written.target, path) == record.id
                for written in other.written
                if not (written.in_block and other.kind in VIEW_KINDS)
            ):
                return True
        forms = (f'"{record.path}"', *(f"[[{record.name}{end}" for end in "]|#"))
        return any(form in text for text in self._canvases for form in forms)

    @cached_property
    def _mentions(self) -> list[tuple[str, set[str]]]:
        """List the notes that name a dissolved topic, each with the names that it uses."""
        keys = {lookup_key(record.name) for record in self.dissolved}
        rows = self._index.db.execute("SELECT path, wants FROM notes")
        found = ((path, keys.intersection(wants.split("\n"))) for path, wants in rows)
        return [(path, named) for path, named in found if named]

    @cached_property
    def _canvases(self) -> list[str]:
        return changed_canvases(self._index)


def _state(old: State, members: tuple[str, ...]) -> State:
    tags = {"tags": ("vg/topic",)}
    return State(old.id, TOPIC, old.symbol, topic=old.topic, members=members, properties={**tags})
