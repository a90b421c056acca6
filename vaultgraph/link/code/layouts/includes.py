"""Resolves names in languages with one global namespace, where a file sees what it includes."""

from collections.abc import Sequence

from vaultgraph.facts.code import Chain
from vaultgraph.link.code.layouts.paths import PathLayout
from vaultgraph.link.code.scopes import File, Scope, Space, ancestors, nearest
from vaultgraph.link.traversal import reachable


class IncludeLayout(PathLayout):
    def prepare(self) -> None:
        super().prepare()
        root = Space("")
        self._includes: dict[File, list[File]] = {}
        self._includers: dict[File, list[File]] = {file: [] for file in self.files.values()}
        self._declarers: dict[str, list[File]] = {}
        self._views: dict[File, set[File]] = {}
        self._packages: dict[str, list[File]] = {}
        for file in self.files.values():
            file.join(root)
            names = (u.targets[0][0][1:] for u in file.module.uses if u.relation == "imports")
            found = {name: self.modules(file, name) or () for name in names}
            self._includes[file] = [m.file for modules in found.values() for m in modules]
            for name, modules in found.items():
                for module in modules if not name.startswith("<") else ():
                    self._includers[module.file].append(file)
            for name in file.module.declares:
                self._declarers.setdefault(name, []).append(file)
            if file.folder.rpartition("/")[2] == file.rules.package_folder:
                self._packages.setdefault(file.folder, []).append(file)

    def modules(self, scope: Scope, name: str) -> Sequence[Scope] | None:
        if scope.file.rules.nested_namespaces and name.isidentifier():
            return None  # `using a::b`
        return super().modules(scope, name)

    def _view(self, file: File) -> set[File]:
        """Return the files whose names this file sees."""
        if file not in self._views:
            folders = (f"{above}/{file.rules.package_folder}" for above in ancestors(file.folder))
            starts = [file, *next(filter(None, map(self._packages.get, folders)), ())]
            if file.rules.shared_includes:
                starts = list(reachable(starts, self._includers.__getitem__))
            self._views[file] = set(reachable(starts, self._includes.__getitem__))
        return self._views[file]

    def visible(self, viewer: File, name: str, holders: Sequence[Scope]) -> Sequence[Scope]:
        if not holders:
            return ()
        view = self._view(viewer)
        if included := [holder for holder in holders if holder.file in view]:
            return included
        if viewer.rules.open_classes:  # constants are global, and are loaded on first use
            return nearest(viewer, [h for h in holders if h.parent or name[0].isupper()])
        space = holders[0].space
        declarers = self._declarers.get(f"{space.name}.{name}".lstrip(".") if space else name, ())
        holders = [holder for holder in holders if holder.shares(name)]
        bodies = (self._bodies(header, holders) for header in declarers if header in view)
        return list(dict.fromkeys(body for found in bodies for body in found))

    def _bodies(self, header: File, holders: list[Scope]) -> Sequence[Scope]:
        """Return the files that define a prototype: those that include its header, or are near."""
        bodies = [holder for holder in holders if header in self._view(holder.file)] or holders
        stem = header.name.rpartition(".")[0] + "."
        return nearest(header, [h for h in bodies if h.file.name.startswith(stem)] or bodies)

    def package(self, scope: Scope, target: Chain) -> str:
        return "" if self.modules(scope, target[0][1:]) is None else super().package(scope, target)
