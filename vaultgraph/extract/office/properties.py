"""Reads the title, authors and date from an Office file's properties."""

import re

from vaultgraph.errors import Unreadable
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.extract.bylines import date_properties, split_names
from vaultgraph.extract.safe_xml import named, parse_xml
from vaultgraph.facts import Author, Item
from vaultgraph.limits import Limits
from vaultgraph.text.normalize import clean, one_line

# What programs and templates fill in when nobody did.
_DEFAULT_TITLE = re.compile(
    r"(?:untitled|title|slide|(?:word )?document|(?:work)?book|presentation)\s*\d*"
    r"|.*(?:powerpoint|template).*",
    re.IGNORECASE,
)
_NO_PERSON = re.compile(r"\b(?:user|microsoft|office|windows|admin\w*|customer)\b|[\d@_]", re.I)


def read_properties(archive: ZipArchive, limits: Limits) -> Item:
    try:
        root, _ = parse_xml(archive.read("docProps/core.xml"), limits)
    except Unreadable:
        return Item("document")
    # Use the modification date, since the creation date is often the template's.
    title, creator, saved = (
        one_line(clean(" ".join(element.text or "" for element in named(root, name))))
        for name in ("title", "creator", "modified")
    )
    # A name of one word is an account's or a program's.
    names = [name for name in split_names(creator) if " " in name and not _NO_PERSON.search(name)]
    return Item(
        "document",
        title="" if _DEFAULT_TITLE.fullmatch(title) else title,
        authors=tuple(map(Author, names)),
        properties=date_properties(saved),
    )
