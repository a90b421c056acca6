"""Loads the linker's input: the facts of every source file.

A file that could not be read this time is replaced by its last facts, or by an outline from its
note. That way its note stays as it is, and no link to it is withdrawn.
"""

import gc
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import cast

from vaultgraph.builder.sources.cache import Cache
from vaultgraph.builder.sources.inventory import CODE_ONLY, Inventory, ScannedFile
from vaultgraph.builder.sources.origins import with_origins
from vaultgraph.builder.sources.tweet_filter import wanted_tweets
from vaultgraph.facts import Author, Facts, Item, Value
from vaultgraph.link.drafts import Drafts, Source
from vaultgraph.model import Kind, SourceFile
from vaultgraph.vault.layout import Layout
from vaultgraph.vault.note.record import Record
from vaultgraph.vault.note.state import State, StoredSource

# If more than half of at least this many files vanish at once, a disk is more likely to be
# unplugged than its owner to have deleted them.
MANY_FILES = 20


@dataclass(slots=True)
class Corpus:
    sources: list[Source] = field(default_factory=list)
    # The files that were not read, for which `sources` has older facts or an outline.
    unread: set[SourceFile] = field(default_factory=set)
    # Some file has only an outline, so the linker knows less than when it last ran.
    partial: bool = False
    warnings: list[str] = field(default_factory=list)

    def release_modules(self, drafts: Drafts) -> None:
        """Free what only the linker needs, which is much of a code base's memory."""
        lean = {
            source.file: replace(source, facts=replace(source.facts, module=None))
            for source in self.sources
            if source.facts.module
        }
        if lean:
            for sources in (self.sources, *(draft.sources for draft in drafts.values())):
                sources[:] = [lean.get(source.file, source) for source in sources]
            gc.collect()  # the resolver's scopes refer to each other


def load_corpus(
    layout: Layout,
    inventory: Inventory,
    records: Iterable[Record],
    cache: Cache,
    last_pass: bool,
    prune: bool,
) -> Corpus:
    # Without OCR, a note is left as it is to keep its OCR text. One that never had any is updated.
    not_scanned = {it.sha256 for it in inventory.files if it.outcome.wants_ocr and last_pass}
    noted: dict[StoredSource, list[State]] = {}
    for record in records:
        state = record.state
        if not (state and state.sources) or record.orphaned:
            continue
        if not (state.unscanned and state.sources[0].sha256 in not_scanned):
            for source in state.sources:
                noted.setdefault(source, []).append(state)
    corpus = Corpus()
    noted_hashes = {source.sha256 for source in noted}
    failed = []
    for found in inventory.files:
        if _is_usable(found, noted_hashes, last_pass):
            corpus.sources.append(Source(found.file, found.sha256, cache.facts(found.key)))
        elif found.outcome.state != "skipped" or found.outcome == CODE_ONLY:
            failed.append(found)

    corpus.unread = _unreachable_files(inventory, noted, corpus.warnings, prune)
    corpus.unread |= {found.file for found in failed}
    present = {found.file for found in inventory.files}
    failed_hashes = {found.sha256 for found in failed}
    corpus.unread |= {s.file for s in noted if s.sha256 in failed_hashes and s.file not in present}

    if unread := [source for source in noted if source.file in corpus.unread]:
        outcomes = sorted(cache.outcomes().items())
        cached = {key[:64]: key for key, outcome in outcomes if outcome.state == "read"}
        for source in {source.file: source for source in unread}.values():
            key = cached.get(source.sha256)
            facts = cache.facts(key) if key else None
            if facts is None or facts.wants_ocr:
                facts, corpus.partial = Facts(tuple(map(_outline, noted[source]))), True
            corpus.sources.append(Source(source.file, source.sha256, facts))
    corpus.sources = with_origins(wanted_tweets(corpus.sources, layout.settings.tweets), layout)
    return corpus


def _is_usable(found: ScannedFile, noted_hashes: set[str], last_pass: bool) -> bool:
    if found.outcome.state != "read":
        return False
    # Hold back a picture's note until OCR has run, because its file name comes from its text. If
    # OCR is off, write the note anyway, unless that would remove the text of an earlier run.
    return not found.outcome.wants_ocr or (last_pass and found.sha256 not in noted_hashes)


def _unreachable_files(
    inventory: Inventory, noted: Iterable[StoredSource], warnings: list[str], prune: bool
) -> set[SourceFile]:
    """The files that the scan did not find, but that were probably not deleted."""
    known = {source.file: source.sha256 for source in noted}
    present = {found.file for found in inventory.files}
    moved = {found.sha256 for found in inventory.files if known.get(found.file) != found.sha256}
    skips = {
        SourceFile(root, skip.path): skip.ignored
        for root, listed in inventory.skipped.items()
        for skip in listed
    }
    unread, gone = set(), list[SourceFile]()
    for file, sha256 in known.items():
        if file not in present and sha256 not in moved:
            ends = [at + 1 for at, character in enumerate(file.path) if character == "/"]
            above = (SourceFile(file.root, file.path[:end]) for end in [*ends, len(file.path)])
            ignored = next((skips[path] for path in above if path in skips), None)
            if ignored is None:
                gone.append(file)
            elif not ignored:
                unread.add(file)
    totals = Counter(file.root for file in known)
    for root, count in sorted(Counter(file.root for file in gone).items()) if not prune else ():
        if root not in inventory.skipped:
            cause = f"the source folder {root} is missing"
        elif totals[root] >= MANY_FILES and count * 2 > totals[root]:
            cause = f"{count} of the {totals[root]} files in {root} are gone at once"
        else:
            continue
        warnings.append(
            f"{cause}, so no note was removed. If that is as you meant it, "
            "run `vaultgraph update --prune`."
        )
        unread |= {file for file in gone if file.root == root}
    return unread


def _outline(state: State) -> Item:
    """Rebuild as much of an item from its note as is needed to link to it."""
    values = state.properties
    properties: dict[str, Value] = {key: values[key] for key in ("date", "url") if key in values}
    if str(values.get("year", "")).isdecimal():
        properties["year"] = int(str(values["year"]))
    return Item(
        kind=cast(Kind, state.kind),
        symbol=state.symbol,
        title=str(values.get("title", "")),
        place=state.place,
        identifiers=state.identifiers,
        authors=tuple(map(_author, values.get("authors", ()))),
        aliases=tuple(values.get("aliases", ())),
        properties=properties,
    )


def _author(shown: str) -> Author:
    name, _, handle = shown.partition("@")
    return Author(name.removesuffix(" ("), handle.removesuffix(")"))
