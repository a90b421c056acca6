"""Resolves Python imports, wherever in the folder the packages' roots are."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from vaultgraph.facts.code import Chain
from vaultgraph.link.code.layouts.base import ModuleLayout
from vaultgraph.link.code.layouts.standard import STANDARD
from vaultgraph.link.code.scopes import File, Scope, Space, ancestors, nearest_to

_STANDARD = STANDARD["pypi"]
_ENOUGH_MODULES = 3


class PythonLayout(ModuleLayout):
    def prepare(self) -> None:
        # Files and packages by their path with no suffix.
        self._modules: dict[str, Scope] = {}
        self._paths: dict[Scope, str] = {}
        self._regular: set[str] = set()
        for file in sorted(self.files.values(), key=lambda file: file.path.endswith(".py")):
            if file.name.startswith("__init__."):
                self._regular.add(file.folder)
            else:
                self._modules[file.path.rpartition(".")[0]] = file
        for folder in sorted({f for file in self.files.values() for f in ancestors(file.folder)}):
            if initial := self.at(folder, "__init__", (".py", ".pyi")):
                self._modules[folder] = initial[0]
            self._paths[self._modules.setdefault(folder, Space(folder))] = folder
        self._installable: dict[str, list[str]] = defaultdict(list)
        for path in self._modules:
            parent, _, name = path.rpartition("/")
            if (path in self._regular and parent not in self._regular) or parent.endswith("/src"):
                self._installable[name].append(path)
        self._top = cache(self._find_top)
        self._learn_imports()

    def _find_top(self, folder: str) -> str:
        """Return the outermost package around `folder`, or an empty string."""
        return next((f for f in reversed([*ancestors(folder)]) if f in self._regular), "")

    def _learn_imports(self) -> None:
        """Work out how each outermost package names its own modules in imports."""
        imported: dict[str, set[str]] = defaultdict(set)
        for file in self.files.values():
            names = imported[self._top(file.folder)]
            names.update(u.targets[0][0][1:] for u in file.module.uses if u.relation == "imports")
        imported.pop("", None)
        # Folders of scripts that have an `__init__.py` and yet import each other by bare name.
        self._scripts = {
            top for top, names in imported.items()
            if not any(n.partition(".")[0] in ("", top.rpartition("/")[2]) for n in names)
        }  # fmt: skip
        # A package that was renamed, or copied out of a larger one: the prefix, and its folders.
        self._mounts: dict[str, list[str]] = defaultdict(list)
        for top, names in sorted(imported.items()):
            votes = Counter(m for name in sorted(names) for m in self._mounts_for(top, name))
            for (prefix, folder), count in votes.most_common(1):
                if count >= _ENOUGH_MODULES and folder not in self._mounts[prefix]:
                    self._mounts[prefix].append(folder)

    def _mounts_for(self, top: str, name: str) -> Iterator[tuple[str, str]]:
        parts = name.split(".")
        parent, _, own = top.rpartition("/")
        if parts[0] and parts[0] not in _STANDARD and parts[0] not in self._installable:
            for cut in range(1, len(parts)):
                folder = parent if parts[cut] == own else top
                if "/".join([folder, *parts[cut:]]) in self._modules:
                    yield ".".join(parts[:cut]), folder
                    return

    def find(self, file: File, name: str) -> Sequence[Scope]:
        bare = name.lstrip(".")
        if bare != name:
            folders = [*ancestors(file.folder)][len(name) - len(bare) - 1 :][:1]
            paths = [f"{folder}/{bare.replace('.', '/')}".rstrip("/") for folder in folders]
        else:
            first, dot, rest = name.partition(".")
            inner = (dot + rest).replace(".", "/")
            paths = [path + inner for path in self._roots(file, first, inner)]
            paths = paths or self._mounted(file, name)
        return [self._modules[path] for path in paths if path in self._modules]

    def _roots(self, file: File, name: str, inner: str) -> list[str]:
        """Return the paths of the top-level module `name`, as this file sees it."""
        top = self._top(file.folder)
        if top.rpartition("/")[2] == name:
            return [top]
        standard = name in _STANDARD
        plain = []
        for folder in ancestors(file.folder):
            if folder in self._regular and not (folder == top and top in self._scripts):
                continue
            hidden = standard and (top or folder != file.folder)
            for path in (f"{folder}/{name}", f"{folder}/src/{name}"):
                if path + inner in self._modules and not hidden:
                    if isinstance(self._modules[path], File):
                        return [path]
                    plain.append(path)  # a folder with no `__init__.py` comes last
        others = [] if standard else self._installable.get(name, [])
        return nearest_to(file.folder, others, "{}/".format) or plain[:1]

    def _mounted(self, file: File, name: str) -> list[str]:
        prefixes = (prefix for prefix in self._mounts if f"{name}.".startswith(f"{prefix}."))
        prefix = max(prefixes, key=len, default="")
        inner = name[len(prefix) :].replace(".", "/")
        folders = nearest_to(file.folder, self._mounts.get(prefix, []), "{}/".format)
        return [folder + inner for folder in folders]

    def submodules(self, module: Scope, name: str) -> Sequence[Scope]:
        found = module in self._paths and self._modules.get(f"{self._paths[module]}/{name}")
        return [found] if found else ()

    def exports(self, module: Scope, name: str) -> bool:
        listed = module.file.module.exports
        return name in listed if listed else not name.startswith("_")

    def package(self, scope: Scope, target: Chain) -> str:
        name = target[0][1:].partition(".")[0]
        if not name or name in _STANDARD:
            return ""
        ours = any(isinstance(module, File) for module in self.modules(scope, name) or ())
        return "" if ours else name
