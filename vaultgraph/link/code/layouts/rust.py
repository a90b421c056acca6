"""Resolves Rust paths through the module tree and the crates of a workspace."""

from collections.abc import Sequence

from vaultgraph.facts.code import Chain
from vaultgraph.link.code.layouts.base import ModuleLayout
from vaultgraph.link.code.scopes import File, Scope, nearest

_DECLARED = "mod "  # what the query puts before the name in `mod name;`
_ROOTS = ("lib.rs", "main.rs")
_NOT_CRATES = frozenset({"std", "core", "alloc", "proc_macro", "test", "crate", "self", "super"})


class RustLayout(ModuleLayout):
    def prepare(self) -> None:
        self._crates: dict[str, list[File]] = {}
        for folder, manifest in self.manifests_named("Cargo.toml").items():
            for entry in manifest.entries:
                self._crates.setdefault(manifest.name, []).extend(self.at(folder, entry))
        self._parents: dict[File, Scope] = {}
        for file in sorted(self.files.values(), key=lambda file: file.name != "lib.rs"):
            for use in file.module.uses:
                name = use.targets[0][0][1:]
                if use.relation == "imports" and name.startswith(_DECLARED):
                    scope = file.scope(use.scope)
                    for child in self._declared(scope, name.removeprefix(_DECLARED)):
                        self._parents.setdefault(child, scope)

    def _declared(self, scope: Scope, name: str) -> list[File]:
        # A crate's root may have any name, and its modules stand beside it.
        beside = self.at(scope.file.folder, name, (".rs", "/mod.rs"))
        return [file for file in self._files_in(scope, name) or beside if file is not scope]

    def submodules(self, module: Scope, name: str) -> Sequence[Scope]:
        if name == "super":
            return [outer] if (outer := self._outer(module)) else []
        return self._files_in(module, name)

    def _files_in(self, module: Scope, name: str) -> list[File]:
        file = module.file
        while module.parent:
            name, module = f"{module.name}/{name}", module.parent
        folder = file.folder if file.name in (*_ROOTS, "mod.rs") else file.path.removesuffix(".rs")
        return self.at(folder, name, (".rs", "/mod.rs"))

    def _outer(self, module: Scope) -> Scope | None:
        if not isinstance(module, File):
            return _module_around(module.parent or module.file)
        if module in self._parents or module.name in _ROOTS:
            return self._parents.get(module)
        # Declared inside a macro, where we cannot see it.
        folder = module.folder.rpartition("/")[0] if module.name == "mod.rs" else module.folder
        found = self.at(folder, "", ("/mod.rs", ".rs", "/lib.rs", "/main.rs"))
        return found[0] if found else None

    def _root(self, module: Scope) -> Scope:
        seen = set()
        while module not in seen and (outer := self._outer(module)):
            seen.add(module)
            module = outer
        return module

    def modules(self, scope: Scope, name: str) -> Sequence[Scope] | None:
        if name.startswith(_DECLARED):
            return self._declared(scope, name.removeprefix(_DECLARED))
        if name in _NOT_CRATES:
            return self.predefined(_module_around(scope), name)
        return None

    def predefined(self, scope: Scope, name: str) -> Sequence[Scope]:
        if name == "crate":
            return [self._root(scope)]
        if name == "self":
            return [scope]
        return self.submodules(scope, name) or nearest(scope.file, self._crates.get(name, ()))

    def package(self, scope: Scope, target: Chain) -> str:
        name = target[0][1:]
        module = _module_around(scope)
        ours = name in self._crates or name in module.definitions or name in module.bindings
        ours = ours or bool(self.submodules(self._root(module), name))
        return "" if ours or name in _NOT_CRATES or not name.islower() or " " in name else name


def _module_around(scope: Scope) -> Scope:
    while scope.parent and scope.kind != "module":
        scope = scope.parent
    return scope
