"""Follows chains through scopes, imports and types to the definitions that they name."""

from vaultgraph.facts.code import (
    CALL,
    CALLBACK,
    DEFINED,
    EACH,
    ENTER,
    IMPORT,
    INSTANCE,
    ITEM,
    MAKER,
    SELF,
    SUPER,
    WHOLE,
    Chain,
)  # fmt: skip
from vaultgraph.link.code.lookup import Lookup
from vaultgraph.link.code.memo import Memo
from vaultgraph.link.code.scopes import TYPES, File, Scope, Space
from vaultgraph.link.code.values import WRAPPERS, Value, Values, unwrapped

_MOST_VALUES = 8
_OBJECT = (INSTANCE,)
# The methods behind the syntax for indexing, looping and `with`.
_PROTOCOLS = {
    ITEM: (("__getitem__", CALL),),
    EACH: (("__iter__", CALL, EACH), ("__aiter__", CALL, EACH)),
    ENTER: (("__enter__", CALL), ("__aenter__", CALL)),
}
_KEEPS_TYPE = ("clone", "prototype")


class Resolver:
    def __init__(self) -> None:
        memo = Memo()
        self._lookup = Lookup(self.evaluate, memo)
        self._returned = memo.cached(self._find_returned)
        self._protocol = memo.cached(self._find_protocol)

    def callees(self, chain: Chain, scope: Scope) -> Values:
        """Return the functions and classes that run when the chain is called."""
        values = self.evaluate(chain, scope, True)
        return values and tuple([callee for value in values for callee in self._callable(value)])

    def _callable(self, value: Value) -> Values:
        scope = value.scope
        if value.form == (SUPER,):
            return tuple(Value(base) for base in self._lookup.lineage(scope)[1:2])
        if value.form == _OBJECT:
            for name in scope.file.rules.call_methods:
                if methods := self._lookup.member(scope, name, True, scope.file):
                    return tuple(Value(m.scope, (), True, scope) for m in methods if not m.form)
            return ()
        if isinstance(scope, File):
            whole = self._lookup.own(scope, WHOLE, True)
            return whole or self._lookup.own(scope, "default", True) or ()
        return () if value.form or isinstance(scope, Space) else (value,)

    def evaluate(self, chain: Chain, scope: Scope, called: bool = False) -> Values:
        """Return the chain's values in `scope`. If it is `called`, methods win over fields."""
        last = len(chain) - 1
        values = self._head(chain[0], scope, chain[1] == CALL if last else called)
        for index in range(1, last + 1):
            if not values:
                break
            step, calls = chain[index], chain[index + 1] == CALL if index < last else called
            if len(values) == 1:
                values = self._step(values[0], step, calls, scope.file)
            else:
                found = (v for value in values for v in self._step(value, step, calls, scope.file))
                values = tuple(dict.fromkeys(found))[:_MOST_VALUES]
        return values

    def _head(self, head: str, scope: Scope, called: bool) -> Values:
        if head[0] == DEFINED and head[-1].isdecimal():
            defined = scope.file.scope(int(head[1:]))
            return (Value(defined.extended or defined),)
        if head[0] == IMPORT:
            modules = scope.file.layout.modules(scope, head[1:])
            if modules is not None:
                return tuple(map(Value, modules))
            head = head[1:]
        return self._lookup.name(scope, head, called)

    def _step(self, value: Value, step: str, called: bool, viewer: File) -> Values:
        scope, form, derived, _ = value
        if step.startswith(WRAPPERS):
            return (Value(scope, (*form, step), True),) if len(form) < 5 else ()
        if step == INSTANCE:  # an alias of a type is an instance already
            if isinstance(scope, File):  # in Zig, a file is a type
                return (Value(scope, (), True),)
            return (Value(scope, form or _OBJECT, True),) if form or _is_type(scope) else ()
        if step in (SELF, SUPER):
            return (Value(scope, _OBJECT if step == SELF else (SUPER,), derived),)
        if form and form[-1].startswith(WRAPPERS):
            return unwrapped(value, step)
        if step.startswith(CALLBACK):
            return tuple(v for callee in self._callable(value) for v in self._passed(callee, step))
        if step == CALL:
            return tuple(v for callee in self._callable(value) for v in self._result(callee))
        if scope.kind == "function" and not scope.parts:
            if step in ("call", "apply") and called and viewer.rules.layout == "node":
                return (value,)
            # A property, or a call that needs no brackets.
            results = self._result(value)
            return tuple(v for r in results for v in self._step(r, step, called, viewer))
        if step in _PROTOCOLS:
            return self._protocol(value, step, viewer)
        return self._member(value, step, called, viewer)

    def _member(self, value: Value, name: str, called: bool, viewer: File) -> Values:
        scope, form, derived, _ = value
        if form == (SUPER,):
            found = self._lookup.inherited(scope, name, called, viewer, skip=1)
        else:
            found = self._lookup.member(scope, name, called, viewer)
        if not _is_type(scope):
            return tuple(v._replace(derived=True) for v in found) if derived else found
        if not found:
            if name == "new" and not form:
                return (value,) if called else (Value(scope, _OBJECT, True),)
            if name in _KEEPS_TYPE:
                return (Value(scope, (INSTANCE, MAKER) if called else _OBJECT, True),)
        return tuple([Value(v.scope, v.form, derived or v.derived, scope) for v in found])

    def _find_protocol(self, value: Value, step: str, viewer: File) -> Values:
        if not value.form:
            return (value,) if step == ITEM else ()  # a generic, given its arguments
        for steps in _PROTOCOLS[step]:
            values: Values = (value,)
            for part in steps:
                values = tuple(v for each in values for v in self._step(each, part, True, viewer))
            if values:
                return tuple(dict.fromkeys(values))
        return ()

    def _passed(self, callee: Value, step: str) -> Values:
        """Return the values that a function or constructor passes to a callback."""
        scope, lookup = callee.scope, self._lookup
        is_function = scope.kind == "function"
        found = (callee,) if is_function else lookup.member(scope, "constructor", True, scope.file)
        return tuple(v for function in found for v in lookup.own(function.scope, step, False) or ())

    def _result(self, callee: Value) -> Values:
        scope = callee.scope
        if callee.form:
            return ()
        if _is_type(scope):
            return (Value(scope, _OBJECT, True),)
        if len(scope.values) == 1 and scope.values[0][-1] == SELF and callee.receiver:
            return (Value(callee.receiver, _OBJECT, True),)
        returned = self._returned(scope)
        if not returned and scope.name == "new" and callee.receiver:
            return (Value(callee.receiver, _OBJECT, True),)
        return returned

    def _find_returned(self, function: Scope) -> Values:
        found = (v for chain in function.values for v in self.evaluate(chain, function))
        values = dict.fromkeys(Value(v.scope, v.form, True) for v in found)
        return tuple(v for v in values if v.form or v.scope.kind != "function")

    def overridden(self, values: list[Value]) -> list[Value]:
        """Reduce a method and its overrides to the base method. Return other values as given."""
        for value in values:
            owner = value.scope.parent
            if owner and all(
                other.scope.name == value.scope.name
                and other.scope.parent
                and owner in self._lookup.lineage(other.scope.parent)
                for other in values
            ):
                return [value._replace(derived=True)]
        return values


def _is_type(scope: Scope) -> bool:
    return scope.kind in TYPES or bool(scope.parts)
