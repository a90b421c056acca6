"""Time graph.json and graph.html from an open index, as a build writes them."""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from vaultgraph.export.files import FORMATS
from vaultgraph.export.snapshot import take_snapshot
from vaultgraph.vault import disk
from vaultgraph.vault.index.index import Index
from vaultgraph.vault.layout import open_layout


def seconds(index: Index) -> float:
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        graph = take_snapshot(index)
        for format in (FORMATS["json"], FORMATS["html"]):
            disk.write(Path(folder, format.file), format.render(graph))
        return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    with closing(Index.for_reading(open_layout(parser.parse_args().vault))) as index:
        typical = median(seconds(index) for _ in range(7))
        graph = take_snapshot(index)
    print(f"{len(graph.nodes):,} nodes, {len(graph.links):,} links: {typical:.2f} s of CPU")


if __name__ == "__main__":
    main()
