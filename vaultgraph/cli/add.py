"""Defines the `add` command."""

import sys
from typing import Any

import click

from vaultgraph.api.add import add as add_source
from vaultgraph.cli import model_options
from vaultgraph.cli.options import json_option, vault_option
from vaultgraph.cli.output import print_json, say, warn
from vaultgraph.cli.progress import progress_bars

_MOST_LISTED = 5


@click.command()
@click.argument("what", metavar="URL|FILE|-")
@click.option("--dir", "folder", metavar="DIR", help="Save it here. Default: the source folder.")
@click.option("--author", default="", metavar="NAME", help="Who wrote it.")
@click.option("--contributor", default="", metavar="NAME", help="Who is adding it.")
@model_options.backend_options
@vault_option
@json_option
def add(what: str, as_json: bool, **options: Any) -> int:
    """Save a link, a file or piped text, and update the vault.

    \b
      vaultgraph add 1706.03762
      vaultgraph add https://example.org/essay
      pbpaste | vaultgraph add -
    """
    if what == "-" and sys.stdin.isatty():
        warn("Type or paste the text, then press Ctrl-D (Ctrl-Z and Enter on Windows).")
    with progress_bars() as progress:
        given = sys.stdin.buffer if what == "-" else what
        added = add_source(given, progress=progress, **options)
    for warning in added.build.warnings:
        warn(f"Warning: {warning}")
    if report := added.build.model:
        model_options.warn_of(report)
    if as_json:
        print_json(added)
    else:
        say(f"{'Saved' if added.is_new else 'Already there:'} {added.file}")
        for note in added.notes[:_MOST_LISTED]:
            say(f"Note: {note}")
        if more := len(added.notes[_MOST_LISTED:]):
            say(f"and {more:,} more")
        if report:
            model_options.print_report(report, added.build.vault)
    status = added.status
    if status and status.reason:
        warn(f"{'Warning' if status.state == 'read' else 'Not read'}: {status.reason}")
    return int(bool(status and status.state != "read") or bool(report and report.failed))
