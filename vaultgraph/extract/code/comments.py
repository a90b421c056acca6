"""Strips the markers from comments and docstrings, and decides which are worth showing."""

import re
from textwrap import dedent

from vaultgraph.facts import Block

_OPENING = re.compile(r"/\*+[!<]?|--\[=*\[|#=|=begin\b")
_CLOSING = re.compile(r"(?:\*+/|\]=*\]|=#|^=end)\s*\Z", re.MULTILINE)
_LINE_MARK = re.compile(r"^[ \t]*(?://+[!<]?|#+'?|--+)", re.MULTILINE)
_STAR = re.compile(r"^[ \t]*\*+(?= |$)", re.MULTILINE)
_QUOTES = re.compile(r"[A-Za-z]{0,3}(\"\"\"|'''|\"|')(.*)\1", re.DOTALL)
RULE = re.compile(r"\s*(?:[-=~^*#_/+]\s?){3,}")
_REASON = re.compile(
    r"\b(?:NOTE|WHY|HACK|IMPORTANT|RATIONALE|REASON|WARNING|WORKAROUND|SAFETY|CAVEAT|TODO|FIXME"
    r"|XXX|BUG|NB)\b|^\s*(?i:note|why|hack|important|rationale|reason|warning|workaround)\s*:",
    re.MULTILINE,
)
_CITATION = re.compile(
    r"https?://|(?i:arxiv)|\b10\.\d{4,9}/|\bet\.? al\b|\b[A-Z][a-z]+,? \(?(?:19|20)\d\d[a-z]?\)"
    r"|[\"“][A-Z][\w:,'-]*(?:\s+[\w:,'?-]+){2,}[.,]?[\"”]|\b[Pp]aper\b"
)
_LEGAL = re.compile(r"(?i)\bcopyright\b|\blicen[cs]ed under\b|SPDX-License|\ball rights reserved")
_DIRECTIVE = re.compile(
    r"\s*(?:!\s*/|-\*-|(?:en)?coding[:=]|frozen_string_literal|go:|\+build|eslint|@ts-|@flow"
    r"|shellcheck|pylint:|type:|noqa|ruff:|mypy:|fmt:|prettier-|<reference|MARK:|#?region\b)"
)


def uncommented(comment: str) -> str:
    """Strip the markers from a comment or a run of line comments, keeping its line breaks."""
    if opening := _OPENING.match(comment):
        text = _STAR.sub("", _CLOSING.sub("", comment[opening.end() :]))
        return _dedented(text)
    return dedent(_LINE_MARK.sub("", comment))


def unquoted(docstring: str) -> str:
    match = _QUOTES.fullmatch(docstring)
    return _dedented(match[2] if match else docstring)


def _dedented(text: str) -> str:
    first, line_break, rest = text.partition("\n")
    return first.strip() + line_break + dedent(rest)


def is_documentation(words: str) -> bool:
    return not (_LEGAL.search(words) or _DIRECTIVE.match(words)) and any(map(str.isalpha, words))


def is_notable(words: str) -> bool:
    """Whether a comment gives a reason or cites something."""
    return bool(_REASON.search(words) or _CITATION.search(words)) and is_documentation(words)


def aside(words: str, line: int) -> Block:
    body = words.lstrip()
    line += words.count("\n", 0, len(words) - len(body))
    lines = ("" if RULE.fullmatch(text) else text.strip() for text in body.split("\n"))
    return Block("aside", "\n".join(lines).rstrip(), f"L{line}")
