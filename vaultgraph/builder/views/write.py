"""Writes all the views that are made from the notes alone, in a build or on their own."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from vaultgraph.builder.progress import BuildLog
from vaultgraph.builder.views.canvas import topics_canvas
from vaultgraph.builder.views.context import ViewContext
from vaultgraph.builder.views.home import HOME, write_home
from vaultgraph.builder.views.obsidian import write_bases, write_canvas, write_settings
from vaultgraph.builder.views.report import REPORT, write_report
from vaultgraph.builder.views.topic_notes import TopicNotes
from vaultgraph.errors import VaultgraphError
from vaultgraph.export.files import write_exports
from vaultgraph.vault import settings
from vaultgraph.vault.index import database
from vaultgraph.vault.index.index import Index, discard_if_damaged
from vaultgraph.vault.layout import Layout, open_layout
from vaultgraph.vault.merge.edit import LeftAlone
from vaultgraph.vault.templates import Templates
from vaultgraph.vault.views import view_ref


def write_views(index: Index, templates: Templates, log: BuildLog) -> None:
    @contextmanager
    def warn_if_left_alone() -> Iterator[None]:
        try:
            yield
        except LeftAlone as error:
            log.warn(str(error))

    context = ViewContext(index)
    # Register new notes before writing links, because a duplicate name changes how links look.
    for name in (HOME, REPORT):
        with suppress(LeftAlone):
            view_ref(index, context.resolver, name)
    topics = TopicNotes(context, templates)
    with index.changing():
        for number in range(len(context.topics)):
            with warn_if_left_alone():
                topics.write(number)
        for record in topics.dissolved:
            with warn_if_left_alone():
                topics.retire(record)
        views = write_bases(context, templates) | write_canvas(index.layout, topics_canvas(context))
        with warn_if_left_alone():
            write_report(context, templates, views)
        with warn_if_left_alone():
            write_home(context, templates, views, log.arrivals)
    with warn_if_left_alone():
        write_settings(index.layout, templates)


def recluster(root: Path, viz: bool | None) -> list[str]:
    """Rewrite the topics, views and exports without reading a source. Return the warnings."""
    try:
        with open_layout(root).locked():
            layout = open_layout(root)  # the last writer may have changed the settings
            options = layout.settings.build.with_changes({"cluster": True, "viz": viz})
            layout = replace(layout, settings=replace(layout.settings, build=options))
            settings.save(layout.home / settings.FILE_NAME, layout.settings)
            try:
                return _write_views_and_exports(layout)
            except database.FAILURES as error:
                if not discard_if_damaged(layout, error):
                    raise
                return _write_views_and_exports(layout)
    except (OSError, *database.FAILURES) as error:
        raise VaultgraphError(f"cannot write to {root}: {error}") from error


def _write_views_and_exports(layout: Layout) -> list[str]:
    log = BuildLog()
    with closing(Index.for_writing(layout)) as index:
        layout.require_all_notes(index.listing)
        write_views(index, Templates(layout), log)
        write_exports(index)
    return log.warnings
