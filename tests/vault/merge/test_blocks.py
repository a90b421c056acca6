"""The choice to keep, replace, save or remove a generated block."""

from itertools import product

import pytest

from vaultgraph.vault.merge.blocks import Action, BlockVersions, choose_action
from vaultgraph.vault.note.state import block_hash

KEEP, REPLACE, SAVE, REMOVE = Action.KEEP, Action.REPLACE, Action.SAVE_AND_REPLACE, Action.REMOVE

OLD = "It grows by [[Birch]].\n"
NEW = "It grows by a river.\n"
TYPED = "It grows by [[Birch]]. I saw one.\n"
OTHER_TARGET = "It grows by [[Cedar]].\n"
RESPACED = "It grows by [[Birch]].  \r\n\n"
FLAGS = ("is_dropped", "note_is_edited", "is_retargeted", "links_differ", "read_from_note")

# The case: what we wrote last, what the note holds, what we would write, the flags, the action.
TABLE = {
    "a new block": (None, "", NEW, "", REPLACE),
    "nothing changed": (OLD, OLD, OLD, "", REPLACE),
    "only the source changed": (OLD, OLD, NEW, "", REPLACE),
    "an edit elsewhere in the note": (OLD, OLD, NEW, "note_is_edited", REPLACE),
    "only the user changed it": (OLD, TYPED, OLD, "", KEEP),
    "both changed it": (OLD, TYPED, NEW, "", SAVE),
    "both made the same change": (OLD, NEW, NEW, "", REPLACE),
    "the user emptied it": (OLD, "", OLD, "", REPLACE),
    "an editor changed the spacing": (OLD, RESPACED, NEW, "", REPLACE),
    "Obsidian followed a rename": (OLD, OTHER_TARGET, NEW, "", REPLACE),
    "a retargeted link": (OLD, OTHER_TARGET, OLD, "is_retargeted", KEEP),
    "a retargeted link, and a new source": (OLD, OTHER_TARGET, NEW, "is_retargeted", SAVE),
    "a new target": (OLD, OLD, OTHER_TARGET, "links_differ", REPLACE),
    "a new target, and an edit": (OLD, TYPED, OTHER_TARGET, "links_differ", SAVE),
    "text that we never wrote": (None, TYPED, NEW, "", SAVE),
    "no new text": (OLD, OLD, None, "", KEEP),
    "no new text, and an edit": (OLD, TYPED, None, "", KEEP),
    "read back": (OLD, OLD, NEW, "read_from_note", REPLACE),
    "read back with an edit in it": (OLD, TYPED, TYPED, "read_from_note", SAVE),
    "read back without the edit": (OLD, TYPED, OLD, "read_from_note", KEEP),
    "dropped": (OLD, OLD, None, "is_dropped", REMOVE),
    "dropped, with an edit in it": (OLD, TYPED, None, "is_dropped", KEEP),
    "dropped, with an edit elsewhere": (OLD, OLD, None, "is_dropped note_is_edited", KEEP),
    "dropped, with a retargeted link": (OLD, OTHER_TARGET, None, "is_dropped is_retargeted", KEEP),
}


@pytest.mark.parametrize(("base", "current", "new", "flags", "action"), TABLE.values(), ids=TABLE)
def test_the_action_for_each_case(base, current, new, flags, action):
    versions = BlockVersions(
        base and block_hash(base), current, new, **dict.fromkeys(flags.split(), True)
    )
    assert choose_action(versions) == action


def test_no_combination_overwrites_typed_words_without_saving_them():
    for base, new, *flags in product(
        [None, block_hash(OLD)], [None, "", OLD, NEW, OTHER_TARGET], *[[False, True]] * len(FLAGS)
    ):
        versions = BlockVersions(base, TYPED, new, **dict(zip(FLAGS, flags, strict=True)))
        assert choose_action(versions) in (KEEP, SAVE), versions
