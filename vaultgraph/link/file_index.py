"""Finds the source file that a link names, as Obsidian or a browser would."""

import posixpath
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from vaultgraph.link.drafts import DraftView
from vaultgraph.model import Provenance, SourceFile

# What a link may leave off: Obsidian adds the first, and web servers the others.
_ENDINGS = (".md", ".markdown", ".html", ".htm", "/index.html", "/index.md", "/readme.md")


class Target(NamedTuple):
    key: str
    provenance: Provenance = Provenance.EXTRACTED


class _File(NamedTuple):
    file: SourceFile
    key: str


def comparable(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


class FileIndex:
    def __init__(self, drafts: DraftView) -> None:
        self._by_path: dict[tuple[str, str], list[_File]] = {}
        self._by_name: dict[str, list[_File]] = {}
        self._by_alias: dict[str, list[_File]] = {}
        # A file stands for its own node, or else for its first item, as a saved thread does.
        owners: dict[SourceFile, str] = {}
        for draft in sorted(drafts.values(), key=lambda draft: bool(draft.item.symbol)):
            for source in draft.sources:
                owners.setdefault(source.file, draft.key)
        for file, key in owners.items():
            entry, path = _File(file, key), comparable(file.path)
            self._by_path.setdefault((file.root, path), []).append(entry)
            self._by_name.setdefault(posixpath.basename(path), []).append(entry)
            for alias in drafts[key].aliases:
                self._by_alias.setdefault(comparable(alias), []).append(entry)

    def at_path(self, path: str, origin: SourceFile) -> Target | None:
        """Find the file at `path` from the linking file's folder, or else its source folder."""
        beside = posixpath.join(posixpath.dirname(origin.path), path)
        for start in (beside,) if path.startswith(("./", "../")) else (beside, path):
            for spelling in _spellings(posixpath.normpath(start).lstrip("/")):
                if files := self._by_path.get((origin.root, comparable(spelling))):
                    return Target(min(files, key=lambda f: f.file.path != spelling).key)
        return None

    def by_name(self, path: str, origin: SourceFile) -> Target | None:
        """Find the nearest file whose path ends with `path`."""
        parts = [part for part in comparable(path).split("/") if part not in ("", ".", "..")]
        for ending in _spellings("/".join(parts)) if parts else ():
            namesakes = self._by_name.get(posixpath.basename(ending), ())
            fitting = [f for f in namesakes if f"/{comparable(str(f.file))}".endswith(f"/{ending}")]
            if fitting:
                return _nearest(fitting, origin)
        return None

    def by_alias(self, name: str, origin: SourceFile) -> Target | None:
        files = self._by_alias.get(comparable(name))
        return _nearest(files, origin) if files else None

    def moved(self, path: str) -> Target | None:
        """Find the only file with this name, for a link whose folders are wrong."""
        files = self._by_name.get(posixpath.basename(comparable(path)), [])
        stem = posixpath.splitext(posixpath.basename(comparable(path)))[0]
        if len({file.key for file in files}) != 1:
            return None
        # Short names such as README and figure1.png recur in unrelated projects.
        distinctive = sum(map(str.isalnum, stem)) >= 12
        return Target(files[0].key, Provenance.INFERRED if distinctive else Provenance.AMBIGUOUS)


def _spellings(path: str) -> Iterator[str]:
    yield path
    for ending in _ENDINGS:
        yield path + ending
    if path.endswith(".html"):  # a site's pages link to what their Markdown will become
        yield path.removesuffix(".html") + ".md"


def _nearest(files: list[_File], origin: SourceFile) -> Target:
    here = str(origin).split("/")[:-1]

    def distance(entry: _File) -> tuple[int, int]:
        there = str(entry.file).split("/")[:-1]
        return -len(posixpath.commonprefix([here, there])), len(there)

    ranked = sorted((distance(entry), entry.file, entry.key) for entry in files)
    tied = {key for rank, _, key in ranked if rank == ranked[0][0]}
    return Target(ranked[0][2], Provenance.EXTRACTED if len(tied) == 1 else Provenance.AMBIGUOUS)
