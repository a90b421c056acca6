"""Drafts for the tests of link steps, made from file contents."""

import hashlib

from vaultgraph.extract import bibtex, plain_text
from vaultgraph.extract.html import reader as html
from vaultgraph.extract.markdown import document
from vaultgraph.extract.options import Options
from vaultgraph.facts import Author, Block, Facts, Item
from vaultgraph.link.assemble import assemble
from vaultgraph.link.drafts import Source
from vaultgraph.link.steps import apply
from vaultgraph.model import SourceFile

_READERS = {"md": document, "html": html, "bib": bibtex, "txt": plain_text}


def drafts_of(files):
    """`files` maps each path to its text, or to the item that its extractor would return."""
    sources = []
    for path, content in files.items():
        if isinstance(content, Item):
            facts = Facts((content,))
        else:
            facts = _READERS[path.rpartition(".")[2]].extract(content.encode(), Options())
        digest = hashlib.sha256(repr(content).encode()).hexdigest()
        sources.append(Source(SourceFile("raw", path), digest, facts))
    return assemble(sources)


def run(step, drafts, *arguments):
    """Run a step, put what it found into `drafts`, and return its claims."""
    findings = step(drafts, *arguments)
    apply(findings, drafts)
    return list(findings.claims)


def path_of(key):
    return key.removeprefix("raw/").partition("::")[0]


def paper(title, authors=(), year=None, abstract="", identifiers=(), text=(), **more):
    summary = (Block("prose", abstract, "p1"),) if abstract else ()
    return Item(
        "paper",
        title=title,
        authors=tuple(map(Author, authors)),
        properties={"year": year} if year else {},
        identifiers=identifiers,
        summary=summary,
        text=(*summary, *text),
        **more,
    )
