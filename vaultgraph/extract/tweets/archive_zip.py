"""Reads a Twitter archive that is still in its zip file."""

import re
from collections import Counter

from vaultgraph.errors import OverLimit, Unreadable, Unsupported
from vaultgraph.extract.archive.zip_file import ZipArchive
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.nesting import check_json
from vaultgraph.extract.options import Options
from vaultgraph.extract.tweets import archive
from vaultgraph.extract.tweets.tweet import Tweet, facts_of
from vaultgraph.facts import Facts

# No other member is unpacked: they hold messages, contacts and account data.
_PUBLIC = re.compile(
    r"(?:[^/]+/)?(?:data/)?(?:(?:tweets?|note-tweet|likes?|bookmarks?)(?:-part\d+)?"
    r"|js/tweets/\d{4}_\d\d)\.js"
)


def read(zip_file: ZipArchive, options: Options) -> Facts:
    # The owner's tweets go first, so that liking one does not make it a like.
    names = sorted(filter(_PUBLIC.fullmatch, zip_file.names), reverse=True)
    zip_file.measure(names)
    tweets: list[Tweet] = []
    warnings: list[str] = []
    for name in names:
        try:
            text = decode(zip_file.read(name))
            check_json(text, options.limits)
            found, problems = archive.read(text)
        except OverLimit:
            raise
        except (Unreadable, Unsupported) as error:
            found, problems = [], [str(error)]
        tweets += found
        warnings += (f"{name}, {problem}" for problem in problems)
    if not tweets and warnings:
        raise Unreadable(warnings[0])
    if not tweets:
        raise Unsupported("it holds no tweets, likes or bookmarks")
    _share_owner(tweets)
    return facts_of(tweets, warnings)


def _share_owner(tweets: list[Tweet]) -> None:
    """Copy the owner's handle from the parts of the archive that reveal it to the others."""
    handles = Counter(t.handle for t in tweets if t.saved_as == "post" and t.handle)
    for owner, _ in handles.most_common(1):
        for tweet in tweets:
            if tweet.saved_as == "post":
                tweet.handle = tweet.handle or owner
            elif tweet.saved_as == "retweet":
                tweet.retweeted_by = tweet.retweeted_by or owner
