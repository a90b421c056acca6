"""Papers grouped into works: a preprint and its printed version are one work."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from vaultgraph.facts import Item
from vaultgraph.link.drafts import Draft, DraftView
from vaultgraph.model import Provenance
from vaultgraph.text.normalize import fold
from vaultgraph.text.surnames import surname

_SHORTEST_TITLE = 6  # folded characters
# One author may publish "Editorial" or "Reply to my critics" many times.
_UNREPEATED_TITLE = 25


@dataclass(frozen=True)
class Work:
    versions: tuple[Draft, ...]  # the one to cite comes first

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(draft.key for draft in self.versions)

    @cached_property
    def identifiers(self) -> tuple[str, ...]:
        return tuple(name for draft in self.versions for name in draft.item.identifiers)

    @cached_property
    def printed_titles(self) -> tuple[str, ...]:
        return tuple(title for draft in self.versions for title in _titles(draft))

    @cached_property
    def titles(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(fold, self.printed_titles)))

    @cached_property
    def stems(self) -> list[set[str]]:
        """The starts of each title's words: an entry with few of them is not worth comparing."""
        titles = (*self.printed_titles, *map(main_title, self.printed_titles))
        return [{fold(word)[:3] for word in re.findall(r"[^\W_]+", title)} for title in titles]

    @cached_property
    def surnames(self) -> tuple[str, ...]:
        authors = next((draft.item.authors for draft in self.versions if draft.item.authors), ())
        return tuple(surname(author.name) for author in authors)

    @cached_property
    def years(self) -> tuple[int, ...]:
        return tuple(sorted({year for draft in self.versions if (year := _year(draft.item))}))

    @cached_property
    def locators(self) -> frozenset[int]:
        """The numbers that may be its volume, issue and page. Many DOIs spell them out."""
        texts = [
            str(draft.item.properties.get(name, ""))
            for draft in self.versions
            for name in ("venue", "volume")
        ]
        texts += [name.partition("/")[2] for name in self.identifiers if name.startswith("doi:")]
        numbers = {int(number) for number in re.findall(r"\d{1,8}", " ".join(texts))}
        return frozenset(numbers - set(self.years))

    def sameness(self, key: str) -> Provenance:
        """How sure it is that the version `key` is the same work as the first."""
        version = self.versions[self.keys.index(key)]
        shared = set(version.item.identifiers) & set(self.versions[0].item.identifiers)
        return Provenance.EXTRACTED if shared else Provenance.INFERRED


def main_title(title: str) -> str:
    return re.split(r"[:?—–]", title)[0]


def works_of(drafts: DraftView) -> list[Work]:
    papers = [draft for draft in drafts.values() if draft.item.kind == "paper"]
    parents = {draft.key: draft.key for draft in papers}

    def root(key: str) -> str:
        while parents[key] != key:
            key = parents[key]
        return key

    seen: dict[str, list[Draft]] = defaultdict(list)
    for draft in papers:
        first_author = surname(draft.item.authors[0].name) if draft.item.authors else ""
        titled = [f"{fold(title)} {first_author}" for title in _titles(draft)]
        for name in dict.fromkeys((*draft.item.identifiers, *titled)):
            for other in seen[name][:20]:
                if name not in titled or _are_versions(draft.item, other.item):
                    parents[root(draft.key)] = root(other.key)
                    break
            seen[name].append(draft)
    groups: dict[str, list[Draft]] = defaultdict(list)
    for draft in papers:
        groups[root(draft.key)].append(draft)
    return [Work(tuple(sorted(group, key=_best_first))) for group in groups.values()]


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
    """The published version, else the latest, else the fullest."""
    pages = draft.item.properties.get("pages")
    length = pages if isinstance(pages, int) else 0
    return not _identifier(draft.item, "doi:"), -(_year(draft.item) or 0), -length, draft.key
