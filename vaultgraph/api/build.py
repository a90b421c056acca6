"""Builds a vault, or estimates what a build would send to a model."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal, Unpack

import msgspec

from vaultgraph.api.arguments import AnyPath, ModelOptions, several
from vaultgraph.builder.progress import Progress, silent
from vaultgraph.deep.config import Setup, choose
from vaultgraph.deep.journal import reopen_tasks
from vaultgraph.errors import VaultgraphError
from vaultgraph.results.build import BuildResult
from vaultgraph.results.deep import Estimate
from vaultgraph.vault import settings
from vaultgraph.vault.layout import Layout, default_vault, open_layout, plan_layout


def build(
    *folders: AnyPath,
    vault: AnyPath | None = None,
    mode: Literal["quick", "deep"] | None = None,
    code_only: bool | None = None,
    ocr: bool | None = None,
    exclude: Iterable[str] | None = None,
    cluster: bool | None = None,
    viz: bool | None = None,
    svg: bool | None = None,
    graphml: bool | None = None,
    neo4j: bool | None = None,
    prune: bool = False,
    progress: Progress = silent,
    **model: Unpack[ModelOptions],
) -> BuildResult:
    """Add `folders` to the vault, creating it if need be, and bring it up to date.

    Options are remembered; one that is None stays as the last build had it. `progress` is called
    with a stage's name, the part done and the total, and may raise to stop the build. With a
    backend, the result also has a `model` report.
    """
    from vaultgraph.builder.sources.folders import checked

    given = _given(mode, code_only, ocr, exclude)
    given |= {"cluster": cluster, "viz": viz, "svg": svg, "graphml": graphml, "neo4j": neo4j}
    target, added = Path(vault or default_vault()), checked(folders)
    return build_with(target, choose(**model), added, given, prune, progress, afresh=True)


def estimate(
    *folders: AnyPath,
    vault: AnyPath | None = None,
    mode: Literal["quick", "deep"] | None = None,
    code_only: bool | None = None,
    ocr: bool | None = None,
    exclude: Iterable[str] | None = None,
    progress: Progress = silent,
    **model: Unpack[ModelOptions],
) -> Estimate:
    """Estimate what `build` would send to a model, and its cost, without writing anything."""
    from vaultgraph.builder.dry_run import dry_run
    from vaultgraph.builder.sources.folders import checked

    target, added = Path(vault or default_vault()), checked(folders)
    layout = _layout(target, added, _given(mode, code_only, ocr, exclude))
    return dry_run(layout, choose(**model), progress)


def build_with(
    target: Path,
    setup: Setup,
    added: Sequence[Path] = (),
    given: dict[str, Any] | None = None,
    prune: bool = False,
    progress: Progress = silent,
    afresh: bool = False,
) -> BuildResult:
    """Build under the vault's lock. With `afresh`, offer skipped agent tasks again."""
    from vaultgraph.builder.pipeline import run_build

    layout = _layout(target, added, given or {})
    try:
        with layout.locked():
            if (layout.home / settings.FILE_NAME).exists():  # the last writer may have changed it
                layout = _layout(target, added, given or {})
            settings.save(layout.home / settings.FILE_NAME, layout.settings)
            if afresh and setup.backend != "none":
                reopen_tasks(layout)
            return run_build(layout, progress, prune=prune, setup=setup)
    except OSError as error:
        raise VaultgraphError(f"{error.filename or target}: {error.strerror or error}") from error


def _given(
    mode: str | None, code_only: bool | None, ocr: bool | None, exclude: Iterable[str] | None
) -> dict[str, Any]:
    patterns = None if exclude is None else tuple(filter(None, several(exclude)))
    return {"mode": mode, "code_only": code_only, "ocr": ocr, "exclude": patterns}


def _layout(target: Path, added: Sequence[Path], given: dict[str, Any]) -> Layout:
    """Open or plan the vault, with the `added` folders and the `given` options applied."""
    from vaultgraph.builder.sources.folders import with_folders

    layout = with_folders(plan_layout(target, added), added) if added else open_layout(target)
    options = layout.settings.build.with_changes(given)
    try:  # or the vault would be left with settings that it cannot read
        msgspec.convert(asdict(options), type(options))
    except msgspec.ValidationError as error:
        raise VaultgraphError(f"a build option is wrong: {error}") from error
    return replace(layout, settings=replace(layout.settings, build=options))
