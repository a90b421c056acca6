"""Reads a Markdown file as a saved thread of tweets if it is one, and else as a document."""

from dataclasses import replace

from vaultgraph.extract.decoding import decode
from vaultgraph.extract.markdown import document
from vaultgraph.extract.options import Options
from vaultgraph.extract.tweets import reader as tweets
from vaultgraph.extract.tweets.thread.parse import is_thread
from vaultgraph.facts import Facts


def extract(data: bytes, options: Options) -> Facts:
    if is_thread(decode(data)):
        return tweets.extract(data, replace(options, dialect="markdown"))
    return document.extract(data, options)
