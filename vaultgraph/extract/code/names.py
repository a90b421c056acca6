"""Collects the definitions, bindings and uses of names in a code file, for the linker."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from vaultgraph.extract.code.annotations import type_name
from vaultgraph.extract.code.expressions import MOST_VALUES, ExpressionReader
from vaultgraph.extract.code.grammar import Match, Matches
from vaultgraph.extract.code.imports import imports_in
from vaultgraph.extract.code.items import Items
from vaultgraph.extract.code.languages import Language
from vaultgraph.extract.code.outline import BODIES, Outline, Region, namespace_of
from vaultgraph.extract.code.variables import Variable, Variables, type_around
from vaultgraph.facts import code
from vaultgraph.facts.code import FILE, Binding, Chain, Definition, Module, Reach, Relation, Use

_MOST_PARAMETERS = 12


class Names:
    def __init__(
        self,
        language: Language,
        matches: Matches,
        reader: ExpressionReader,
        outline: Outline,
        items: Items,
    ) -> None:
        self._language = language
        self._matches = matches
        self._reader = reader
        self._outline = outline
        self._items = items
        self._variables = Variables(reader, language)
        # Names bound at file or class level, which other files can see.
        self._members: dict[tuple[int, str, bool], list[Variable]] = defaultdict(list)
        self._uses: dict[tuple[str, int, tuple[Chain, ...]], Use] = {}

    def module(self) -> Module:
        reader = self._reader
        for node, match, _ in reversed(self._matches["cast"]):  # the inner ones first
            if "type" in match:
                reader.known[node.id] = reader.types(match["type"][0])
            else:
                reader.known[node.id] = reader.chains(match["value"][0])
        self._read_imports()
        self._read_variables()
        self._read_calls()
        self._read_bases()
        return Module(
            self._language.name,
            self._language.rules,
            tuple(self._definitions()),
            tuple(self._bindings()),
            tuple(sorted(self._uses.values(), key=lambda use: use.line)),
            exports=tuple(reader.text(node).strip("\"'") for node, _, _ in self._matches["export"]),
            declares=tuple(self._declared(node) for node, _, _ in self._matches["declare"]),
        )

    def _declared(self, name: Node) -> str:
        namespace = namespace_of(self._outline.at(name.start_byte))
        return f"{namespace}.{self._reader.text(name)}".lstrip(".")

    def _use(self, relation: Relation, position: int, scope: int, targets: list[Chain]) -> None:
        if targets:
            holder, line = self._items.holder_at(position).number, self._items.line(position)
            key = relation, holder, tuple(targets)
            if key not in self._uses or line < self._uses[key].line:
                self._uses[key] = Use(relation, holder, scope, line, key[2])

    def _read_imports(self) -> None:
        for node, target, name, value in imports_in(self._matches, self._reader):
            region = self._outline.at(node.start_byte)
            self._use("imports", node.start_byte, region.number, [target])
            variable = Variable(region, None, values=[value])
            if region.kind in BODIES and name not in ("", code.EVERYTHING):
                variable.node, variable.start = node, node.start_byte
                self._variables.add(region, name, variable)
            elif name:
                self._members[region.number, name, True].append(variable)

    def _read_variables(self) -> None:
        for region in self._outline.definitions:
            parent = region.parent
            if parent and parent.kind in BODIES and region.kind != "extension":
                value = (f"{code.DEFINED}{region.number}",)
                self._variables.add(parent, region.name, Variable(parent, None, values=[value]))
        for node, match, _ in self._matches["callback"]:
            function = self._outline.at(match["argument"][0].start_byte)
            if function.kind == "function":
                variable = Variable(function, node, {"type": [node]})
                self._members[function.number, _callback_step(match), False].append(variable)
        for subject, name, variable in self._assignments():
            region = variable.region
            if subject == "field" and (owner := type_around(region)):
                self._members[owner.number, name, False].append(variable)
            elif subject == "assign":
                self._assign(name, variable)
            elif subject == "local" or (subject == "bind" and region.kind in BODIES):
                self._variables.add(region, name, variable)
            elif subject == "bind":
                self._members[region.number, name, False].append(variable)

    def _assign(self, name: str, variable: Variable) -> None:
        """Record a new value for a name declared elsewhere, unless it has a declared type."""
        declared = self._variables.declaration(name, variable.region)
        if not declared:
            self._members[FILE, name, False].append(variable)
        elif "type" not in declared[1][0].captures:
            self._variables.add(declared[0], name, variable)

    def _assignments(self) -> list[tuple[str, str, Variable]]:
        found: dict[tuple[str, int], tuple[str, str, Variable]] = {}
        for subject in ("bind", "local", "field", "assign"):
            for node, match, settings in self._matches[subject]:
                start = node.start_byte
                if (subject, start) not in found:
                    name, region = settings.get("name"), self._outline.at(start)
                    if region.parent and region.first("name") == node:
                        if not name:  # a definition that is written as an assignment
                            continue
                        region = region.parent
                    variable = Variable(region, node, {}, start=start)
                    found[subject, start] = subject, name or self._reader.text(node), variable
                variable = found[subject, start][2]
                if "argument" in match and "value" in variable.captures:
                    continue  # a pattern specific to this function has already given the value
                variable.captures.update(match)
                for part in (*match.get("type", ()), *match.get("value", ())):
                    variable.start = max(variable.start, part.end_byte)
                if then := settings.get("then"):
                    variable.then = tuple(then.split())
                elif "argument" in match and not variable.then:
                    variable.then = (_callback_step(match),)
        return sorted(found.values(), key=lambda entry: entry[2].start)

    def _read_calls(self) -> None:
        decorators = set()
        for node, match, settings in self._matches["decorator"]:
            # What is defined inside a function has no note, and that function runs its decorators.
            body = self._items.holder_at(node.start_byte).first("body")
            is_inside = body is not None and body.start_byte <= node.start_byte < body.end_byte
            runs = is_inside and self._outline.at(node.start_byte).kind in BODIES
            self._read_call("calls" if runs else "references", node, match, settings.get("callee"))
            decorators.add(node.id)
        for node, match, settings in self._matches["call"]:
            if node.id not in decorators:
                self._read_call("calls", node, match, settings.get("callee"))

    def _read_call(self, relation: Relation, node: Node, match: Match, callee: str | None) -> None:
        region = self._outline.at(node.start_byte)
        if region.first("name") == node:  # a signature that is written as a call
            return
        flat = callee == "before"
        chains = self._reader.callee_before(node) if flat else self._reader.chains(node)
        if callee == "overridden" and region.number != FILE:
            chains = [(*chain, self._outline.definitions[region.number].name) for chain in chains]
        callees = self._callees(chains, node, match, region)
        # In a long chain, the call is where its name is: at the end.
        self._use(relation, node.start_byte if flat else node.end_byte - 1, region.number, callees)

    def _callees(
        self, chains: list[Chain], node: Node, match: Match, region: Region
    ) -> list[Chain]:
        if "receiver" in match:
            receivers = self._reader.chains(match["receiver"][0])
            chains = [receiver + chain for receiver in receivers for chain in chains]
        elif self._language.functions_apart and len(chains) == 1 and len(chains[0]) == 1:
            declared = self._variables.declaration(chains[0][0], region)
            if declared and not any(v.node is None for v in declared[1]):
                return chains
        elif chains and self._reader.starts_with(node, chains[0][0] + "::"):
            declared = self._variables.declaration(chains[0][0], region)
            if declared and all("bind" in v.captures for v in declared[1]):
                return chains  # a variable does not hide a module from a path
        return self._variables.expand(chains, region, node.start_byte)

    def _read_bases(self) -> None:
        for region in self._outline.definitions:
            for node in sorted(region.captures.get("base", ()), key=lambda n: n.start_byte):
                if region.parent and (name := type_name(self._reader.text(node))):
                    bases = self._variables.expand([name], region.parent, node.start_byte)
                    self._use("inherits", node.start_byte, region.number, bases)

    def _definitions(self) -> Iterator[Definition]:
        returned: dict[Region, list[Node]] = defaultdict(list)
        for node, _, _ in self._matches["return"]:
            function = self._outline.at(node.start_byte - 1)
            while function.kind == "scope" and function.parent:
                function = function.parent
            returned[function].append(node)
        for node in returned[self._outline.file]:
            variable = Variable(self._outline.file, node, {"value": [node]})
            self._members[FILE, code.WHOLE, False].append(variable)
        for region in self._outline.definitions:
            parent = region.parent or self._outline.file
            assert region.kind not in ("file", "scope", "lambda")
            values: list[Chain] = []
            if region.owner:
                values = self._variables.expand([region.owner], parent, region.start)
            elif region.kind == "function":
                values = self._results(region, returned.get(region, []))
            reach = _reach(region, parent)
            yield Definition(
                region.name, region.kind, parent.number, region.symbol, reach, tuple(values)
            )

    def _results(self, function: Region, returned: list[Node]) -> list[Chain]:
        """Return what a function returns: its declared type, or else the returned values."""
        chains: list[Chain] = []
        declared = function.first("returns")
        if declared:
            chains = self._reader.types(declared)
            if second := function.first("second"):
                chains += [(*chain, code.RECORD + "1") for chain in self._reader.types(second)]
            chains = self._variables.expand(chains, function, function.start)
            if not chains:
                return []
        values: list[Chain] = []
        for node in returned[:MOST_VALUES]:
            region = self._outline.at(node.start_byte)
            values += self._variables.expand(self._reader.chains(node), region, node.start_byte)
        if declared:  # `return self` says more than a type variable or a base class does
            return values[:1] if len(set(values)) == 1 and values[0][-1] == code.SELF else chains
        return list(dict.fromkeys(values))[:MOST_VALUES]

    def _bindings(self) -> Iterator[Binding]:
        for (scope, name, imported), variables in self._members.items():
            typed = [variable for variable in variables if "type" in variable.captures]
            chains = (chain for v in typed or variables for chain in self._variables.values(v))
            values = tuple(dict.fromkeys(chains))
            yield Binding(scope, name, values if imported else values[:MOST_VALUES], imported)


def _reach(region: Region, parent: Region) -> Reach:
    if parent.kind in BODIES:
        return "local"
    return "private" if "private" in region.captures else ""


def _callback_step(match: Match) -> str:
    return f"{code.CALLBACK}{_position(match['argument'][0])}.{_position(match['parameter'][0])}"


def _position(node: Node) -> int:
    """Return the node's index among arguments or parameters, not counting a declared `this`."""
    count, sibling = 0, node.prev_named_sibling
    while sibling and count < _MOST_PARAMETERS:
        is_this = sibling.child_count and sibling.children[0].type == "this"
        count += not (sibling.is_extra or is_this)
        sibling = sibling.prev_named_sibling
    return count
