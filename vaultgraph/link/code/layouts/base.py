"""Defines the questions that the resolver asks about how a language arranges its files."""

from collections.abc import Sequence
from posixpath import normpath

from vaultgraph.facts.code import Chain, Manifest
from vaultgraph.link.code.scopes import File, Scope, nearest


class ModuleLayout:
    def __init__(self, files: list[File], manifests: dict[str, Manifest]) -> None:
        self.files = {file.path: file for file in files}
        self.manifests = manifests
        self._found: dict[tuple[str, str], Sequence[Scope]] = {}
        self.prepare()

    def prepare(self) -> None:
        """Build the tables that the other methods need."""

    def modules(self, scope: Scope, name: str) -> Sequence[Scope] | None:
        """Return what importing `name` gives, or None to look it up like any other name."""
        key = scope.file.folder, name
        if key not in self._found:
            self._found[key] = self.find(scope.file, name)
        return self._found[key]

    def find(self, file: File, name: str) -> Sequence[Scope]:
        """Find the modules for an import. The answer is cached for the importer's folder."""
        return ()

    def submodules(self, module: Scope, name: str) -> Sequence[Scope]:
        """Return the module `name` inside `module`."""
        return ()

    def predefined(self, scope: Scope, name: str) -> Sequence[Scope]:
        """Return the modules of this name that need no import."""
        return ()

    def exports(self, module: Scope, name: str) -> bool:
        """Whether a wildcard import of `module` takes the name."""
        listed = module.file.module.exports
        return not listed or name in listed

    def visible(self, viewer: File, name: str, holders: Sequence[Scope]) -> Sequence[Scope]:
        """Of the scopes that define `name` in a namespace, keep those that `viewer` sees."""
        return nearest(viewer, [holder for holder in holders if holder.shares(name)])

    def package(self, scope: Scope, target: Chain) -> str:
        """Return the outside package that an unresolved import names.

        The standard library gives an empty string, as its notes would link to nearly every file.
        """
        return ""

    def at(self, folder: str, path: str, endings: Sequence[str] = ("",)) -> list[File]:
        """Return the first file at `path` from `folder`, trying each of the endings."""
        stem = normpath(f"{folder}/{path}")
        for ending in endings:
            if file := self.files.get(stem + ending):
                return [file]
        return []

    def manifests_named(self, name: str) -> dict[str, Manifest]:
        """Return the manifests with this file name, by their folder."""
        paths = (path for path in self.manifests if path.endswith("/" + name))
        return {path.rpartition("/")[0]: self.manifests[path] for path in paths}
