"""Resolves Go imports: each folder is a package, named through `go.mod`."""

from collections.abc import Sequence

from vaultgraph.facts.code import Chain
from vaultgraph.link.code.layouts.base import ModuleLayout
from vaultgraph.link.code.scopes import File, Scope, Space, ancestors, nearest


class GoLayout(ModuleLayout):
    def prepare(self) -> None:
        self._mods = self.manifests_named("go.mod")
        self._folders: dict[str, Space] = {}
        for file in self.files.values():
            file.join(self._folders.setdefault(file.folder, Space(file.folder)))
        # By import path: the `package` clause of one file in each package with that path.
        self._packages: dict[str, list[Scope]] = {}
        for folder, root in self._folders.items():
            spaces = (s for name, s in root.children.items() if not name.endswith("_test"))
            for space in sorted(spaces, key=lambda space: space.name.endswith(".main"))[:1]:
                for path in self._import_paths(folder):
                    self._packages.setdefault(path, []).append(space.scopes[0])

    def _import_paths(self, folder: str) -> list[str]:
        for above in ancestors(folder):
            if above in self._mods:
                return [self._mods[above].name + folder[len(above) :]]
        parts = folder.split("/")  # with no `go.mod`, the folders spell the path
        return ["/".join(parts[cut:]) for cut in range(len(parts) - 1)]

    def find(self, file: File, name: str) -> Sequence[Scope]:
        found = self._packages.get(name)
        if not found and name.count("/") > 2:  # a clone, without the host and owner above it
            found = self._packages.get(name.split("/", 2)[2])
        return [clause.space for clause in nearest(file, found or ()) if clause.space]

    def visible(self, viewer: File, name: str, holders: Sequence[Scope]) -> Sequence[Scope]:
        if viewer.name.endswith("_test.go"):
            return holders
        return [holder for holder in holders if not holder.file.name.endswith("_test.go")]

    def package(self, scope: Scope, target: Chain) -> str:
        name = target[0][1:]
        host, *path = name.split("/")
        if "." not in host.strip("."):
            return ""
        for folder in [f for f in ancestors(scope.file.folder) if f in self._mods][:1]:
            own = self._mods[folder]
            known = (m for m in (own.name, *own.dependencies) if f"{name}/".startswith(f"{m}/"))
            if module := max(known, key=len, default=""):
                return "" if module == own.name else module
        return "/".join([host, *path[:2]])
