"""Masks credentials in all that an extractor found, before it is cached or linked."""

import dataclasses
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from msgspec import Struct, structs

from vaultgraph.facts import Block, Facts
from vaultgraph.text.normalize import one_line
from vaultgraph.text.secrets.mask import MASK, mask, masked_at, secret_spans
from vaultgraph.text.secrets.token_formats import Span, key_pieces, opens_private_key
from vaultgraph.text.secrets.values import looks_random

# Takes a string and the name of the field or key that holds it.
_Change = Callable[[str, str], str]

# The most credentials to search for in other strings. The rest are masked only where found.
_MOST_KNOWN = 500
_COLLECTIONS = (tuple, list, frozenset)
# Joins strings for one search. Every pattern treats it as a boundary between texts.
_APART = "\n\0\n"


def mask_facts(facts: Facts) -> Facts:
    """Mask the credentials in every string of `facts`, so that quotes still match their text."""
    # Few files hold one, and one long search is much quicker than thousands of short ones.
    everything = _APART.join(dict.fromkeys(_strings_in(facts)))
    if not secret_spans(everything) and not opens_private_key(everything):
        return facts
    strings: dict[tuple[str, str], None] = {}

    def collect(text: str, label: str) -> str:
        strings[text, label] = None
        return text

    _changed(facts, collect)
    found = [text[a:b] for text, label in strings for a, b in _labelled_spans(text, label)]
    if any(opens_private_key(text) for text, _ in strings):
        found += (piece for text, _ in strings for piece in key_pieces(text))
    if not found:
        return facts
    masker = _Masker(found, [block for item in facts.items for block in item.text])
    masked: Facts = _changed(facts, masker.mask)
    return masked


class _Masker:
    def __init__(self, found: Iterable[str], blocks: list[Block]) -> None:
        # A title or a name can repeat a credential without the words that gave it away. A plain
        # word is masked only where it was found: a password "postgres" must not hide an import.
        known = [value for value in dict.fromkeys(found) if _is_distinctive(value)][:_MOST_KNOWN]
        known.sort(key=len, reverse=True)
        self._known = re.compile("|".join(map(re.escape, known)) or "(?!)")
        self._blocks = [block.text for block in blocks]
        self._touched = [
            (one_line(text), _collapsed_spans(text, spans))
            for text in self._blocks
            if (spans := self._spans(text, ""))
        ]

    def mask(self, text: str, label: str) -> str:
        if "quote" in label and text.strip() and (quote := self._as_in_text(text)):
            return quote
        spans = self._spans(text, label)
        return mask(masked_at(text, spans)) if spans else text

    def _spans(self, text: str, label: str) -> list[Span]:
        return _labelled_spans(text, label) + [match.span() for match in self._known.finditer(text)]

    def _as_in_text(self, quote: str) -> str | None:
        """Mask a quote as its block is masked. Out of context, it might mask differently."""
        line = one_line(quote)
        for text, spans in self._touched:
            start = text.find(line)
            if start >= 0:
                end = start + len(line)
                inside = [(max(a - start, 0), b - start) for a, b in spans if a < end and b > start]
                return masked_at(line, inside) if inside else quote
        if self._spans(quote, "") and any(line in one_line(text) for text in self._blocks):
            return quote
        return None


def _labelled_spans(text: str, label: str) -> list[Span]:
    spans = secret_spans(text)
    # A property such as `password` names its value as an assignment would.
    if label.startswith(":") and text and secret_spans(f'{label[1:]}: "{text}"') and not spans:
        return [(0, len(text))]
    return spans


def _is_distinctive(value: str) -> bool:
    is_mixed = not value.isdigit() and any(map(str.isdigit, value))
    return MASK not in value and (looks_random(value) or (len(value) >= 7 and is_mixed))


def _collapsed_spans(text: str, spans: list[Span]) -> list[Span]:
    """Return where `spans` lie once the whitespace of `text` is collapsed."""
    moved, position, length = {}, 0, 0
    for edge in sorted({edge for span in spans for edge in span}):
        piece = re.sub(r"\s+", " ", text[position:edge])
        if position == 0 or text[position - 1].isspace():
            piece = piece.lstrip()
        length += len(piece)
        moved[edge], position = length, edge
    return [(moved[start], moved[end]) for start, end in spans]


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    if issubclass(kind, Struct):
        return kind.__struct_fields__
    if not dataclasses.is_dataclass(kind):
        return ()
    return tuple(field.name for field in dataclasses.fields(kind) if field.init)


def _strings_in(whole: Any) -> list[str]:
    """Return every string in a value, and each dict entry written as `key: "value"`."""
    strings, parts = [], [whole]
    for part in parts:
        if isinstance(part, str):
            strings.append(part)
        elif isinstance(part, _COLLECTIONS):
            parts += part
        elif isinstance(part, dict):
            for key, value in part.items():
                texts = _strings_in(value)
                parts += key, texts, [f'{key}: "{text}"' for text in texts]
        elif names := _field_names(part.__class__):
            parts += [getattr(part, name) for name in names]
    return strings


def _changed(value: Any, change: _Change, label: str = "") -> Any:
    """Apply `change` to each string in `value`. Unchanged parts are not copied."""
    if isinstance(value, str):
        text = change(value, label) if value else value
        return value if text == value else text
    if isinstance(value, _COLLECTIONS):
        parts = [_changed(part, change, label) for part in value]
        if all(new is old for new, old in zip(parts, value, strict=True)):
            return value
        return getattr(value, "_make", type(value))(parts)
    if isinstance(value, dict):
        pairs = {_changed(k, change): _changed(v, change, f":{k}") for k, v in value.items()}
        return value if pairs == value else pairs
    changes = {}
    for name in _field_names(value.__class__):
        old = getattr(value, name)
        if (new := _changed(old, change, name)) is not old:
            changes[name] = new
    replace: Any = structs.replace if isinstance(value, Struct) else dataclasses.replace
    return replace(value, **changes) if changes else value
