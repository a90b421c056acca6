"""Finds citations by author and year, such as "Vaswani et al., 2017"."""

import re
from collections.abc import Iterable, Iterator

from vaultgraph.link.mentions.context import Context
from vaultgraph.link.mentions.paper_names import MentionTarget, stems
from vaultgraph.model import Provenance
from vaultgraph.text.normalize import fold

# 1600 to 2099. A pattern that opens with the digit is searched for several times as fast.
_YEAR = re.compile(r"[12](?<=[ (\[].)(?:(?<=1)[6-9]|(?<=2)0)\d\d(?=[a-c]?\b)")
_SURNAME = r"[^\W\d_a-z][\w'’-]+"
_AUTHORS = re.compile(
    rf"(?P<first>{_SURNAME})(?:(?P<others>,?\s+(?:et\.?\s*al\.?|and colleagues))"
    rf"|(?P<middle>(?:,\s{_SURNAME})*),?\s(?:and|&)\s(?P<last>{_SURNAME}))?"
    r"(?:['’]s)?[*_]*(?P<gap>,?\s*[(\[]?)$"
)
# Surnames this short are shared by so many authors that a year does not single one out.
_COMMON_LENGTH = 5
_Citation = tuple[int, int, MentionTarget, Provenance]  # with its start and end


class AuthorYears:
    def __init__(self, works: Iterable[MentionTarget]) -> None:
        self._by_first: dict[str, list[MentionTarget]] = {}
        self._years: set[int] = set()
        self._initials: dict[str, set[str]] = {}
        for work in works:
            if work.surnames and work.year:
                self._by_first.setdefault(work.surnames[0], []).append(work)
                self._years |= {work.year - 1, work.year, work.year + 1}
            for author, surname in zip(work.item.authors, work.surnames, strict=True):
                self._initials.setdefault(surname, set()).add(fold(author.name)[:1])

    def find(self, text: str, markdown: bool) -> Iterator[_Citation]:
        for year in _YEAR.finditer(text):
            if int(year[0]) not in self._years:
                continue
            authors = _AUTHORS.search(text, max(0, year.start() - 60), year.start())
            if authors is None:
                continue
            context = Context(text, authors.start(), year.end(), markdown, implemented=False)
            first = fold(re.sub("['’]s$", "", authors["first"]))
            fitting = [
                work
                for work in self._by_first.get(first, ())
                if abs(int(year[0]) - (work.year or 0)) <= 1
                and _same_team(authors, work)
                and not context.links_elsewhere(work)
            ]
            fitting = [work for work in fitting if work.year == int(year[0])] or fitting
            topic = stems(f"{context.before} {context.after}")
            fitting = [work for work in fitting if work.topic & topic] or fitting
            single = len({work.identity for work in fitting}) == 1
            for work in fitting:
                sure = single and self._is_sure(authors, work, int(year[0]), topic)
                provenance = Provenance.INFERRED if sure else Provenance.AMBIGUOUS
                yield authors.start(), year.end(), work, provenance

    def _is_sure(
        self, authors: re.Match[str], work: MentionTarget, year: int, topic: frozenset[str]
    ) -> bool:
        if authors["last"]:
            return True
        first = work.surnames[0]
        doubts = (
            # A preprint is often cited by the year in which it was then published.
            (year != work.year)
            + (len(first) <= _COMMON_LENGTH or len(self._initials[first]) > 1)
            # "Paris 2015" is a place and a date.
            + (not authors["others"] and "(" not in authors["gap"] and "," not in authors["gap"])
        )
        return len(work.topic & topic) >= doubts


def _same_team(authors: re.Match[str], work: MentionTarget) -> bool:
    if authors["last"]:
        return fold(authors["last"]) in work.surnames[1:]
    return len(work.surnames) > 1 if authors["others"] else len(work.surnames) == 1
