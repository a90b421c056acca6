"""What must hold of each parser, whatever bytes it gets. The fuzzer and the tests share these."""

import re
from contextlib import suppress

import msgspec

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract import csv_table
from vaultgraph.extract.markdown import document
from vaultgraph.extract.markdown import reader as markdown
from vaultgraph.extract.options import Options
from vaultgraph.extract.tweets import reader as tweets
from vaultgraph.facts import Facts
from vaultgraph.text.normalize import clean, one_line
from vaultgraph.text.reference_parser import entry_quote, looks_like_reference, parse_reference
from vaultgraph.vault.names import MAX_NAME_BYTES, Namer, name_key, portable
from vaultgraph.vault.note.note import parse_note
from vaultgraph.vault.note.record import record_of

_RESERVED = re.compile(r"(?:con|prn|aux|nul|com[1-9]|lpt[1-9]) *(?:\.|$)", re.IGNORECASE)


def _read(extract, data, dialect=""):
    with suppress(Unreadable, Unsupported):
        facts = extract(data, Options(dialect=dialect))
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(facts), type=Facts) == facts
        assert len({item.symbol for item in facts.items}) == len(facts.items)
        for item in facts.items:
            assert "\n" not in item.title
            for block in item.text:
                assert re.fullmatch(r"L[1-9]\d*", block.place)
                assert not re.search("[\0\r\x1b\u2028]", block.text)


def read_tweets(data):
    _read(tweets.extract, data, "json")
    _read(csv_table.extract, data)
    if b"/status" in data:
        _read(markdown.extract, data)


def read_markdown(data):
    _read(document.extract, data)


def read_reference(data):
    entry = clean(data.decode(errors="replace"))
    reference = parse_reference(entry)
    assert reference.title in one_line(entry)
    assert reference.year is None or str(reference.year) in entry
    assert all(reference.authors)
    assert entry_quote(entry, len(entry) // 3, len(entry) // 2) in one_line(entry)
    looks_like_reference(entry)


def read_note(data):
    note = parse_note(data)
    record_of("Papers/Note.md", note)
    # Only a sound note of ours is ever written back.
    if note.state and not note.problem:
        again = parse_note(note.to_bytes())
        assert not again.problem
        assert again.to_bytes() == note.to_bytes()


def name_note(data):
    title = data.decode(errors="replace")
    namer = Namer([portable(title)])
    names = [portable(title), namer.note(title, [title]), namer.note(title, [title])]
    assert len(set(map(name_key, names))) == len(names)
    for name in names:
        assert name == name.strip(". ") and not _RESERVED.match(name)
        assert not re.search(r'[\x00-\x1f\\/:*?"<>|#^\[\]]', name)
        assert 0 < len(name.encode()) <= MAX_NAME_BYTES + len("_")


TARGETS = {
    "tweets": read_tweets,
    "markdown": read_markdown,
    "references": read_reference,
    "notes": read_note,
    "names": name_note,
}
