"""Drafts a person for each first author, each tweet's author, and each author of two works."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from vaultgraph.facts import Item, Value
from vaultgraph.link.drafts import Claim, Draft, DraftView, Findings
from vaultgraph.link.people.names import PersonName, can_be_same, parse_name
from vaultgraph.model import Provenance
from vaultgraph.text.normalize import fold, one_line
from vaultgraph.text.sentences import place_at, quote_around

_FRONT_MATTER = 6000  # characters; further on, a name is more likely in a citation


class _Authorship(NamedTuple):
    work: Draft
    first: bool
    written: str
    handle: str
    name: PersonName | None


@dataclass(slots=True)
class _Person:
    names: list[PersonName] = field(default_factory=list)  # the fullest first
    by_name: list[_Authorship] = field(default_factory=list)
    by_handle: list[_Authorship] = field(default_factory=list)


def link_people(drafts: DraftView) -> Findings:
    spellings: dict[str, list[_Authorship]] = {}
    accounts: dict[str, list[_Authorship]] = {}
    for credit in _credits(drafts):
        if credit.handle:
            accounts.setdefault(credit.handle.lower(), []).append(credit)
        elif credit.name:
            spellings.setdefault(credit.name.spelling, []).append(credit)
    people = _by_name(spellings)
    people += _join_accounts(people, accounts)
    namesakes = Counter(person.names[0].key(False) for person in people if person.names)
    claims, new = [], []
    for person in filter(_deserves_note, people):
        if person.names:
            name = person.names[0]
            key = f"person:{name.key(middle_names=namesakes[name.key(False)] > 1)}"
        else:
            key = f"person:@{person.by_handle[0].handle.lower()}"
        new.append(Draft(key, _item(person)))
        for credit in person.by_name + person.by_handle:
            provenance = Provenance.EXTRACTED if _certain(credit, person) else Provenance.INFERRED
            claims.append(Claim(credit.work.key, key, "authored_by", provenance, *_byline(credit)))
    return Findings(tuple(claims), tuple(new))


def _credits(drafts: DraftView) -> list[_Authorship]:
    credits = []
    for draft in drafts.values():
        if draft.item.kind == "reference":  # its authors would outnumber those in the folder
            continue
        for position, author in enumerate(draft.item.authors):
            written, handle = one_line(author.name), author.handle
            if not handle and written.startswith("@") and written[1:].isidentifier():
                written, handle = "", written[1:]
            name = parse_name(written) if written else None
            credits.append(_Authorship(draft, position == 0, written, handle, name))
    return credits


def _by_name(spellings: dict[str, list[_Authorship]]) -> list[_Person]:
    """Group spellings into people. A spelling that fits several people stays separate."""
    names = [credits[0].name for credits in spellings.values() if credits[0].name]
    people: list[_Person] = []
    similar: dict[tuple[str, str], list[_Person]] = {}
    for name in sorted(names, key=_fullest_first):
        credits = spellings[name.spelling]
        known = similar.setdefault((name.family, name.spelling[0]), [])
        fits = [person for person in known if all(can_be_same(name, n) for n in person.names)]
        works = {credit.work.key for credit in credits}
        # Two names in one list of authors are two people.
        if len(fits) == 1 and works.isdisjoint(credit.work.key for credit in fits[0].by_name):
            fits[0].names.append(name)
            fits[0].by_name += credits
        else:
            people.append(_Person([name], list(credits)))
            known.append(people[-1])
    return people


def _fullest_first(name: PersonName) -> tuple[bool, int, int, str]:
    return not name.spelled_out, -len(name.given), -len(name.spelling), name.spelling


def _join_accounts(people: list[_Person], accounts: dict[str, list[_Authorship]]) -> list[_Person]:
    """Attach to each author the one account with their full name, and return the rest."""
    authors = {
        name.spelling: index
        for index, person in enumerate(people)
        for name in person.names
        if name.spelled_out
    }
    matches = {
        handle: {authors[c.name.spelling] for c in credits if c.name and c.name.spelling in authors}
        for handle, credits in accounts.items()
    }
    claimants = Counter(index for found in matches.values() for index in found)
    others = []
    for handle, found in matches.items():
        if len(found) == 1 and claimants[min(found)] == 1:
            people[min(found)].by_handle = accounts[handle]
        else:
            others.append(_Person(by_handle=accounts[handle]))
    return others


def _deserves_note(person: _Person) -> bool:
    # By title, so that two versions of one paper count once.
    works = {fold(credit.work.item.title) or credit.work.key for credit in person.by_name}
    return bool(person.by_handle) or len(works) > 1 or any(c.first for c in person.by_name)


def _certain(credit: _Authorship, person: _Person) -> bool:
    if credit.handle or not credit.name:
        return not person.by_name
    fullest = person.names[0]
    same_words = credit.name.spelled_out and credit.name.words == fullest.words
    return same_words or credit.name.spelling == fullest.spelling


def _item(person: _Person) -> Item:
    shown = Counter(credit.written for credit in person.by_handle if credit.written)
    names = sorted(shown, key=lambda name: (-shown[name], name))
    if person.names:
        order = {name.spelling: rank for rank, name in enumerate(person.names)}
        ranks = {c.written: order[c.name.spelling] for c in person.by_name if c.name}
        names[:0] = sorted(ranks, key=lambda written: (ranks[written], *_spelling_rank(written)))
    properties: dict[str, Value] = {}
    if person.by_handle:
        handle = min(credit.handle for credit in person.by_handle)
        names.append(f"@{handle}")
        properties["url"] = f"https://x.com/{handle}"
    title, *aliases = dict.fromkeys(names)
    return Item("person", title=title, aliases=tuple(aliases), properties=properties)


def _spelling_rank(written: str) -> tuple[bool, bool, bool, bool, str]:
    """Sort first the spelling with normal case and order, and with its accents and hyphens."""
    return written.isupper(), "," in written, written.isascii(), "-" not in written, written


def _byline(credit: _Authorship) -> tuple[str, str]:
    """Return the place and quote of the line that names the author, if there is one."""
    item, read = credit.work.item, 0
    if item.kind == "tweet" or not credit.written:
        return item.place, ""
    for block in item.text:
        at = block.text.find(credit.written, 0, _FRONT_MATTER)
        if at >= 0 and block.kind != "item":
            start = block.text.rfind("\n", 0, at) + 1
            line = block.text[start:].partition("\n")[0]
            quote = quote_around(line, at - start, at - start + len(credit.written))
            return place_at(block.place, block.text, at), quote
        read += len(block.text)
        if read > _FRONT_MATTER:
            break
    return item.place, ""
