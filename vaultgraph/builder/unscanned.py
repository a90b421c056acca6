"""Pictures and scans whose notes were written without OCR."""

from collections.abc import Iterable, Iterator

from vaultgraph.builder.inventory import Inventory
from vaultgraph.vault.note.record import Record


def worth_holding(records: Iterable[Record], inventory: Inventory) -> Iterator[Record]:
    """A run without OCR leaves a note as it is, so as to keep its text. These have none to lose."""
    waiting = {found.sha256 for found in inventory.files if found.outcome.wants_ocr}
    for record in records:
        state = record.state
        if not (state and state.unscanned and state.sources and state.sources[0].sha256 in waiting):
            yield record
