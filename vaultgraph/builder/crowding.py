"""The warning for a vault that has grown past what Obsidian handles well."""

from collections import Counter

from vaultgraph.vault.index.index import Index

COMFORTABLE_NOTES = 10_000


def crowding(index: Index, kinds: dict[str, int]) -> list[str]:
    notes = sum(kinds.values())
    if notes <= COMFORTABLE_NOTES:
        return []
    sizes: Counter[str] = Counter()
    query = "SELECT source_file, count(*) FROM nodes WHERE source_file NOT NULL GROUP BY 1"
    for file, count in index.db.execute(query):
        parts = file.split("/")
        sizes["/".join(parts[:-1][:2]) + "/" if parts[1:] else file] += count
    largest = ", ".join(f"{name} ({count:,})" for name, count in sizes.most_common(5))
    warnings = [
        f"the vault has {notes:,} notes, and Obsidian slows down past about "
        f"{COMFORTABLE_NOTES:,}. The largest sources, which --exclude can leave out: {largest}"
    ]
    if kinds.get("tweet", 0) * 4 > notes:
        warnings.append(
            f"{kinds['tweet']:,} of the notes are tweets. Under [tweets] in vaultgraph.toml, "
            "`likes = false`, `retweets = false` or a year as `since` make them fewer."
        )
    return warnings
