"""Prints results to stdout and warnings to stderr, with terminal escapes removed from the text."""

import os
from collections.abc import Mapping

import click
import msgspec

from vaultgraph.model import Link, Node
from vaultgraph.text.normalize import clean, counted

_COLOURS = {"EXTRACTED": "green", "INFERRED": "yellow", "AMBIGUOUS": "red"}


def say(text: str = "") -> None:
    click.echo(clean(text))


def warn(text: str) -> None:
    click.echo(clean(text), err=True)


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value, enc_hook=os.fspath)).decode())


def bold(text: str) -> str:
    return click.style(clean(text), bold=True)


def faint(text: str) -> str:
    return click.style(clean(text), dim=True)


def contents(kinds: Mapping[str, int], links: int) -> str:
    largest = sorted(kinds.items(), key=lambda pair: -pair[1])
    parts = ", ".join(counted(count, kind) for kind, count in largest)
    notes = counted(sum(kinds.values()), "note") + (f" ({parts})" if parts else "")
    return f"{notes} and {counted(links, 'link')}"


def where(it: Node | Link) -> str:
    return " ".join(filter(None, (it.source_file, it.source_location)))


def receipt(link: Link) -> str:
    """Format a link's provenance, who made it, and where it was found."""
    tag = click.style(link.confidence, fg=_COLOURS[link.confidence])
    return " · ".join([tag, *(faint(part) for part in (link.maker, where(link)) if part)])


def print_quote(link: Link, indent: str) -> None:
    if link.quote:
        say(f'{indent}"{link.quote}"')
