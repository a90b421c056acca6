"""Completes the metadata of papers from the BibTeX entries that describe them."""

import re
from dataclasses import replace

from vaultgraph.facts import Author, BibEntry, Item
from vaultgraph.link.drafts import Draft, DraftView, Findings
from vaultgraph.link.mentions.paper_names import is_untitled
from vaultgraph.text.normalize import fold
from vaultgraph.text.surnames import surname

# Years between a preprint and its journal version.
_PUBLISHING_DELAY = 4
# With fewer words, a title alone does not tell two works apart.
_DISTINCTIVE_WORDS = 4


def complete_from_bibliography(drafts: DraftView) -> Findings:
    by_identifier: dict[str, list[BibEntry]] = {}
    by_title: dict[str, list[BibEntry]] = {}
    sources = {s.sha256: s for d in drafts.values() for s in d.sources if s.facts.bibliography}
    for source in sources.values():
        for entry in source.facts.bibliography:
            by_title.setdefault(fold(entry.title), []).append(entry)
            for identifier in entry.identifiers:
                by_identifier.setdefault(identifier, []).append(entry)
    by_title.pop("", None)
    items = {}
    for draft in (d for d in drafts.values() if sources and d.item.kind == "paper"):
        for entry in [e for name in draft.item.identifiers for e in by_identifier.get(name, ())]:
            if _agrees(draft, entry):
                draft = replace(draft, item=_completed(draft, entry))
        for entry in by_title.get(fold(draft.item.title), ()):
            if _is_same_work(draft.item, entry):
                draft = replace(draft, item=_completed(draft, entry))
        if draft is not drafts[draft.key]:
            items[draft.key] = draft.item
    return Findings(items=items)


def _share_author(item: Item, entry: BibEntry) -> bool:
    names = {surname(author.name) for author in item.authors}
    return not names.isdisjoint(surname(a.name) for a in entry.authors)


def _agrees(draft: Draft, entry: BibEntry) -> bool:
    """Whether more than the identifier matches: chapters share a DOI, and ids get mistyped."""
    ours, theirs = (set(re.findall(r"\w{4,}", w.title.casefold())) for w in (draft.item, entry))
    return (
        is_untitled(draft)
        or not draft.item.authors
        or _share_author(draft.item, entry)
        or 2 * len(ours & theirs) >= min(len(ours), len(theirs))
    )


def _is_same_work(item: Item, entry: BibEntry) -> bool:
    """Whether an entry with this paper's title describes this paper."""
    ours, theirs = item.properties.get("year"), entry.properties.get("year")
    apart = abs(ours - theirs) if isinstance(ours, int) and isinstance(theirs, int) else None
    arxiv = [{i for i in w.identifiers if i.startswith("arxiv:")} for w in (item, entry)]
    if all(arxiv) and arxiv[0].isdisjoint(arxiv[1]):
        return False
    if item.authors and entry.authors:
        return _share_author(item, entry)
    if apart is not None and apart > _PUBLISHING_DELAY:
        return False
    opening = fold(" ".join(block.text[:500] for block in item.text[:10]))
    printed = any(len(s := surname(a.name)) > 3 and s in opening for a in entry.authors[:1])
    return printed or apart == 0 or len(item.title.split()) >= _DISTINCTIVE_WORDS


def _completed(draft: Draft, entry: BibEntry) -> Item:
    item = draft.item
    # The paper's own metadata wins, except for a year that no arXiv id or date confirms.
    properties = entry.properties | item.properties
    dated = any(identifier.startswith("arxiv:") for identifier in item.identifiers)
    if "year" in entry.properties and not dated and "date" not in item.properties:
        properties["year"] = entry.properties["year"]
    schemes = {identifier.partition(":")[0] for identifier in item.identifiers} - {"url"}
    added = [i for i in entry.identifiers if i.partition(":")[0] not in schemes]
    return replace(
        item,
        title=entry.title if entry.title and is_untitled(draft) else item.title,
        authors=_fuller(item.authors, entry.authors),
        identifiers=tuple(dict.fromkeys((*item.identifiers, *added))),
        properties=properties,
        aliases=tuple(dict.fromkeys(filter(None, (*item.aliases, entry.key)))),
    )


def _fuller(printed: tuple[Author, ...], listed: tuple[Author, ...]) -> tuple[Author, ...]:
    """Return the longer author list, with each name in the longer of its two spellings."""
    base, other = (printed, listed) if len(printed) > len(listed) else (listed, printed)
    spellings: dict[tuple[str, str], list[Author]] = {}
    for author in other:
        spellings.setdefault(_initial_and_surname(author), []).append(author)

    def best(author: Author) -> Author:
        same = spellings.get(_initial_and_surname(author), [])
        if len(same) != 1:
            return author
        return max(author, same[0], key=lambda a: (not a.name.isupper(), len(a.name)))

    return tuple(map(best, base))


def _initial_and_surname(author: Author) -> tuple[str, str]:
    return fold(author.name)[:1], surname(author.name)
