"""What is public has to keep working, so nothing becomes public without being written down."""

import dataclasses
import inspect
import json
import re
from datetime import date
from pathlib import Path

import click
import pytest

import vaultgraph
from vaultgraph import Vault, VaultgraphError
from vaultgraph.cli import COMMANDS, cli

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")


def spelled(name, function):
    signature = inspect.signature(function)
    bare = [
        it.replace(default=it.empty, annotation=it.empty)
        for it in signature.parameters.values()
        if it.name != "self"
    ]
    return f"{name}{inspect.Signature(bare)}"


def test_the_manual_lists_exactly_the_public_calls():
    calls = {f".{name}": it for name, it in inspect.getmembers(Vault) if name[0] != "_"}
    calls |= {"build": vaultgraph.build, "Vault": Vault}
    listed = re.findall(r"^\| `([\w.]+\(.*?\))`", PAGE, re.MULTILINE)
    assert sorted(listed) == sorted(spelled(name, it) for name, it in calls.items())
    assert [name for name, it in calls.items() if not it.__doc__] == []


def test_the_manual_lists_exactly_the_public_types():
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*) \|$", PAGE, re.MULTILINE))
    assert {*rows, "build", "Vault", "Provenance"} == set(vaultgraph.__all__)
    for name in rows:
        if dataclasses.is_dataclass(it := getattr(vaultgraph, name)):
            assert re.findall(r"`([a-z_]+)`", rows[name]) == list(it.__dataclass_fields__)
    assert dir(vaultgraph) == sorted([*vaultgraph.__all__, "__version__"])


def test_every_command_takes_a_vault_and_explains_its_flags():
    commands = [cli.get_command(None, name) for name in COMMANDS]
    for command in commands:
        if isinstance(command, click.Group):
            commands += (it for it in command.commands.values() if not it.hidden)
            continue
        options = [it for it in command.params if isinstance(it, click.Option)]
        assert command.help and any("--vault" in it.opts for it in options), command
        assert all(it.help or it.hidden for it in options), command


def test_a_wrong_argument_is_an_error_and_harms_nothing(site):
    with pytest.raises(VaultgraphError, match="mode"):
        site.build({"a.md": "# Tides\n\nThe sea rises."}, mode="thorough")
    assert not site.root.exists()
    assert site.build().vault == site.root
    vault = site.vault
    for call, message in [
        (lambda: site.build(viz="no"), "viz"),
        (lambda: vault.query("sea", kinds="papers"), "no kind"),
        (lambda: vault.query("sea", since="March"), "no date"),
        (lambda: vault.affected("Tides", provenances="sure"), "no provenance"),
        (lambda: vault.add(site.raw / "a.md", backend="oracle"), "no backend"),
    ]:
        with pytest.raises(VaultgraphError, match=message):
            call()
    assert vault.query("sea", since=date(2001, 2, 3), kinds="document").passages
    assert json.loads(site.run("update", "--json").stdout)["vault"] == str(site.root)
