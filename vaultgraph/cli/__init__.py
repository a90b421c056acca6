"""Runs the command line, importing a command's module only when that command is used."""

import copy
import gc
import io
import os
import re
import sys
from importlib import import_module
from typing import Any

import click

from vaultgraph import __version__
from vaultgraph.errors import AmbiguousName, NotFound, VaultgraphError
from vaultgraph.text.normalize import clean

# Each command, with the module of this package that holds it.
COMMANDS = {
    "build": "build",
    "update": "build",
    "query": "query",
    "path": "graph",
    "explain": "graph",
    "affected": "graph",
    "god-nodes": "graph",
    "tui": "tui",
    "ask": "ask",
    "add": "add",
    "status": "status",
    "check": "status",
    "review": "review",
    "export": "export",
    "cluster-only": "graph",
    "benchmark": "benchmark",
    "work": "work",
    "install": "install",
    "uninstall": "install",
    "hook": "hook",
    "mcp": "mcp",
}
_ALIASES = {"extract": "build"}
# After one of these commands, the guard stays quiet for a while.
_QUERY_COMMANDS = ("query", "path", "explain", "affected", "ask")
_MOST_CANDIDATES = 40


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (*COMMANDS, *_ALIASES):
            return None
        command = _command(cmd_name)
        return _with_query_recorded(command) if cmd_name in _QUERY_COMMANDS else command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = (*COMMANDS, *_ALIASES)
        if args[:1] == ["--vault"] and args[2:] and args[2] in known:
            args = [*args[2:], *args[:2]]
        if args and args[0] not in (*known, "-h", "--help", "--version"):
            if re.fullmatch(r"\w[\w-]*", args[0]) and not os.path.exists(args[0]):
                from difflib import get_close_matches

                if close := get_close_matches(args[0], COMMANDS, 1, 0.7):
                    ctx.fail(f"'{args[0]}' is no command or folder. Did you mean '{close[0]}'?")
                raise VaultgraphError(
                    f"the folder {args[0]} does not exist, and no command has that name. "
                    "`vaultgraph --help` lists them."
                )
            args = ["build", *args]
        if "--mcp" in args and args[0] in ("build", "extract", "update"):
            from vaultgraph.cli.mcp import build_and_serve

            args.remove("--mcp")
            build_and_serve(ctx, _command(args[0]), args[1:])
            ctx.exit()
        return super().parse_args(ctx, args)


def _command(spelling: str) -> click.Command:
    name = _ALIASES.get(spelling, spelling)
    module = import_module(f"vaultgraph.cli.{COMMANDS[name]}")
    command: click.Command = getattr(module, name.replace("-", "_"))
    return command


def _with_query_recorded(command: click.Command) -> click.Command:
    def ask(**options: Any) -> Any:
        from vaultgraph.agents.last_query import record_query
        from vaultgraph.agents.locate_vault import vault_named

        try:
            return click.get_current_context().invoke(command, **options)
        finally:  # a query counts even if it found nothing
            record_query(vault_named(options.get("vault"), options.get("graph")))

    recording = copy.copy(command)
    recording.callback = ask
    return recording


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="vaultgraph", message="%(prog)s %(version)s")
def cli() -> None:
    """Turn a folder of papers, screenshots, tweets and code into an Obsidian vault.

    \b
      vaultgraph ./raw                 build or update ./vault
      vaultgraph query "a question"    get the passages that answer it
      vaultgraph ./raw --mcp           build, then serve the vault to an agent
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would be in a code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    if sys.argv[1:3] == ["hook", "guard"] and {"-h", "--help"}.isdisjoint(sys.argv):
        from vaultgraph.agents.guard import run_guard

        run_guard(sys.argv[3:])
        sys.exit(0)
    # Imports and results create many objects but few cycles, so collect garbage less often.
    gc.set_threshold(50_000)
    code = _run()
    gc.freeze()
    sys.exit(code)


def _run() -> int:
    try:
        return int(cli.main(prog_name="vaultgraph", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return _fail("Stopped. Every note is whole, and the next run finishes the job.", 130)
    except AmbiguousName as error:
        lines = [f"  {name}    {about}" for name, about in error.candidates[:_MOST_CANDIDATES]]
        return _fail("\n".join([f"{error}. Pick one:", *lines]), 3)
    except NotFound as error:
        return _fail(f"Nothing found: {error}", 4)
    except (VaultgraphError, OSError) as error:
        return _fail(f"Error: {error}", 1)
    except Exception as error:
        if os.environ.get("VAULTGRAPH_DEBUG"):
            raise
        return _fail(
            f"Error: a fault in vaultgraph ({type(error).__name__}: {error}). "
            "Set VAULTGRAPH_DEBUG=1 to see where.",
            1,
        )


def _fail(message: str, code: int) -> int:
    click.echo(clean(message), err=True)
    return code
