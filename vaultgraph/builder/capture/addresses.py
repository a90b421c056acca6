"""Turns a web address into a capture: an arXiv paper's PDF, a tweet's JSON, or the download."""

import json
import mimetypes
import re
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import unquote, urlencode, urlsplit

from vaultgraph.builder.capture.fetch import Download, Web, fetch
from vaultgraph.builder.capture.local import Capture, page_title, readable, suffix_by_content
from vaultgraph.errors import Unreadable, VaultgraphError
from vaultgraph.extract import registry
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.tweets.tweet import STATUS
from vaultgraph.limits import Limits
from vaultgraph.text.tweets import tweet_url

_ARXIV = re.compile(
    r"(?:arxiv:|(?:https?://)?(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/)?"
    r"(?P<id>(?:\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z]{2})?/\d{7})(?:v\d+)?)"
    r"(?:\.pdf)?/?(?:[?#].*)?",
    re.IGNORECASE | re.ASCII,
)
_BOMS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


def is_address(written: str) -> bool:
    # A missing file called "1706.03762.pdf" is no reason to go to the web.
    is_id = _ARXIV.fullmatch(written) and ("arxiv" in written.lower() or ".pdf" not in written)
    return bool(is_id or re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", written))


def from_address(address: str, web: Web, limits: Limits) -> Capture:
    if paper := _ARXIV.fullmatch(address):
        return _paper(paper["id"], web, limits)
    if tweet := STATUS.match(address):
        return _tweet(tweet["handle"] or "", tweet["id"], web, limits)
    return _as_served(fetch(address, web, limits), address)


def _paper(number: str, web: Web, limits: Limits) -> Capture:
    data = fetch(f"{web.arxiv}/pdf/{number}", web, limits).data
    if suffix_by_content(data) != ".pdf":
        raise VaultgraphError("arXiv sent no PDF for it")
    return Capture(data, number.replace("/", "-"), ".pdf", f"https://arxiv.org/abs/{number}")


def _tweet(handle: str, number: str, web: Web, limits: Limits) -> Capture:
    """Fetch a tweet and save it in the API's format, so that it merges with an archive's copy."""
    import lxml.etree
    import lxml.html

    asked = f"https://twitter.com/{handle or 'i'}/status/{number}"
    query = urlencode({"url": asked, "omit_script": "true", "dnt": "true", "lang": "en"})
    answer = fetch(f"{web.oembed}?{query}", web, limits)
    try:
        embed = json.loads(answer.data)
        quoted = lxml.html.fromstring(embed["html"])
        words, day = quoted.xpath("//p")[0], quoted.xpath("string(//blockquote/a[last()])")
        handle = urlsplit(embed.get("author_url", "")).path.strip("/") or handle
    except (ValueError, LookupError, TypeError, AttributeError, lxml.etree.LxmlError) as error:
        raise VaultgraphError("the answer holds no tweet") from error
    for line_break in words.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    record = {
        "id_str": number,
        "full_text": words.text_content(),
        "created_at": day,
        "user": {"screen_name": handle, "name": embed.get("author_name", "")},
    }
    data = json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"
    return Capture(data, f"@{handle} {number}", ".json", tweet_url(handle, number))


def _as_served(download: Download, origin: str) -> Capture:
    data, kind, url = download.data, download.headers.get_content_type(), urlsplit(download.url)
    name = PurePosixPath((download.headers.get_filename() or unquote(url.path)).replace("\\", "/"))
    # "2103.00020v2" has no suffix.
    suffix = name.suffix.lower() if re.fullmatch(r"\.[a-zA-Z]\w{0,8}", name.suffix, re.A) else ""
    stem = (name.stem if suffix else name.name) or url.hostname or ""
    head = data[: registry.HEAD_BYTES]
    if by_content := suffix_by_content(data):
        suffix = by_content
    elif kind in ("text/html", "application/xhtml+xml") or registry.choose("", head) == "html":
        return readable(_page(download, stem, origin))
    elif "Content-Type" in download.headers and not (suffix and registry.choose(name.name, head)):
        suffix = ".md" if kind == "text/markdown" else mimetypes.guess_extension(kind) or suffix
    return readable(Capture(data, stem, suffix, origin))


def _page(download: Download, stem: str, origin: str) -> Capture:
    """Save a page as a browser does, with its URL in a comment for resolving relative links."""
    data, charset = download.data, download.headers.get_content_charset("")
    address = download.url.replace(">", "%3E").replace(" ", "%20")
    remark = f"<!-- saved from url=({len(address):04}){address} -->\n".encode()
    text = ""
    with suppress(Unreadable):
        text = decode(data, charset)
    if text.strip() and (charset or data.startswith(_BOMS)):
        # The HTTP charset is lost on saving, so use UTF-8 with a BOM, which overrides <meta>.
        data = _BOMS[0] + remark + text.encode()
    elif data.strip():
        data = remark + data
    return Capture(data, page_title(text) or stem, ".html", origin)
