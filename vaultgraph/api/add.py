"""Saves a web address, a file or a stream as a source, and updates the vault."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Unpack

from vaultgraph.api.arguments import AnyPath, ModelOptions
from vaultgraph.api.build import build
from vaultgraph.api.connection import Connection
from vaultgraph.builder.progress import Progress, silent
from vaultgraph.deep.config import choose
from vaultgraph.errors import VaultgraphError
from vaultgraph.graph import store
from vaultgraph.limits import Limits
from vaultgraph.results.build import Added
from vaultgraph.vault.layout import Layout, default_vault, plan_layout

if TYPE_CHECKING:
    from vaultgraph.builder.capture.fetch import Web
    from vaultgraph.builder.capture.local import Capture


def add(
    what: AnyPath | BinaryIO,
    *,
    vault: AnyPath | None = None,
    folder: AnyPath | None = None,
    author: str = "",
    contributor: str = "",
    progress: Progress = silent,
    web: Web | None = None,
    **model: Unpack[ModelOptions],
) -> Added:
    """Do what `Vault.add` does, but create a missing vault, with `./raw` as its source."""
    from vaultgraph.builder.capture.save import find_copy, save
    from vaultgraph.builder.sources.folders import with_folders

    choose(**model)  # a wrong setting is refused before anything is saved
    target = Path(vault or default_vault())
    named = Path(folder or "raw").expanduser().resolve()
    layout = plan_layout(target, [named])
    into = named if folder or not layout.settings.sources else _usual_folder(layout)
    layout = with_folders(layout, [into])
    capture = _capture(what, layout.settings.limits, web)
    roots = {layout.folder_of(source): source.name for source in layout.settings.sources}
    try:
        with layout.locked():
            copy = find_copy(capture, layout)
            root = next(root for root in roots if (copy or into).is_relative_to(root))
            file = copy or save(capture, into, root, author, contributor)
    except OSError as error:
        raise VaultgraphError(f"{error.filename or into}: {error.strerror or error}") from error
    result = build(root, vault=target, progress=progress, **model)
    source = (roots[root], file.relative_to(root).as_posix())
    status = next((f for f in result.files if (f.source_root, f.source_file) == source), None)
    notes = Connection(target).run(lambda index: store.notes_of_source(index, *source))
    return Added(file, copy is None, capture.origin, status, notes, result)


def _usual_folder(layout: Layout) -> Path:
    source = min(layout.settings.sources, key=lambda source: source.name != "raw")
    folder = layout.folder_of(source)
    if not folder.is_dir():  # if recreated, it would look as if all its files had been deleted
        raise VaultgraphError(f"the source folder {folder} is missing; name another with --dir")
    return folder


def _capture(what: AnyPath | BinaryIO, limits: Limits, web: Web | None) -> Capture:
    from vaultgraph.builder.capture import addresses, fetch, local

    try:
        if not isinstance(what, str | os.PathLike):
            return local.from_stream(what, limits)
        address = what.strip() if isinstance(what, str) and not os.path.exists(what) else ""
        if address and addresses.is_address(address):
            return addresses.from_address(address, web or fetch.Web(), limits)
        return local.from_file(Path(what).expanduser(), limits)
    except (VaultgraphError, OSError) as error:
        name = os.fspath(what) if isinstance(what, str | os.PathLike) else "the input"
        cause = getattr(error, "strerror", None) or error
        shown = re.sub(r"(?<=://)[^/]*@", "", name)  # without any password
        raise VaultgraphError(f"cannot add {shown}: {cause}") from error
