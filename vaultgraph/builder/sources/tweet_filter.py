"""Leaves out the tweets that the settings do not want. The cache keeps them all."""

from dataclasses import replace

from vaultgraph.facts import Item
from vaultgraph.link.drafts import Source
from vaultgraph.vault.settings import TweetOptions


def wanted_tweets(sources: list[Source], options: TweetOptions) -> list[Source]:
    if options == TweetOptions():
        return sources
    unwanted = {"like"} if not options.likes else set()
    unwanted |= {"retweet"} if not options.retweets else set()

    def is_wanted(item: Item) -> bool:
        saved_as, date = item.properties.get("saved_as"), str(item.properties.get("date", ""))
        if isinstance(saved_as, tuple) and saved_as and unwanted.issuperset(saved_as):
            return False
        return not date or date >= options.since

    def filtered(source: Source) -> Source:
        items = tuple(it for it in source.facts.items if it.kind != "tweet" or is_wanted(it))
        return replace(source, facts=replace(source.facts, items=items))

    return list(map(filtered, sources))
