"""Reads a web page's title, authors, date and URL from its metadata."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape

from vaultgraph.extract.bylines import date_properties, split_names
from vaultgraph.extract.html.tree import Element, text_of
from vaultgraph.facts import Author, Block, Item
from vaultgraph.text.identifiers import url_identifier
from vaultgraph.text.normalize import clean, fold, one_line

# The comments that browsers and SingleFile leave in a page they save.
_SAVED_FROM = re.compile(r"<!--[^>]{0,200}?(?:saved from url=\(\d+\)|\burl: )(https?://\S+)")
_SEPARATOR = re.compile(r" +(?:[|·•»–—-]|::) +")
_WEB = re.compile(r"https?://[^/\s]+\S*$")
_DATES = (
    "citation_publication_date", "citation_date", "article:published_time", "ld:datepublished",
    "datepublished", "dc.date", "dcterms.date", "date",
)  # fmt: skip


def describe(root: Element, html: str) -> Item:
    """Return an item with the page's metadata and no text yet."""
    meta: dict[str, list[str]] = {}
    for name, value in (*_meta_tags(root), *_linked_data(root)):
        if value := one_line(clean(value)):
            meta.setdefault(name, []).append(value)

    def first(*names: str) -> list[str]:
        return next((meta[name] for name in names if name in meta), [])

    dates = first(*_DATES) or root.xpath("(//article | //main)//time/@datetime")
    # A long description is only the start of the text, cut off, so it makes no summary.
    description = first("description", "og:description")[:1]
    item = Item(
        "document",
        title=_title(root, first("citation_title"), first("og:title", "ld:headline"), meta),
        place="L1",
        authors=_authors(first("citation_author", "ld:author", "author", "dc.creator")),
        properties=date_properties(dates[0]) if dates else {},
        summary=tuple(Block("prose", text) for text in description if len(text) <= 500),
    )
    addresses = [
        *root.xpath("//link[@rel='canonical']/@href"),
        *first("og:url"),
        *_SAVED_FROM.findall(html[:4000]),
    ]
    urls = [url for url in (clean(address).strip() for address in addresses) if _WEB.match(url)]
    if not urls:
        return item
    properties = {**item.properties, "url": urls[0]}
    return replace(item, identifiers=(url_identifier(urls[0]),), properties=properties)


def _meta_tags(root: Element) -> Iterator[tuple[str, str]]:
    for tag in root.iter("meta"):
        name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
        yield name.lower(), tag.get("content", "")


def _linked_data(root: Element) -> Iterator[tuple[str, str]]:
    for script in root.xpath("//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        for record in _listed(data.get("@graph", data) if isinstance(data, dict) else data):
            if not isinstance(record, dict) or "headline" not in record:
                continue
            for key in ("headline", "datePublished", "author"):
                for value in _listed(record.get(key)):
                    if isinstance(value, dict) and value.get("@type") != "Organization":
                        value = value.get("name")
                    if isinstance(value, str):
                        yield f"ld:{key.lower()}", unescape(value)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _title(root: Element, cited: list[str], shared: list[str], meta: dict[str, list[str]]) -> str:
    """Return the page's title without the name of the site."""
    if cited:
        return cited[0]
    written = [*shared, *(clean(text_of(title)) for title in root.xpath("//head/title"))]
    headings = [clean(text_of(h1)).strip("#¶§ ") for h1 in root.iter("h1")]
    title = next(filter(None, written + headings), "")
    site = {fold(name) for name in meta.get("og:site_name", [])}
    parts = _SEPARATOR.split(title)
    fitting = [
        heading
        for heading in headings
        if fold(heading) not in site
        and (fold(heading) in map(fold, parts) or (len(parts) > 2 and heading in title))
    ]
    if fitting:
        return fitting[-1]  # the site's own heading stands above the article's
    cuts = list(_SEPARATOR.finditer(title))
    if cuts and (fold(parts[-1]) in site or ("|" in cuts[-1][0] and fold(parts[0]) not in site)):
        return title[: cuts[-1].start()]
    return title[cuts[0].end() :] if cuts and fold(parts[0]) in site else title


def _authors(written: list[str]) -> tuple[Author, ...]:
    names = (name for entry in written if "://" not in entry for name in split_names(entry))
    return tuple(Author(name) for name in dict.fromkeys(names))
