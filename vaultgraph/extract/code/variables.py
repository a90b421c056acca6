"""Tracks local variables, and replaces them in chains with their values."""

from dataclasses import dataclass, field

from tree_sitter import Node

from vaultgraph.extract.code.expressions import MOST_VALUES, ExpressionReader
from vaultgraph.extract.code.grammar import Match
from vaultgraph.extract.code.languages import Language
from vaultgraph.extract.code.outline import TYPES, Region
from vaultgraph.facts.code import CALL, DEFINED, FILE, IMPORT, INSTANCE, SELF, SUPER, Chain

_LONGEST_CHAIN = 24
_DEEPEST = 30
_LOOK_BACK = 12
_BLOCK_TYPES = ("block", "body", "statements", "statement_list", "then")
_OWN_TYPE = (("Self", INSTANCE), ("this", INSTANCE), ("static", INSTANCE))


@dataclass(slots=True, eq=False)
class Variable:
    """One place where a name gets a value."""

    region: Region
    node: Node | None
    captures: Match = field(default_factory=dict)
    # Steps from the captured value to the variable's, as from a list to each of its elements.
    then: Chain = ()
    # Where it takes effect.
    start: int = 0
    values: list[Chain] | None = None


class Variables:
    def __init__(self, reader: ExpressionReader, language: Language) -> None:
        self._reader = reader
        self._language = language
        self._names: dict[str, dict[Region, list[Variable]]] = {}
        self._special = {*language.this, *language.own_class, *language.base}
        self._depth = 0

    def add(self, region: Region, name: str, variable: Variable) -> None:
        self._names.setdefault(name, {}).setdefault(region, []).append(variable)

    def declaration(self, name: str, region: Region | None) -> tuple[Region, list[Variable]] | None:
        if regions := self._names.get(name):
            while region:
                if region in regions:
                    return region, regions[region]
                region = region.parent
        return None

    def values(self, variable: Variable) -> list[Chain]:
        if variable.values is None and self._depth < _DEEPEST:
            variable.values = []  # a value that needs itself is unknown
            self._depth += 1
            variable.values = self._evaluate(variable)
            self._depth -= 1
        return variable.values or []

    def _evaluate(self, variable: Variable) -> list[Chain]:
        captures, region = variable.captures, variable.region
        if "self" in captures:
            owner = type_around(region)
            return [(f"{DEFINED}{owner.number}", SELF) if owner else (f"{DEFINED}{FILE}",)]
        chains: list[Chain] = []
        for node in captures.get("type", ()):
            chains += self.expand(self._reader.types(node), region, node.start_byte)
        if not chains:
            for node in captures.get("value", ()):
                chains += self.expand(self._reader.chains(node), region, node.start_byte)
        then = variable.then + tuple(self._reader.text(key) for key in captures.get("key", ()))
        return [chain + then for chain in chains] if then else chains

    def expand(self, chains: list[Chain], region: Region, position: int) -> list[Chain]:
        """Replace the local variables in `chains` with the values that they have at `position`."""
        found: list[Chain] = []
        for chain in chains:
            heads = self._head(chain, region, position)
            if heads is None:
                found.append(chain)
            elif len(chain) < _LONGEST_CHAIN:
                rest = chain[1:]
                if (rest[:1] == (CALL,) and chain[0] in self._language.base) or chain in _OWN_TYPE:
                    rest = rest[1:]  # `super()` is `super`, and the type `Self` is that of `self`
                found += [head + rest for head in heads if len(head) < _LONGEST_CHAIN]
        return list(dict.fromkeys(found))[:MOST_VALUES] if len(found) > 1 else found

    def _head(self, chain: Chain, region: Region, position: int) -> list[Chain] | None:
        """Return what the chain's first name stands for, or None if only the linker can tell."""
        name, language = chain[0], self._language
        if name[0] in (IMPORT, DEFINED):
            return None
        declared = self.declaration(name, region)
        if name in self._special or chain in _OWN_TYPE:
            owner = type_around(declared[0] if declared else region)
            if owner and (not declared or _is_receiver(*declared, owner)):
                own = f"{DEFINED}{owner.number}"
                if name in language.base:
                    return [(own, SUPER)]
                return [(own, SELF) if name in language.this or chain in _OWN_TYPE else (own,)]
        if name[0] == language.field_sigil and (owner := type_around(region)):
            return [(f"{DEFINED}{owner.number}", SELF, name)]
        while declared:
            if reaching := _reaching(declared[1], position):
                return [value for variable in reaching for value in self.values(variable)]
            later = [v for v in declared[1][:_LOOK_BACK] if "within" not in v.captures]
            if later and _in_closure(region, declared[0]):  # a closure may run after them
                return [value for variable in later for value in self.values(variable)]
            declared = self.declaration(name, declared[0].parent)
        return None


def type_around(region: Region | None) -> Region | None:
    while region and region.kind not in TYPES:
        region = region.parent
    return region


def _is_receiver(region: Region, variables: list[Variable], owner: Region) -> bool:
    """Whether the name is a method's parameter, and not a variable that happens to be `self`."""
    body, first = region.first("body"), variables[0]
    return region.parent is owner and body is not None and first.start <= body.start_byte


def _in_closure(region: Region | None, home: Region) -> bool:
    while region and region is not home:
        if region.kind != "scope":
            return True
        region = region.parent
    return False


def _reaching(variables: list[Variable], position: int) -> list[Variable]:
    """Return the assignments whose value may still hold at `position`, the latest first."""
    found: list[Variable] = []
    for variable in reversed(variables):
        if within := variable.captures.get("within"):
            if within[0].start_byte <= position < within[-1].end_byte:
                return [*found, variable]
        elif variable.start <= position:
            found.append(variable)
            is_last = len(found) == _LOOK_BACK or variable is variables[0]
            if is_last or _always_runs(variable, position):
                break
    return found


def _always_runs(variable: Variable, position: int) -> bool:
    """Whether the block that holds the assignment also holds `position`."""
    node = variable.node
    while node and not node.type.endswith(_BLOCK_TYPES):
        node = node.parent
    return node is None or position < node.end_byte
