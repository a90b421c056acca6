"""Extract and link the code in a folder, with no vault, and write the graph as JSON.

python benchmarks/calls/graph.py FOLDER GRAPH.json
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from vaultgraph.errors import VaultgraphError
from vaultgraph.extract.code import config, reader
from vaultgraph.extract.code.languages import language_of
from vaultgraph.extract.options import Options
from vaultgraph.link.assemble import assemble
from vaultgraph.link.code import link_code
from vaultgraph.link.drafts import Source
from vaultgraph.link.steps import apply
from vaultgraph.model import SourceFile


def read(root: Path) -> list[Source]:
    sources = []
    for path in sorted(root.rglob("*")):
        language = language_of(path.name)
        if path.is_file() and (language or config.is_config(path.name)):
            extract = reader.extract if language else config.extract
            try:
                facts = extract(path.read_bytes(), Options(dialect=language or ""))
            except VaultgraphError as error:
                print(f"{path}: {error}", file=sys.stderr)
                continue
            file = SourceFile(root.name, path.relative_to(root).as_posix())
            sources.append(Source(file, str(file), facts))
    return sources


def main(root: Path, out: Path) -> None:
    start = time.process_time()
    sources = read(root)
    extracted = time.process_time()
    drafts = assemble(sources)
    assembled = time.process_time()
    findings = link_code(drafts, sources)
    apply(findings, drafts)
    linked = time.process_time()
    nodes = [
        {
            "id": key,
            "label": draft.item.title,
            "kind": draft.item.kind,
            "source_file": draft.sources[0].file.path if draft.sources else None,
            "source_location": draft.item.place,
        }
        for key, draft in drafts.items()
    ]
    links = [
        {
            "source": claim.source,
            "target": claim.target,
            "relation": claim.relation,
            "confidence": claim.provenance,
            "quote": claim.quote,
        }
        for claim in findings.claims
    ]
    out.write_text(json.dumps({"nodes": nodes, "links": links}))
    counts = Counter(link["relation"] for link in links)
    print(
        f"{len(sources)} files, {len(nodes)} nodes, {dict(counts)}; CPU seconds: "
        f"{extracted - start:.2f} to extract, {linked - assembled:.2f} to link"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
