"""Makes reference notes for the works that several sources cite and the folder lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeVar

from vaultgraph.facts import Author, Item, Value
from vaultgraph.facts.digest import CitedWork
from vaultgraph.link.citations.reference_clusters import clusters
from vaultgraph.link.drafts import Claim, Draft, DraftView, Findings, Works
from vaultgraph.model import Provenance
from vaultgraph.text.digest import digest_of
from vaultgraph.text.normalize import fold
from vaultgraph.text.surnames import surname

_DISTINCTIVE = 25  # folded characters; a shorter title needs its author too
_T = TypeVar("_T", str, int)


def link_references(drafts: DraftView, works: Works, resolved: Iterable[Claim]) -> Findings:
    """Draft and link the references, skipping entries `resolved` to papers in the folder."""
    held = _HeldWorks(drafts, resolved)
    claims, references = [], dict[str, Draft]()
    entries = [(key, cited) for key, d in drafts.items() for cited in digest_of(d.item).cited]
    for positions in clusters([cited for _, cited in entries]):
        group = [entries[position] for position in positions]
        if len({works.get(key, key) for key, _ in group}) < 2 or held.includes(group):
            continue
        if not (reference := _reference([cited for _, cited in group])):
            continue
        target = references.setdefault(reference.key, reference)
        title = fold(target.item.title)
        for key, cited in group:
            named = not set(cited.identifiers).isdisjoint(target.item.identifiers)
            sure = Provenance.EXTRACTED if named or cited.folded == title else Provenance.INFERRED
            claims.append(Claim(key, target.key, "cites", sure, cited.place, cited.quote))
    return Findings(tuple(claims), tuple(references.values()))


class _HeldWorks:
    """The works that the folder holds."""

    def __init__(self, drafts: DraftView, resolved: Iterable[Claim]) -> None:
        self._identifiers: set[str] = set()
        self._titles: dict[str, set[str]] = defaultdict(set)
        for draft in drafts.values():
            item = draft.item
            # A note with a paper's title is only about the paper, but a PDF is the paper.
            is_file = item.kind == "document" and any(s.facts.attachment for s in draft.sources)
            if item.kind == "paper" or is_file:
                self._identifiers.update(item.identifiers)
                for title in (item.title, *draft.aliases):
                    self._titles[fold(title)].update(surname(a.name) for a in item.authors)
        self._titles.pop("", None)
        quotes: dict[str, list[str]] = defaultdict(list)
        for claim in resolved:
            if claim.relation == "cites" and claim.provenance is not Provenance.AMBIGUOUS:
                quotes[claim.source].append(claim.quote)
        # Quotes contain no line breaks, so these delimit them for a substring search.
        self._quotes = {key: "\n".join(["", *own, ""]) for key, own in quotes.items()}

    def includes(self, group: list[tuple[str, CitedWork]]) -> bool:
        return any(self._has(cited) or self._resolved(key, cited) for key, cited in group)

    def _has(self, cited: CitedWork) -> bool:
        if not self._identifiers.isdisjoint(cited.identifiers):
            return True
        authors = self._titles.get(cited.folded)
        distinctive = len(cited.folded) >= _DISTINCTIVE
        return authors is not None and (distinctive or not authors or cited.surname in authors)

    def _resolved(self, key: str, cited: CitedWork) -> bool:
        # The two quotes of a long entry may be cut differently, but both show its title.
        quotes, distinctive = self._quotes.get(key, ""), len(cited.folded) >= _DISTINCTIVE
        return f"\n{cited.quote}\n" in quotes or (distinctive and cited.title in quotes)


def _reference(entries: list[CitedWork]) -> Draft | None:
    folded = _commonest(entry.folded for entry in entries)
    fitting = [entry for entry in entries if entry.folded == (folded or "")]
    fullest = max(fitting, key=lambda entry: (len(entry.authors), len("".join(entry.authors))))
    year = _commonest(entry.year for entry in fitting)
    # Styles lower the capitals of names and acronyms, but none adds them in the middle of a word.
    title = max(dict.fromkeys(entry.title for entry in fitting), key=_spelling_rank)
    if not (title := title or _title_from_locator(fullest)):
        return None
    identifiers = [
        name
        for scheme in ("arxiv:", "doi:")
        if (name := _commonest(n for e in entries for n in e.identifiers if n.startswith(scheme)))
    ]
    properties: dict[str, Value] = {"year": year} if year else {}
    properties |= {name.partition(":")[0]: name.partition(":")[2] for name in identifiers}
    item = Item(
        "reference",
        title=title,
        identifiers=tuple(identifiers),
        authors=tuple(map(Author, fullest.authors)),
        properties=properties,
    )
    author = _commonest(entry.surname for entry in fitting) or ""
    return Draft(f"reference:{fold(title)} {author}".strip(), item)


def _commonest(values: Iterable[_T | None]) -> _T | None:
    """Return the most frequent value, or of several the longest: misread ones are often cut."""
    counts = Counter(value for value in values if value)
    return min(counts, key=lambda v: (-counts[v], -len(str(v)), v), default=None)


def _spelling_rank(title: str) -> tuple[bool, int, int, str]:
    inner = sum(map(str.isupper, "".join([word[1:] for word in title.split()])))
    return not title.isupper(), inner, -title.count("- "), title.swapcase()


def _title_from_locator(entry: CitedWork) -> str:
    """Make a title such as "Hubble 1929, PNAS 15, 168" for an entry that has none."""
    if not entry.locator:
        return ""
    first, *others = (name.split()[-1] for name in entry.authors)
    names = f"{first} et al." if len(others) > 1 else " and ".join((first, *others))
    return f"{names} {entry.year}, {entry.locator}"
