"""Locates the searched words in passages, for highlighting."""

import re
from collections.abc import Collection, Sequence

from vaultgraph.search.stems import stems
from vaultgraph.text.normalize import fold
from vaultgraph.vault.index.tokenize import UNSPACED, terms

Spans = tuple[tuple[int, int], ...]

_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff])+(?:\+\+|#)?")


def matches(texts: Sequence[str], words: Collection[str], unfinished: str = "") -> list[Spans]:
    """For each text, return the spans of `words` and of words that start with `unfinished`."""
    unspaced = [word for word in words if UNSPACED.match(word)]
    spaced = [UNSPACED.sub(lambda run: " " * len(run[0]), text) for text in texts]
    # A stem keeps its word's first letter, so most words need not be stemmed.
    near = _parts(set(_WORD.findall(" ".join(spaced))), {fold(word)[:1] for word in words})
    stem_of = stems([*words, *(part for _, part in near)])
    wanted, start = {stem_of[word] for word in words if word in stem_of}, fold(unfinished)
    hits = {
        word
        for word, part in near
        if stem_of.get(part) in wanted or (start and fold(part).startswith(start))
    }
    found = []
    for text, blanked in zip(texts, spaced, strict=True):
        spans = [word.span() for word in _WORD.finditer(blanked) if word[0] in hits]
        spans += [hit.span() for word in unspaced for hit in re.finditer(re.escape(word), text)]
        found.append(_merged(spans))
    return found


def _parts(words: set[str], letters: set[str]) -> list[tuple[str, str]]:
    """Pair each word with each of its terms that starts with one of `letters`."""
    plain = {word for word in words if word.isascii() and word.isalpha() and word[1:].islower()}
    found = [(word, word.lower()) for word in plain if word[0].lower() in letters]
    others = ((word, part) for word in words - plain for part in terms(word))
    return found + [(word, part) for word, part in others if fold(part[:1]) in letters]


def _merged(spans: list[tuple[int, int]]) -> Spans:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, before = merged.pop()
            end = max(end, before)
        merged.append((start, end))
    return tuple(merged)
