"""Writes new notes. They need no merge, so workers render them in batches.

Only the build itself writes, so a worker that outlives a killed build can do no harm.
"""

import os
from contextlib import suppress

import msgspec

from vaultgraph.builder.progress import BuildLog
from vaultgraph.builder.workers.pool import Pool, core_count
from vaultgraph.builder.workers.protocol import Batch
from vaultgraph.builder.workers.render import Rendered, render_batch
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.templates import Templates

# About a tenth of a second's work: enough to be worth a process, too little to leave one idle.
BATCH_BYTES = 300_000

_decode_rendered = msgspec.msgpack.Decoder(Rendered).decode


class NewNotes:
    """A queue of new notes. Use it inside `index.changing()`, and close it."""

    def __init__(self, index: Index, templates: Templates, log: BuildLog) -> None:
        self._index, self._templates, self._log = index, templates, log
        self._pool = Pool[Batch](core_count())
        self._notes: list[tuple[str, bytes]] = []
        self._size = 0

    def add(self, path: str, encoded: bytes) -> None:
        """Queue a note. `encoded` is its `RenderInput` in MessagePack."""
        self._notes.append((path, encoded))
        self._size += len(encoded) + 1000  # even an empty note takes time
        if self._size >= BATCH_BYTES:
            self._pool.submit(self._take())
            while self._pool.pending > 2 * self._pool.size:
                self._collect()

    def flush(self) -> None:
        """Return once every note that was added is on disk."""
        self._write(self._render_here(self._take()))
        while self._pool.pending:
            self._collect()

    def close(self) -> None:
        self._pool.close()

    def _take(self) -> Batch:
        batch = Batch(str(self._index.layout.root), self._notes)
        self._notes, self._size = [], 0
        return batch

    def _collect(self) -> None:
        batch, reply = self._pool.next_reply()
        # What went wrong in a worker, such as a fault in a template, is raised again here.
        self._write(_decode_rendered(reply.payload) if reply.payload else self._render_here(batch))

    def _render_here(self, batch: Batch) -> Rendered:
        return render_batch(batch, self._templates, self._index.sources_inside)

    def _write(self, rendered: Rendered) -> None:
        root, written = str(self._index.layout.root), []
        for data, entry in rendered:
            # If someone has just made a note of that name, the next update picks another.
            with suppress(disk.ChangedMeanwhile):
                written.append((disk.create(os.path.join(root, entry.path), data), entry))
                self._log.created.add(entry.path)
                continue
            self._log.warn(f"{entry.path}: a note of this name appeared during the build")
        self._index.change.add(written)
