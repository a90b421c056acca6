"""Defines the values of expressions, and models the methods of standard collections."""

# ruff: noqa: SIM905

from typing import NamedTuple

from vaultgraph.facts.code import CALL, EACH, ENTER, ITEM, KEYED, MAKER, MANY, RECORD
from vaultgraph.link.code.scopes import Scope


class Value(NamedTuple):
    scope: Scope
    # Empty for the definition itself. Else the steps that lead from it, as (INSTANCE, MANY) for
    # a list of objects of a class.
    form: tuple[str, ...] = ()
    # Known through a type, and not by name alone.
    derived: bool = False
    # For a method, the class of the object that it was taken from.
    receiver: Scope | None = None


Values = tuple[Value, ...]

# The prefixes of the steps that wrap a value in a container.
WRAPPERS = (MANY, KEYED, MAKER, RECORD)

_GIVES_ONE = frozenset(
    "get pop popleft setdefault at find findLast shift first last peek poll next remove unwrap "
    "expect unwrap_or unwrap_or_default unwrap_or_else get_mut borrow borrow_mut orElse "
    "orElseThrow front back value First FirstOrDefault Single".split()
)
_GIVES_SAME = frozenset(
    "copy filter slice concat sort reverse toSorted iter iter_mut into_iter clone cloned as_ref "
    "as_mut take ok ok_or ok_or_else map_err lock read write rev stream iterator Where "
    "ToList toList sorted distinct skip limit".split()
)


def unwrapped(value: Value, step: str) -> Values:
    """Apply one step to a collection, a mapping, a record or a function type."""
    inner, wrapper = value.form[:-1], value.form[-1]
    form = None
    if wrapper == MAKER:
        form = inner if step == CALL else (*inner, MAKER) if step in ("call", "apply") else None
    elif wrapper.startswith(RECORD):
        form = inner if wrapper == RECORD + step else None
    elif step == ITEM or (wrapper == MANY and step in (EACH, ENTER)):
        form = inner
    elif step in _GIVES_ONE:
        form = (*inner, MAKER)
    elif step in _GIVES_SAME:
        form = (*value.form, MAKER)
    elif step == "values":
        form = (*inner, MANY, MAKER)
    return () if form is None else (Value(value.scope, form, True),)
