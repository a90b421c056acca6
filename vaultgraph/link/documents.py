"""Resolves the wikilinks, Markdown links and embeds between sources."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from vaultgraph.facts import Item
from vaultgraph.link.drafts import Claim, Draft, DraftView, Findings
from vaultgraph.link.file_index import FileIndex, Target
from vaultgraph.model import Provenance, SourceFile
from vaultgraph.text.identifiers import find_identifiers, url_identifier
from vaultgraph.text.markup import InlineLink, links_in
from vaultgraph.text.normalize import fold
from vaultgraph.text.sentences import place_at, quote_around

_Inline = dict[str, dict[str, str]]


def link_documents(drafts: DraftView) -> Findings:
    """Claim `links_to` for each link that leads to a draft, and report the inline ones' targets."""
    linking = [draft for draft in drafts.values() if draft.sources and _may_link(draft.item)]
    resolver = _Resolver(drafts if linking else {})
    inline: _Inline = defaultdict(dict)
    claims = tuple(claim for draft in linking for claim in _claims(draft, resolver, inline))
    return Findings(claims, inline=dict(inline))


def _may_link(item: Item) -> bool:
    in_text = [block for block in item.text if block.kind == "markdown" and "[" in block.text]
    return bool(in_text or (item.refs and any(ref.relation == "links_to" for ref in item.refs)))


def _claims(draft: Draft, resolver: "_Resolver", inline: _Inline) -> Iterator[Claim]:
    for block in (block for block in draft.item.text if block.kind == "markdown"):
        for link in links_in(block.text):
            if target := resolver.resolve(link, draft):
                # A guess is listed for review, but the text does not present it as the link.
                if target.provenance is not Provenance.AMBIGUOUS or link.wiki:
                    inline[draft.key][link.target] = target.key
                if target.key != draft.key:
                    place = place_at(block.place, block.text, link.start)
                    quote = quote_around(block.text, link.start, link.end)
                    yield Claim(draft.key, target.key, "links_to", target.provenance, place, quote)
    for ref in draft.item.refs:
        if ref.relation == "links_to":
            link = InlineLink(ref.target, "", "://" not in ref.target, False, 0, 0)
            target = resolver.resolve(link, draft)
            if target and target.key != draft.key:
                provenance = target.provenance
                yield Claim(draft.key, target.key, "links_to", provenance, ref.place, ref.quote)


class _Resolver:
    def __init__(self, drafts: DraftView) -> None:
        self._files = FileIndex(drafts)
        self._addresses: dict[str, list[str]] = {}
        self._titles: dict[str, list[str]] = {}
        self._papers: dict[str, list[str]] = {}
        for key, draft in drafts.items():
            item = draft.item
            if item.kind in ("document", "tweet"):  # the address of a paper is a mention
                for identifier in item.identifiers:
                    if identifier.startswith(("url:", "tweet:")):
                        self._addresses.setdefault(identifier, []).append(key)
            if item.kind in ("paper", "document") and fold(item.title):
                titles = self._papers if item.kind == "paper" else self._titles
                titles.setdefault(fold(item.title), []).append(key)

    def resolve(self, link: InlineLink, draft: Draft) -> Target | None:
        if link.remote:
            return self._remote(link.target, draft)
        origins = [source.file for source in draft.sources]
        find = self._wikilink if link.wiki else self._local
        return next(filter(None, (find(link.target, origin) for origin in origins)), None)

    def _wikilink(self, written: str, origin: SourceFile) -> Target | None:
        files = self._files
        name = written.partition("#")[0].strip()
        if not name:
            return None
        # Try the whole target first, because a file may have a # in its name.
        for path in dict.fromkeys((written, name, unquote(name))):
            if target := files.at_path(path, origin) or files.by_name(path, origin):
                return target
        return (
            files.by_alias(name, origin)
            or _one_of(self._papers.get(fold(name)), Provenance.EXTRACTED)
            or files.by_name(f"{name}.pdf", origin)
            or _one_of(self._titles.get(fold(name)), Provenance.INFERRED)
            or files.moved(name)
        )

    def _local(self, written: str, origin: SourceFile) -> Target | None:
        files = self._files
        path = written.partition("#")[0].partition("?")[0]
        if not path:
            return None
        decoded = unquote(path).replace("\\", "/")
        for spelling in dict.fromkeys((decoded, path, written)):
            if target := files.at_path(spelling, origin):
                return target
        # A browser would stop here. Obsidian goes on by name, unless the path starts with a dot.
        target = files.by_name(decoded, origin)
        if target and not decoded.startswith(("./", "../")):
            return target
        return files.moved(decoded)

    def _remote(self, url: str, draft: Draft) -> Target | None:
        if url.startswith("file:"):
            return self._files.moved(unquote(url.partition("#")[0]))
        identifiers = [url_identifier(url)]
        if "/status" in url:
            identifiers += [found.identifier for found in find_identifiers(url)]
        for identifier in identifiers:
            keys = self._addresses.get(identifier, [])
            if draft.key in keys:  # a page's link to its own address stays a web link
                return None
            if keys:
                return _one_of(keys, Provenance.EXTRACTED)
        return self._saved_beside(url, draft)

    def _saved_beside(self, url: str, draft: Draft) -> Target | None:
        """Find a file saved beside a web page, whose links were made absolute on extraction."""
        own = str(draft.item.properties.get("url", ""))
        if own.split("/")[2:3] != url.split("/")[2:3] or not own:
            return None
        folder = posixpath.dirname("/" + "".join(own.split("/", 3)[3:]))
        path = "/" + "".join(url.partition("#")[0].partition("?")[0].split("/", 3)[3:])
        if not posixpath.splitext(path)[1] or path.endswith("/index.html"):
            return None
        relative = unquote(posixpath.relpath(path, folder))
        return self._files.at_path(f"./{relative}", draft.sources[0].file)


def _one_of(keys: list[str] | None, provenance: Provenance) -> Target | None:
    if not keys:
        return None
    return Target(keys[0], provenance if len(keys) == 1 else Provenance.AMBIGUOUS)
