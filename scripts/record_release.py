"""Record what a release promises, for the tests in `tests/compatibility/`.

Run it with a Python that has the release and the `dev` extra installed. It adds `release_VERSION/`,
with the public surface and what the installers write, and `format_NUMBER/`, with two vaults that
have been lived in. A folder that exists is left alone: it is the record of an earlier promise.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from contextlib import chdir, suppress
from pathlib import Path
from unittest import mock

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT / "tests"))

from compatibility import surface  # noqa: E402
from compatibility.stored import ELSEWHERE, HERE, keep, write_json  # noqa: E402
from model_server import careful, sentences, serving  # noqa: E402
from vaults import Site  # noqa: E402

import vaultgraph  # noqa: E402

SAMPLES = {
    "papers/harmonic.pdf": "Downloads/download (3).pdf",
    "papers/nodal.pdf": "papers/nodal-v2.pdf",
    "papers/surge.pdf": "Downloads/fulltext.pdf",
    "papers/surge copy.pdf": "Downloads/fulltext.pdf",
    "twelfths.png": "screenshots/IMG_0042.png",
    "code/tidekit/constituents.py": "code/tidekit/constituents.py",
    "code/tidekit/nodal.py": "code/tidekit/nodal.py",
    "twitter/data/account.js": "twitter-archive/data/account.js",
    "twitter/data/tweets.js": "twitter-archive/data/tweets.js",
}
HARMONIC = "Least-Squares Harmonic Analysis of Short Tide Gauge Records"
NODAL = "Correcting Tide Predictions for the Lunar Nodal Cycle"
SURGE = "Separating Storm Surge from the Astronomical Tide"
BOOK = "Tides, Surges and Mean Sea-Level"
DISPUTE = "We find that *biofouling* never harms a radar."
NOTES = {
    "notes/log.md": "# Gauge log\n\nThe *stilling well* calms *wave noise*. In summer *biofouling* "
    "slows the float.\n\nRun `nodal_correction` first, then the [[checklist]]. See [[radar]].\n",
    "notes/radar.md": f"# Radar gauge\n\n{DISPUTE} It has no *marine growth* to scrape.\n\n"
    "It suffers from *sea spray* and *clock drift*. Go through the [[checklist]].\n",
    "notes/paint.md": "# Paint\n\nCopper keeps *barnacles* away, and other *hull foulers*.\n\n"
    "One coat lasts a year. See [[log]], [[radar]] and the [[checklist]].\n",
    "notes/plan.md": "# Old plan\n\nMove the gauge to the north pier.\n",
    "notes/boat/checklist.md": "# Boat checks\n\nFuel, oars and a lamp.\n",
    "notes/pier/checklist.md": "# Pier checks\n\nLadder, lock and battery.\n",
    "notes/draft.md": "# Ignored draft\n",
    "notes/scratch.md": "# Excluded scratch\n",
    ".vaultgraphignore": "draft.md\n",
    "broken.pdf": "%PDF-1.4 and no more\n",
}
# It uses every value that the manual gives a note's template.
TEMPLATE = """{% include "default" %}

Shelf card: {{ kind }}, {{ title }}, {{ authors | length }}, {{ properties.get("year") }}, \
{{ addresses | length }}, {{ summary | length > 0 }}, {{ attachment }}, {{ original | length }}, \
{{ place | length }}, {{ warnings | length }}, \
{{ backlinks | selectattr("relation", "eq", "cites") | list | length }}
"""
NESTED_SETTINGS = """# My own comment.
format = {format}
nested = true

[build]
mode = "quick"
code_only = false
ocr = false
exclude = ["*.log"]
cluster = false
viz = false
svg = true
graphml = true
neo4j = true

[notes]
file_links = false

[search]
semantic = false
model = "models/small"

[tweets]
likes = false
retweets = false
since = "2020"

[limits]
file_megabytes = 50
media_megabytes = 2000
pages = 500
megapixels = 12
unpacked_megabytes = 50
nesting = 100
seconds = 200
slow_seconds = 1000

[[sources]]
name = "raw"
path = "../raw"
"""


class Lived(Site):
    """A vault that keeps a list of what a person does in it."""

    def __init__(self, folder, raw="raw", home="vault"):
        self.folder, self.root = folder, folder / "vault"
        self.raw, self.home = folder / raw, folder / home
        self.typed, self.own, self.corrected, self.gone = [], [], [], []

    def type(self, name, old, new, text=None, *, in_block=False):
        """Replace `old` by `new` in a note. `text` is the part that has to last."""
        self.edit(name, old, new)
        text = text or new.replace(old, "").strip()
        self.typed.append((self.vault.node(name).id, text, in_block))

    def prose(self, name, text):
        self.type(name, "<!-- vg:begin", f"{text}\n\n<!-- vg:begin")

    def set(self, name, lines):
        self.type(name, "\ntags:", f"\n{lines}\ntags:")

    def view(self, path, text):
        file = self.home / path
        old = file.read_bytes().decode()
        file.write_bytes(old.replace("<!-- vg:begin", f"{text}\n\n<!-- vg:begin", 1).encode())
        self.typed.append((file, text, False))

    def write(self, path, content):
        """Make or change a file that is then the person's, byte for byte."""
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        self.own.append(path)

    def change(self, path, old, new):
        data = (self.root / path).read_bytes()
        assert old in data
        self.write(path, data.replace(old, new, 1))

    def correct(self, name, old, new, **fields):
        self.corrected.append({"id": self.vault.node(name).id, **fields})
        self.type(self.vault.node(name).id, old, new)

    def unlink(self, name, key, target):
        """Take a link out of a generated property."""
        before, _, after = self.read(name).partition(f"\n{key}:\n")
        item = f'  - "[[{target}]]"\n'
        assert item in after
        rest = after.replace(item, "", 1)
        heading = f"{key}:\n" * rest.startswith("  - ")
        self.note(name).write_bytes(f"{before}\n{heading}{rest}".encode())

    def move(self, name, path):
        (self.root / path).parent.mkdir(exist_ok=True)
        self.note(name).rename(self.root / path)

    def delete(self, name):
        self.gone.append(name)
        self.note(name).unlink()

    def merge(self, name, other):
        self.gone.append(other)
        self.set(name, f"aliases: [{other}]")

    def command(self, *arguments, **options):
        done = surface.invoke(*arguments, "--vault", self.root, **options)
        assert not done.exception, done.exception

    def record(self, questions, route, **more):
        """Asked of a copy, since a question would bring the index up to date."""
        copy = Path(shutil.copytree(self.folder, f"{self.folder}-copy"))
        vault = vaultgraph.Vault(copy / "vault")
        graph, status = json.loads(vault.export_bytes("json")), vault.status()

        def path(note):
            is_id = isinstance(note, str)
            return vault.node(note).note if is_id else note.relative_to(self.root).as_posix()

        def judged(items):
            return [
                [i.key, i.link.source, i.link.relation, i.link.target, i.verdict] for i in items
            ]

        for question, note in questions.items():
            assert note in [it.note for it in vault.query(question).passages], question
        return {
            "release": vaultgraph.__version__,
            "raw": self.raw.relative_to(self.folder).as_posix(),
            "home": self.home.relative_to(self.folder).as_posix(),
            "typed": [{"note": path(n), "text": t, "in_block": b} for n, t, b in self.typed],
            "own_files": self.own,
            "corrected": self.corrected,
            "gone": self.gone,
            "questions": questions,
            "route": route,
            "files": [[it.source_root, it.source_file, it.state] for it in status.files],
            "problems": [it.note for it in vault.check()],
            "left_alone": [it.note for it in status.problems],
            "doubtful": judged(vault.review()),
            "settled": judged(vault.review(settled=True)),
            "last_settled": vault.last_settled().key,
            "topics": [[it.note, sorted(n.id for n in it.members)] for it in vault.topics()],
            "nodes": graph["nodes"],
            "links": graph["links"],
            **more,
        }


def reader(asked):
    """The loopback model, with one reply of each kind that a note can hold."""
    reply, (_, caption, text) = careful(asked), asked.sources[0]
    if asked.kind == "picture":
        reply["seen"] = "Dark lettering on a pale card."
    elif asked.kind == "read" and "Radar gauge" in caption:
        reply["concepts"].append({"name": "echo loss", "quote": "No source has these words."})
    elif asked.kind == "read" and SURGE in caption:
        quote = next(it for it in sentences(text) if "inverse barometer" in it)
        reply["concepts"].append({"name": "inverse barometer effect", "quote": quote})
        reply["relations"].append({"relation": "uses", "target": "harmonic fit", "quote": quote})
    elif asked.kind == "compare":
        radar = [n for n, _, text in asked.sources if DISPUTE in text]
        log = [n for n, _, text in asked.sources if "slows the float" in text]
        if radar and log:
            pair = {"source": radar[0], "target": log[0]}
            reply["links"].append({**pair, "relation": "contradicts", "quote": DISPUTE})
    return reply


def standalone(folder, server):
    """A vault beside its sources, read in deep mode, with edits from before and after an update."""
    it = Lived(folder)
    it.put({name: (CHECKOUT / "sample_raw" / file).read_bytes() for name, file in SAMPLES.items()})
    it.build(NOTES, mode="deep", backend="anthropic", viz=False, exclude=["scratch.md"])
    it.command("add", "-", "--contributor", "Sample Gauge Team", input="Silt fills the well.\n")

    it.prose(HARMONIC, "Read on the ferry, beside [[Gauge log]].")
    it.set(HARMONIC, 'rating: 4 # of 5\nshelf: {row: 3}\nsupports: "[[Radar gauge]]"')
    it.type(HARMONIC, '  - "vg/paper"\n', '  - "vg/paper"\n  - favourite\n', "favourite")
    it.type(HARMONIC, "## Links", "Ask the harbourmaster.\n\n## Links", in_block=True)
    it.correct(NODAL, "year: 2023", "year: 2019", year=2019)
    it.type(NODAL, f'"[[{HARMONIC}]]"', f'"[[{HARMONIC}|the method]]"', "|the method]]")
    it.unlink(NODAL, "cites_extracted", BOOK)
    it.command("review", "reject", SURGE, "cites", NODAL)
    it.command("review", "accept", "Gauge log", "links_to", "Boat checks")
    it.command("review", "reject", "Gauge log", "about", "wave noise")
    it.type("Paint", "\nOne coat lasts", "\nOne ==generous== coat lasts", "==generous==")
    it.put({"notes/paint.md": NOTES["notes/paint.md"].replace("a year", "two years")})
    it.type("Gauge log", "\nRun `", "\nOil the pulley.\n\nRun `", "Oil the pulley.", in_block=True)
    it.prose("Old plan", "The council refused this.")
    (it.raw / "notes/plan.md").unlink()
    it.merge("biofouling", "marine growth")
    it.delete("sea spray")
    it.move("Radar gauge", "Instruments/The radar.md")
    it.write("Ideas/Second gauge.md", "A spare on the breakwater, as in [[Radar gauge]].\n")
    it.write("Templates/paper.jinja", TEMPLATE)
    it.change("Views/Papers.base", b"Newest arrivals", b"My shelf")
    it.change("Attachments/nodal.pdf", b"%%EOF", b"%%EOF\n% My highlights")
    it.change(".obsidian/appearance.json", b"{", b'{\n  "baseFontSize": 18,')
    it.view("Home.md", "Begin with the almanac.")
    (it.root / it.vault.topics()[0].note).rename(it.root / "Topics/My own subject.md")
    it.view("Topics/My own subject.md", "This cluster is for the winter.")
    it.own.append(it.vault.add_note("Meeting", "We agreed on [[Paint]] for the dinghy.").note)
    it.own.append(it.vault.ask("What calms wave noise?", save=True, backend="anthropic").saved)
    it.vault.add_link("nodal_correction", "Gauge log", "tested_in")
    it.vault.update(backend="anthropic")
    assert "Kept from your edits" in it.read("Paint") and it.vault.node("Old plan").orphaned

    # No update has seen what follows.
    it.prose("node_longitude", "Checked against an ephemeris.")
    it.prose(BOOK, "The library has it on microfilm.")
    it.set("Gauge log", 'aliases: [Harbour diary]\nanswers:\n  - "[[Old plan]]"')
    it.type("Pier checks", '  - "vg/document"\n', '  - "vg/document"\n  - weekly\n', "weekly")
    it.correct(SURGE, f'title: "{SURGE}"', "title: Surge and Tide", label="Surge and Tide")
    it.type(
        "surge.pdf", "\nA storm surge", "\n==A storm surge==", "==A storm surge==", in_block=True
    )
    it.type("nodal.py", "## Links", "Rename this someday.\n\n## Links", in_block=True)
    it.type("Paint", '"[[Gauge log]]"', '"[[Gauge log|my readings]]"', "|my readings]]")
    it.unlink("surge.pdf", "cites_extracted", HARMONIC)
    it.unlink("Radar gauge", "links_to_ambiguous", "Boat checks")
    it.set("Radar gauge", 'links_to:\n  - "[[Boat checks]]"')
    it.command("review", "reject", "Paint", "links_to", "Radar gauge")
    it.merge("barnacles", "hull foulers")
    it.delete("clock drift")
    it.move("Boat checks", "Instruments/Before sailing.md")
    it.write("Loose thought.md", '---\nextends: "[[Paint]]"\n---\nTry silicone instead.\n')
    it.change("Views/Topics.canvas", b"# Topics", b"# My map")
    it.change("Attachments/surge.pdf", b"%%EOF", b"%%EOF\n% My underlining")
    it.view("GRAPH_REPORT.md", "Show this at the jubilee.")
    questions = {
        "inverse barometer": it.vault.node("surge.pdf").note,
        "longitude of the ascending node": "Code/code/tidekit/node_longitude.md",
        "shallow estuaries": "Images/twelfths.md",
        "pale card": "Images/twelfths.md",
        "ferry": f"Papers/{HARMONIC}.md",
        "harbourmaster": f"Papers/{HARMONIC}.md",
        "pulley": "Documents/Gauge log.md",
        "generous": "Documents/Paint.md",
        "council": "Documents/Old plan.md",
        "microfilm": f"References/{BOOK}.md",
        "breakwater": "Ideas/Second gauge.md",
        "silicone": "Loose thought.md",
        "almanac": "Home.md",
    }
    return it, it.record(
        questions,
        ["nodal_correction", "Harbour diary"],
        listed_as_deleted=["sea spray"],
        # What the model said, a property from `add`, and the line of the person's template.
        shown={
            "Documents/Gauge log.md": "About document: Gauge log.",
            "Concepts/biofouling.md": "Sentence on document: Gauge log.",
            it.vault.node("Silt fills the well").note: "Sample Gauge Team",
            f"Papers/{HARMONIC}.md": f"Shelf card: paper, {HARMONIC}, 2, 2022,",
        },
        only_in_journal={},
    )


def nested(folder, server):
    """A vault that had notes before and holds its sources. Its last build was interrupted."""
    it = Lived(folder, raw="vault/raw", home="vault/vaultgraph")
    it.write("Diary.md", "Painted the boathouse. See [[Moorings]].\n")
    it.write(".obsidian/app.json", '{"showLineNumber": true}\n')
    moorings = "# Moorings\n\nA *swinging mooring* needs room. See [[chain]] and [[buoy]].\n"
    files = {"a.md": moorings, "chain.md": "# Anchor chain\n\nRust eats it.\n"}
    it.build(files | {"buoy.md": "# Marker buoy\n\nIt floats.\n"}, cluster=False, viz=False)
    file = it.home / "vaultgraph.toml"
    file.write_text(NESTED_SETTINGS.format(format=format_of(it.home)))
    it.prose("Moorings", "Ours is by the slipway.")
    it.command("review", "reject", "Moorings", "links_to", "Marker buoy")
    it.vault.update(backend="anthropic")

    def interrupt(stage, done, total):
        if server.asked and done == total:
            raise KeyboardInterrupt

    server.take()
    it.put({"late.md": "# Dredging\n\nA *suction dredger* clears the channel.\n"})
    with suppress(KeyboardInterrupt):
        it.vault.update(backend="anthropic", progress=interrupt)
    assert len(server.asked) == 1 and "About document" not in it.read("Dredging")

    # As an editor on Windows and a sync tool leave them.
    note = it.note("Moorings")
    note.write_bytes(note.read_bytes().replace(b"\n", b"\r\n"))
    conflict = "vaultgraph/Documents/Anchor chain (Conflicted copy phone 202601010900).md"
    it.write(conflict, it.note("Anchor chain").read_bytes() + b"From my phone.\n")
    moorings = it.vault.node("Moorings").note
    return it, it.record(
        {"slipway": moorings, "boathouse": "Diary.md"},
        ["Diary", "Anchor chain"],
        listed_as_deleted=[],
        shown={moorings: "About document: Moorings."},
        only_in_journal={"Dredging": "suction dredger"},
    )


def installed(folder):
    """A project and a home folder, before and after the release's installers."""
    project, home = folder / "project", folder / "home"
    subprocess.run(["git", "init", "--quiet", "--template=", project], check=True)
    theirs = {
        "project/CLAUDE.md": "# My rules\n\nBe brief.\n",
        "project/.claude/settings.json": '{\n  "model": "mine"\n}\n',
        "project/.git/hooks/post-merge": "#!/bin/sh\necho merged\n",
        "project/.git/hooks/post-checkout": "#!/usr/bin/env python3\nprint('checked out')\n",
        "home/.claude/skills/graphify/SKILL.md": "Another tool's skill.\n",
    }
    for name, text in theirs.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        (folder / name).chmod(0o755 if text.startswith("#!") else 0o644)
    commands = [
        "install --project --platform claude,codex --vault notes --strict --window 60",
        "install --force --guard",
        "hook install --vault notes",
    ]
    with (
        chdir(project),
        mock.patch.dict(os.environ, HOME=str(home)),
        mock.patch("sys.executable", f"{ELSEWHERE}/python"),
    ):
        for command in commands:
            assert not surface.invoke(*command.split()).exception
    paths = {it.relative_to(folder).as_posix(): it for it in sorted(folder.rglob("*"))}
    links = {name: os.readlink(it) for name, it in paths.items() if it.is_symlink()}
    ours = {name: it for name, it in paths.items() if "/.git/" not in name or "/hooks/" in name}
    config = ["git", "config", "--get-regexp", r"^vaultgraph\."]
    return {
        "commands": commands,
        "before": theirs,
        "after": {n: it.read_text() for n, it in ours.items() if it.is_file() and n not in links},
        "links": links,
        "git_config": dict(
            line.split(" ", 1)
            for line in subprocess.check_output(config, cwd=project, text=True).splitlines()
        ),
    }


def format_of(home):
    return tomllib.loads((home / "vaultgraph.toml").read_text("utf-8"))["format"]


def record_vaults(scratch, target):
    as_uri = Path.as_uri
    for make in (standalone, nested):
        folder = scratch / make.__name__

        # A link to an original is hashed with its block, so it cannot be changed afterwards.
        def elsewhere(path, folder=folder):
            is_source = path.is_relative_to(folder / "raw")
            return as_uri(Path(ELSEWHERE, path.relative_to(folder)) if is_source else path)

        with serving() as server, mock.patch.object(Path, "as_uri", elsewhere):
            server.script = reader
            keep(folder, make(folder, server)[1], target / make.__name__)


def record_surface(scratch, target):
    target.mkdir()
    write_json(target / "surface.json", surface.describe(scratch / "surface"))
    write_json(target / "installed.json", installed(scratch / "installed"))


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        # Nothing of this machine's keys, settings or home folder may reach the records.
        needed = {
            key: os.environ[key] for key in ("PATH", "PYTHONDONTWRITEBYTECODE") & os.environ.keys()
        }
        os.environ.clear()
        os.environ.update(needed, HOME=str(scratch))
        (probe := Site(scratch / "probe")).build({"a.md": "A"})
        for record, folder in (
            (record_surface, f"release_{vaultgraph.__version__}"),
            (record_vaults, f"format_{format_of(probe.root)}"),
        ):
            if (HERE / folder).exists():
                print(f"{folder} exists, and was left alone.")
                continue
            record(scratch, made := scratch / folder)
            for file in filter(Path.is_file, made.rglob("*")):
                data, secret = file.read_bytes(), scratch.name.encode()
                if secret in data or secret.hex().upper().encode() in data:
                    sys.exit(f"{file.relative_to(scratch)} holds a path of this machine.")
            shutil.copytree(made, HERE / folder)
            print(f"Recorded {folder}.")


if __name__ == "__main__":
    main()
