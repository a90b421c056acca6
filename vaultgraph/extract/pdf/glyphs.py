"""Repairs the characters that a PDF yields: accents, ligatures, symbols and superscripts."""

import re
import unicodedata

from vaultgraph.text.normalize import clean

# Ends a line whose hyphen is known to be only a line break. `hyphens` removes it.
SOFT_HYPHEN = "\u00ad"
SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_COMBINING = {
    "´": "\u0301", "`": "\u0300", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304",
    "˘": "\u0306", "˙": "\u0307", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327",
    "˛": "\u0328",
}  # fmt: skip
# TeX draws an accent and then its letter; a cedilla or an ogonek may come after instead.
_ACCENT = re.compile(
    r"(?P<under>[cCsStT]) ?(?P<cedilla>¸)(?![cC])"
    r"|(?P<accent>[´¨ˆ˜¯˘˙˚˝ˇ¸˛]|(?<=[^\W\d])`(?=[aeiouı])|`(?=a\b)) ?(?P<letter>[^\W\d_ˆˇ])"
)
_DOTLESS = re.compile("ı(?=[\u0300-\u030c])")
_UNKNOWN = re.compile("[\ufffd\ue000-\uf8ff]")
# Word draws bullets with these private characters of the Symbol and Wingdings fonts.
_PRIVATE_BULLET = re.compile("^[\uf0b7\uf0a7\uf0d8\uf0fc]")
# TeX's T1 fonts that lack a character map give their own slots for ligatures, quotes and dashes.
_T1 = str.maketrans(
    {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"}
    | {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—"}
)
_OPERATORS = str.maketrans("¼þðÞ", "=+()")
_CUT_SHORT = re.compile("[\ud400-\ud7ff]")
_MATHS_LETTERS = re.compile("[\U0001d400-\U0001d7ff]+")
_ROOT_BAR = re.compile("(?:ffi){2,}")
# The printable characters that `repaired` may change.
_NEEDS_REPAIR = re.compile(
    f"[{''.join(_COMBINING)}ı\u2010\ufb00-\ufb06\ufffd\U0001d400-\U0001d7ff]"
)
_RAISED = str.maketrans("0123456789+-−–()", SUPERSCRIPT_DIGITS + "⁺⁻⁻⁻⁽⁾")
_LOWERED = str.maketrans(SUPERSCRIPT_DIGITS, "0123456789")
_NUMERIC = re.compile(r"[-−–+(]*\d[\d,+\-−–() ]*")
_AFTER_WORD = re.compile(r"[^\W\d_]{3}$")
_ORDINALS = frozenset({"st", "nd", "rd", "th", "er", "re", "e", "ème"})


def repaired(text: str) -> str:
    """Compose accents, spell out ligatures and drop unknown glyphs in a line's text."""
    if text.isprintable() and ("`" not in text if text.isascii() else _is_sound(text)):
        text = _ROOT_BAR.sub("", text) if "ffiffi" in text else text
        return " ".join(text.split()) if "  " in text else text.strip()
    broken = text.rstrip().endswith(SOFT_HYPHEN)
    text = _UNKNOWN.sub("", _PRIVATE_BULLET.sub("•", text))
    text = _DOTLESS.sub("i", _ACCENT.sub(_composed, text)).replace("\u2010", "-")
    text = _MATHS_LETTERS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = " ".join(_ROOT_BAR.sub("", clean(text)).split())
    return text + SOFT_HYPHEN if broken and text else text


def from_t1_slots(text: str) -> str:
    return text.translate(_T1)


def from_symbol_font(text: str) -> str:
    """Correct the operators and letters that maths fonts are known to map wrongly."""
    if not text.strip("¼þðÞ "):
        return text.translate(_OPERATORS)
    # Mathematical letters that lost their high bit land among the Korean syllables.
    return _CUT_SHORT.sub(lambda match: chr(0x10000 + ord(match[0])), text)


def raised(text: str, before: str, *, is_power: bool) -> str:
    """Write a superscript as text: `10⁴`, `W^Q`, `2nd`. A footnote mark gets a space first."""
    mark = text.strip()
    if _NUMERIC.fullmatch(mark) or mark in ("−", "-"):
        gap = " " if _AFTER_WORD.search(before[-3:]) else ""
        return gap + text.translate(_RAISED)
    if not before or before[-1].isspace():
        return text + " " if mark.isalpha() else text
    if mark[0].isalpha() and mark not in _ORDINALS and before[-1].isalnum() and is_power:
        return "^" + text.lstrip()
    is_mark = mark[0].islower() and mark not in _ORDINALS and _AFTER_WORD.search(before[-3:])
    return " " + text if is_mark else text


def plain_digits(text: str) -> str:
    return text.translate(_LOWERED)


def _is_sound(text: str) -> bool:
    return not _NEEDS_REPAIR.search(text) and unicodedata.is_normalized("NFC", text)


def _composed(match: re.Match[str]) -> str:
    letter = match["letter"] or match["under"]
    accent = _COMBINING[match["accent"] or match["cedilla"]]
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + accent)
