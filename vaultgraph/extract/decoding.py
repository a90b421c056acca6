"""Decodes a file's bytes to text, with charset-normalizer."""

import math
import re
from typing import TYPE_CHECKING

from vaultgraph.errors import Unreadable
from vaultgraph.text.normalize import clean

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_UNICODE = ["ascii", "utf_8", "utf_16", "utf_32"]
# Windows-1252 is the only Latin page: beside Windows-1250, a third of Western files are misread.
_UNDECLARED = [
    "cp1252", "gb18030", "cp932", "cp949", "big5", "euc_jp", "cp1251", "koi8_r", "cp1253", "cp1255",
    "cp1256", "cp874",
]  # fmt: skip
# Almost any bytes are valid in these, but real text in them has a zero byte in every space.
_UNMARKED_UTF16 = ["utf_16_le", "utf_16_be"]
# Browsers read these labels as the larger code page, so pages rely on it.
_SUPERSETS = {
    "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949",
    "latin_1": "cp1252", "iso8859_9": "cp1254",
}  # fmt: skip
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")


def decode(data: bytes, declared: str = "") -> str:
    """Return the cleaned text of a file. `declared` is the charset that the file claims, if any."""
    from charset_normalizer import from_bytes
    from charset_normalizer.constant import IANA_SUPPORTED
    from charset_normalizer.utils import iana_name

    page = iana_name(declared, strict=False)
    is_usable = page in IANA_SUPPORTED and not page.startswith(("utf", "ascii"))
    pages = _UNICODE + ([_SUPERSETS.get(page, page)] if is_usable else _UNDECLARED)
    pages += _UNMARKED_UTF16 if b"\0" in data else []
    matches = from_bytes(
        data, chunk_size=4096, threshold=math.inf, cp_isolation=pages, preemptive_behaviour=False
    )
    best = min(matches, key=_rank, default=None)
    if best is None:
        raise Unreadable(f"it is not valid {declared}, which it declares as its encoding")
    if not _is_text(str(best)):
        raise Unreadable("it holds binary data, not text")
    return clean(str(best))


def _rank(match: "CharsetMatch") -> tuple[bool, float, bool]:
    # The library's own `best` can put a code page above valid UTF-8, as for "✓ done". It also
    # gives ties to multi-byte pages, which reads "It’s" in Windows-1252 as Japanese.
    is_utf8 = match.encoding in ("ascii", "utf_8") and _is_text(str(match))
    return not is_utf8, match.chaos, "cp1252" not in match.could_be_from_charset


def _is_text(text: str) -> bool:
    sample = (text.rstrip("\0") or text)[:65536]  # a crash or a copy can leave padding
    return len(_CONTROL.findall(sample)) <= max(1, len(sample) // 50)
