"""Reads saved web pages."""

import re
from dataclasses import replace

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.html.blocks import Renderer
from vaultgraph.extract.html.inline import Inline
from vaultgraph.extract.html.main_content import main_content
from vaultgraph.extract.html.metadata import describe
from vaultgraph.extract.html.tree import check_nesting, parse, tidy
from vaultgraph.extract.options import Options
from vaultgraph.facts import Facts

_CHARSET = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*[\"']?([\w-]+)", re.I)


def extract(data: bytes, options: Options) -> Facts:
    declared = _CHARSET.search(data, 0, 8192)
    html = decode(data, declared[1].decode() if declared else "")
    if not html.strip():
        raise Unreadable("it is empty")
    root = parse(html)
    if root is None:
        raise Unsupported("the page has no text")
    check_nesting(root, options.limits)
    item = describe(root, html)
    url = str(item.properties.get("url", ""))
    base = next(filter(None, map(Inline(url).address, root.xpath("//base/@href"))), url)
    tidy(root)
    blocks = Renderer(Inline(base)).render(main_content(root))
    if not blocks and not item.summary:
        raise Unsupported("the page has no text; it may need scripts to show any")
    return Facts((replace(item, text=tuple(blocks) or item.summary),))
