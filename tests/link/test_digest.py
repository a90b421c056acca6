from dataclasses import replace

import msgspec
import pytest
from linking import drafts_of, paper, path_of, run

from vaultgraph.facts import Facts, Ref
from vaultgraph.facts.digest import Digest
from vaultgraph.link.citations.citations import link_citations
from vaultgraph.text.digest import with_digests

ENTRY = "[2] K. Gödel. Über formal unentscheidbare Sätze. Monatshefte, 1931."
REFS = (Ref("links_to", "x"), Ref("cites", quote="[1] Ibid."), Ref("cites", "", "p9", ENTRY))
CITING = paper("On Computable Numbers", ["Alan Turing"], 1936, refs=REFS)
CITED = paper("Über formal unentscheidbare Sätze", ["Kurt Gödel"], 1931)


def cached(item):
    encoded = msgspec.msgpack.encode(with_digests(Facts((item,))))
    return msgspec.msgpack.decode(encoded, type=Facts).items[0]


@pytest.mark.parametrize(
    "citing",
    [CITING, cached(CITING), replace(CITING, digest=Digest())],
    ids=["no digest", "from the cache", "digest without entries"],
)
def test_citations_do_not_depend_on_what_was_cached(citing):
    claims = run(link_citations, drafts_of({"a.pdf": citing, "b.pdf": CITED}))
    assert [(path_of(c.target), c.place, c.quote) for c in claims] == [("b.pdf", "p9", ENTRY)]
