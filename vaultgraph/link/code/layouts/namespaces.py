"""Resolves imports of declared namespaces, as in Java, C# and PHP, and of Swift's targets."""

import re
from collections.abc import Sequence

from vaultgraph.facts.code import Chain
from vaultgraph.link.code.layouts.base import ModuleLayout
from vaultgraph.link.code.layouts.paths import PathLayout
from vaultgraph.link.code.layouts.standard import is_standard
from vaultgraph.link.code.scopes import File, Scope, Space

# Reversed domain names take three parts to tell one library from another.
_DOMAINS = frozenset({"com", "org", "net", "io", "dev", "edu", "de", "me", "ch", "uk", "co"})
_TARGET = re.compile(r".*/(?:Sources|Tests)/([^/]+)")


class NamespaceLayout(PathLayout):
    def prepare(self) -> None:
        super().prepare()
        self._root = Space("")
        for file in self.files.values():
            file.join(self._root)

    def modules(self, scope: Scope, name: str) -> Sequence[Scope] | None:
        if not name.isidentifier():
            return super().modules(scope, name)
        return [self._root.children[name]] if name in self._root.children else None

    def package(self, scope: Scope, target: Chain) -> str:
        parts = [target[0][1:], *target[1:]]
        ecosystem = scope.file.rules.ecosystem
        if not parts[0].isidentifier() or is_standard(ecosystem, parts[0]):
            return ""
        if scope.kind not in ("file", "namespace"):  # the members of a value, in Scala
            return ""
        if ecosystem == "maven":
            length = 3 if parts[0] in _DOMAINS else 1
            parts = [part for part in parts[:length] if part.islower()]
        else:
            parts = parts[: 2 if ecosystem == "nuget" else min(2, len(parts) - 1)]
        space: Space | None = self._root
        for part in parts:
            space = space.children.get(part) if space else None
        return "" if space else ("\\" if ecosystem == "composer" else ".").join(parts)


class TargetLayout(ModuleLayout):
    """Swift's files see all of their target, or outside a package all of the source folder."""

    def prepare(self) -> None:
        spaces: dict[str, Space] = {}
        self._targets: dict[str, list[Space]] = {}
        for file in self.files.values():
            match = _TARGET.match(file.folder)
            folder = match[0] if match else file.path.partition("/")[0]
            if folder not in spaces:
                spaces[folder] = Space(folder)
                if match:
                    self._targets.setdefault(match[1], []).append(spaces[folder])
            file.join(spaces[folder])

    def find(self, file: File, name: str) -> Sequence[Scope]:
        return self._targets.get(name, ())

    def package(self, scope: Scope, target: Chain) -> str:
        name = target[0][1:].partition(".")[0]
        return "" if is_standard("swift", name) else name
