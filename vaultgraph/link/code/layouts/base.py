"""What the resolver asks about the arrangement of a language's files."""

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
        """What importing `name` gives. None if it is to be looked up like any other name."""
        key = scope.file.folder, name
        if key not in self._found:
            self._found[key] = self.find(scope.file, name)
        return self._found[key]

    def find(self, file: File, name: str) -> Sequence[Scope]:
        """The same, where the answer depends on the importer's folder alone."""
        return ()

    def submodules(self, module: Scope, name: str) -> Sequence[Scope]:
        """The module `name` inside `module`."""
        return ()

    def predefined(self, scope: Scope, name: str) -> Sequence[Scope]:
        """Modules that may be named without an import."""
        return ()

    def exports(self, module: Scope, name: str) -> bool:
        """Whether a wildcard import of `module` takes the name."""
        listed = module.file.module.exports
        return not listed or name in listed

    def visible(self, viewer: File, name: str, holders: Sequence[Scope]) -> Sequence[Scope]:
        """Of the files that give a namespace this name, those that `viewer` means."""
        return nearest(viewer, [holder for holder in holders if holder.shares(name)])

    def package(self, scope: Scope, target: Chain) -> str:
        """The outside dependency behind an import that leads to no file of ours.

        Empty for the standard library: nearly every file uses it, so its notes would be hubs
        that join everything and say nothing.
        """
        return ""

    def at(self, folder: str, path: str, endings: Sequence[str] = ("",)) -> list[File]:
        """The first file that `path` names from `folder`, given one of the endings."""
        stem = normpath(f"{folder}/{path}")
        for ending in endings:
            if file := self.files.get(stem + ending):
                return [file]
        return []

    def manifests_named(self, name: str) -> dict[str, Manifest]:
        """The settings files of that name, by their folder."""
        paths = (path for path in self.manifests if path.endswith("/" + name))
        return {path.rpartition("/")[0]: self.manifests[path] for path in paths}
