"""Normalizes text: `clean` gives the form that is stored, and `fold` the form that is compared."""

import re
import unicodedata
from functools import lru_cache

# U+200B is among these because notes use it to break up active syntax, and remove it on reading.
_INVISIBLE = (
    "\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff"
    "\ud800-\udfff\ufffe\uffff"
)
_UNWANTED = re.compile(rf"\x1b\[[0-9;?]*[ -/]*[@-~]|[{_INVISIBLE}]")
_LINE_END = re.compile("\r\n?")
_ODD_SPACE = re.compile("[\x0b\x0c\u00a0\u2028\u2029]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_NOT_ALNUM = re.compile(r"[\W_]+")
# Written without `+`, so that the search skips to the first byte quickly.
_BEYOND_ASCII = re.compile(rb"[\x80-\xff][\x80-\xff]*")
_PRINTABLE = b"\t\n" + bytes(range(32, 127))
_LOWER_CASE = bytes(range(256)).lower()
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())


def clean(text: str) -> str:
    """Text as it is stored: NFC, `\\n` line ends, no ligatures, controls or terminal escapes."""
    if text.isascii() and not text.encode().translate(None, _PRINTABLE):
        return text
    text = _ODD_SPACE.sub(" ", _UNWANTED.sub("", _LINE_END.sub("\n", text)))
    if text.isascii():
        return text
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    text = text.strip()
    # Fast path: every whitespace character except the space is unprintable.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def fold(text: str) -> str:
    """Letters and digits alone, in lower case and without accents, for comparing titles."""
    return folded_bytes(text).decode()


def folded_bytes(text: str) -> bytes:
    """`fold` in UTF-8. ASCII is folded by table, which is many times as fast as the rest."""
    folded = text.encode("utf-8", "ignore").translate(_LOWER_CASE, _PUNCTUATION)
    if text.isascii():
        return folded
    return _BEYOND_ASCII.sub(lambda letters: _fold(letters[0]), folded)


@lru_cache(maxsize=1000)  # in most texts they are the same few dashes, quotes and accents
def _fold(letters: bytes) -> bytes:
    return _NOT_ALNUM.sub("", unicodedata.normalize("NFKD", letters.decode()).casefold()).encode()


def shorten(text: str, limit: int) -> str:
    """The start of `text` in at most `limit` characters, ending with a whole word if it can."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit + 1)
    return text[: space if space > 0 else limit].rstrip()


def counted(count: int, noun: str) -> str:
    plural = {"person": "people", "class": "classes", "media": "recordings"}.get(noun, f"{noun}s")
    return f"{count:,} {noun if count == 1 else plural}"
