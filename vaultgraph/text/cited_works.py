"""Extracts the works that an item cites, with the fields that identify each one."""

import re
from collections.abc import Iterator

from vaultgraph.facts import Item, Ref
from vaultgraph.facts.digest import CitedWork
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import fold, one_line
from vaultgraph.text.reference_entries import references_of
from vaultgraph.text.reference_parser import entry_quote, parse_reference
from vaultgraph.text.sentences import place_at, quote_around
from vaultgraph.text.surnames import surname

_SCHEMES = ("arxiv:", "doi:")
_MAY_IDENTIFY = re.compile(r"(?i:arxiv)|abs/|10\.\d{4}|/\d{7}")
_MOST_AUTHORS = 12
# Text that the parser takes for a title when an entry has none or was misread.
_NO_TITLE = re.compile(
    r"(?:In:? [A-Z]|Proceedings\b|Proc\.|Journal of|Advances in|Technical [Rr]eport|Ph\.?D|URL\b"
    r"|Available|Accessed|Retrieved|[Pp]ersonal comm|[Pp]rivate comm|Unpublished|[Ii]n prep"
    r"|[Ss]ubmitted|[Ii]n press|pp?\.|[Vv]ol\b|et al|and [A-Z]|[Ee]ditors?\b|R package version)"
    r"|(?:[A-Z]+ )?Report (?:No\b|\d)|.*(?:\bet al\b|https?:|www\.|, [A-Z]\.|\d+\(\d+\))"
    r"|(?:[A-Z][\w.-]+ ){1,2}[A-Z][\w-]+, (?:[A-Z][\w.-]+ ){1,2}[A-Z][\w-]+,"
)
_EDITION = re.compile(
    r"[,.]? \(?(?:(?:\d+(?:st|nd|rd|th)|[Ss]econd|[Tt]hird) [Ee]d(?:ition|n)?\b|volume \d"
    r"|(?:\w+ )?package version \d).*"
)
_LOCATOR = re.compile(
    r"(?P<journal>(?:[A-Z][A-Za-z&]+\.? ?)(?:[A-Z&][A-Za-z&]*\.? ?){0,5}),? "
    r"(?P<volume>\d{1,4})(?: \(\d{4}\))?[,:]? (?P<page>[A-Z]?\d{1,7})\b"
)


def cited_by(item: Item) -> tuple[CitedWork, ...]:
    entries = references_of(item)
    if entries or item.kind == "paper":
        return tuple(filter(None, map(_from_reference, entries)))
    last_first = reversed(list(_from_identifiers(item)))
    return tuple({cited.identifiers: cited for cited in last_first}.values())


def _from_reference(ref: Ref) -> CitedWork | None:
    parsed, line = parse_reference(ref.quote), ref.quote.replace("\n", " ")
    title = _EDITION.sub("", parsed.title)
    folded = fold(title)
    if _NO_TITLE.match(title) or len(folded) < 6 or 2 * sum(map(str.isalpha, title)) < len(title):
        title = folded = ""
    found = find_identifiers(line) if _MAY_IDENTIFY.search(line) else ()
    identifiers = tuple(sorted({f.identifier for f in found if _is_whole(f.identifier)}))
    where = _LOCATOR.search(line) if parsed.authors and parsed.year and not title else None
    if not (identifiers or where or (title and (parsed.authors or parsed.year))):
        return None
    start = max(0, line.find(title))
    return CitedWork(
        title,
        parsed.authors[:_MOST_AUTHORS],
        parsed.year,
        identifiers,
        one_line(f"{where['journal']} {where['volume']}, {where['page']}") if where else "",
        folded,
        surname(parsed.authors[0]) if parsed.authors else "",
        ref.place,
        entry_quote(ref.quote, start, start + len(title)),
    )


def _is_whole(identifier: str) -> bool:
    """Whether it is an arXiv id or DOI that was not cut short by a line break."""
    last = identifier.rpartition("/")[2]
    cut = identifier.endswith(("-", ")", "/")) or not any(map(str.isdigit, last))
    return identifier.startswith(_SCHEMES) and not cut


def _from_identifiers(item: Item) -> Iterator[CitedWork]:
    """Yield the works cited by arXiv id or DOI, for a page or note with no reference list."""
    for block in item.text:
        if block.kind == "code" or not _MAY_IDENTIFY.search(block.text):
            continue
        for identifier, start, end in find_identifiers(block.text):
            if identifier.startswith(_SCHEMES) and identifier not in item.identifiers:
                yield CitedWork(
                    identifiers=(identifier,),
                    place=place_at(block.place, block.text, start),
                    quote=quote_around(block.text, start, end),
                )
