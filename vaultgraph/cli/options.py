"""Defines the options that several commands share."""

import functools
from collections.abc import Callable, Collection
from typing import Any

import click

from vaultgraph.agents.locate_vault import vault_named
from vaultgraph.api.vault import Vault
from vaultgraph.cli.output import warn
from vaultgraph.model import RELATIONS, Provenance

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def combined(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


vault_option = click.option(
    "--vault",
    "--out",
    metavar="DIR",
    help="The vault. Default: $VAULTGRAPH_VAULT, the vault around this folder, or ./vault.",
)
_graph_option = click.option("--graph", metavar="FILE", help="Use the vault that holds this file.")
vault_options = combined(vault_option, _graph_option)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def with_vault(command: Command) -> Command:
    """Pass the opened vault to a command as `vault`."""

    @vault_options
    @functools.wraps(command)
    def opened(vault: str | None, graph: str | None, **options: Any) -> Any:
        found = Vault(vault_named(vault, graph))
        _warn_of_unknown(found, options.get("relations", ()))
        return command(vault=found, **options)

    return opened


def _warn_of_unknown(vault: Vault, relations: Collection[str]) -> None:
    """Warn of relations that no link has. They are not refused, as users can add their own."""
    if others := [name for name in relations if name not in RELATIONS]:
        present = vault.relations()
        if unknown := [name for name in others if name not in present]:
            warn(
                f"Warning: no link has the relation {' or '.join(unknown)}. "
                f"This vault has: {', '.join(sorted(present)) or 'none'}"
            )


def list_option(flag: str, name: str, help: str, choices: Collection[str] = ()) -> Decorator:
    """An option that may be repeated, or given several values with commas."""

    def split(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> list[str]:
        values = [part.strip() for value in given for part in value.split(",") if part.strip()]
        choice = click.Choice(list(choices), case_sensitive=False)
        return [choice.convert(value, param, ctx) for value in values] if choices else values

    metavar = f"{flag[2].upper()},..."
    return click.option(flag, name, multiple=True, callback=split, metavar=metavar, help=help)


_relation_option = list_option("--relation", "relations", "Only links of these relations.")
_provenance_option = list_option(
    "--provenance",
    "provenances",
    "Only links that are EXTRACTED, INFERRED or AMBIGUOUS.",
    [provenance.value for provenance in Provenance],
)
link_filters = combined(_relation_option, _provenance_option)
