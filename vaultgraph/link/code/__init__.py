"""Links code to other code, and documents to the code that they name."""

from collections.abc import Iterable

from vaultgraph.link.code.claims import claims_of
from vaultgraph.link.code.extensions import attach_extensions
from vaultgraph.link.code.project import load_files
from vaultgraph.link.code.resolver import Resolver
from vaultgraph.link.code.spans import references_in_documents
from vaultgraph.link.drafts import Drafts, DraftView, Findings, Source


def link_code(drafts: DraftView, sources: Iterable[Source]) -> Findings:
    """Claim what code contains, imports, inherits and calls, with a draft for each package."""
    files = load_files(drafts, sources)
    attach_extensions(files)
    resolver, packages = Resolver(), Drafts()
    claims = [claim for file in files for claim in claims_of(file, resolver, drafts, packages)]
    return Findings((*claims, *references_in_documents(drafts)), tuple(packages.values()))
