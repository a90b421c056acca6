"""Links between pieces of code, and from documents to the code that they name."""

from collections.abc import Iterable, Iterator

from vaultgraph.link.code.claims import claims_of
from vaultgraph.link.code.extensions import attach_extensions
from vaultgraph.link.code.project import load_files
from vaultgraph.link.code.resolver import Resolver
from vaultgraph.link.code.spans import references_in_documents
from vaultgraph.link.drafts import Claim, Drafts, Source


def link_code(drafts: Drafts, sources: Iterable[Source]) -> Iterator[Claim]:
    """Claim what code contains, imports, inherits and calls. Adds a draft for each package."""
    files = load_files(drafts, sources)
    if files:
        attach_extensions(files)
        resolver = Resolver()
        for file in files:
            yield from claims_of(file, resolver, drafts)
    yield from references_in_documents(drafts)
