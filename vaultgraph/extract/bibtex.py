"""Reads BibTeX and BibLaTeX files."""

import logging
import re
from contextlib import suppress

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.bylines import date_properties
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.options import Options
from vaultgraph.facts import Author, BibEntry, Block, Facts, Item, Value
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import clean, one_line

_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher")
_PREPRINT = re.compile(r"arxiv|corr$", re.IGNORECASE)
_REMARKS = ("abstract", "annote", "annotation", "comment")
_PIECE = re.compile(r'\s*(?:"((?:[^"{}]|\{[^{}]*\})*)"|\{([^{}]*)\}|([\w:.-]+))\s*(?:#|$)')
_MOST_WARNINGS = 10
_AUTHORS_SHOWN = 12


def extract(data: bytes, options: Options) -> Facts:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry

    text = decode(data)
    if not text.strip():
        raise Unreadable("it is empty")
    for name in ("bibtexparser", "pylatexenc"):  # we report their problems as our own warnings
        logging.getLogger(name).setLevel(logging.CRITICAL)
    library = parse_string(text, parse_stack=[])
    strings: dict[str, str] = {}
    for string in library.strings:
        strings[string.key.lower()] = _value(string.value, strings)
    records, warnings = list(library.entries), []
    for failed in library.failed_blocks:
        # A repeated key or field still leaves a whole entry.
        if isinstance(failed.ignore_error_block, Entry):
            records.append(failed.ignore_error_block)
        elif failed.ignore_error_block is None:
            warnings.append(f"the entry at line {(failed.start_line or 0) + 1} is not valid BibTeX")
    if not records:
        if warnings:
            raise Unreadable("none of its entries is valid BibTeX")
        raise Unsupported("it has no BibTeX entries")
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"nor are {len(warnings) - _MOST_WARNINGS} more entries"]

    records.sort(key=lambda record: record.start_line or 0)
    tables = [{f.key.lower(): _value(f.value, strings) for f in r.fields} for r in records]
    by_key = {record.key: fields for record, fields in zip(records, tables, strict=True)}
    entries, blocks = [], []
    for record, fields in zip(records, tables, strict=True):
        parent = by_key.get(fields.get("crossref", ""), {})
        inherited = {name: parent[name] for name in ("year", "date", *_VENUES) if name in parent}
        entry = _entry(record.key, inherited | fields, f"L{(record.start_line or 0) + 1}")
        entries.append(entry)
        blocks.append(Block("item", _listing(entry, fields), entry.place))
        remarks = (_from_latex(fields.get(name, "")) for name in _REMARKS)
        blocks += [Block("aside", remark, entry.place) for remark in remarks if remark]
    item = Item("document", place="L1", text=tuple(blocks))
    return Facts((item,), tuple(warnings), bibliography=tuple(entries))


def _value(written: str, strings: dict[str, str]) -> str:
    """Strip a field's delimiters, expand `@string` names and join the parts around `#`."""
    written = written.strip()
    pieces = list(_PIECE.finditer(written))
    if "".join(piece[0] for piece in pieces) == written:
        return "".join(
            strings.get(piece[3].lower(), piece[3]) if piece[3] else piece[1] or piece[2] or ""
            for piece in pieces
        )
    return written[1:-1] if written[:1] in '{"' else written


def _entry(key: str, fields: dict[str, str], place: str) -> BibEntry:
    properties: dict[str, Value] = {}
    date = date_properties(fields.get("year") or fields.get("date", ""))
    if date:
        properties["year"] = int(str(next(iter(date.values())))[:4])
    venues = (_from_latex(fields.get(name, "")) for name in _VENUES)
    if venue := next((v for v in venues if v and not _PREPRINT.match(v)), ""):
        properties["venue"] = venue
    identifiers = _identifiers(fields)
    for identifier in identifiers:
        scheme, _, value = identifier.partition(":")
        if scheme in ("arxiv", "doi"):
            properties.setdefault(scheme, value)
    if re.match(r"https?://\S+$", url := _verbatim(fields.get("url", ""))):
        properties["url"] = url
    title = ": ".join(filter(None, (_from_latex(fields.get(n, "")) for n in ("title", "subtitle"))))
    authors = _authors(fields.get("author", ""))
    return BibEntry(key, title.removesuffix("."), place, authors, identifiers, properties)


def _verbatim(value: str) -> str:
    return re.sub(r"\\url|[\\{}]", "", value).strip()


def _identifiers(fields: dict[str, str]) -> tuple[str, ...]:
    names = ("doi", "url", "ee", "journal", "volume", "howpublished")
    texts = [_verbatim(fields.get(name, "")) for name in names]
    if (fields.get("archiveprefix") or fields.get("eprinttype") or "arxiv").lower() == "arxiv":
        texts.insert(1, f"arXiv:{_verbatim(fields.get('eprint') or fields.get('arxivid', ''))}")
    found = (each.identifier for text in texts for each in find_identifiers(text))
    return tuple(dict.fromkeys(found))


def _authors(written: str) -> tuple[Author, ...]:
    from bibtexparser.middlewares import names

    authors = []
    for name in names.split_multiple_persons_names(one_line(written)):
        if name.lower().rstrip(".") not in ("others", "et al"):
            parts = names.parse_single_name_into_parts(name, strict=False)
            authors.append(_from_latex(" ".join(parts.first + parts.von + parts.last + parts.jr)))
    return tuple(Author(name) for name in authors if name)


def _from_latex(text: str) -> str:
    if "\\" in text or "$" in text:
        from vaultgraph.extract.latex.symbols import converter  # slow to import

        # A bare % or & in a field is meant literally.
        latex = re.sub(r"\\href\{[^{}]*\}", "", re.sub(r"(?<!\\)[%&]", r"\\\g<0>", text))
        # The converter raises on macros that lack their arguments.
        with suppress(LookupError, TypeError, ValueError, AttributeError, RecursionError):
            return one_line(clean(converter().latex_to_text(latex)))
    for latex, plain in (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("~", " ")):
        text = text.replace(latex, plain)
    return one_line(clean(text.replace("{", "").replace("}", "")))


def _listing(entry: BibEntry, fields: dict[str, str]) -> str:
    names = ", ".join(author.name for author in entry.authors[:_AUTHORS_SHOWN])
    if len(entry.authors) > _AUTHORS_SHOWN or fields.get("author", "").endswith("others"):
        names += " et al"
    known = entry.properties
    parts = (
        names.removesuffix("."),
        f"“{entry.title}”" if entry.title else "",
        ", ".join(str(known[name]) for name in ("venue", "year") if name in known),
        _from_latex(fields.get("note", "")).removesuffix("."),
        f"arXiv:{known['arxiv']}" if "arxiv" in known else "",
        f"doi:{known['doi']}" if "doi" in known else "",
        "" if known.keys() & {"arxiv", "doi"} else str(known.get("url", "")),
    )
    return f"[{entry.key}] {'. '.join(filter(None, parts))}".strip()
