"""Finds the identifiers of works and tweets in text, and normalizes them for comparison."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ARXIV = re.compile(
    r"(?:arxiv\.org/(?:abs|pdf|html)/|arxiv(?:\s+preprint|\s+e-prints?)?[\s:.,]*|\babs/"
    r"|(?:alphaxiv|ar5iv)\.org/\w+/|huggingface\.co/papers/"
    r"|(?<![\w/])(?=(?:hep|astro|cond|gr|quant|nucl|math)-[a-z]{2,3}/))\s*"
    r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?!\d)",
    re.IGNORECASE,
)
_DOI = re.compile(r"\b10\.\d{4,9}(?:/|%2[fF])[^\s\"<>\[\]{}|?#，。；]+")
_DOI_TAIL = re.compile(r"(?:\.pdf|/(?:full|abstract|pdf|epdf|meta)|\.full(?:\.pdf)?)$")
_TWEET = re.compile(
    r"\b(?:twitter|x|fxtwitter|vxtwitter)\.com/(?:#!/)?(?:i/web|\w+)/status(?:es)?/(\d+)",
    re.IGNORECASE,
)
_URL = re.compile(r"https?://[^\s\"<>\[\]{}|，。；]+", re.IGNORECASE)
_MAY_IDENTIFY = re.compile(r"/|%2[fF]|\.\d{4}")
_TRACKING = re.compile(r"utm_\w+=|fbclid=|gclid=|ref(?:_src)?=")


class IdentifierMatch(NamedTuple):
    identifier: str
    start: int
    end: int


def find_identifiers(text: str) -> Iterator[IdentifierMatch]:
    """Every arXiv id, DOI, tweet address and URL in `text`. One address may give two."""
    if not _MAY_IDENTIFY.search(text):
        return
    for match in _ARXIV.finditer(text):
        number = re.sub(r"\.[a-z]{2}/", "/", match[1].lower())
        yield IdentifierMatch(f"arxiv:{number}", *match.span())
    for match in _DOI.finditer(text):
        written = _trim(match[0])
        doi = _DOI_TAIL.sub("", written.lower().replace("%2f", "/"))
        if not doi.startswith("10.48550/"):  # arXiv's own DOIs were found above
            yield IdentifierMatch(f"doi:{doi}", match.start(), match.start() + len(written))
    for match in _TWEET.finditer(text):
        yield IdentifierMatch(f"tweet:{match[1]}", *match.span())
    for match in _URL.finditer(text):
        url = _trim(match[0])
        yield IdentifierMatch(url_identifier(url), match.start(), match.start() + len(url))


def url_identifier(url: str) -> str:
    """Normalize a URL by dropping its scheme, `www.`, fragment and tracking parameters."""
    address, _, query = url.partition("#")[0].partition("?")
    host, slash, path = address.split("://", 1)[-1].partition("/")
    kept = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    page = f"{host.lower().removeprefix('www.')}{slash}{path}".rstrip("/")
    return f"url:{page}?{kept}" if kept else f"url:{page}"


def _trim(address: str) -> str:
    """Drop the sentence's punctuation, and brackets that the address did not open."""
    depth = 0
    for position, character in enumerate(address):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            address = address[:position]
            break
    return address.rstrip(".,;:!?'*…”’")
