"""The views that tell what is in the vault. They are made from the notes alone."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vaultgraph.builder.progress import BuildLog
from vaultgraph.builder.views.canvas import topics_canvas
from vaultgraph.builder.views.context import ViewContext
from vaultgraph.builder.views.home import HOME, write_home
from vaultgraph.builder.views.obsidian import write_bases, write_canvas, write_settings
from vaultgraph.builder.views.report import REPORT, write_report
from vaultgraph.builder.views.topic_notes import TopicNotes
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.merge.edit import LeftAlone
from vaultgraph.vault.templates import Templates
from vaultgraph.vault.views import view_ref


def write_views(index: Index, templates: Templates, log: BuildLog) -> None:
    @contextmanager
    def tolerating() -> Iterator[None]:
        try:
            yield
        except LeftAlone as error:
            log.warn(str(error))

    context = ViewContext(index)
    # Every new note has its place before a link is spelt, since a namesake changes the spelling.
    for name in (HOME, REPORT):
        with suppress(LeftAlone):
            view_ref(index, context.resolver, name)
    topics = TopicNotes(context, templates)
    with index.changing():
        for number in range(len(context.topics)):
            with tolerating():
                topics.write(number)
        for record in topics.dissolved:
            with tolerating():
                topics.retire(record)
        views = write_bases(context, templates) | write_canvas(index.layout, topics_canvas(context))
        with tolerating():
            write_report(context, templates, views)
        with tolerating():
            write_home(context, templates, views, log.arrivals)
    with tolerating():
        write_settings(index.layout, templates)
