"""Resolves imports that name a file by its path, or by the end of its path."""

import re
from collections.abc import Sequence

from vaultgraph.facts.code import Chain
from vaultgraph.link.code.layouts.base import ModuleLayout
from vaultgraph.link.code.layouts.standard import is_standard
from vaultgraph.link.code.scopes import File, Scope, ancestors, nearest

_PACKAGE = re.compile(r"<?([A-Za-z_][\w+-]*)(?:[./].*)?>?")
_SOURCE = re.compile(r"\.(?:zig|jl|[Rr]|php|h|hh|hpp|cuh|c|cpp|inc)$")


class PathLayout(ModuleLayout):
    def prepare(self) -> None:
        self._by_name: dict[str, list[File]] = {}
        self._folders = {name for file in self.files.values() for name in file.folder.split("/")}
        for file in self.files.values():
            self._by_name.setdefault(file.name, []).append(file)

    def find(self, file: File, name: str) -> Sequence[Scope]:
        """Find a file by its path. A name in angle brackets is not sought beside the importer."""
        rules, path = file.rules, name.strip("<>")
        if rules.ecosystem == "luarocks":
            path = path.replace(".", "/")
        endings = ("", *rules.endings)
        if path == name and (beside := self.at(file.folder, path, endings)):
            return beside
        if is_standard(rules.ecosystem, name):
            return ()
        if path.startswith("."):  # a script may be run from the top of its project
            found = (self.at(folder, path, endings) for folder in ancestors(file.folder))
            return next(filter(None, found), ())
        for ending in endings:
            tail = f"/{path.lstrip('/')}{ending}"
            named = self._by_name.get(tail.rpartition("/")[2], ())
            if matching := nearest(file, [other for other in named if other.path.endswith(tail)]):
                depth = min(other.path.count("/") for other in matching)
                return [other for other in matching if other.path.count("/") == depth]
        return ()

    def package(self, scope: Scope, target: Chain) -> str:
        name, ecosystem = target[0][1:], scope.file.rules.ecosystem
        match = _PACKAGE.fullmatch(name)
        if not match or ecosystem == "shell" or _SOURCE.search(name):
            return ""
        return "" if is_standard(ecosystem, name) or match[1] in self._folders else match[1]
