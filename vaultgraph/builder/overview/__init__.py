"""The views that tell what is in the vault. They are made from the notes alone."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vaultgraph.builder.overview.canvas import topics_canvas
from vaultgraph.builder.overview.home import HOME, write_home
from vaultgraph.builder.overview.obsidian import write_bases, write_canvas, write_settings
from vaultgraph.builder.overview.report import REPORT, write_report
from vaultgraph.builder.overview.survey import Survey
from vaultgraph.builder.overview.topic_notes import TopicNotes
from vaultgraph.builder.progress import Tally
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.merge.edit import LeftAlone
from vaultgraph.vault.templates import Templates
from vaultgraph.vault.views import view_ref


def write_overview(index: Index, templates: Templates, tally: Tally) -> None:
    @contextmanager
    def tolerating() -> Iterator[None]:
        try:
            yield
        except LeftAlone as error:
            tally.warn(str(error))

    survey = Survey(index)
    # Every new note has its place before a link is spelt, since a namesake changes the spelling.
    for name in (HOME, REPORT):
        with suppress(LeftAlone):
            view_ref(index, survey.resolver, name)
    topics = TopicNotes(survey, templates)
    with index.changing():
        for number in range(len(survey.topics)):
            with tolerating():
                topics.write(number)
        for record in topics.dissolved:
            with tolerating():
                topics.retire(record)
        views = write_bases(survey, templates) | write_canvas(index.layout, topics_canvas(survey))
        with tolerating():
            write_report(survey, templates, views)
        with tolerating():
            write_home(survey, templates, views, tally.arrivals)
    with tolerating():
        write_settings(index.layout, templates)
