"""Links documents to the symbols and files that they name in code spans."""

import re
from collections.abc import Iterator
from operator import attrgetter
from posixpath import normpath
from typing import NamedTuple

from vaultgraph.link.code.claims import Target, targets_of
from vaultgraph.link.code.scopes import ancestors, nearest_to
from vaultgraph.link.drafts import Claim, Draft, DraftView
from vaultgraph.model import CODE_KINDS
from vaultgraph.text.markup import code_spans_in
from vaultgraph.text.sentences import place_at, quote_around

_FILE = re.compile(
    r"(?P<path>[\w./@+-]+\.\w+)(?::\d+(?:[-:]\d+)?|#L\d+|::?(?P<symbol>\w[\w.:]*)(?:\(\))?)?"
)
_SYMBOL = re.compile(r"[@.<]?(?P<name>[\w$]+(?:(?:\.|::|#|->)[\w$]+)*)(?P<call>\(.*\)| ?/?>)?;?")
_SEPARATOR = re.compile(r"\.|::|#|->")
# A name of several words cannot be an ordinary word: `load_rows`, `AsyncClient`.
_COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}")
_PATH = attrgetter("path")
_MODULE_FILES = ("__init__", "index", "mod", "lib")


class _Code(NamedTuple):
    key: str
    kind: str
    path: str
    module: tuple[str, ...]
    symbol: tuple[str, ...]


def references_in_documents(drafts: DraftView) -> Iterator[Claim]:
    index = None
    for draft in drafts.values():
        if draft.item.kind in CODE_KINDS or not draft.sources:
            continue
        for block in draft.item.text:
            if block.kind == "markdown":
                for span, start, end in code_spans_in(block.text):
                    index = index or _Index(drafts)
                    for key, provenance in index.named(span, draft):
                        place = place_at(block.place, block.text, start)
                        quote = quote_around(block.text, start, end)
                        yield Claim(draft.key, key, "references", provenance, place, quote)


class _Index:
    def __init__(self, drafts: DraftView) -> None:
        self._files: dict[str, list[_Code]] = {}
        self._names: dict[str, list[_Code]] = {}
        self._folders: set[str] = set()
        self._answers: dict[tuple[str, str], list[Target]] = {}
        modules: dict[str, tuple[str, ...]] = {}
        for key, draft in drafts.items():
            item = draft.item
            if item.kind in CODE_KINDS and draft.sources:
                path = str(draft.sources[0].file)
                if path not in modules:
                    parts = tuple(path.rpartition(".")[0].split("/"))
                    modules[path] = parts[:-1] if parts[-1] in _MODULE_FILES else parts
                    self._folders.update(ancestors(path.rpartition("/")[0]))
                symbol = tuple(item.symbol.split(".")) if item.symbol else ()
                code = _Code(key, item.kind, path, modules[path], symbol)
                self._names.setdefault((symbol or code.module)[-1], []).append(code)
                if not symbol:
                    self._files.setdefault(path.rpartition("/")[2], []).append(code)

    def named(self, span: str, document: Draft) -> list[Target]:
        folder = str(document.sources[0].file).rpartition("/")[0]
        if (span, folder) not in self._answers:
            found, exact = self._by_path(span, folder) or self._by_name(span, folder)
            found = nearest_to(folder, found, _PATH)
            self._answers[span, folder] = targets_of([code.key for code in found], not exact)
        return self._answers[span, folder]

    def _by_path(self, span: str, folder: str) -> tuple[list[_Code], bool] | None:
        match = _FILE.fullmatch(span)
        if not match or not (files := self._files.get(match["path"].rpartition("/")[2])):
            return None
        path = normpath(match["path"])
        beside = [code for code in files if code.path == normpath(f"{folder}/{path}")]
        files = beside or [code for code in files if f"/{code.path}".endswith(f"/{path}")]
        if match["symbol"]:
            symbol, paths = tuple(_SEPARATOR.split(match["symbol"])), {code.path for code in files}
            named = self._names.get(symbol[-1], ())
            found = [c for c in named if c.path in paths and c.symbol[-len(symbol) :] == symbol]
            return found or files, True
        if beside or "/" in path:
            return files, True
        # Every project has a `main.py`, so a plain name counts only in the document's own.
        return (files if _COMPOUND.search(path) else self._in_project(files, folder)), False

    def _by_name(self, span: str, folder: str) -> tuple[list[_Code], bool]:
        match = _SYMBOL.fullmatch(span)
        if not match:
            return [], False
        *before, name = _SEPARATOR.split(match["name"])
        named = self._names.get(name, [])
        if before:
            return [code for code in named if _qualifies(before, code)], True
        named = [code for code in named if code.symbol]
        method = span.startswith(".")
        named = [code for code in named if (len(code.symbol) > 1) == method] or named
        if _COMPOUND.search(name):
            return named, False
        # A single word must look like code, and be used in a document of the same project.
        likely = [
            code for code in named
            if (code.kind == "class" and name[0].isupper() and len(code.symbol) == 1)
            or (match["call"] and (len(code.symbol) > 1) == method)
        ]  # fmt: skip
        likely = nearest_to(folder, self._in_project(likely, folder), _PATH)
        return likely if len(likely) == 1 and len(name) > 2 else [], False

    def _in_project(self, codes: list[_Code], folder: str) -> list[_Code]:
        """Keep the code that is in the same project as the document."""
        home = next((f for f in ancestors(folder) if f in self._folders), None)
        # A source folder may hold anything, so only its top and its `docs` belong with its code.
        below = folder.partition("/")[2].lower()
        if home is None or ("/" not in home and below and not below.startswith("doc")):
            return []
        return [code for code in codes if code.path.startswith(home + "/")]


def _qualifies(before: list[str], code: _Code) -> bool:
    """Whether `a.b` before a name fits: its class, then parts of its module's path in order."""
    owners = code.symbol[:-1]
    shared = min(len(owners), len(before))
    if shared and tuple(before[-shared:]) != owners[-shared:]:
        return False
    modules = before[: len(before) - shared]
    if not code.symbol:
        return tuple(modules) == code.module[-len(modules) - 1 : -1]
    path = iter(code.module)
    return all(part in path for part in modules)
