"""Defines the `build` and `update` commands."""

import threading
from typing import Any

import click

from vaultgraph.agents.locate_vault import vault_named
from vaultgraph.api.arguments import ModelOptions
from vaultgraph.api.build import build as build_vault
from vaultgraph.api.build import estimate
from vaultgraph.api.vault import Vault
from vaultgraph.api.watch import watch_sources
from vaultgraph.cli import model_options
from vaultgraph.cli.options import combined, json_option, vault_options
from vaultgraph.cli.output import contents, print_json, say, warn
from vaultgraph.cli.progress import progress_bars
from vaultgraph.results.build import BuildResult
from vaultgraph.results.status import FileStatus
from vaultgraph.text.normalize import counted

_MOST_LISTED = 15

_build_options = combined(
    vault_options,
    click.option("--mode", type=click.Choice(["quick", "deep"]), help="How far to go in linking."),
    model_options.build_options,
    click.option("--code-only/--all-files", default=None, help="Read nothing but code."),
    click.option("--ocr/--no-ocr", default=None, help="Read the text in pictures and scans."),
    click.option(
        "--exclude",
        multiple=True,
        metavar="PATTERN",
        help="Leave out what matches, as in .gitignore. Replaces the remembered patterns.",
    ),
    click.option("--cluster/--no-cluster", default=None, help="Group the notes into topics."),
    click.option("--viz/--no-viz", default=None, help="Write graph.html."),
    click.option("--svg/--no-svg", default=None, help="Write graph.svg."),
    click.option("--graphml/--no-graphml", default=None, help="Write graph.graphml."),
    click.option("--neo4j/--no-neo4j", default=None, help="Write cypher.txt."),
    click.option("--no-label", is_flag=True, hidden=True, expose_value=False),
    click.option("--prune", is_flag=True, help="Remove notes even if most sources are gone."),
    click.option("--watch", is_flag=True, help="Keep running, and update after each change."),
    click.option("--strict", is_flag=True, help="Exit with 1 if a file was not read in full."),
    json_option,
)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@_build_options
def build(**options: Any) -> int:
    """Add folders to the vault, and bring it up to date."""
    return _run(**options)


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@_build_options
def update(**options: Any) -> int:
    """Bring the vault up to date with the folders it remembers."""
    return _run(**options)


def _run(
    paths: tuple[str, ...],
    vault: str | None,
    graph: str | None,
    exclude: tuple[str, ...],
    watch: bool,
    strict: bool,
    as_json: bool,
    dry_run: bool,
    **options: Any,
) -> int:
    root = Vault(vault_named(vault, graph)).root if graph and not vault else vault
    model = {name: options[name] for name in ModelOptions.__optional_keys__}
    if dry_run:
        given = model | {name: options[name] for name in ("mode", "code_only", "ocr")}
        with progress_bars() as progress:
            plan = estimate(*paths, vault=root, exclude=exclude or None, progress=progress, **given)
        (print_json if as_json else model_options.print_estimate)(plan)
        return 0
    with progress_bars() as progress:
        result = build_vault(
            *paths, vault=root, exclude=exclude or None, progress=progress, **options
        )
    _report(result, as_json)
    report = result.model
    if report is None and options["mode"] == "deep":
        warn(model_options.NO_MODEL)
    if report and report.failed:
        return 1
    if watch:
        _watch(result, as_json, spent=(report and report.cost) or 0, **model)
    failed = any(file.state == "failed" for file in result.files)
    return int(strict and (failed or bool(report and report.pending)))


def _watch(first: BuildResult, as_json: bool, **model: Any) -> None:
    last: object = (first.files, first.warnings)

    def report(result: BuildResult | Exception) -> None:
        nonlocal last
        if isinstance(result, Exception):
            if last != str(result):
                warn(f"Error: {result}")
            last = str(result)
            return
        changed = result.created or result.updated or result.removed
        if changed or last != (result.files, result.warnings):
            _report(result, as_json)
        last = (result.files, result.warnings)

    warn("Watching for changes. Ctrl-C stops.")
    try:
        watch_sources(first.vault, report, threading.Event(), **model)
    except KeyboardInterrupt:
        warn("Stopped watching.")


def _report(result: BuildResult, as_json: bool) -> None:
    by_state: dict[str, list[FileStatus]] = {"failed": [], "read": [], "skipped": []}
    for file in result.files:
        by_state[file.state].append(file)
    remarks = [file for file in by_state["read"] if file.reason]
    folders = [file for file in by_state["skipped"] if file.source_file.endswith("/")]
    others = [file for file in by_state["skipped"] if not file.source_file.endswith("/")]
    _warn_of_files("Failed", by_state["failed"])
    _warn_of_files("Warning", remarks)
    _warn_of_files("Left out", folders, most=len(folders) if len(folders) < 200 else _MOST_LISTED)
    others = [file for file in others if "--code-only" not in (file.reason or "")]
    _warn_of_files("Skipped", others, most=5)
    for warning in result.warnings:
        warn(f"Warning: {warning}")
    if result.model:
        model_options.warn_of(result.model)
    if as_json:
        print_json(result)
        return
    unread = [
        f"{len(by_state[state]):,} {state}" for state in ("skipped", "failed") if by_state[state]
    ]
    changes = {"new": result.created, "changed": result.updated, "removed": result.removed}
    changed = ", ".join(f"{count:,} {word}" for word, count in changes.items() if count)
    say(", ".join([f"{counted(len(by_state['read']), 'file')} read", *unread]) + ".")
    say(f"{contents(result.kinds, result.links)}.")
    say(f"Notes: {changed or 'none changed'}, in {result.seconds:.1f} s. Vault: {result.vault}")
    if result.model:
        model_options.print_report(result.model, result.vault)


def _warn_of_files(label: str, files: list[FileStatus], most: int = _MOST_LISTED) -> None:
    for file in files[:most]:
        warn(f"{label}: {file.source_file}: {file.reason}")
    if files[most:]:
        warn(f"{label}: {len(files) - most:,} more, which `vaultgraph status` lists")
