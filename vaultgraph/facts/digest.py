"""Defines an item's digest: the terms and citations that are cached with it for the linker."""

from dataclasses import dataclass
from typing import NamedTuple

import msgspec


class Compact(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A base for records that an update loads in bulk, where dataclasses would be too slow.

    Copy one with `msgspec.structs.replace`.
    """


class Term(Compact, frozen=True):
    """A term that is prominent in one item, with the sentence that best shows its use."""

    key: str  # the same for all its spellings
    label: str
    aliases: tuple[str, ...] = ()
    acronym: str = ""  # as the item itself spells it out
    weight: int = 0
    central: bool = False  # worth a note even if no other source has it
    keyword: bool = False  # its authors list it as one
    place: str = ""
    quote: str = ""
    defining: int = 0  # how well the quote says what the term means; 0 if it only uses it


class CitedWork(Compact, frozen=True):
    """A work that an item cites, with the fields that could be parsed from its entry."""

    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    identifiers: tuple[str, ...] = ()
    locator: str = ""  # journal, volume and page, in styles that give no title
    # The title and the first author's surname, as they are compared.
    folded: str = ""
    surname: str = ""
    place: str = ""
    quote: str = ""


class ReferenceEntry(NamedTuple):
    """One entry of a reference list, ready to be compared with the papers in the folder."""

    words: str  # each folded, with a space between two
    edges: tuple[int, ...]  # where each word starts and ends in the entry as written
    identifiers: dict[str, tuple[int, int]]  # each with its start and end
    title: str
    surname: str  # the first author's, folded
    year: int | None


@dataclass(frozen=True, slots=True)
class Digest:
    """The terms and citations in an item's text, computed once for the linker."""

    terms: tuple[Term, ...] = ()  # highest weight first
    cited: tuple[CitedWork, ...] = ()
    # One for each of the item's references. None if they are still to be read.
    entries: tuple[ReferenceEntry, ...] | None = None
