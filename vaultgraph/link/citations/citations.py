"""Links reference entries to the papers in the folder."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from vaultgraph.facts.digest import ReferenceEntry
from vaultgraph.link.citations.versions import DISTINCTIVE, Work, main_title, works_of
from vaultgraph.link.drafts import Claim, DraftView, Findings
from vaultgraph.link.string_search import StringFinder
from vaultgraph.model import Provenance
from vaultgraph.text.normalize import fold
from vaultgraph.text.reference_entries import entries_of, references_of
from vaultgraph.text.reference_parser import entry_quote, parse_reference
from vaultgraph.text.surnames import surname

_LOWER_CASE = re.compile(r" [a-z]{4,}(?![\w.:-])")
_NUMBER = re.compile(r"\d+")
# A title is a whole field of an entry: these patterns match what precedes and follows it.
_OPENS = re.compile(r"(?:^|[.,;)\]“\"‘«„”]|\b\d{4}[a-z]?:?|[A-Z.)]:|\bet al:?)\s*$")
_CLOSES = re.compile(r"[)\]]?\s*(?:$|[.,;?!”\"’»“(\[]|//|In\b|arXiv|https?:|\d{4}\b)")
# "Smith A B 2001 A title J. Phys. 12 34": only its italics set the journal apart.
_UNPUNCTUATED = re.compile(r"\b\d{4}[a-z]? $")
_IN_A_BOOK = re.compile(r"\b(?:In:?|in:) $")
_NEAR = 0.88
_MOST_CANDIDATES = 5
_Span = tuple[int, int]


class _Match(NamedTuple):
    work: Work
    provenance: Provenance
    start: int = 0
    end: int = 0


def link_citations(drafts: DraftView) -> Findings:
    works = works_of(drafts)
    own = {key: work for work in works for key in work.keys}
    claims = [Claim(k, w.keys[0], "duplicate_of", w.sameness(k)) for w in works for k in w.keys[1:]]
    index = _WorkIndex(works)
    for draft in (draft for draft in drafts.values() if works and draft.item.refs):
        cites, itself = [], own.get(draft.key)
        for ref, entry in zip(references_of(draft.item), entries_of(draft.item), strict=True):
            fits = [fit for fit in index.matches(ref.quote, entry) if fit.work is not itself]
            for work, provenance, start, end in fits[:_MOST_CANDIDATES]:
                quote = entry_quote(ref.quote, start, end)
                cites.append(Claim(draft.key, work.keys[0], "cites", provenance, ref.place, quote))
        claims += sorted(cites, key=lambda claim: claim.provenance.doubt)
    return Findings(tuple(claims))


class _WorkIndex:
    """The folder's works, indexed so that an entry is compared with few of them."""

    def __init__(self, works: list[Work]) -> None:
        self._by_identifier = {name: work for work in works for name in work.identifiers}
        by_title: dict[str, list[Work]] = defaultdict(list)
        self._by_author: dict[tuple[str, int], list[Work]] = defaultdict(list)
        for work in works:
            for title in work.titles:
                by_title[title].append(work)
            for year in work.years if work.surnames else ():
                self._by_author[work.surnames[0], year].append(work)
        self._titles = StringFinder(by_title)
        self._first_authors = {name for name, _ in self._by_author}

    def matches(self, text: str, entry: ReferenceEntry) -> list[_Match]:
        """Return the work that matches best, or all that tie for it as AMBIGUOUS."""
        titled = self._by_whole_title(text, entry)
        for identifier, span in entry.identifiers.items():
            if work := self._by_identifier.get(identifier):
                # The title makes a better quote than the number does.
                span = next(((fit.start, fit.end) for fit in titled if fit.work is work), span)
                return [_Match(work, Provenance.EXTRACTED, *span)]
        found = titled or list(self._by_first_author(text, entry))
        found = [fit for fit in found if not _other_preprint(entry, fit.work)]
        if len(found) < 2:
            return found

        def rank(fit: _Match) -> tuple[int, int, bool]:
            return fit.provenance.doubt, fit.start - fit.end, entry.year not in fit.work.years

        least = min(map(rank, found))
        best = list({fit.work.keys: fit for fit in found if rank(fit) == least}.values())
        return [f._replace(provenance=Provenance.AMBIGUOUS) for f in best] if best[1:] else best

    def _by_whole_title(self, text: str, entry: ReferenceEntry) -> list[_Match]:
        found = self._titles.find(entry.words.replace(" ", ""))
        if not found:
            return []
        fits, words = [], entry.words.split(" ")
        offsets = [0, *accumulate(map(len, words))]
        for start, end, works in sorted(found):
            if start in offsets and end in offsets:
                first, after = offsets.index(start), offsets.index(end)
                span = entry.edges[2 * first], entry.edges[2 * after - 1]
                others = words[:first] + words[after:]
                for work in works:
                    if provenance := _judge_title(text, entry, work, span, end - start, others):
                        fits.append(_Match(work, provenance, *span))
        return fits

    def _by_first_author(self, text: str, entry: ReferenceEntry) -> Iterator[_Match]:
        if not entry.year or entry.surname not in self._first_authors:
            return
        words, title = entry.words.split(" "), entry.title
        if not _names_any(words[:7], (entry.surname,)):
            return
        stems = {word[:3] for word in words}
        wordy = len(_LOWER_CASE.findall(text)) > 3  # an entry this wordy has a title
        # A preprint may be cited by the year in which it was printed, and the other way round.
        for year in range(entry.year - 2, entry.year + 3):
            for work in self._by_author.get((entry.surname, year), ()):
                alike = any(3 * len(stems & own) >= 2 * len(own) for own in work.stems)
                if wordy and not alike:
                    continue
                if alike and _is_near(title, work):
                    start = max(0, text.replace("\n", " ").find(title))
                    yield _Match(work, Provenance.INFERRED, start, start + len(title))
                elif len(title) < 25 and (provenance := _judge_untitled(text, entry, work, year)):
                    yield _Match(work, provenance)


def _judge_title(
    text: str, entry: ReferenceEntry, work: Work, span: _Span, length: int, others: list[str]
) -> Provenance | None:
    """Return how certain it is that an entry containing a work's title cites that work."""
    before, after = text[: span[0]][-12:], text[span[1] :]
    # Most titles follow a full stop or a comma, which is cheaper to test than the patterns.
    punctuated = before.endswith((". ", ", "))
    if not punctuated and (_IN_A_BOOK.search(before) or not _OPENS.search(before)):
        return None
    by_first = _names_any(others, work.surnames[:1])
    by_any = by_first or _names_any(others, work.surnames)
    gap = min([abs(entry.year - year) for year in work.years]) if entry.year and work.years else 0
    if not _CLOSES.match(after):  # it may go on with a subtitle that the first page sets apart
        subtitled = after.lstrip()[:1] in (":", "–", "—") and not _is_sequel(after)
        runs_on = _UNPUNCTUATED.search(before) and after.lstrip()[:1].isupper()
        ends = subtitled or (runs_on and not _is_sequel(after))
        return Provenance.INFERRED if ends and by_first and gap <= 1 else None
    if by_first or (by_any and length >= DISTINCTIVE):
        return Provenance.EXTRACTED if gap <= 3 or length >= DISTINCTIVE else Provenance.INFERRED
    if fold(entry.title) not in work.titles:
        return None
    if not work.surnames or not parse_reference(text).authors:
        if length >= DISTINCTIVE:
            return Provenance.EXTRACTED
        return Provenance.INFERRED if gap <= 1 else Provenance.AMBIGUOUS
    # The authors differ: another work has the same title, or the byline was misread.
    if gap <= 1 and (by_any or length >= DISTINCTIVE):
        likely = by_any or length >= 1.5 * DISTINCTIVE
        return Provenance.INFERRED if likely else Provenance.AMBIGUOUS
    return None


def _names_any(words: list[str], surnames: tuple[str, ...]) -> bool:
    """Whether a word is one of them, or a pair of words, as in Lloyd-Jones and O'Neill."""
    spellings = chain(words, map("".join, pairwise(words)))
    return not set(surnames).isdisjoint(spellings)


def _is_sequel(text: str) -> bool:
    return bool(re.match(r"\W*(?i:part|reply|comment|erratum|corrigendum|correction|ii+)\b", text))


def _series(title: str) -> list[str]:
    """Return the Arabic and Roman numbers that tell the parts of a series apart."""
    return re.findall(r"\d+|\b(?:i{1,3}|iv|vi{0,3})\b", title.lower())


def _is_near(title: str, work: Work) -> bool:
    folded = fold(title)
    for printed in work.printed_titles:
        other = fold(printed)
        if _series(title) != _series(printed):
            continue
        if len(folded) >= 15 and folded == fold(main_title(printed)):
            return True  # cited without its subtitle
        matcher = SequenceMatcher(None, folded, other, autojunk=False)
        if min(matcher.real_quick_ratio(), matcher.quick_ratio()) >= _NEAR <= matcher.ratio():
            return True
    return False


def _judge_untitled(text: str, entry: ReferenceEntry, work: Work, year: int) -> Provenance | None:
    """Match an entry that gives only authors, journal, volume, page and year."""
    cited = [surname(name) for name in parse_reference(text).authors]
    if len(work.surnames) > 1 and not set(cited[:3]) <= set(work.surnames):
        return None
    label = _NUMBER.search(text[:6])
    numbers = {int(n) for n in _NUMBER.findall(text, label.end() if label else 0) if len(n) < 9}
    numbers -= {entry.year}
    if len(numbers & work.locators) >= 2:
        return Provenance.INFERRED
    if entry.title or len(work.locators) >= 2 <= len(numbers):
        return None  # the paper's own volume and page differ from the entry's
    abridged = "et al" in text
    if not (len(cited) < len(work.surnames) if abridged else cited == list(work.surnames)):
        return None
    assert entry.year
    if len(cited) > 1 and 0 <= entry.year - year <= 1:
        return Provenance.INFERRED
    return Provenance.AMBIGUOUS if entry.year == year else None


def _other_preprint(entry: ReferenceEntry, work: Work) -> bool:
    """Whether both have an arXiv id. Equal ones were matched before, so these differ."""
    return bool(entry.identifiers) and all(
        any(name.startswith("arxiv:") for name in names)
        for names in (entry.identifiers, work.identifiers)
    )
