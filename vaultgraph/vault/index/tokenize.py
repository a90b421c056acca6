"""Prepares text for SQLite's tokenizer, in the same way for a note and for a question.

SQLite splits on spaces and punctuation, and stems. This handles what it cannot: words inside
identifiers, names such as C++, and scripts that have no spaces.
"""

import re
import unicodedata

_UNSPACED = (
    "\u0e00-\u0eff\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U0002fa1f"
)
UNSPACED = re.compile(f"[{_UNSPACED}]+")
_SIGNED = re.compile(r"\b([A-Za-z]{1,8})(\+\+|(?<=\b[A-Za-z])#)(?![A-Za-z+])")
_CAMEL_CASE = re.compile(r"[A-Z](?:(?<=[a-z].)|[A-Z][a-z]{2})")
# The vowel signs of Indic scripts are no letters to Python, but they belong to the word.
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0dff])+")
_CAMEL_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
# Letters that SQLite does not take for a plain letter with an accent.
_PLAIN = {
    "ß": "ss",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "æ": "ae",
    "œ": "oe",
    "ı": "i",
    "ё": "е",
    **dict(zip("άέήίόύώϊϋ", "αεηιουωιυ", strict=True)),
}
_ODD_LETTER = re.compile("[" + "".join(_PLAIN) + "ØŁĐÆŒЁΆΈΉΊΌΎΏ]")


def searchable(text: str) -> str:
    if not text.isascii():
        text = UNSPACED.sub(_bigrams, unicodedata.normalize("NFKC", text))
        text = _ODD_LETTER.sub(lambda letter: _PLAIN[letter[0].lower()], text)
    if "++" in text or "#" in text:
        text = _SIGNED.sub(lambda m: m[1] + ("plusplus " if m[2] == "++" else "sharp "), text)
    if not text.islower() and _CAMEL_CASE.search(text):
        identifiers = " ".join(filter(_CAMEL_CASE.search, text.split()))
        parts = [part for part in _CAMEL_PARTS.findall(identifiers) if len(part) > 2]
        text = f"{text} {' '.join(parts)}"
    return text


def terms(text: str) -> list[str]:
    """The distinct terms of a question. None holds anything that FTS5 would read as syntax."""
    return list(dict.fromkeys(_WORD.findall(searchable(text).replace("İ", "i").lower())))


def _bigrams(match: re.Match[str]) -> str:
    """Split into overlapping pairs. The last character stands alone, so that it can be found."""
    run = match[0]
    return f" {' '.join(run[at : at + 2] for at in range(len(run)))} "
