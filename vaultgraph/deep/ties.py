"""Whether two sources have enough in common for one to build on the other, or dispute it.

Search always has a nearest source to offer, if only for a word such as "method".
"""

from functools import cache

from vaultgraph.deep.planning import Setting
from vaultgraph.deep.units import Unit
from vaultgraph.vault.index.tokenize import terms


class Ties:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._linked = cache(self._linked_from)
        self._weigh = cache(self._weight)

    def join(self, one: Unit, other: Unit) -> bool:
        return self._weigh(*sorted((one.draft.key, other.draft.key))) > 1

    def _weight(self, one: str, other: str) -> int:
        """A link between them will do, or a concept of one that the other has too.

        A name of one word may mean different things in two fields, so it counts half.
        """
        if one in self._linked(other) or other in self._linked(one):
            return 2
        concepts, units, weight = self._setting.concepts, self._setting.recall.units, 0
        for key in self._linked(one) | self._linked(other):
            lacking = [units[it] for it in (one, other) if key not in self._linked(it)]
            if (name := concepts.get(key)) and all(unit.has_term(name) for unit in lacking):
                weight += 1 + (len(terms(name)) > 1 or not lacking)
            if weight > 1:
                break
        return weight

    def _linked_from(self, key: str) -> frozenset[str]:
        """A link to a function counts as one to its file."""
        units = self._setting.recall.units
        targets = self._setting.linked(units[key])
        return frozenset(units[it].draft.key if it in units else it for it in targets)
