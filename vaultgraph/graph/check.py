"""Checks a vault for damaged markers, clashing names, dead links and quotes that do not match."""

from collections.abc import Iterator

from vaultgraph.results.status import Problem
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.index.resolver import LinkResolver
from vaultgraph.vault.merge.link_edits import link_edits_of
from vaultgraph.vault.names import name_key
from vaultgraph.vault.note.escape import StoredText
from vaultgraph.vault.note.note import parse_note
from vaultgraph.vault.note.record import Record

_NEED_NO_QUOTE = frozenset(
    {"contains", "similar_to", "duplicate_of", "authored_by", "replies_to", "quotes"}
)


def check(index: Index) -> tuple[Problem, ...]:
    resolver = index.resolver()
    problems = [Problem(*problem) for problem in index.problems()]
    files = {name for path in index.listing.others for name in (path, path.rpartition("/")[2])}
    namesakes: dict[str, list[Record]] = {}
    for record in index.records():
        if record.path in resolver.copies:
            continue
        namesakes.setdefault(name_key(record.path), []).append(record)
        if record.state and not record.problem:
            causes = [*_dead_links(record, resolver), *_false_quotes(index, record)]
            if record.state.attachment and record.state.attachment not in files:
                causes.append(f"its attachment {record.state.attachment} is missing")
            problems += (Problem(record.path, cause) for cause in causes)
    for first, *others in namesakes.values():
        cause = f"its name differs from {first.path} only in case, and most disks cannot hold both"
        problems += (Problem(other.path, cause) for other in others)
    return tuple(sorted(problems, key=lambda problem: problem.note))


def _dead_links(record: Record, resolver: LinkResolver) -> Iterator[str]:
    """Report only generated links, because a user may link to a note not yet written."""
    generated = link_edits_of(record, resolver).ours
    for written in record.written:
        if link := generated.get((written.key, written.item)):
            ref, name = resolver.refs.get(link.target), written.target.rpartition("/")[2]
            if ref is None or name_key(ref.name) != name_key(name):
                cause = f"was renamed to {ref.name}" if ref else "is gone"
                yield f"[[{written.target}]] under {written.key} {cause}; an update mends the link"


def _false_quotes(index: Index, record: Record) -> Iterator[str]:
    text = None
    for link in record.links:
        if link.status == "rejected" or link.unverified:
            continue
        about = f"{link.relation} [[{link.name}]]"
        if not link.quote:
            if link.relation not in _NEED_NO_QUOTE:
                yield f"{about} has no quote"
            continue
        if text is None:
            block = parse_note(disk.read(index.layout.root / record.path) or b"").block("text")
            text = StoredText(block.text if block else "")
        if not text.holds(link.quote):
            yield f'the quote for {about} is not in the text: "{link.quote}"'
