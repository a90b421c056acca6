from textwrap import dedent

import msgspec
import pytest
from linking import run

from vaultgraph.extract.code import config, reader
from vaultgraph.extract.code.languages import language_of
from vaultgraph.extract.options import Options
from vaultgraph.facts import Block, Facts, Item
from vaultgraph.link.assemble import assemble
from vaultgraph.link.code import link_code
from vaultgraph.link.drafts import Source
from vaultgraph.model import SourceFile
from vaultgraph.text.normalize import one_line


def facts_of(path, text):
    name, text = path.rpartition("/")[2], dedent(text).lstrip("\n")
    if name.endswith(".md"):
        return Facts((Item("document", text=(Block("markdown", text, "L1"),)),))
    extract = config.extract if config.is_config(name) else reader.extract
    facts = extract(text.encode(), Options(dialect=language_of(name) or ""))
    return msgspec.msgpack.decode(msgspec.msgpack.encode(facts), type=Facts)  # as the cache does


class Graph:
    """Some files, linked. Keys are shortened to `path::symbol`, or to a file's path."""

    def __init__(self, files, root="raw"):
        sources = [Source(SourceFile(root, p), p, facts_of(p, text)) for p, text in files.items()]
        self.root = root
        self.drafts = assemble(sources)
        self.claims = run(link_code, self.drafts, sources)
        for claim in self.claims:
            assert claim.target in self.drafts
            if claim.relation != "contains":
                blocks = self.drafts[claim.source].item.text
                assert claim.quote and any(claim.quote in one_line(b.text) for b in blocks), claim

    def short(self, key):
        return key.removeprefix(f"{self.root}/").removesuffix("::")

    def links(self, relation, source):
        found = {}
        for claim in sorted(self.claims, key=lambda claim: claim.provenance.doubt):
            if claim.relation == relation and self.short(claim.source) == source:
                found.setdefault(self.short(claim.target), claim.provenance)
        return found

    def calls(self, source):
        return self.links("calls", source)

    def item(self, name):
        return self.drafts[f"{self.root}/{name}" + ("" if "::" in name else "::")].item


@pytest.fixture
def link():
    return Graph


@pytest.fixture
def read():
    return facts_of
