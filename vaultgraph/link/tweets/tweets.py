"""Merges the copies of each tweet, links replies and quotes, and assembles threads."""

from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from vaultgraph.facts import Author, Block, Item, Value
from vaultgraph.link.drafts import Claim, Draft, Drafts, DraftView, Findings, Source, key_of
from vaultgraph.link.tweets.screenshots import link_screenshots
from vaultgraph.model import Provenance
from vaultgraph.text.identifiers import find_identifiers
from vaultgraph.text.normalize import fold
from vaultgraph.text.sentences import place_at, quote_around
from vaultgraph.text.tweets import LONG_POST, tweet_title, tweet_url, without_addresses, words_of

_SAME_OPENING = 80  # letters and digits that a long post shares with its cut-off tweet


def merge_tweets(group: list[tuple[Source, Item]]) -> Draft:
    """Return a draft of the most complete copy, with its gaps filled from the others."""
    source, item = group[0]
    if len(group) > 1:
        group = sorted(group, key=lambda copy: _fullness(copy[1]), reverse=True)
        source, item = group[0][0], _filled(group[0][1], [other for _, other in group[1:]])
    sources = {source.file: source for source, _ in group}
    return Draft(key_of(source.file, item.symbol), item, list(sources.values()))


def link_tweets(drafts: DraftView) -> Findings:
    """Link replies, quotes, tweets' addresses and screenshots, and summarise threads."""
    tweets = {n: d for d in drafts.values() if d.item.kind == "tweet" for n in d.item.identifiers}
    screenshots = link_screenshots(drafts)
    claims = list(screenshots.claims)
    following: dict[str, list[Draft]] = {}
    for draft in drafts.values() if tweets else ():
        stated = {draft.key}
        for ref in draft.item.refs:
            if ref.relation in ("replies_to", "quotes") and (other := tweets.get(ref.target)):
                stated.add(other.key)
                claim = Claim(draft.key, other.key, ref.relation, Provenance.EXTRACTED, ref.place)
                claims.append(claim)
                if ref.relation == "replies_to" and _same_author(draft, other):
                    following.setdefault(other.key, []).append(draft)
        claims += (claim for claim in _addresses(draft, tweets) if claim.target not in stated)
    return Findings(tuple(claims), items={**screenshots.items, **dict(_threads(drafts, following))})


def _fullness(item: Item) -> tuple[int, int, int]:
    words = words_of(item.text)
    known = len(item.authors) + len(item.refs) + len(item.properties)
    return len(fold(without_addresses(words))), -words.count("//t.co/"), known


def _filled(item: Item, others: list[Item]) -> Item:
    copies = [item, *others]
    authors = [author for copy in copies for author in copy.authors]
    handle = next((author.handle for author in authors if author.handle), "")
    names = (a.name for a in authors if a.name and a.handle.lower() in ("", handle.lower()))
    properties: dict[str, Value] = {}
    for copy in copies:
        for key, value in copy.properties.items():
            known = properties.setdefault(key, value)
            if isinstance(known, tuple) and isinstance(value, tuple):
                properties[key] = tuple(sorted({*known, *value}))
    if handle:
        properties.pop("author_id", None)
    if any(copy.properties.get("url") == tweet_url(handle, item.symbol) for copy in copies):
        properties["url"] = tweet_url(handle, item.symbol)
    refs = {(ref.relation, ref.target): ref for ref in item.refs}
    text = {(block.kind, block.text) for block in item.text}
    added = []
    for other in others:  # their places refer to other files, so use this item's
        for ref in other.refs:
            refs.setdefault((ref.relation, ref.target), structs.replace(ref, place=item.place))
        for block in other.text:
            if block.kind != "prose" and (block.kind, block.text) not in text:
                text.add((block.kind, block.text))
                added.append(structs.replace(block, place=item.place))
    date = str(properties.get("date", ""))
    return replace(
        item,
        title=tweet_title(handle, date, words_of(item.text), item.symbol),
        identifiers=tuple(dict.fromkeys(name for copy in copies for name in copy.identifiers)),
        authors=(Author(next(names, ""), handle),) if authors else (),
        properties=properties,
        tags=tuple(dict.fromkeys(tag for copy in copies for tag in copy.tags)),
        text=(*item.text, *added),
        refs=tuple(refs.values()),
    )


def merge_aliased_tweets(drafts: DraftView) -> Drafts:
    """Merge tweets that a file holds under another id: a bare retweet, an archive's long post."""
    tweets = [draft for draft in drafts.values() if draft.item.kind == "tweet" and draft.item.text]
    originals = {name: draft.key for draft in tweets for name in draft.item.identifiers[1:]}
    posts = {_opening(d.item): d.key for d in tweets if d.item.symbol.isdecimal() and _is_post(d)}
    merged, removed = dict(drafts), set()
    for copy in (merged[tweet.key] for tweet in tweets):
        is_long = copy.item.symbol.startswith(LONG_POST)
        if is_long and (key := posts.get(_opening(copy.item))):
            # The words and their places are the long post's, so its file goes first.
            kept = merged[key]
            whole = replace(kept.item, text=copy.item.text, place=copy.item.place, refs=())
            item, sources = _filled(whole, [kept.item]), copy.sources + kept.sources
        elif not is_long and (key := originals.get(f"tweet:{copy.item.symbol}")):
            kept = merged[key]
            item, sources = _filled(kept.item, [copy.item]), kept.sources + copy.sources
        else:
            continue
        merged[key] = Draft(key, item, list({s.file: s for s in sources}.values()))
        removed |= {copy.key} - {key}
    return {key: merged[key] for key in merged if key not in removed} if removed else merged


def _opening(item: Item) -> tuple[Value | None, str]:
    words = fold(without_addresses(words_of(item.text)[:600]))
    return item.properties.get("date"), words[:_SAME_OPENING]


def _is_post(draft: Draft) -> bool:
    value = draft.item.properties.get("saved_as")
    return isinstance(value, tuple) and "post" in value


def _same_author(one: Draft, other: Draft) -> bool:
    first, second = (
        {author.handle.lower() for author in draft.item.authors if author.handle}
        or {draft.item.properties.get("author_id")} - {None}
        for draft in (one, other)
    )
    if first and second:
        return first == second
    # An archive may never name its owner, and a thread's file may not name its author.
    if _is_post(one) and _is_post(other):
        return True
    return one.item.symbol.startswith("h") and not first and not second


def _addresses(draft: Draft, tweets: dict[str, Draft]) -> Iterator[Claim]:
    for block in (block for block in draft.item.text if "/status" in block.text):
        for found in find_identifiers(block.text):
            if other := tweets.get(found.identifier):
                in_tweet = draft.item.kind == "tweet"
                place = block.place if in_tweet else place_at(block.place, block.text, found.start)
                quote = quote_around(block.text, found.start, found.end)
                yield Claim(draft.key, other.key, "links_to", Provenance.EXTRACTED, place, quote)


def _threads(drafts: DraftView, following: dict[str, list[Draft]]) -> Iterator[tuple[str, Item]]:
    """Yield each thread's first tweet, with the rest of the thread as its summary."""
    replies = {reply.key for group in following.values() for reply in group}
    for first in (key for key in following if key not in replies):
        rest, seen, waiting = [], {first}, [drafts[first]]
        while waiting:
            tweet = waiting.pop()
            if tweet.key != first and (words := words_of(tweet.item.text)):
                rest.append(Block("prose", words))
            later = [reply for reply in following.get(tweet.key, ()) if reply.key not in seen]
            seen.update(reply.key for reply in later)
            waiting += sorted(later, key=lambda d: (len(d.item.symbol), d.item.symbol))[::-1]
        yield first, replace(drafts[first].item, summary=tuple(rest))
