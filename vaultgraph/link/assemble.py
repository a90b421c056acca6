"""The items of all files become drafts: one for each thing, however many files hold it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from vaultgraph.facts import Item
from vaultgraph.link.drafts import Draft, Drafts, Source, key_of
from vaultgraph.link.image_titles import picture_title
from vaultgraph.link.tweets.tweets import merge_tweets
from vaultgraph.model import CODE_KINDS, SourceFile
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.text.secrets.mask import mask


def assemble(sources: Iterable[Source]) -> Drafts:
    groups: dict[str, list[tuple[Source, Item]]] = {}
    for source in sorted(sources, key=_originals_first):
        for item in source.facts.items:
            groups.setdefault(_sameness(source, item), []).append((source, item))
    drafts = (
        merge_tweets(group) if group[0][1].kind == "tweet" else _draft(group)
        for group in groups.values()
    )
    return {draft.key: draft for draft in sorted(drafts, key=lambda draft: draft.key)}


def _originals_first(source: Source) -> tuple[int, SourceFile]:
    # A copy tends to have the longer name: "paper (1).pdf", "old/paper.pdf".
    return len(source.file.path), source.file


def _sameness(source: Source, item: Item) -> str:
    if item.kind == "tweet":
        return f"tweet {item.symbol}"
    if item.kind in CODE_KINDS:  # equal code in two places is two modules
        return key_of(source.file, item.symbol)
    return f"{source.sha256} {item.symbol}"


def _draft(group: list[tuple[Source, Item]]) -> Draft:
    source, item = group[0]
    if item.kind == "image" or not item.title:
        item = replace(item, title=_title_from_name(source.file, item))
    return Draft(key_of(source.file, item.symbol), item, [source for source, _ in group])


def _title_from_name(file: SourceFile, item: Item) -> str:
    path = PurePosixPath(mask(one_line(clean(file.path))))
    if item.kind == "image":
        return picture_title(path.stem, item)
    return path.name if item.kind == "file" else path.stem
