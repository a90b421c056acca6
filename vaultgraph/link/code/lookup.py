"""Where a name is found: in the scopes around a use, or among the members of a type or module."""

from collections.abc import Callable, Iterable

from vaultgraph.facts.code import EVERYTHING, IMPORT, INSTANCE, WHOLE, Chain
from vaultgraph.link.code.scopes import TYPES, File, Scope, Space
from vaultgraph.link.code.values import Value, Values

_LONGEST_LINEAGE = 60


class Lookup:
    """Answers are kept. Each is marked empty before it is sought, which ends circular ones."""

    def __init__(self, evaluate: Callable[[Chain, Scope, bool], Values]) -> None:
        self._evaluate = evaluate
        self._bound: dict[tuple[Scope, str, bool], Values] = {}
        self._names: dict[tuple[Scope, str, bool], Values] = {}
        self._members: dict[tuple[Scope, str, bool, File | None], Values] = {}
        self._lineages: dict[Scope, list[Scope]] = {}
        self._wildcards: dict[Scope, list[Scope]] = {}

    def own(self, scope: Scope, name: str, called: bool) -> Values | None:
        """What the scope itself gives the name. None if nothing, and empty if it is unknown."""
        defined = scope.definitions.get(name)
        if name not in scope.bindings or (defined and called):
            return tuple(map(Value, defined)) if defined else None
        key = scope, name, called
        if key not in self._bound:
            values = self._bound[key] = tuple(map(Value, defined or ()))
            for binding in scope.bindings[name]:
                for chain in binding.values:
                    # In `date = date`, the second is the one outside.
                    home = scope.parent if chain[0] == name and scope.parent else scope
                    found = self._evaluate(chain, home, called)
                    # Nor does a field `log` hide the module from the type `log.Logger` of another.
                    is_hidden = chain[0] in home.bindings and INSTANCE in chain[2:]
                    if not found and is_hidden and home.parent:
                        found = self._evaluate(chain, home.parent, called)
                    values += found
            self._bound[key] = tuple(dict.fromkeys(values))
        return self._bound[key]

    def name(self, scope: Scope, name: str, called: bool) -> Values:
        """What a bare name means in `scope`."""
        inside = True
        while scope.parent:
            if scope.kind != "function" or scope.bindings:
                found = self._in_scope(scope, name, called, inside)
                if found is not None:
                    return found
            scope, inside = scope.parent, False
        key = scope, name, called
        if key not in self._names:
            self._names[key] = self._in_scope(scope, name, called, True) or ()
        return self._names[key]

    def _in_scope(self, scope: Scope, name: str, called: bool, inside: bool) -> Values | None:
        file = scope.file
        if scope.kind in TYPES:
            if file.rules.implicit_self:
                owner = scope.extended or scope
                return self.inherited(owner, name, called, file) or None
            return self.own(scope, name, called) if inside and not called else None
        found = self.own(scope, name, called)
        if found is None and scope.space:
            found = self._in_space(scope.space, name, called, file)
        if found is None and EVERYTHING in scope.bindings:
            found = self._in_wildcards(scope, name, called)
        space = scope.space
        while found is None and space and space.outer and file.rules.nested_namespaces:
            space = space.outer
            found = self._in_space(space, name, called, file)
        if found is None and scope.kind in ("file", "module"):
            return tuple(map(Value, file.layout.predefined(scope, name))) or None
        return found

    def member(self, scope: Scope, name: str, called: bool, viewer: File) -> Values:
        key = scope, name, called, viewer if scope.space or scope.kind == "space" else None
        if key not in self._members:
            self._members[key] = ()
            self._members[key] = self._member(scope, name, called, viewer) or ()
        return self._members[key]

    def _member(self, scope: Scope, name: str, called: bool, viewer: File) -> Values | None:
        if isinstance(scope, Space):
            found = self._in_space(scope, name, called, viewer)
            return found or tuple(map(Value, viewer.layout.submodules(scope, name)))
        if scope.kind not in ("file", "module") or (scope.space and scope.parent):
            return self.inherited(scope, name, called, viewer)
        whole = self.own(scope, WHOLE, False) or ()
        if name == "default" and name not in scope.bindings and name not in scope.definitions:
            return whole or (Value(scope),)
        found = tuple(v for value in whole for v in self.member(value.scope, name, called, viewer))
        found = found or self._with_parts(scope, name, called, scope.file)
        if not found and EVERYTHING in scope.bindings:
            found = self._in_wildcards(scope, name, called)
        return found or tuple(map(Value, scope.file.layout.submodules(scope, name)))

    def inherited(
        self, scope: Scope, name: str, called: bool, viewer: File, skip: int = 0
    ) -> Values | None:
        for ancestor in self.lineage(scope)[skip:]:
            found = self._with_parts(ancestor, name, called, viewer)
            if found or (found is not None and called and not viewer.rules.implicit_self):
                return found
        return None

    def _with_parts(self, scope: Scope, name: str, called: bool, viewer: File) -> Values | None:
        found = self.own(scope, name, called)
        if scope.parts and (not found or (called and name not in scope.definitions)):
            added = (self.own(part, name, called) or () for part in scope.parts)
            found = tuple(value for values in added for value in values) or found
        if not found and scope.space:
            return self._in_space(scope.space, name, called, viewer) or found
        return found

    def _in_space(self, space: Space, name: str, called: bool, viewer: File) -> Values | None:
        if holders := viewer.layout.visible(viewer, name, space.holders.get(name, ())):
            found = [value for holder in holders for value in self.own(holder, name, called) or ()]
            return _one_for_each_class(found) if len(found) > 1 else tuple(found)
        inner = space.children.get(name)
        return (Value(inner),) if inner and not called else None

    def _in_wildcards(self, scope: Scope, name: str, called: bool) -> Values | None:
        found: Values = ()
        for module in self.wildcards(scope):
            if isinstance(module, Space):
                if name in module.holders:
                    found += self._in_space(module, name, called, scope.file) or ()
            elif module.kind in TYPES:
                found += self.inherited(module, name, called, scope.file) or ()
            elif module.file.layout.exports(module, name):
                found += self.own(module, name, called) or ()
        return tuple(dict.fromkeys(found)) or None

    def wildcards(self, scope: Scope) -> list[Scope]:
        """The modules from which the scope takes every name, and those from which they do."""
        if scope not in self._wildcards:
            modules = self._wildcards[scope] = []
            seen, waiting = {scope}, [scope]
            while waiting:
                importer = waiting.pop()
                for chain in _wildcard_chains(importer):
                    for value in self._evaluate(chain, importer, False):
                        if value.scope not in seen:
                            seen.add(value.scope)
                            modules.append(value.scope)
                            waiting.append(value.scope)
        return self._wildcards[scope]

    def lineage(self, scope: Scope, depth: int = 0) -> list[Scope]:
        """A class and its ancestors, each before its own bases."""
        if depth > _LONGEST_LINEAGE:
            return []
        if scope not in self._lineages:
            line = [scope]
            self._lineages[scope] = [scope]
            if scope.kind != "function":
                for base in self._bases(scope):
                    line += [other for other in self.lineage(base, depth + 1) if other is not scope]
            self._lineages[scope] = list(dict.fromkeys(line[::-1]))[::-1][:_LONGEST_LINEAGE]
        return self._lineages[scope]

    def _bases(self, scope: Scope) -> Iterable[Scope]:
        reopened = scope.space.scopes if scope.space and scope.kind == "class" else ()
        for part in dict.fromkeys((scope, *scope.parts, *reopened)):
            for chain in part.bases:
                for value in self._evaluate(chain, part.parent or part, False)[:1]:
                    if value.scope.kind not in ("file", "space"):
                        yield value.scope


def _wildcard_chains(scope: Scope) -> list[Chain]:
    bindings = scope.bindings.get(EVERYTHING, ())
    return [chain for binding in bindings for chain in binding.values if chain[0][0] == IMPORT]


def _one_for_each_class(values: list[Value]) -> Values:
    """Of the parts of a class that several files declare, the fullest."""
    classes: dict[Scope, Value] = {}
    for value in sorted(values, key=lambda v: (not v.scope.key, -len(v.scope.definitions))):
        classes.setdefault(value.scope.space or value.scope, value)
    return tuple(classes.values())
