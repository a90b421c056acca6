"""Defines the `work` commands, through which a coding agent does the model's tasks."""

import json
from typing import Any, BinaryIO

import click

from vaultgraph.api.agent_tasks import LEASE, AgentTasks
from vaultgraph.api.vault import Vault
from vaultgraph.cli.options import json_option, with_vault
from vaultgraph.cli.output import print_json, say
from vaultgraph.results.deep import Handout, WorkTask
from vaultgraph.text.normalize import counted


@click.group()
def work() -> None:
    """Do the model's reading as a coding agent, with no API key."""


@work.command("next")
@click.option(
    "--lease",
    type=click.FloatRange(min=0),
    default=LEASE,
    metavar="SECONDS",
    help="Take over a task that another agent has held for this long. Default: 600.",
)
@json_option
@with_vault
def next_(vault: Vault, lease: float, as_json: bool) -> None:
    """Take a task. When all are answered, write the replies into the notes."""
    handout = AgentTasks(vault.root).next_task(lease=lease)
    if as_json:
        print_json(handout)
    elif handout.task:
        _print_task(handout.task, handout.remaining, vault)
    else:
        _print_idle(handout)


def _print_task(task: WorkTask, remaining: int, vault: Vault) -> None:
    say(f"TASK {task.id} ({task.kind}, {remaining:,} open): {task.about}\n\n{task.instructions}")
    for path in task.pictures:
        say(f"Look at this picture: {path}")
    say(f"{task.text}\n\nThe reply's schema: {json.dumps(task.schema, separators=(',', ':'))}")
    say(f'\nSend it on stdin to: vaultgraph work submit {task.id} --vault "{vault.root}"')


def _print_idle(handout: Handout) -> None:
    if handout.state == "done":
        say("DONE: nothing is left to read, and the vault is up to date.")
        for it in handout.pending:
            say(f"Unfinished: {it.about}: {it.cause}")
        if handout.pending:
            say("To try those again, run `vaultgraph update --backend agent`.")
    elif handout.remaining:
        held = counted(handout.remaining, "task")
        say(f"WAIT: other agents hold the last {held}. If none is at work, add --lease 0.")
    else:
        say("WAIT: a build is writing to the vault. Ask again in a moment.")


@work.command()
@click.argument("task")
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--final", is_flag=True, help="Keep claims whose quotes are missing, as doubtful.")
@click.option("--model", default="agent", metavar="NAME", help="Who replied, for the record.")
@json_option
@with_vault
def submit(vault: Vault, task: str, file: BinaryIO, as_json: bool, **options: Any) -> int:
    """Check the JSON reply to a task, from FILE or stdin, and say what to fix."""
    from vaultgraph.extract.decoding import decode

    data = file.read()
    result = AgentTasks(vault.root).submit(task, decode(data) if data else "", **options)
    if as_json:
        print_json(result)
        return int(not result.accepted)
    found = f"{result.quotes_found} of {counted(result.quotes, 'quote')} found"
    if result.accepted:
        left = f"{counted(result.remaining, 'task')} open in this pass"
        parts = [found] * bool(result.quotes) + [left]
        say(f"ACCEPTED: {', '.join(parts)}. Run `work next`.")
    else:
        mend = f"{found}. Mend or drop the claims below" if result.quotes else "Mend the reply"
        say(f"FIX: {mend}, and submit all of it again.")
    for problem in result.problems:
        say(f"- {problem}")
    return int(not result.accepted)


@work.command()
@click.argument("task")
@with_vault
def skip(vault: Vault, task: str) -> None:
    """Give up a task that you cannot do. The next build with a model offers it again."""
    AgentTasks(vault.root).skip_task(task)
    say("SKIPPED. Run `work next`.")
