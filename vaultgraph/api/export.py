"""Writes an export to a file, unless that would replace a note, a source or an edited canvas."""

from pathlib import Path

from vaultgraph.api.arguments import AnyPath
from vaultgraph.api.connection import Connection
from vaultgraph.errors import VaultgraphError
from vaultgraph.export.canvas import is_untouched
from vaultgraph.export.files import format_named
from vaultgraph.export.snapshot import take_snapshot
from vaultgraph.vault import disk
from vaultgraph.vault.layout import open_layout


def export_file(db: Connection, format: str, output: AnyPath | None) -> Path:
    layout = open_layout(db.root)
    usual = layout.home / format_named(format).file
    given = Path(output).expanduser() if output else None
    file = given / usual.name if given and given.is_dir() else given or usual
    target = file.resolve()
    in_sources = any(target.is_relative_to(layout.folder_of(s)) for s in layout.settings.sources)
    is_note = target.suffix == ".md" and target.is_relative_to(db.root)
    if file.exists() and (is_note or (in_sources and target.suffix != usual.suffix)):
        raise VaultgraphError(f"{file} is a note or a source, so it was left alone")
    # Users edit canvases, so replace an edited one only if they named the file.
    old = disk.read(file) if format == "canvas" and file != given else None
    if old and not is_untouched(old):
        raise VaultgraphError(
            f"{file} has been edited, so it was left alone. "
            "Rename it, or name the file to write with -o."
        )
    data = render_export(db, format, in_vault=file.parent.resolve() == layout.home)
    if file.exists() and not file.is_file():  # a pipe or a device must not be replaced
        file.write_bytes(data)
    else:
        disk.write(target, data)
    return file


def render_export(db: Connection, format: str, *, in_vault: bool) -> bytes:
    render = format_named(format).render
    return render(db.run(lambda index: take_snapshot(index, in_vault=in_vault)))
