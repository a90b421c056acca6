"""Chooses the reader for a file of tweets: an archive, JSON, CSV or a Markdown thread."""

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.nesting import check_json
from vaultgraph.extract.options import Options
from vaultgraph.extract.tweets import archive, from_csv, from_json
from vaultgraph.extract.tweets.thread.parse import read_thread
from vaultgraph.extract.tweets.tweet import facts_of
from vaultgraph.facts import Facts

_READERS = {
    "archive": archive.read,
    "json": from_json.read,
    "csv": from_csv.read,
    "markdown": read_thread,
}


def extract(data: bytes, options: Options) -> Facts:
    text = decode(data)
    if not text.strip():
        raise Unreadable("it is empty")
    # Whatever an archive's file was renamed to, its private parts must be refused.
    dialect = "archive" if archive.is_archive(text) else options.dialect
    if dialect in ("archive", "json"):
        check_json(text, options.limits)
    tweets, warnings = _READERS[dialect](text)
    if not tweets:
        raise Unsupported("it holds no tweets")
    return facts_of(tweets, warnings)
