"""Bytes to text, however the file was saved."""

import codecs
import re

from vaultgraph.errors import Unreadable
from vaultgraph.extract.code_pages import guess_code_page
from vaultgraph.text.normalize import clean

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# Browsers read these labels as the larger code page, so pages rely on it.
_SUPERSETS = {
    "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949",
    "iso8859-1": "cp1252", "iso8859-9": "cp1254",
}  # fmt: skip
_SAMPLE = 65536
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")
_STRAY = re.compile("[\udc80-\udcff]")


def decode(data: bytes, declared: str = "") -> str:
    """The cleaned text of a file. `declared` is the charset that the file claims, if any."""
    text = _decode(data, declared)
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > max(1, len(sample) // 50):
        raise Unreadable("it holds binary data, not text")
    return clean(text)


def _decode(data: bytes, declared: str) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if b"\0" in data:
        if wide := _unmarked_utf16(data):
            return wide
        data = data.rstrip(b"\0") or data  # padding, as a crash or a copy can leave
    if data.isascii() and b"\x1b$B" in data:
        return data.decode("iso2022_jp", "replace")
    # UTF-8 outranks a declaration: it is never valid by chance, and tools that convert a page
    # leave its old label in place.
    text = data.decode("utf-8", "surrogateescape")
    strays = 0 if text.isascii() else len(_STRAY.findall(text))
    if not strays or len(_CONTROL.findall(text, 0, _SAMPLE)) > min(len(text), _SAMPLE) // 20:
        return text
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    if sound >= 2 * strays or (sound >= strays and sound < len(text) // 10):
        return _STRAY.sub(lambda stray: _western(bytes([ord(stray[0]) - 0xDC00])), text)
    return _as_declared(data, declared) or data.decode(guess_code_page(data), "replace")


def _western(data: bytes) -> str:
    return data.decode("cp1252", "ignore")


def _unmarked_utf16(data: bytes) -> str:
    """Spaces, digits and line ends give UTF-16 away: their zero bytes all fall on one side."""
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    likelier = ("utf-16-le", "utf-16-be") if odd >= even else ("utf-16-be", "utf-16-le")
    if even + odd < 2 and not _CONTROL.search(data.replace(b"\0", b"").decode("latin-1")):
        return ""
    for encoding in likelier:
        text = data[: len(data) // 2 * 2].decode(encoding, "replace").rstrip("\0")
        sample = text[:_SAMPLE]
        odd_ones = sum(c == "\ufffd" or not (c.isprintable() or c.isspace()) for c in sample)
        plain = len(sample.encode("ascii", "ignore"))
        if plain > len(sample) // 200 and odd_ones <= len(sample) // 100:
            return text
    return ""


def _as_declared(data: bytes, declared: str) -> str:
    try:
        name = codecs.lookup(declared).name
        if name.startswith(("utf", "ascii")):  # the bytes have shown that to be false
            return ""
        return data.decode(_SUPERSETS.get(name, name), "replace")
    except (LookupError, ValueError):
        return ""
