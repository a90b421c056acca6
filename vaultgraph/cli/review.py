"""Defines the `review` command, which lists doubtful links and accepts or rejects them."""

from typing import Literal

import click

from vaultgraph.api.vault import Vault
from vaultgraph.cli.options import json_option, with_vault
from vaultgraph.cli.output import bold, print_json, print_quote, receipt, say
from vaultgraph.errors import NotFound
from vaultgraph.results.status import ReviewItem
from vaultgraph.text.normalize import clean

_VERDICTS: dict[str, Literal["confirmed", "rejected", ""]] = {
    "accept": "confirmed",
    "reject": "rejected",
    "undo": "",
}


@click.command()
@click.argument("action", type=click.Choice(list(_VERDICTS)), required=False)
@click.argument("names", metavar="[KEY... | SOURCE [RELATION] TARGET]", nargs=-1)
@click.option("--relation", default="", help="Which link, where two notes have several.")
@click.option("--settled", is_flag=True, help="List the links that you accepted or rejected.")
@json_option
@with_vault
def review(
    vault: Vault,
    action: str | None,
    names: tuple[str, ...],
    relation: str,
    settled: bool,
    as_json: bool,
) -> None:
    """List doubtful links, and accept or reject them.

    Name a link by its key in the list, or by the notes at its ends. `undo` alone takes back the
    last decision.
    """
    if action is None:
        _print_items(vault.review(settled=settled), settled, as_json)
        return
    items = _named_items(vault, names, relation) if names else _last_settled(vault, action)
    for item in items:
        vault.settle(item, _VERDICTS[action])
        if not as_json:
            say(f"{(_VERDICTS[action] or 'restored').capitalize()}: {_sentence(item)}")
    if (vault.export("json").parent / "graph.html").exists():
        vault.export("html")
    if as_json:
        print_json({"verdict": _VERDICTS[action], "links": [item.link for item in items]})


def _print_items(items: tuple[ReviewItem, ...], settled: bool, as_json: bool) -> None:
    if as_json:
        print_json({"items": items})
        return
    for item in items:
        click.echo(f"{bold(item.key)}  {clean(_sentence(item))}")
        click.echo(f"          {item.verdict + ' · ' if settled else ''}{receipt(item.link)}")
        print_quote(item.link, "          ")
    if not items:
        say("You have settled no link." if settled else "No link is in doubt.")
    else:
        say(f"\nNext: vaultgraph review {'undo' if settled else 'accept|reject'} KEY")


def _named_items(vault: Vault, names: tuple[str, ...], relation: str) -> list[ReviewItem]:
    keyed = {item.key: item for item in (*vault.review(), *vault.review(settled=True))}
    if all(name in keyed for name in names):
        return [keyed[name] for name in names]
    if len(names) not in (2, 3):
        unknown = next(name for name in names if name not in keyed)
        raise NotFound(f'no link has the key "{unknown}". `vaultgraph review` lists them.')
    return [vault.find_link(names[0], names[-1], names[1] if len(names) == 3 else relation)]


def _last_settled(vault: Vault, action: str) -> list[ReviewItem]:
    if action != "undo":
        raise click.UsageError(f"Name the link to {action}: its key, or the notes at its ends.")
    item = vault.last_settled()
    if item is None:
        raise NotFound(
            "no decision is left to undo. `vaultgraph review --settled` lists older ones."
        )
    return [item]


def _sentence(item: ReviewItem) -> str:
    return f"{item.source.label} --{item.link.relation}--> {item.target.label}"
