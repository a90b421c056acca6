"""Looks up a name in the scopes around its use, or among the members of a type or module."""

from collections.abc import Callable

from vaultgraph.facts.code import EVERYTHING, IMPORT, INSTANCE, WHOLE, Chain
from vaultgraph.link.code.memo import Memo
from vaultgraph.link.code.scopes import TYPES, File, Scope, Space
from vaultgraph.link.code.values import Value, Values
from vaultgraph.link.traversal import reachable

_LONGEST_LINEAGE = 60


class Lookup:
    def __init__(self, evaluate: Callable[[Chain, Scope, bool], Values], memo: Memo) -> None:
        self._evaluate = evaluate
        self._bound = memo.cached(self._find_bound)
        self._global = memo.cached(self._find_global)
        self._member = memo.cached(self._find_member)
        self._wildcards = memo.cached(self._find_wildcards)
        self._lineage = memo.cached(self._find_lineage)

    def own(self, scope: Scope, name: str, called: bool) -> Values | None:
        """Return the name's values in this scope: None if it is undeclared, empty if unknown."""
        defined = scope.definitions.get(name)
        if name not in scope.bindings or (defined and called):
            return tuple(map(Value, defined)) if defined else None
        bound = self._bound(scope, name, called)  # empty in the first round of a cycle
        return bound if bound or not defined else tuple(map(Value, defined))

    def _find_bound(self, scope: Scope, name: str, called: bool) -> Values:
        values = tuple(map(Value, scope.definitions.get(name, ())))
        for chain in (chain for binding in scope.bindings[name] for chain in binding.values):
            # In `date = date`, the second name belongs to the enclosing scope.
            home = scope.parent if chain[0] == name and scope.parent else scope
            found = self._evaluate(chain, home, called)
            # A field `log` does not hide the module in another field's type, `log.Logger`.
            if not found and home.parent and chain[0] in home.bindings and INSTANCE in chain[2:]:
                found = self._evaluate(chain, home.parent, called)
            values += found
        return tuple(dict.fromkeys(values))

    def name(self, scope: Scope, name: str, called: bool) -> Values:
        """Return the values of an unqualified name that is used in `scope`."""
        inside = True
        while scope.parent:
            if scope.kind != "function" or scope.bindings:
                found = self._in_scope(scope, name, called, inside)
                if found is not None:
                    return found
            scope, inside = scope.parent, False
        if name in scope.bindings or name in scope.definitions:  # needs no second cache
            return self.own(scope, name, called) or ()
        return self._global(scope, name, called)

    def _find_global(self, file: Scope, name: str, called: bool) -> Values:
        return self._in_scope(file, name, called, True) or ()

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
        plain = not (scope.parts or WHOLE in scope.bindings or WHOLE in scope.definitions)
        if plain and (found := self.own(scope, name, called)):  # too quick to be worth caching
            return found
        # Only a namespace looks different from each file, so the others share one answer.
        shared = not (scope.space or scope.kind == "space")
        return self._member(scope, name, called, scope.file if shared else viewer)

    def _find_member(self, scope: Scope, name: str, called: bool, viewer: File) -> Values:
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

    def inherited(self, cls: Scope, name: str, called: bool, viewer: File, skip: int = 0) -> Values:
        for ancestor in self.lineage(cls)[skip:]:
            found = self._with_parts(ancestor, name, called, viewer)
            if found or (found is not None and called and not viewer.rules.implicit_self):
                return found
        return ()

    def _with_parts(self, scope: Scope, name: str, called: bool, viewer: File) -> Values | None:
        found = self.own(scope, name, called)
        # An extension that stands in for its type takes no precedence over the others.
        peers = (scope,) if scope.kind == "extension" else ()
        if scope.parts and (peers or not found or (called and name not in scope.definitions)):
            added = (self.own(part, name, called) or () for part in peers + scope.parts)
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
        for module in self._wildcards(scope):
            if isinstance(module, Space):
                if name in module.holders:
                    found += self._in_space(module, name, called, scope.file) or ()
            elif module.kind in TYPES:
                found += self.inherited(module, name, called, scope.file)
            elif module.file.layout.exports(module, name):
                found += self.own(module, name, called) or ()
        return tuple(dict.fromkeys(found)) or None

    def _find_wildcards(self, scope: Scope) -> tuple[Scope, ...]:
        """Return the modules that the scope imports with a wildcard, directly or through others."""
        return tuple(reachable([scope], self._imported_whole))[1:]

    def _imported_whole(self, scope: Scope) -> list[Scope]:
        bindings = scope.bindings.get(EVERYTHING, ())
        chains = (chain for each in bindings for chain in each.values if chain[0][0] == IMPORT)
        return [value.scope for chain in chains for value in self._evaluate(chain, scope, False)]

    def lineage(self, scope: Scope) -> tuple[Scope, ...]:
        """Return a class and its ancestors, each before its own bases."""
        return self._lineage(scope) or (scope,)

    def _find_lineage(self, scope: Scope) -> tuple[Scope, ...]:
        line = [scope]
        reopened = scope.space.scopes if scope.space and scope.kind == "class" else ()
        parts = (scope, *scope.parts, *reopened) if scope.kind != "function" else ()
        for part in dict.fromkeys(parts):
            for chain in part.bases:
                for base in self._evaluate(chain, part.parent or part, False)[:1]:
                    if base.scope.kind not in ("file", "space"):
                        line += [other for other in self.lineage(base.scope) if other is not scope]
        return tuple(dict.fromkeys(line[::-1]))[::-1][:_LONGEST_LINEAGE]


def _one_for_each_class(values: list[Value]) -> Values:
    """Keep only the largest part of each class that is declared in several files."""
    classes: dict[Scope, Value] = {}
    for value in sorted(values, key=lambda v: (not v.scope.key, -len(v.scope.definitions))):
        classes.setdefault(value.scope.space or value.scope, value)
    return tuple(classes.values())
