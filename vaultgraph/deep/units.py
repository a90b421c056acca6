"""Groups drafts into units that a model reads as one: a paper, picture, tweet or code file."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from vaultgraph.deep.quotes import QuoteFinder
from vaultgraph.facts import Block
from vaultgraph.link.drafts import Draft, Drafts
from vaultgraph.model import CODE_KINDS, SourceFile
from vaultgraph.text.normalize import one_line, shorten
from vaultgraph.text.sentences import place_at, sentence_spans
from vaultgraph.text.terms.english import stem
from vaultgraph.text.tokens import tokens
from vaultgraph.vault.index.tokenize import terms
from vaultgraph.vault.names import digest

_EXCERPT_PIECE = 200  # tokens
_REMARK = "[A reader's comment, not the author's:]"
_BY_PRIORITY = ("paper", "document", "media", "file", "image", "tweet")


class LocatedQuote(NamedTuple):
    draft: str  # the key of the draft whose text holds the quote
    place: str
    quote: str


@dataclass
class Unit:
    draft: Draft
    members: list[Draft]  # the draft itself, and a file's classes and functions
    # Its file could not be read this run, so its text may be missing.
    held: bool

    @property
    def kind(self) -> str:
        return self.draft.item.kind

    @property
    def rank(self) -> int:
        """The priority of this kind of source, where 0 is the highest."""
        return _BY_PRIORITY.index(self.kind) if self.kind in _BY_PRIORITY else 0

    @property
    def title(self) -> str:
        return self.draft.item.title

    @property
    def file(self) -> str:
        return self.draft.sources[0].file.path

    @property
    def has_pixels(self) -> bool:
        """Whether it is a raster image. An SVG drawing is read as text instead."""
        return self.kind == "image" and "width" in self.draft.item.properties

    @property
    def caption(self) -> str:
        """The line that introduces this source in a prompt."""
        properties = self.draft.item.properties
        when = properties.get("date") or properties.get("year")
        kind = "code file" if self.kind == "file" else self.kind
        return f"{kind}: {self.title}" + (f" ({when})" if when else "")

    @cached_property
    def version(self) -> str:
        """A hash that changes with the source's content, but not when our extractors improve."""
        source = self.draft.sources[0]
        if self.draft.item.symbol:  # its file may grow, so hash only this item's text
            return digest("\n".join([self.draft.item.symbol, *self.paragraphs]))
        return digest(f"{source.sha256} {source.facts.wants_ocr and self.kind != 'image'}")

    @cached_property
    def paragraphs(self) -> list[str]:
        return [block.text for _, block in self._blocks]

    def locate(self, quote: str, name: str = "") -> LocatedQuote | None:
        found = self._finder.find(quote, name)
        if found is None:
            return None
        key, block = self._blocks[found.paragraph]
        return LocatedQuote(key, place_at(block.place, block.text, found.start), found.text)

    def has_term(self, name: str) -> bool:
        return any(self._finder.find(form, name) for form in (name, f"{name}s"))

    def sections(self, budget: int) -> list[str]:
        """The whole text, in parts of at most `budget` tokens, cut at headings if possible."""
        sections: list[list[str]] = []
        size, pieces = budget, list(self._pieces(budget - 1))
        # Drop a final "References" heading: its entries are left out, so nothing follows it.
        last = max((at for at, (block, _) in enumerate(pieces) if block.kind != "mark"), default=0)
        if last and pieces[last][0].kind == "heading" and self.kind == "paper":
            del pieces[last]
        for block, text in pieces:
            cost = tokens(text) + 1
            if size + cost > budget or (block.kind == "heading" and size > budget * 0.8):
                sections.append([])
                size = 0
            sections[-1].append(f"# {text}" if block.kind == "heading" else text)
            size += cost
        return ["\n\n".join(section) for section in sections]

    def excerpt(
        self, subject: str, budget: int, quotes: Iterable[str] = (), names: Iterable[str] = ()
    ) -> str:
        """Return the paragraphs that hold `quotes` or best match `subject`, in source order.

        With `names`, other paragraphs must contain one of the names, even if budget is left over.
        """
        wanted, quotes = set(terms(subject)), [quote[:60] for quote in quotes if quote]

        def is_quoted(piece: str) -> bool:
            return any(quote in one_line(piece) for quote in quotes)

        cut = self._pieces(_EXCERPT_PIECE)
        pieces = [text for block, text in cut if block.kind != "heading" or is_quoted(text)]
        hits = [wanted.intersection(terms(piece)) for piece in pieces]
        rarity = {word: 1 / max(1, sum(word in found for found in hits)) for word in wanted}

        def weight(at: int) -> tuple[bool, float, int]:
            return is_quoted(pieces[at]), sum(rarity[word] for word in sorted(hits[at])), -at

        ranked = sorted(range(len(pieces)), key=weight, reverse=True)
        if named := [_stems(name) for name in names]:
            ranked = [
                at
                for at in ranked
                if is_quoted(pieces[at]) or any(map(_stems(pieces[at]).issuperset, named))
            ] or ranked[:1]
        chosen: list[int] = []
        for at in ranked:
            if chosen and tokens(pieces[at]) > budget:
                break
            chosen.append(at)
            budget -= tokens(pieces[at])
        return "\n\n".join(pieces[at] for at in sorted(chosen))

    @cached_property
    def _blocks(self) -> list[tuple[str, Block]]:
        blocks = [(draft.key, block) for draft in self.members for block in draft.item.text]
        if len(self.members) > 1:
            blocks.sort(key=lambda pair: int(pair[1].place[1:] or 0))
        return blocks

    @cached_property
    def _finder(self) -> QuoteFinder:
        return QuoteFinder(self.paragraphs)

    def _pieces(self, budget: int) -> Iterator[tuple[Block, str]]:
        # Skip the reference list: the linker has parsed it, and a model would add nothing.
        entries = {ref.quote for ref in self.draft.item.refs if ref.relation == "cites"}
        for _, block in self._blocks:
            if block.text.strip() and not (block.kind == "item" and block.text in entries):
                whole = f"{_REMARK} {block.text}" if block.kind == "mark" else block.text
                yield from ((block, text) for text in _cut(whole, budget))


def units_of(drafts: Drafts, held: Collection[SourceFile]) -> dict[str, Unit]:
    """The unit of each draft that has a source, by the draft's key."""
    sourced = [draft for draft in drafts.values() if draft.sources]
    units = {
        draft.key: Unit(draft, [draft], draft.sources[0].file in held)
        for draft in sourced
        if draft.item.kind not in CODE_KINDS - {"file"}
    }
    files = {
        unit.draft.sources[0].file: unit for unit in units.values() if not unit.draft.item.symbol
    }
    for draft in sourced:
        if draft.key not in units and (unit := files.get(draft.sources[0].file)):
            unit.members.append(draft)
            units[draft.key] = unit
    return units


def _stems(text: str) -> set[str]:
    return set(map(stem, terms(text)))


def _cut(text: str, budget: int) -> Iterator[str]:
    while text:
        start = text[: budget * 4]
        while tokens(start) > budget:
            start = start[: len(start) * 3 // 4]
        if start != text:
            end = max(start.rfind("\n"), sentence_spans(start)[-1][0])
            start = start[:end] if end > len(start) // 2 else shorten(text, len(start)) or start
        if start.strip():
            yield start.strip("\n")
        text = text[len(start) :]
