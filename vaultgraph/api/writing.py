"""Notes and links that a program adds on the user's behalf."""

import threading

from vaultgraph.api.base import VaultBase
from vaultgraph.errors import VaultgraphError
from vaultgraph.model import Link, Node
from vaultgraph.vault.index.index import Index

# The threads of a process share the name of its temporary file.
_WRITING = threading.Lock()


class Writing(VaultBase):
    def add_note(self, title: str, text: str) -> Node:
        """Write a new note of the user's own under `Notes/`. A title that is taken gets a number.

        `text` is Markdown. Its wikilinks to existing notes become links; nothing else stays live.
        """
        from vaultgraph.api.own_notes import create_note
        from vaultgraph.graph import lookup

        with _WRITING:
            path = self._ask_afresh(lambda index: create_note(index, title, text))
        return self._ask_afresh(lambda index: lookup.find(index, index.record(path).id))

    def add_link(self, source: str, target: str, relation: str = "links_to") -> Link:
        """Add a link of the user's own to the properties of the source's note.

        A link that is there already is returned as it is, and one that was rejected is refused.
        """
        from vaultgraph.api.own_notes import append_link, relation_named
        from vaultgraph.graph import lookup, store

        relation = relation_named(relation)

        def link(index: Index) -> Link:
            start, end = lookup.find(index, source), lookup.find(index, target)
            if start.id == end.id:
                raise VaultgraphError(f'"{source}" and "{target}" are the same note')
            where, values = (
                "source = ? AND relation = ? AND target = ?",
                (start.id, relation, end.id),
            )
            if not store.links(index, where, values):
                if index.db.execute(f"SELECT 1 FROM all_links WHERE {where}", values).fetchone():
                    raise VaultgraphError(
                        "this link was rejected earlier. `vaultgraph review undo` brings it back."
                    )
                append_link(index, start, relation, end)
                index.refresh()
            for found in store.links(index, where, values):
                return found
            raise VaultgraphError(f"{start.note} is being changed by something else. Try again.")

        with _WRITING:
            return self._ask_afresh(link)
