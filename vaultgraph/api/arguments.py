"""Declares and checks the API's arguments, so that a typo is an error and not an empty answer."""

import os
import re
from collections.abc import Collection, Iterable
from datetime import date
from typing import Literal, TypedDict, get_args

from vaultgraph.errors import VaultgraphError
from vaultgraph.graph.store import LinkFilter
from vaultgraph.model import Kind, Provenance

AnyPath = str | os.PathLike[str]
ExportFormat = Literal["json", "html", "svg", "graphml", "neo4j", "canvas"]

# Maps the values of Graphify's context filter to our relations.
CONTEXTS = {
    "call": "calls",
    "import": "imports",
    "imports_from": "imports",
    "reference": "references",
}


class ModelOptions(TypedDict, total=False):
    """Not saved in the vault. An option that is None comes from the user's own settings."""

    backend: str | None
    model: str | None
    max_cost: float | None
    max_concurrency: int | None
    api_timeout: float | None
    token_budget: int | None


def several(values: Iterable[str]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(values)


def one_of(value: str, choices: Collection[str], what: str) -> str:
    if value not in choices:
        raise VaultgraphError(f'"{value}" is no {what}. Use {", ".join(map(repr, choices))}.')
    return value


def known_kinds(kinds: Iterable[str]) -> tuple[str, ...]:
    return tuple(one_of(kind, get_args(Kind), "kind") for kind in several(kinds))


def link_filter(relations: Iterable[str], provenances: Iterable[str]) -> LinkFilter:
    tags = [tag.value for tag in Provenance]
    wanted = [one_of(name.upper(), tags, "provenance") for name in several(provenances)]
    return LinkFilter(several(relations), wanted)


def day(given: date | str) -> str:
    """Return the date in ISO form. A year or a month stands for its first day."""
    text = given.isoformat()[:10] if isinstance(given, date) else str(given)
    padded = text + "-01" * (2 - text.count("-")) if re.fullmatch(r"[\d-]+", text) else text
    try:
        return text and date.fromisoformat(padded).isoformat()
    except ValueError:
        raise VaultgraphError(
            f'"{text}" is no date. Write it as 2024, 2024-03 or 2024-03-31.'
        ) from None
