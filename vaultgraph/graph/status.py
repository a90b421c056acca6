"""Reports what became of each source file, from the notes and `Sources.md`."""

from vaultgraph.results.status import FileStatus, Problem, Status
from vaultgraph.vault import views
from vaultgraph.vault.index.index import Index


def status(index: Index) -> Status:
    kinds = dict(index.db.execute("SELECT kind, count(*) FROM nodes GROUP BY kind"))
    (links,) = index.db.execute("SELECT count(*) FROM links").fetchone()
    problems = tuple(Problem(*problem) for problem in index.problems())
    read = index.db.execute("SELECT DISTINCT root, path FROM sources")
    files = {(root, path): FileStatus(root, path, "read") for root, path in read}
    for state, root, path, reason in views.unread_files(views.read_view(index, "Sources")):
        files[root, path] = FileStatus(root, path, state, reason)
    return Status(tuple(files[key] for key in sorted(files)), kinds, links, problems)
