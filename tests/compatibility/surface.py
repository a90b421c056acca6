"""The public surface of the installed vaultgraph, as facts that a later release has to keep.

Each part maps a thing, such as an argument or a flag, to facts about it. The facts are worded so
that an addition only adds facts. The exception is "requires X", which may go but never come.
"""

import asyncio
import dataclasses
import enum
import inspect
import json
import os
import subprocess
import sys
import tomllib
import typing
from contextlib import chdir, suppress

import click
import pytest
import vaultgraph
from click.testing import CliRunner
from mcp import Client, StdioServerParameters
from model_server import Asked, careful, serving
from vaultgraph.cli import cli
from vaults import Site

NUMBERS = (0, 0.5, 1, 6, 100, 200, 1_000_000)
# What the command line takes but does not list. A release that adds such a word adds it here.
UNLISTED_COMMANDS = ("extract",)
UNLISTED_CHOICES = {
    "--kind": "paper image tweet document media concept person reference file class function "
    "package note topic",
    "--provenance": "EXTRACTED INFERRED AMBIGUOUS extracted EXTRACTED,INFERRED",
    "--platform": "claude codex gemini opencode cursor claude,codex",
    "--since": "2024 2024-03 2024-03-12",
}
USER_SETTINGS = {
    "backend": "openai",
    "model": "small",
    "max_cost": 5,
    "max_concurrency": 2,
    "api_timeout": 60,
    "token_budget": 900,
    "max_output_tokens": 700,
    "input_price": 0.5,
    "output_price": 2,
}
FILES = {
    "tides.md": "# Tides\n\nThe moon causes the *tidal bulge*. See [[gauges]] and [[log]].\n",
    "gauges.md": "# Gauges\n\nA float follows the *tidal bulge*. See [[floats]].\n",
    "floats.md": "---\nauthor: Sample Gauge Team\nyear: 2024\n---\n# Floats\n\nBack to [[tides]].",
    "a/log.md": "Calm water.",
    "b/log.md": "Rough water.",
}


def breaks(released, now):
    """What a user of the release would find gone or changed."""
    found = []
    for thing, facts in released.items():
        if thing not in now:
            found.append(f"{thing}: gone")
            continue
        lost = [it for it in facts if it not in now[thing] and not it.startswith("requires ")]
        asked = [it for it in now[thing] if it not in facts and it.startswith("requires ")]
        found += [f"{thing}: no longer true: {it}" for it in lost]
        found += [f"{thing}: newly {it}" for it in asked]
    return found


def describe(folder):
    """Every part, with an empty `folder` to work in."""
    site = Site(folder)
    site.build(FILES)
    return {
        "python": _python(site),
        "commands": dict(_commands(cli, "vaultgraph")),
        "settings": _settings(site),
        "mcp": _mcp(site),
        "json": _json(site),
    }


def invoke(*arguments, input=None):
    """Run a command in this process, which is far quicker than starting one."""
    return CliRunner().invoke(cli, list(map(str, arguments)), input, standalone_mode=False)


def talk(folder, arguments, conversation):
    """Start the program as an MCP server, and await `conversation` with the SDK's client."""
    server = StdioServerParameters(
        command=sys.executable,
        args=["-P", "-m", "vaultgraph", *map(str, arguments)],
        cwd=folder,
        env=dict(os.environ),
    )

    async def connected():
        async with Client(server) as client:
            return await conversation(client)

    return asyncio.run(connected())


def _python(site):
    things = {"vaultgraph": [f"has {name}" for name in dir(vaultgraph)]}
    for name in vaultgraph.__all__:
        it = getattr(vaultgraph, name)
        things |= _class(name, it) if inspect.isclass(it) else _call(name, it)
    things |= _call("Vault()", vaultgraph.Vault)
    things["a Vault"] = _attributes(site.vault)
    with pytest.raises(vaultgraph.AmbiguousName) as raised:
        site.vault.node("log")
    things["an AmbiguousName"] = _attributes(raised.value)
    things["an AmbiguousName"].append(f"a candidate has {len(raised.value.candidates[0])} parts")
    return things


def _attributes(instance):
    names = (name for name in dir(instance) if not hasattr(type(instance), name))
    return [f"has {name}" for name in names if name[0] != "_"]


def _class(name, cls):
    public = {getattr(vaultgraph, it) for it in vaultgraph.__all__}
    bases = [it for it in cls.__mro__[1:-1] if it in public or not _is_ours(it)]
    things = {name: (facts := [f"derives from {it.__name__}" for it in bases])}
    if dataclasses.is_dataclass(cls):
        facts += ["frozen"] * cls.__dataclass_params__.frozen
        facts += [f"field {it.name}" for it in dataclasses.fields(cls)]
    if issubclass(cls, enum.Enum):
        facts += [f"member {it.name} = {it.value!r}" for it in cls]
    members = {key for base in filter(_is_ours, cls.__mro__) for key in vars(base)}
    for key in sorted(key for key in members if key[0] != "_"):
        member = inspect.getattr_static(cls, key)
        if isinstance(member, property):
            facts.append(f"property {key}")
        elif inspect.isroutine(member):
            things |= _call(f"{name}.{key}", getattr(cls, key))
    return things


def _is_ours(cls):
    return cls.__module__.startswith("vaultgraph")


def _call(name, function):
    things = {name: []}
    parameters = [it for it in inspect.signature(function).parameters.values() if it.name != "self"]
    for position, it in enumerate(parameters):
        if it.kind is it.VAR_KEYWORD:
            # Only this annotation: the others may name what is imported for type checkers alone.
            unpack = it.annotation
            if isinstance(unpack, str):
                unpack = eval(unpack, inspect.unwrap(function).__globals__)
            (keys,) = typing.get_args(unpack)
            things |= {f"{name}({key})": ["by name"] for key in keys.__annotations__}
            things[name] += [f"requires {key}" for key in sorted(keys.__required_keys__)]
        elif it.kind is it.VAR_POSITIONAL:
            things[name].append(f"takes any number from position {position}")
        else:
            facts = ["by name"] * (it.kind is not it.POSITIONAL_ONLY)
            facts += [f"at position {position}"] * (it.kind is not it.KEYWORD_ONLY)
            if it.default is it.empty:
                things[name].append(f"requires {it.name}")
            elif not callable(it.default):
                facts.append(f"default {it.default!r}")
            things[f"{name}({it.name})"] = facts
    return things


def _commands(command, name, parent=None):
    context = click.Context(command, parent, **command.context_settings)
    arguments = [it for it in command.params if isinstance(it, click.Argument)]
    options = [it for it in command.params if isinstance(it, click.Option)]
    required = [f"argument {n}" for n, it in enumerate(arguments, 1) if it.required]
    required += [it.opts[0] for it in options if it.required]
    helps = [f"explains itself with {flag}" for flag in sorted(context.help_option_names)]
    yield name, [f"requires {it}" for it in required] + helps
    for number, it in enumerate(arguments, 1):
        yield f"{name} argument {number}", ["repeats"] * (it.nargs < 0) + _values(it, context)
    for it in options:
        facts = ["a switch" if it.is_flag else "takes a value", *["repeats"] * it.multiple]
        facts += [f"reads ${it.envvar}"] * bool(it.envvar) + _values(it, context)
        for same, opposite in ((it.opts, it.secondary_opts), (it.secondary_opts, it.opts)):
            for flag in same:
                others = [f"same as {other}" for other in sorted(same) if other != flag]
                others += [f"opposite of {other}" for other in opposite]
                yield f"{name} {flag}", facts + others
    if isinstance(command, click.Group):
        for word in (*command.list_commands(context), *(() if parent else UNLISTED_COMMANDS)):
            if below := command.get_command(context, word):
                yield from _commands(below, f"{name} {word}", context)


def _values(parameter, context):
    facts, tried = [], UNLISTED_CHOICES.get(parameter.opts[0], "").split()
    if isinstance(parameter.default, str | int | float) and parameter.default:
        facts.append(f"default {parameter.default}")
    if isinstance(parameter.type, click.Choice):
        tried += [*parameter.type.choices, parameter.type.choices[0].upper()]
    elif isinstance(parameter.type, click.types.IntParamType | click.types.FloatParamType):
        tried += map(str, NUMBERS)
    for value in tried:
        with suppress(click.BadParameter):
            parameter.process_value(context, (value,) if parameter.multiple else value)
            facts.append(f"takes {value}")
    return facts


def _settings(site):
    table = tomllib.loads((site.root / "vaultgraph.toml").read_text("utf-8"))
    del table["format"]
    things = {f"vaultgraph.toml {key}": [f"default {it!r}"] for key, it in leaves(table)}
    file = site.folder / "config/vaultgraph/config.toml"
    file.parent.mkdir(parents=True)

    def is_accepted(settings):
        file.write_text(user_config(settings))
        return not invoke("update", "--dry-run", "--vault", site.root).exception

    with serving() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(site.folder / "config"))
        sound = USER_SETTINGS | {"base_url": f"{server.url}/v1"}
        for key in sound if is_accepted(sound) else ():
            # A key that is passed over would take a wrong value too.
            if not is_accepted(sound | {key: []}):
                things[f"config.toml model.{key}"] = ["is read"]
    return things


def user_config(settings):
    return "[model]\n" + "".join(f"{key} = {json.dumps(it)}\n" for key, it in settings.items())


def leaves(value, path=""):
    """Each plain value inside a JSON or TOML value, with the keys that lead to it."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}".removeprefix("."))
    elif isinstance(value, list) and value:
        for item in value:
            yield from leaves(item, f"{path}[]")
    else:
        yield path, value


def _mcp(site):
    things = {}
    for tool in talk(site.folder, ["mcp"], lambda client: client.list_tools()).tools:
        schema = tool.input_schema
        things[tool.name] = [f"requires {name}" for name in schema.get("required", ())]
        things[tool.name] += ["only reads"] * bool(tool.annotations.read_only_hint)
        for name, it in schema["properties"].items():
            facts = [f"takes {value}" for value in _allowed(it, schema)]
            facts += [f"default {it['default']!r}"] if "default" in it else []
            things[f"{tool.name}({name})"] = facts
    return things


def _allowed(schema, whole):
    if "$ref" in schema:
        return _allowed(whole["$defs"][schema["$ref"].rpartition("/")[2]], whole)
    if "anyOf" in schema:
        return [value for it in schema["anyOf"] for value in _allowed(it, whole)]
    if "enum" in schema:
        return list(map(repr, schema["enum"]))
    if schema["type"] == "array":
        return [f"[{value}]" for value in _allowed(schema["items"], whole)]
    if schema["type"] not in ("integer", "number"):
        return [schema["type"]]
    low, high = schema.get("minimum", 0), schema.get("maximum", NUMBERS[-1])
    return [
        it
        for it in NUMBERS
        if low <= it <= high
        and it > schema.get("exclusiveMinimum", -1)
        and (schema["type"] == "number" or isinstance(it, int))
    ]


def _json(site):
    shapes = {}

    def note(name, value):
        facts = shapes.setdefault(name, set())
        for path, it in leaves(value):
            # What is under these keys is data, and no part of the shape.
            for table in ("kinds", "schema"):
                if f"{table}." in path:
                    path, it = path.partition(f"{table}.")[0] + table, {}
            # A value that is null or empty here may be filled in later.
            ends = (at for at, letter in enumerate(f"{path}.") if at and letter in ".[")
            facts.update(path[:at] for at in ends if path[at - 1] != "]")
            if it not in (None, []):
                kind = "number" if type(it) in (int, float) else type(it).__name__
                facts.add(f"{path} is {kind}")
        return value

    def printed(command, *arguments, input=None):
        done = invoke(*command.split(), *arguments, "--json", input=input)
        assert not done.exception, f"{command}: {done.exception!r}"
        return note(command, json.loads(done.stdout))

    with chdir(site.folder), serving():
        note("graph.json", json.loads((site.root / "graph.json").read_bytes()))
        printed("query", "moon bulge")
        printed("query", "How is Tides related to Floats?")
        printed("path", "Tides", "Floats")
        printed("explain", "Floats")
        printed("affected", "Floats")
        printed("god-nodes")
        printed("cluster-only")
        printed("export", "json")
        (site.folder / "questions.json").write_text('[{"q": "moon", "answer": "bulge"}]')
        printed("benchmark", "questions.json")
        key = printed("review")["items"][0]["key"]
        printed("review accept", key)
        printed("review --settled")
        printed("review undo")
        printed("review reject", key)
        printed("ask", "moon", "--backend", "anthropic", "--save")
        printed("update --dry-run", "--backend", "anthropic")

        site.put({"broken.pdf": "%PDF-1.4 and no more"})
        printed("build", "raw", "--backend", "agent")
        printed("add", "-", "--backend", "agent", input="Silt fills the well.")
        invoke("work", "skip", printed("work next")["task"]["id"])
        while task := printed("work next")["task"]:
            printed("work submit", task["id"], input="{}")
            reply = careful(Asked(task["schema"], task["text"]))
            assert printed("work submit", task["id"], input=json.dumps(reply))["accepted"]
        site.edit("Gauges", "---\n", "---\nbroken: a: b\n")
        printed("status")
        printed("check")
        printed("update", "--backend", "anthropic", "--max-cost", "0")

        subprocess.run(["git", "init", "--quiet"], check=True)
        invoke("hook", "install")
        printed("hook status")
    return {name: sorted(facts) for name, facts in shapes.items()}
