"""Finds a paper's own DOI and arXiv id, its venue and its year."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vaultgraph.extract.pdf.glyphs import plain_digits
from vaultgraph.extract.pdf.hyphens import Vocabulary
from vaultgraph.extract.pdf.layout import PdfParagraph
from vaultgraph.facts import Ref
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import shorten
from vaultgraph.text.reference_parser import reference_year

_YEAR = r"(?<![\d/-])(?<!\d[.–])(1[6-9]\d\d|20[0-4]\d)(?![\d/]|[–-]\d{3}|\.\d)"
_ARXIV_STAMP = re.compile(r"arXiv: ?\S+(?: +\[[\w.-]+\])?(?: +\d+ \w+ \d{4})?")
# Data sets and code have DOIs too, and a first page may name them.
_DATA_DOI = re.compile(r"zenodo|dryad|figshare|/dvn/|osf\.io|\.[gts]\d{3}$|/-/dc")
_BEFORE_BARE_DOI = re.compile(r"\W*(?:doi\W*)?(?:\S*doi\.org/)?", re.IGNORECASE)
_OWN = re.compile(
    r"©|\b(?:cite this|citation:|cite as|to link to|copyright|reference format|published online"
    r"|digital object identifier|stable url|isbn|issn)",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(
    r"\b(?:erratum|correction to|comment on|reply to|original article can|earlier version|see"
    r"|thanks?|presented|grateful)\b",
    re.IGNORECASE,
)
_VENUE = re.compile(
    r"\b(?:journal|proceedings|conference|transactions|symposium|workshop|vol(?:\.|ume))\s"
    r"|\d+ ?\((?:19|20)\d\d\)(?:,? ?\d|,? doi|$)|\d+, \w?\d+(?:[–-]\d+)? \((?:19|20)\d\d\)"
    r"|\((?:19|20)\d\d\),? \d+[:,( ]|(?:19|20)\d\d[;,] ?\d+[:(,]",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?:This|An?|The)\b.* (?:is|was|has|appeared) ")
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:published|publication date|available online)\b.{{0,40}}?{_YEAR}",
        rf"(?:©|\(c\)|copyright|c ?⃝).{{0,50}}?{_YEAR}",
        rf"\b(?:accepted|revised|this (?:version|draft)|dated?)\b.{{0,30}}?{_YEAR}",
        rf"{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?(?:[–-]\d\d?)?,? )?{_YEAR}",
        r"^\W*(\d{4})(?:-\d\d-\d\d)?\W*$",
    )
]


@dataclass(frozen=True, slots=True)
class Publication:
    identifiers: tuple[str, ...]
    venue: str
    year: int | None


def read_publication(
    margins: list[str], paragraphs: list[PdfParagraph], words: Vocabulary
) -> Publication:
    """Find the identifiers, venue and year in the margins and the title page's small print."""
    texts = [text for text in (*margins, *_small_print(paragraphs, words)) if text]
    identifiers, venue = _own_identifiers(margins, texts), _venue_line(texts)
    year = _printed_year(identifiers, venue, texts)
    # "This is a version of an article in the Journal of…" dates the paper, but is no journal line.
    return Publication(identifiers, "" if _SENTENCE.match(venue) else venue, year)


def _small_print(paragraphs: list[PdfParagraph], words: Vocabulary) -> list[str]:
    """Return the title page's text that may describe the paper: all but the running text."""
    texts = []
    for paragraph in paragraphs:
        if paragraph.role == "front":
            texts += [line.text for line in paragraph.lines]
        elif paragraph.role not in ("entry", "caption", "code", "heading"):
            text = words.join(line.text for line in paragraph.lines)
            if paragraph.role == "footnote" or len(paragraph.lines) < 3 or _OWN.match(text):
                texts.append(text)
            elif notice := _OWN.search(text):
                texts.append(text[notice.start() :])
    return texts


def _own_identifiers(margins: list[str], texts: list[str]) -> tuple[str, ...]:
    """Return at most one arXiv id and one DOI. One inside a sentence is another work's."""
    found: dict[str, str] = {}
    for text in texts:
        for identifier, start, end in find_identifiers(text):
            scheme = identifier.partition(":")[0]
            if scheme == "arxiv" and _ARXIV_STAMP.fullmatch(text):
                found.setdefault(scheme, identifier)
            elif scheme == "doi" and not (_DATA_DOI.search(identifier) or _OTHER_WORK.search(text)):
                alone = _BEFORE_BARE_DOI.fullmatch(text[:start])
                placeholder = re.search(r"xxx|nnn|\.0000/|/$", identifier)
                if (alone or text in margins or _OWN.search(text[:end])) and not placeholder:
                    found.setdefault(scheme, identifier)
    return tuple(sorted(found.values()))


def _venue_line(texts: list[str]) -> str:
    """Return the line that names the journal or the conference, as printed."""
    for text in texts:
        if len(text) < 200 and _VENUE.search(text) and re.search(_YEAR, text):
            cited = plain_digits(text[0]) != text[0] or _OTHER_WORK.search(text)
            if not cited and not re.search(r"\bet al\b.*\)[ ,] ?[a-z]{2,} [a-z]{2,}", text):
                return shorten(re.sub(r"[ ,;.]*(?:https?:|doi\b|DOI\b).*", "", text), 160)
    return ""


def _printed_year(identifiers: tuple[str, ...], venue: str, texts: list[str]) -> int | None:
    for identifier in identifiers:
        if match := re.match(r"arxiv:(?:.*/)?(\d\d)", identifier):
            return int(match[1]) + (1900 if match[1] > "90" else 2000)
    return next(_years(venue, texts), None)


def likely_year(created: str, refs: list[Ref]) -> int | None:
    """Guess a year: the PDF's creation year if the citations fit it, else the latest cited."""
    made = int(match[1]) if (match := re.match(r"(?:D:)?((?:19|20)\d\d)", created)) else None
    cited = filter(None, (reference_year(ref.quote) for ref in refs))
    years = sorted(year for year in cited if not made or year <= made + 1)
    if len(years) < 3:
        return made
    return made if made and made - years[-1] <= 3 else years[-1]


def _years(venue: str, texts: list[str]) -> Iterator[int]:
    if match := re.search(rf"\({_YEAR}\)", venue) or re.search(_YEAR, venue):
        yield int(match[1])
    own = [text for text in texts if not re.search("downloaded|accessed", text, re.IGNORECASE)]
    for rank, pattern in enumerate(_DATED):
        for text in own:
            # A bare date counts only on a line of its own.
            match = pattern.search(text) if rank < 3 or len(text) < 80 else None
            if match and 1600 < int(match[1]) < 2050:
                yield int(match[1])
