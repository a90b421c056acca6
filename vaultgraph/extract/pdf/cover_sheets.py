"""Detects the cover sheets that publishers and repositories put in front of a paper."""

import re

from vaultgraph.extract.pdf.layout import PdfPage

_CERTAIN = re.compile(
    r"your use of the jstor archive|jstor is a not-for-profit|see discussions, stats, and author"
    r"|hal is a multi-disciplinary|full terms & conditions of access|citation for published version"
    r"|nber working paper series|please scroll down for article"
)
_BOILERPLATE = re.compile(
    r"to cite this (?:article|version)|to link to this article|(?:recommended|suggested) citation"
    r"|(?:original|published) citation|citation for|take.?down (?:policy|notice)|general rights"
    r"|terms (?:of use|and conditions)|(?:stable|permanent|persistent) (?:url|link)|permalink"
    r"|citable link|repository|follow this and additional works|brought to you (?:by|for)"
    r"|(?:accepted|peer.reviewed) (?:author )?(?:version|manuscript)|document version|eprints"
    r"|version of record|downloaded from|you may also like|view the article online"
    r"|articles you may be interested in|pdf file of an (?:unedited|article)|journal pre-proof"
    r"|please cite (?:this|the)|made (?:openly|publicly) available|nutzungsbedingungen"
)
_OWN_TEXT = re.compile(r"(?:\d\.? )?introduction", re.IGNORECASE)
_MOST_COVERS = 2


def count_covers(pages: list[PdfPage]) -> int:
    count = 0
    while count < min(_MOST_COVERS, len(pages) - 1) and _is_cover(pages[count]):
        count += 1
    return count


def _is_cover(page: PdfPage) -> bool:
    text = " ".join(line.text for line in (*page.lines, *page.margins)).lower()
    if len(text) > 4000 or any(_OWN_TEXT.fullmatch(line.text) for line in page.lines):
        return False
    if _CERTAIN.search(text):
        return True
    return len(set(_BOILERPLATE.findall(text))) >= (2 if len(text) < 1500 else 3)
