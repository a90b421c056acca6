"""Loads the code files of a build, and gives each the layout that resolves its imports."""

from collections.abc import Iterable

from vaultgraph.facts.code import FILE, Definition, Manifest, Module
from vaultgraph.link.code.layouts.base import ModuleLayout
from vaultgraph.link.code.layouts.go import GoLayout
from vaultgraph.link.code.layouts.includes import IncludeLayout
from vaultgraph.link.code.layouts.javascript import NodeLayout
from vaultgraph.link.code.layouts.namespaces import NamespaceLayout, TargetLayout
from vaultgraph.link.code.layouts.paths import PathLayout
from vaultgraph.link.code.layouts.python import PythonLayout
from vaultgraph.link.code.layouts.rust import RustLayout
from vaultgraph.link.code.scopes import File
from vaultgraph.link.drafts import DraftView, Source, key_of
from vaultgraph.model import CODE_KINDS, SourceFile

_LAYOUTS: dict[str, type[ModuleLayout]] = {
    "python": PythonLayout,
    "node": NodeLayout,
    "go": GoLayout,
    "rust": RustLayout,
    "namespaces": NamespaceLayout,
    "targets": TargetLayout,
    "includes": IncludeLayout,
    "files": PathLayout,
}


def load_files(drafts: DraftView, sources: Iterable[Source]) -> list[File]:
    manifests: dict[str, Manifest] = {}
    families: dict[tuple[str, str], list[File]] = {}
    for source in sorted((s for s in sources if s.facts.module), key=lambda s: str(s.file)):
        module = source.facts.module
        if module and module.manifest:
            manifests[str(source.file)] = module.manifest
        elif module and module.rules and key_of(source.file) in drafts:
            family = families.setdefault((module.rules.layout, module.rules.ecosystem), [])
            family.append(File(source.file, module, module.rules, drafts))
    known = {f.name.rpartition(".")[2]: f.rules for files in families.values() for f in files}
    for unread, definitions in _unread(drafts).items():
        if rules := known.get(unread.path.rpartition(".")[2]):
            file = File(unread, Module("", rules, tuple(definitions)), rules, drafts)
            families[rules.layout, rules.ecosystem].append(file)
    for (name, _), files in families.items():
        layout = _LAYOUTS[name](files, manifests)
        for file in files:
            file.layout = layout
    return [file for files in families.values() for file in files]


def _unread(drafts: DraftView) -> dict[SourceFile, list[Definition]]:
    """Rebuild the definitions of unreadable files from their notes, to keep links to them."""
    files: dict[SourceFile, list[Definition]] = {}
    numbers: dict[tuple[SourceFile, str], int] = {}
    for draft in drafts.values():  # by key, so that a class comes before its methods
        item = draft.item
        if item.kind in CODE_KINDS and draft.sources and not draft.sources[0].facts.module:
            source = draft.sources[0].file
            definitions = files.setdefault(source, [])
            if item.kind == "class" or item.kind == "function":
                owner, _, name = item.symbol.rpartition(".")
                numbers[source, item.symbol] = len(definitions)
                parent = numbers.get((source, owner), FILE)
                definitions.append(Definition(name, item.kind, parent, item.symbol, "", ()))
    return {source: found for source, found in files.items() if key_of(source) in drafts}
