"""Computes an item's digest: the part of linking that needs only that item and can be cached.

Because it is cached, a change here needs new versions in `extract.registry.FORMATS`.
"""

from dataclasses import replace

from vaultgraph.facts import Facts, Item
from vaultgraph.facts.digest import Digest

DIGESTED_KINDS = frozenset({"paper", "document", "media"})
_EMPTY = Digest()


def digest_of(item: Item) -> Digest:
    if item.digest is not None:
        return item.digest
    if item.kind not in DIGESTED_KINDS:
        return _EMPTY
    # Their patterns are slow to compile, and a build of code or tweets needs none of them.
    from vaultgraph.text.cited_works import cited_by
    from vaultgraph.text.reference_entries import entries_of
    from vaultgraph.text.terms.select import terms_of

    cited = cited_by(item)
    people = [author.name for author in item.authors]
    people += (name for work in cited for name in work.authors)
    return Digest(terms_of(item, people), cited, entries_of(item))


def with_digests(facts: Facts) -> Facts:
    items = (
        replace(item, digest=digest_of(item)) if item.kind in DIGESTED_KINDS else item
        for item in facts.items
    )
    return replace(facts, items=tuple(items))
