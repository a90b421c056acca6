"""Defines the options that choose a model, and prints the model pass's report and estimate."""

from pathlib import Path

import click

from vaultgraph.cli.options import combined
from vaultgraph.cli.output import say, warn
from vaultgraph.results.build import ModelReport
from vaultgraph.results.deep import Estimate
from vaultgraph.text.normalize import counted

NO_MODEL = (
    "Deep mode ran offline. For a model to read the sources too, "
    "add --backend anthropic, openai, ollama or agent."
)
_MOST_LISTED = 15

backend_options = combined(
    click.option(
        "--backend",
        type=click.Choice(["anthropic", "claude", "openai", "ollama", "agent", "none"]),
        metavar="NAME",
        help="anthropic, openai, ollama, agent or none. Default: $VAULTGRAPH_BACKEND, "
        "your config file, or none.",
    ),
    click.option("--model", metavar="NAME", help="The backend's model."),
    click.option(
        "--max-cost",
        type=click.FloatRange(min=0),
        metavar="DOLLARS",
        help="Send no request that could take the cost past this.",
    ),
    click.option(
        "--api-timeout",
        type=click.FloatRange(min=0, min_open=True),
        metavar="SECONDS",
        help="How long to wait for a reply. Default: 600.",
    ),
)
build_options = combined(
    backend_options,
    click.option(
        "--max-concurrency", type=click.IntRange(1), metavar="N", help="Requests at a time."
    ),
    click.option(
        "--token-budget", type=click.IntRange(200), metavar="N", help="Source tokens a request."
    ),
    click.option("--dry-run", is_flag=True, help="List what a model would get, and its cost."),
)


def dollars(cost: float) -> str:
    return "less than $0.01" if 0 < cost < 0.01 else f"about ${cost:,.2f}"


def warn_of(report: ModelReport) -> None:
    tried = [it for it in report.pending if it.cause not in ("not sent", report.stopped)]
    for it in tried[:_MOST_LISTED]:
        warn(f"Unfinished: {it.about}: {it.cause}")
    if tried[_MOST_LISTED:]:
        warn(f"Unfinished: {len(tried) - _MOST_LISTED:,} more, which --json lists")
    if report.stopped:
        warn(f"{'Error' if report.failed else 'Warning'}: the model pass stopped: {report.stopped}")


def print_report(report: ModelReport, vault: Path) -> None:
    if report.tasks:
        tasks = counted(report.tasks, "task")
        say(f'Model: {tasks} for an agent. Start with `vaultgraph work next --vault "{vault}"`.')
        return
    parts = []
    if report.requests:
        used = f"{report.input_tokens:,} tokens in, {report.output_tokens:,} out"
        parts += [f"{counted(report.requests, 'request')} to {report.model}", used]
        parts += [dollars(report.cost)] if report.cost else []
        parts += [f"{report.quotes_found:,} of {counted(report.quotes, 'quote')} found"]
    if report.pending:
        parts += [f"{len(report.pending):,} left for the next run"]
    say(f"Model: {', '.join(parts) or 'nothing new to read'}.")


def print_estimate(estimate: Estimate) -> None:
    for it in estimate.requests:
        say(f"{it.kind:<10}{it.input_tokens:>8,}  {it.about}")
    if estimate.requests:
        sent = sum(it.input_tokens for it in estimate.requests)
        back = sum(it.output_tokens for it in estimate.requests)
        to = " at ".join([estimate.model] * (estimate.backend != "agent") + [estimate.address])
        say(f"\n{counted(len(estimate.requests), 'request')} would go to {to}.")
        cost = f"and {estimate.model} has no known price" if estimate.cost is None else ""
        cost = dollars(estimate.cost) if estimate.cost else cost or "with no API bill"
        say(f"Roughly {sent:,} tokens in and {back:,} out, {cost}.")
    else:
        say("Nothing would be sent.")
    for remark in estimate.remarks:
        say(remark)
