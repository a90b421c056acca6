"""Resolves JavaScript and TypeScript imports: relative paths, `tsconfig` aliases, workspaces."""

import re
from collections.abc import Iterator, Sequence
from posixpath import normpath

from vaultgraph.facts.code import Chain, Manifest
from vaultgraph.link.code.layouts.base import ModuleLayout
from vaultgraph.link.code.layouts.standard import STANDARD
from vaultgraph.link.code.scopes import File, Scope, ancestors, nearest

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts")
_ENDINGS = ("", *_SUFFIXES, *(f"/index{suffix}" for suffix in _SUFFIXES))
_COMPILED = re.compile(r"(?:\.d\.[cm]?ts|\.[cm]?jsx?)$")
_OUTPUT = re.compile(r"^(?:\./)?(?:dist|build|lib|out)(?:/(?:esm|cjs|es|types))?/")
_PACKAGE = re.compile(r"(@[\w.-]+/[\w.-]+|\w[\w.-]*)(?:/(.*))?")
_MOST_SETTINGS = 12


class NodeLayout(ModuleLayout):
    def prepare(self) -> None:
        self._packages = self.manifests_named("package.json")
        self._workspace: dict[str, list[str]] = {}
        for folder, manifest in self._packages.items():
            self._workspace.setdefault(manifest.name, []).append(folder)
        self._settings: dict[str, list[str]] = {}
        for path in sorted(self.manifests, key=len):
            folder, _, name = path.rpartition("/")
            if name[1:].startswith("sconfig"):
                self._settings.setdefault(folder, []).append(path)

    def find(self, file: File, name: str) -> Sequence[Scope]:
        if name.startswith("."):
            return self._load(file.folder, name)
        for folder, path in self._aliases(file, name):
            if found := self._load(folder, path):
                return found
        match = _PACKAGE.fullmatch(name)
        if not match or match[1] in STANDARD["npm"]:
            return ()
        folders = self._workspace.get(match[1], ())
        return nearest(file, [f for folder in folders for f in self._entry(folder, match[2])])

    def _load(self, folder: str, path: str) -> list[File]:
        # TypeScript imports `a.ts` by the name of its output, `a.js`.
        found = self.at(folder, path, _ENDINGS)
        found = found or self.at(folder, _COMPILED.sub("", path), _ENDINGS)
        if not found and (package := normpath(f"{folder}/{path}")) in self._packages:
            return self._entry(package, None)
        return found

    def _entry(self, folder: str, inner: str | None) -> list[File]:
        """Return the source file for a package's entry point, which often names built output."""
        manifest = self._packages[folder]
        entries = [*manifest.entries, "index"]
        for path in [*_matches(manifest, f"./{inner}"), inner] if inner else entries:
            stem = _COMPILED.sub("", path)
            for place in (_OUTPUT.sub("src/", stem), stem, f"src/{stem}"):
                if found := self.at(folder, place, _ENDINGS):
                    return found
        return []

    def _aliases(self, file: File, name: str) -> Iterator[tuple[str, str]]:
        """Yield the folders and paths that the file's nearest settings map `name` to."""
        if name.startswith("#"):
            for folder in [f for f in ancestors(file.folder) if f in self._packages][:1]:
                yield from ((folder, path) for path in _matches(self._packages[folder], name))
        for home in [f for f in ancestors(file.folder) if f in self._settings][:1]:
            settings = self._inherited(self._settings[home])
            base = next((f"{f}/{m.base}" for f, m in settings if m.base is not None), None)
            for folder, manifest in settings:
                yield from ((base or folder, path) for path in _matches(manifest, name))
            if base:
                yield base, name

    def _inherited(self, paths: list[str]) -> list[tuple[str, Manifest]]:
        paths = list(paths)
        found: list[tuple[str, Manifest]] = []
        while paths and len(found) < _MOST_SETTINGS:
            path = paths.pop(0)
            if manifest := self.manifests.get(path) or self.manifests.get(path + ".json"):
                folder = path.rpartition("/")[0]
                found.append((folder, manifest))
                paths += [normpath(f"{folder}/{other}") for other in manifest.extends]
        return found

    def exports(self, module: Scope, name: str) -> bool:
        return name in module.file.module.exports

    def package(self, scope: Scope, target: Chain) -> str:
        name = target[0][1:]
        match = _PACKAGE.fullmatch(name)
        if not match or match[1] in STANDARD["npm"] or match[1] in self._workspace:
            return ""
        # An alias may lead to a style sheet or a picture, which is no package.
        aliased = any(path != name for _, path in self._aliases(scope.file, name))
        return "" if aliased and match[2] else match[1]


def _matches(manifest: Manifest, name: str) -> Iterator[str]:
    for pattern, paths in sorted(manifest.paths, key=lambda entry: -len(entry[0])):
        start, star, end = pattern.partition("*")
        if name == pattern or (star and name.startswith(start) and name.endswith(end)):
            middle = name[len(start) : len(name) - len(end)]
            yield from (path.replace("*", middle) for path in paths)
