"""Turns the items of all files into drafts, merging the copies that several files hold."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from vaultgraph.facts import Item
from vaultgraph.link.drafts import Draft, Drafts, DraftView, Findings, Source, key_of
from vaultgraph.link.image_titles import picture_title
from vaultgraph.link.tweets.tweets import merge_aliased_tweets, merge_tweets
from vaultgraph.model import CODE_KINDS, SourceFile
from vaultgraph.text.digest import DIGESTED_KINDS, digest_of
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.text.secrets.mask import mask


def assemble(sources: Iterable[Source], corrected: Mapping[str, str] | None = None) -> Drafts:
    groups: dict[str, list[tuple[Source, Item]]] = {}
    # Originals go first. A copy tends to have the longer name: "paper (1).pdf", "old/paper.pdf".
    for source in sorted(sources, key=lambda source: (len(source.file.path), source.file)):
        for item in source.facts.items:
            groups.setdefault(_merge_key(source, item), []).append((source, item))
    drafts = (_draft(group, corrected or {}) for group in groups.values())
    return merge_aliased_tweets({d.key: d for d in sorted(drafts, key=lambda draft: draft.key)})


def missing_digests(drafts: DraftView) -> Findings:
    """Compute the digests of items that were cached without one."""
    bare = (d for d in drafts.values() if d.item.digest is None and d.item.kind in DIGESTED_KINDS)
    return Findings(items={d.key: replace(d.item, digest=digest_of(d.item)) for d in bare})


def _merge_key(source: Source, item: Item) -> str:
    if item.kind == "tweet":
        return f"tweet {item.symbol}"
    if item.kind in CODE_KINDS:  # equal code in two places is two modules
        return key_of(source.file, item.symbol)
    return f"{source.sha256} {item.symbol}"


def _draft(group: list[tuple[Source, Item]], corrected_titles: Mapping[str, str]) -> Draft:
    source, item = group[0]
    if item.kind == "tweet":
        return merge_tweets(group)
    if item.kind == "image" or not item.title:
        item = replace(item, title=_title_from_name(source.file, item))
    title = corrected_titles.get(source.sha256, "") if item.kind == "paper" else ""
    return Draft(key_of(source.file, item.symbol), item, [s for s, _ in group], {}, title)


def _title_from_name(file: SourceFile, item: Item) -> str:
    path = PurePosixPath(mask(one_line(clean(file.path))))
    if item.kind == "image":
        return picture_title(path.stem, item)
    return path.name if item.kind == "file" else path.stem
