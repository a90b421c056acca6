"""Groups papers into works, so that a preprint and its published version count as one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from vaultgraph.facts import Item
from vaultgraph.link.drafts import Draft, DraftView
from vaultgraph.link.traversal import components
from vaultgraph.model import Provenance
from vaultgraph.text.normalize import fold
from vaultgraph.text.surnames import surname

DISTINCTIVE = 35  # folded characters; two works rarely share a longer title by chance
_SHORTEST_TITLE = 6  # folded characters
# One author may publish "Editorial" or "Reply to my critics" many times.
_UNREPEATED_TITLE = 25


class Work:
    """The versions of a paper. The one to cite comes first."""

    def __init__(self, versions: list[Draft]) -> None:
        self._items = items = [draft.item for draft in versions]
        self.keys = tuple(draft.key for draft in versions)
        self.identifiers = tuple(name for item in items for name in item.identifiers)
        self.printed_titles = tuple(title for draft in versions for title in _titles(draft))
        self.titles = tuple(dict.fromkeys(map(fold, self.printed_titles)))
        authors = next((item.authors for item in items if item.authors), ())
        self.surnames = tuple(surname(author.name) for author in authors)
        self.years = tuple(sorted({year for item in items if (year := _year(item))}))

    @cached_property
    def stems(self) -> list[set[str]]:
        """The starts of each title's words: an entry with few of them is not worth comparing."""
        titles = (*self.printed_titles, *map(main_title, self.printed_titles))
        return [{fold(word)[:3] for word in re.findall(r"[^\W_]+", title)} for title in titles]

    @cached_property
    def locators(self) -> frozenset[int]:
        """The numbers that may be its volume, issue and page. Many DOIs spell them out."""
        texts = [str(i.properties.get(n, "")) for i in self._items for n in ("venue", "volume")]
        texts += [name.partition("/")[2] for name in self.identifiers if name.startswith("doi:")]
        numbers = {int(number) for number in re.findall(r"\d{1,8}", " ".join(texts))}
        return frozenset(numbers - set(self.years))

    def sameness(self, key: str) -> Provenance:
        """Return how certain it is that the version `key` is the same work as the first."""
        version = self._items[self.keys.index(key)]
        shared = set(version.identifiers) & set(self._items[0].identifiers)
        return Provenance.EXTRACTED if shared else Provenance.INFERRED


def main_title(title: str) -> str:
    return re.split(r"[:?—–]", title)[0]


def works_of(drafts: DraftView) -> list[Work]:
    papers = [draft for draft in drafts.values() if draft.item.kind == "paper"]
    groups = components(len(papers), _version_pairs(papers))
    return [Work(sorted((papers[n] for n in group), key=_best_first)) for group in groups]


def _version_pairs(papers: list[Draft]) -> Iterator[tuple[int, int]]:
    seen: dict[str, list[int]] = defaultdict(list)
    for index, draft in enumerate(papers):
        first_author = surname(draft.item.authors[0].name) if draft.item.authors else ""
        titled = [f"{fold(title)} {first_author}" for title in _titles(draft)]
        for name in dict.fromkeys((*draft.item.identifiers, *titled)):
            for other in seen[name][:20]:
                if name not in titled or _are_versions(draft.item, papers[other].item):
                    yield index, other
                    break
            seen[name].append(index)


def _titles(draft: Draft) -> list[str]:
    aliases = (alias for alias in draft.aliases if not alias.lower().startswith(("arxiv:", "doi:")))
    titles = (draft.item.title, *aliases)
    return [title for title in titles if len(fold(title)) >= _SHORTEST_TITLE]


def _year(item: Item) -> int | None:
    year = str(item.properties.get("year", ""))
    return int(year) if year.isdecimal() else None


def _identifier(item: Item, scheme: str) -> str:
    return next((name for name in item.identifiers if name.startswith(scheme)), "")


def _are_versions(a: Item, b: Item) -> bool:
    """Whether two papers with one title and one first author are one work."""
    preprints, dois = ({_identifier(item, s) for item in (a, b)} - {""} for s in ("arxiv:", "doi:"))
    years = [year for item in (a, b) if (year := _year(item))]
    apart = max(years, default=0) - min(years, default=0)
    if len(preprints) > 1:
        return False
    if len(fold(a.title)) >= _UNREPEATED_TITLE:
        return len(dois) < 2 or apart <= 2
    return bool(a.authors) and len(dois) < 2 and apart <= 2


def _best_first(draft: Draft) -> tuple[bool, int, int, str]:
    """Sort the published version first, then the latest, then the longest."""
    pages = draft.item.properties.get("pages")
    length = pages if isinstance(pages, int) else 0
    return not _identifier(draft.item, "doi:"), -(_year(draft.item) or 0), -length, draft.key
