"""Looks for credentials in pictures by OCR before a model gets them: pixels cannot be masked."""

from collections.abc import Iterator
from contextlib import closing

import msgspec

from vaultgraph.builder.progress import Progress
from vaultgraph.builder.workers.pool import run_jobs
from vaultgraph.builder.workers.protocol import Job
from vaultgraph.deep.journal import Journal
from vaultgraph.deep.tasks import Task
from vaultgraph.extract import ocr
from vaultgraph.facts import Facts
from vaultgraph.limits import Limits
from vaultgraph.results.status import Pending
from vaultgraph.text.secrets.values import MASK

_STAGE = "Reading pictures, to screen them for credentials"
_HAS_SECRET = "not sent, as it shows a credential; with --ocr, its masked text is sent"
_UNSCREENED = "not sent, as it could not be screened for credentials"


def screen(
    tasks: list[Task], journal: Journal, limits: Limits, progress: Progress
) -> tuple[list[Task], list[Pending]]:
    """Split tasks into those that may be sent and the rest. The OCR text is stored nowhere."""
    unread = {it.sha256: it.path for task in tasks if (it := task.picture) and not it.is_screened}
    if not unread:
        return tasks, []
    known = journal.screened()
    jobs = [
        Job(path, it, "picture", True, limits) for it, path in unread.items() if it not in known
    ]
    causes = {sha256: _HAS_SECRET for sha256 in unread if known.get(sha256)}
    causes.update(_objections(jobs, journal, progress))
    cleared, withheld = [], []
    for task in tasks:
        if task.picture and task.picture.sha256 in causes:
            withheld.append(Pending(task.about, causes[task.picture.sha256]))
        else:
            cleared.append(task)
    return cleared, withheld


def _objections(jobs: list[Job], journal: Journal, progress: Progress) -> Iterator[tuple[str, str]]:
    if not (jobs and ocr.available()):
        yield from ((job.sha256, f"{_UNSCREENED}: no OCR engine is installed") for job in jobs)
        return
    progress(_STAGE, 0, len(jobs))
    with closing(run_jobs(jobs, 1)) as replies:
        for done, (job, reply) in enumerate(replies, 1):
            if reply.state == "read":
                items = msgspec.msgpack.decode(reply.payload, type=Facts).items
                has_secret = any(MASK in block.text for item in items for block in item.text)
                journal.keep_screened(job.sha256, has_secret)
                if has_secret:
                    yield job.sha256, _HAS_SECRET
            else:
                yield job.sha256, f"{_UNSCREENED}: {reply.reason}"
            progress(_STAGE, done, len(jobs))
