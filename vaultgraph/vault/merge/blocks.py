"""Chooses what becomes of one generated block, so that nothing that a user typed is lost."""

from dataclasses import dataclass
from enum import Enum

from vaultgraph.vault.note.state import block_hash


class Action(Enum):
    KEEP = "leave the block as it is"
    REPLACE = "write the new text"
    SAVE_AND_REPLACE = "save the user's changes below the block, then write the new text"
    REMOVE = "take the block out of the note"


@dataclass(frozen=True, slots=True)
class BlockVersions:
    """The three versions of a block, and the differences that a block's hash cannot show."""

    base_hash: str | None  # of what we wrote last; None if the block is new
    current: str  # what the note holds
    new: str | None  # what we would write now; None if that is not known
    # We no longer generate this block, as when a paper becomes a reference.
    is_dropped: bool = False
    # The user has changed something anywhere in the note.
    note_is_edited: bool = False
    # The user has pointed one of our links at another note.
    is_retargeted: bool = False
    # `new` links to other notes than `current` does, or gives other places or quotes.
    links_differ: bool = False
    # `new` was derived from `current`, so it may hold what the user typed.
    read_from_note: bool = False


def choose_action(block: BlockVersions) -> Action:
    def is_edited() -> bool:
        return block.is_retargeted or block_hash(block.current) != block.base_hash

    if block.is_dropped:
        return Action.KEEP if block.note_is_edited or is_edited() else Action.REMOVE
    if block.new is None:
        return Action.KEEP
    nothing_to_lose = block.current in ("", block.new) and not block.read_from_note
    if nothing_to_lose or not is_edited():
        return Action.REPLACE
    has_news = block.links_differ or block_hash(block.new) != block.base_hash
    return Action.SAVE_AND_REPLACE if has_news else Action.KEEP
