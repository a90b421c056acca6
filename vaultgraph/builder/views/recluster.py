"""Topics, views and exports made again, with no source read."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from vaultgraph.builder.progress import BuildLog
from vaultgraph.builder.views.write import write_views
from vaultgraph.errors import VaultgraphError
from vaultgraph.export.files import write_exports
from vaultgraph.vault import settings
from vaultgraph.vault.index import database
from vaultgraph.vault.index.index import Index, discard_if_damaged
from vaultgraph.vault.layout import Layout, open_layout
from vaultgraph.vault.templates import Templates


def recluster(root: Path, viz: bool | None) -> list[str]:
    """Returns the warnings."""
    try:
        with open_layout(root).locked():
            layout = open_layout(root)  # the last writer may have changed the settings
            options = layout.settings.build.with_changes({"cluster": True, "viz": viz})
            layout = replace(layout, settings=replace(layout.settings, build=options))
            settings.save(layout.home / settings.FILE_NAME, layout.settings)
            try:
                return _write(layout)
            except database.FAILURES as error:
                if not discard_if_damaged(layout, error):
                    raise
                return _write(layout)
    except (OSError, *database.FAILURES) as error:
        raise VaultgraphError(f"cannot write to {root}: {error}") from error


def _write(layout: Layout) -> list[str]:
    log = BuildLog()
    with closing(Index.for_writing(layout)) as index:
        layout.require_all_notes(index.listing)
        write_views(index, Templates(layout), log)
        write_exports(index)
    return log.warnings
