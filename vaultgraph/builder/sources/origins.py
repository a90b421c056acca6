"""Records where added files came from, in a list in the source folder, and not in the files."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from vaultgraph.facts import Author, Item
from vaultgraph.link.drafts import Source
from vaultgraph.model import CODE_KINDS
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import clean, fold, one_line
from vaultgraph.text.secrets.mask import mask
from vaultgraph.vault import disk
from vaultgraph.vault.layout import Layout

ORIGINS = ".vaultgraph-origins.jsonl"


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    """One line of the origins file."""

    path: str  # relative to the folder of the origins file
    sha256: str
    origin: str
    captured: str
    author: str = ""
    contributor: str = ""


def record(folder: Path, origin: Origin) -> None:
    with open(folder / ORIGINS, "ab") as file:
        lacks_newline = file.tell() and not (folder / ORIGINS).read_bytes().endswith(b"\n")
        file.write(b"\n" * bool(lacks_newline) + msgspec.json.encode(origin) + b"\n")


def origin_stamps(layout: Layout) -> list[str | None]:
    folders = map(layout.folder_of, layout.settings.sources)
    return [disk.current_stamp(folder / ORIGINS) for folder in folders]


def with_origins(sources: list[Source], layout: Layout) -> list[Source]:
    """Add each source's origin, matched by hash if the file moved and by path if it was edited."""
    by_hash: dict[str, Origin] = {}
    by_path: dict[tuple[str, str], Origin] = {}
    roots = {source.name: layout.folder_of(source) for source in layout.settings.sources}
    for root, folder in _folders(sources):
        for origin in _read_origins(roots[root] / folder / ORIGINS) if root in roots else ():
            by_hash[origin.sha256] = by_path[root, folder + origin.path] = origin
    if not by_hash:
        return sources
    # If an origin's hash is found elsewhere, the file now at its path is a different one.
    present = {source.sha256 for source in sources}
    by_path = {path: origin for path, origin in by_path.items() if origin.sha256 not in present}

    def with_origin(source: Source) -> Source:
        origin = by_hash.get(source.sha256) or by_path.get((source.file.root, source.file.path))
        if origin is None:
            return source
        items = tuple(_item_with_origin(item, origin) for item in source.facts.items)
        return replace(source, facts=replace(source.facts, items=items))

    return list(map(with_origin, sources))


def _folders(sources: list[Source]) -> list[tuple[str, str]]:
    """List every folder above a source, since a former source folder may now be a subfolder."""
    parents = {(s.file.root, s.file.path[: s.file.path.rfind("/") + 1]) for s in sources}
    folders = {(root, "") for root, _ in parents}
    for root, path in parents:
        folders.update((root, path[: at + 1]) for at, char in enumerate(path) if char == "/")
    return sorted(folders)


def _read_origins(file: Path) -> Iterator[Origin]:
    with suppress(OSError):
        for line in file.read_bytes().splitlines() if file.is_file() else ():
            with suppress(ValueError, msgspec.DecodeError):
                yield msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=Origin)


def _item_with_origin(item: Item, origin: Origin) -> Item:
    if item.symbol and item.kind in CODE_KINDS:
        return item
    where, day, author, contributor = (
        mask(one_line(clean(text)))
        for text in (origin.origin, origin.captured, origin.author, origin.contributor)
    )
    properties = {**item.properties, "origin": where, "captured": day, "contributor": contributor}
    identifiers, authors = item.identifiers, item.authors
    if where.startswith(("http://", "https://")) and not item.symbol:
        properties.setdefault("url", where)
        found = (each.identifier for each in find_identifiers(where))
        # A page may have an arXiv id or a DOI in its address without being that work.
        own = (name for name in found if name.startswith("url:") or item.kind == "paper")
        identifiers = tuple(dict.fromkeys((*identifiers, *own)))
    is_known = any(each.handle or fold(each.name) == fold(author) for each in authors)
    if author and not is_known:
        authors = (Author(author), *authors)
    properties = {key: value for key, value in properties.items() if value != ""}
    return replace(item, properties=properties, identifiers=identifiers, authors=authors)
