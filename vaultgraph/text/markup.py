"""Parses the inline syntax of Obsidian's Markdown, for both the linker and the vault."""

import re
from collections.abc import Iterator
from typing import NamedTuple

INLINE = re.compile(
    r"""
    (?P<escape>\\[!-/:-@\[-`{-~])
  | (?P<code>(?<!`)(?P<ticks>`+)(?!`)(?P<span>[^\n]{1,2000}?)(?<!`)(?P=ticks)(?!`))
  | (?P<math>\$\$[^$]{1,5000}\$\$|\$(?![\s$])[^$\n]{1,500}(?<![\s\\])\$(?!\d))
  | (?P<wiki>!?\[\[(?P<page>[^\[\]\n|]{1,500}?)(?:\\?\|(?P<alias>[^\[\]\n]{0,500}))?\]\])
  | (?P<link>!?\[(?P<label>(?:[^\[\]\\]|\\.|\[[^\[\]]{0,200}\]){0,500})\]
      \((?:<(?P<spaced>[^<>\n]{0,2000})>|(?P<url>(?:[^\s()]|\([^\s()]{0,200}\)){0,2000}))
      (?:\s+"[^"\n]{0,500}")?\))
    """,
    re.VERBOSE,
)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


class InlineLink(NamedTuple):
    target: str  # as written, with any `#heading`
    label: str  # empty if the link has none
    wiki: bool
    embed: bool
    start: int
    end: int

    @property
    def remote(self) -> bool:
        return not self.wiki and bool(_SCHEME.match(self.target))


def as_link(match: re.Match[str]) -> InlineLink | None:
    """Convert a match of `INLINE` to a link, or return None if it matched something else."""
    embed = match[0].startswith("!")
    if match["wiki"]:
        return InlineLink(match["page"].strip(), match["alias"] or "", True, embed, *match.span())
    if match["link"]:
        target = match["spaced"] or match["url"] or ""
        return InlineLink(target, match["label"], False, embed, *match.span())
    return None


def links_in(markdown: str) -> Iterator[InlineLink]:
    """Wikilinks, Markdown links and embeds, except those in code spans and formulas."""
    if "[" in markdown:
        yield from filter(None, map(as_link, INLINE.finditer(markdown)))


def code_spans_in(markdown: str) -> Iterator[tuple[str, int, int]]:
    """The content, start and end of each code span."""
    if "`" in markdown:
        for match in INLINE.finditer(markdown):
            if match["code"]:
                yield match["span"].strip(), match.start(), match.end()
