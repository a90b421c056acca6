"""Reads links saved as files: `.url` from Windows, `.webloc` from macOS. Nothing is fetched."""

import plistlib
import re

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.options import Options
from vaultgraph.extract.safe_xml import named, parse_xml
from vaultgraph.facts import Block, Facts, Item
from vaultgraph.limits import Limits
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import clean, one_line

_SETTING = re.compile(r"^\[InternetShortcut\](?:\n(?!\[).*)*?\n *URL *=(.+)", re.I | re.M)


def extract(data: bytes, options: Options) -> Facts:
    url = one_line(clean(_address(data, options.limits))).replace(" ", "%20")
    if not url:
        raise Unreadable("it holds no address")
    if not re.match(r"https?://[^/]", url, re.IGNORECASE):
        raise Unsupported("it does not lead to a web page")
    found = [each.identifier for each in find_identifiers(url)]
    # The URL of a paper or tweet yields two identifiers. They belong to it, not to a bookmark.
    own = tuple(found) if len(found) == 1 else ()
    text = (Block("prose", url, "L1"),)
    item = Item("document", place="L1", identifiers=own, properties={"url": url}, text=text)
    return Facts((item,))


def _address(data: bytes, limits: Limits) -> str:
    if data.startswith(b"bplist"):
        try:
            settings = plistlib.loads(data, fmt=plistlib.FMT_BINARY)
        except (ValueError, RecursionError) as error:
            raise Unreadable("it is a damaged property list") from error
        url = settings.get("URL") if isinstance(settings, dict) else None
        return url if isinstance(url, str) else ""
    text = decode(data).lstrip()
    if text.startswith("<"):
        keys = named(parse_xml(data, limits)[0], "key")
        values = (key.getnext() for key in keys if key.text == "URL")
        return next((value.text or "" for value in values if value is not None), "")
    setting = _SETTING.search(text)
    return setting[1] if setting else text if len(text.split()) == 1 else ""
