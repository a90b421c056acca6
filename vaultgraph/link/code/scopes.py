"""Defines the scopes that hold names: definitions, files, and namespaces shared by files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

from vaultgraph.facts.code import FILE, Binding, Chain, Module, Rules
from vaultgraph.link.drafts import DraftView, key_of
from vaultgraph.model import SourceFile

if TYPE_CHECKING:
    from vaultgraph.link.code.layouts.base import ModuleLayout

TYPES = ("class", "object", "extension")
_T = TypeVar("_T")


@dataclass(slots=True, eq=False, repr=False)
class Scope:
    kind: str
    name: str
    parent: "Scope | None" = None
    key: str = ""  # of its draft, if it has one
    file: "File" = field(init=False)
    private: bool = False
    values: tuple[Chain, ...] = ()
    bases: tuple[Chain, ...] = ()
    definitions: dict[str, list["Scope"]] = field(default_factory=dict)
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    space: "Space | None" = None  # the namespace to which it adds its members
    parts: tuple["Scope", ...] = ()  # the extensions of a type
    extended: "Scope | None" = None  # the type of an extension

    def shares(self, name: str) -> bool:
        """Whether other files may use its member of that name."""
        return name not in self.definitions or not self.definitions[name][0].private


class Space(Scope):
    """A namespace or package, whose members are spread over files."""

    __slots__ = ("children", "holders", "outer", "scopes")

    def __init__(self, name: str, outer: "Space | None" = None) -> None:
        super().__init__("space", name)
        self.outer = outer
        self.children: dict[str, Space] = {}
        self.scopes: list[Scope] = []
        self.holders: dict[str, list[Scope]] = {}

    def child(self, dotted: str) -> "Space":
        space = self
        for name in dotted.split("."):
            if name not in space.children:
                space.children[name] = Space(f"{space.name}.{name}".lstrip("."), space)
            space = space.children[name]
        return space

    def join(self, scope: Scope) -> None:
        scope.space = self
        self.scopes.append(scope)
        bound = [name for name, found in scope.bindings.items() if not found[0].imported]
        for name in dict.fromkeys([*scope.definitions, *bound]):
            self.holders.setdefault(name, []).append(scope)


class File(Scope):
    __slots__ = ("folder", "layout", "module", "path", "rules", "scopes")

    layout: "ModuleLayout"

    def __init__(self, source: SourceFile, module: Module, rules: Rules, drafts: DraftView) -> None:
        self.path = str(source)
        self.folder, _, name = self.path.rpartition("/")
        super().__init__("file", name, key=key_of(source))
        self.file = self
        self.module = module
        self.rules = rules
        self.scopes: list[Scope] = []
        for definition in module.definitions:
            parent = self.scope(definition.parent)
            key = self.key + definition.symbol
            shown = definition.symbol and key in drafts
            scope = Scope(definition.kind, definition.name, parent, key if shown else "")
            scope.file = self
            scope.values = definition.values
            scope.private = definition.reach == "private"
            self.scopes.append(scope)
            # A constructor with the name of its class would hide that class from its own methods.
            constructs = rules.implicit_self and parent.kind in TYPES and parent.name == scope.name
            named = definition.kind not in ("extension", "namespace")
            if named and definition.reach != "local" and not constructs:
                parent.definitions.setdefault(definition.name, []).append(scope)
        for binding in module.bindings:
            self.scope(binding.scope).bindings.setdefault(binding.name, []).append(binding)
        for use in module.uses:
            if use.relation == "inherits":
                self.scope(use.scope).bases += use.targets

    def scope(self, number: int) -> Scope:
        return self if number == FILE else self.scopes[number]

    def join(self, root: Space) -> None:
        """Add this file's names to the namespaces under `root`."""
        root.join(self)
        for scope in self.scopes:
            outer = scope.parent.space if scope.parent else None
            shared = self.rules.open_classes and scope.kind != "function"
            if outer and (shared or scope.kind == "namespace"):
                outer.child(scope.name).join(scope)


def ancestors(folder: str) -> Iterable[str]:
    """Yield the folder and those above it, the nearest first."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]


def nearest_to(folder: str, found: Sequence[_T], path_of: Callable[[_T], str]) -> list[_T]:
    """Keep the candidates that share the longest path prefix with `folder`."""
    if len(found) > 1:
        for above in ancestors(folder):
            prefix = above + "/"
            if inside := [it for it in found if path_of(it).startswith(prefix)]:
                return inside
    return list(found)


def nearest(viewer: File, scopes: Sequence[_T]) -> list[_T]:
    return nearest_to(viewer.folder, scopes, attrgetter("file.path"))
