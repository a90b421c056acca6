"""Prepares an item's reference list for matching against the papers in the source folders."""

import re
from itertools import chain

from vaultgraph.facts import Item, Ref
from vaultgraph.facts.digest import ReferenceEntry
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import fold
from vaultgraph.text.reference_parser import parse_reference, reference_year
from vaultgraph.text.surnames import surname

_WORD = re.compile(r"[^\W_]+")


def references_of(item: Item) -> list[Ref]:
    return [ref for ref in item.refs if ref.relation == "cites" and ref.quote]


def entries_of(item: Item) -> tuple[ReferenceEntry, ...]:
    """Return an entry for each of `references_of(item)`, from the digest if it has them."""
    if item.digest and item.digest.entries is not None:
        return item.digest.entries
    return tuple(_entry(ref.quote) for ref in references_of(item))


def _entry(text: str) -> ReferenceEntry:
    words, parsed = list(_WORD.finditer(text)), parse_reference(text)
    folded = map(str.lower if text.isascii() else fold, map(re.Match.group, words))
    return ReferenceEntry(
        " ".join(folded),
        tuple(chain.from_iterable(map(re.Match.span, words))),
        {identifier: (start, end) for identifier, start, end in find_identifiers(text)},
        parsed.title,
        surname(parsed.authors[0]) if parsed.authors else "",
        reference_year(text),
    )
