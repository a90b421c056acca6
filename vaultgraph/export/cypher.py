"""Writes `cypher.txt` for Neo4j: one idempotent statement per line."""

import re

from vaultgraph.export.snapshot import LINK_FIELDS, NODE_FIELDS, LinkRow, NodeRow, Snapshot

_CONSTRAINT = "CREATE CONSTRAINT note_id IF NOT EXISTS FOR (n:Note) REQUIRE n.id IS UNIQUE;"
_LINK_FIELDS = [name for name in LINK_FIELDS if name != "relation"]
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_BEFORE_U = re.compile(r"(?<=\\)(?=[uU])")


def cypher(graph: Snapshot) -> bytes:
    lines = [_CONSTRAINT]
    for node in graph.nodes:
        fields = _set("n", node, NODE_FIELDS)
        lines.append(f"MERGE (n:Note {{id: {_literal(node.id)}}}) SET {fields};")
    for link in graph.links:
        source, target = _literal(link.source), _literal(link.target)
        # Two user-defined relations may map to one type, so match on the relation as well.
        pattern = f"r:`{_type(link.relation)}` {{relation: {_literal(link.relation)}}}"
        lines.append(
            f"MATCH (a:Note {{id: {source}}}), (b:Note {{id: {target}}})"
            f" MERGE (a)-[{pattern}]->(b) SET {_set('r', link, _LINK_FIELDS)};"
        )
    return "".join(f"{line}\n" for line in lines).encode()


def _set(variable: str, record: NodeRow | LinkRow, names: list[str]) -> str:
    # Set nulls too, so that loading a newer file clears values that have been removed.
    return ", ".join(f"{variable}.{name} = {_literal(getattr(record, name))}" for name in names)


def _type(relation: str) -> str:
    return re.sub(r"\W+", "_", relation.upper()).strip("_") or "RELATED"


def _literal(value: str | int | tuple[str, ...] | None) -> str:
    if value is None or value == ():
        return "null"
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    text = _CONTROL.sub(" ", value).replace("\\", "\\\\").replace("'", "\\'")
    # A parser may expand `\u0027` before it looks for quotes, so that pair is never written.
    return "'" + _BEFORE_U.sub("' + '", text) + "'"
