"""A vault whose notes are written out here, so that no extractor or linker can change it."""

import json

from PIL import Image, ImageDraw

from vaultgraph.vault.names import mint
from vaultgraph.vault.note.state import block_hash

NEWTON, LAPLACE = "Principia", "Celestial Mechanics"
KELVIN, DOODSON = "The Tide Predictor", "Harmonic Development"
LOG, CHART = "Harbour log", "Tide chart"
ODD = "[bold red]潮汐[/] [@click=app.quit]x[/] [y"

_FILLER = "Reading {} was taken at the quay, and copied into the book that evening. "
_MACHINE = "The machine adds ten waves with pulleys, as the theory of Laplace suggests."
_OLD = "The old theory gives two bulges, which no harbour shows."


def _pages(file, *pages):
    return "\n\n".join(f"*[[{file}#page={n}|p. {n}]]*\n\n{it}" for n, it in enumerate(pages, 1))


# name: kind, source file, text, links as (relation, target, provenance, place, quote)
NOTES = {
    NEWTON: (
        "paper",
        "newton.pdf",
        _pages("newton.pdf", "### 1. Of the sea\n\nThe Moon draws the sea into two bulges."),
        [],
    ),
    LAPLACE: (
        "paper",
        "laplace.pdf",
        _pages("laplace.pdf", "The ocean answers to its own depth.", "Newton, Principia, 1687."),
        [("cites", NEWTON, "EXTRACTED", "p2", "Newton, Principia, 1687.")],
    ),
    KELVIN: (
        "paper",
        "kelvin.pdf",
        _pages(
            "kelvin.pdf",
            "\n\n".join(_FILLER.format(n) * 3 for n in range(30)),
            f"### 2. The machine\n\n{_MACHINE} A pen draws the sum.\n\nNewton, Principia, III.",
            "\n\n".join(_FILLER.format(n) * 3 for n in range(30, 60)),
        ),
        [
            ("cites", NEWTON, "EXTRACTED", "p2", "Newton, Principia, III."),
            ("mentions", LAPLACE, "INFERRED", "p2", _MACHINE),
        ],
    ),
    DOODSON: (
        "paper",
        "doodson.pdf",
        _pages("doodson.pdf", "Each wave gets a number of six digits.\n\nLaplace, 1799."),
        [("cites", LAPLACE, "EXTRACTED", "p1", "Laplace, 1799.")],
    ),
    LOG: (
        "document",
        "log.md",
        f"High water came at **noon**. {_OLD} The wind was west.\n\n"
        f"Perhaps the predictor does better. See [[{DOODSON}|the numbers]].\n\n"
        "| Day | Height |\n|---|---|\n| Monday | 4.1 |\n\n```python\nheight = sum(waves)\n```",
        [
            ("mentions", NEWTON, "AMBIGUOUS", "L1", _OLD),
            ("mentions", LAPLACE, "AMBIGUOUS", "L1", _OLD),
            ("mentions", KELVIN, "AMBIGUOUS", "L3", "Perhaps the predictor does better."),
        ],
    ),
    CHART: ("image", "chart.png", "Springs and neaps", []),
    "Odd": ("document", "odd.txt", "Slack water \x1b]0;title\x07\x1b[2J \\[b]stays\\[/b].", []),
}
_FOLDERS = {"paper": "Papers", "document": "Documents", "image": "Images"}


def write_vault(site):
    settings = 'format = 1\n\n[[sources]]\nname = "raw"\npath = "../raw"\n'
    (site.root / "Attachments").mkdir(parents=True)
    (site.root / "vaultgraph.toml").write_text(settings)
    chart = Image.new("RGB", (120, 40), "navy")
    ImageDraw.Draw(chart).rectangle((60, 0, 120, 40), "gold")
    chart.save(site.root / "Attachments" / "chart.png")
    for day, (name, (kind, file, text, links)) in enumerate(NOTES.items(), 1):
        site.put({file: "A stand-in for the source.\n"})
        path = site.root / _FOLDERS[kind] / f"{name}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(_note(name, kind, file, text, links, day), "utf-8")
    return site


def _note(name, kind, file, text, links, day):
    id, properties = mint(name), {"title": ODD if name == "Odd" else name}
    properties["added"] = f"2020-01-{day:02}"
    front, lines, stored = {"vg_id": id, "vg_kind": kind, **properties}, [], []
    for relation, target, provenance, place, quote in links:
        front.setdefault(f"{relation}_{provenance.lower()}", []).append(f"[[{target}]]")
        where = place.replace("p", "p. ")
        lines.append(f'- {relation} [[{target}]] · {provenance} · {where} · "{quote}"\n')
        stored.append({"r": relation, "t": mint(target), "n": target, "s": "x", "p": provenance})
    listed = "## Links\n" * bool(lines) + "".join(lines)
    blocks = {"links": f"![[{file}]]\n" * (kind == "image") + listed, "text": f"{text}\n"}
    state = {
        "id": id,
        "kind": kind,
        "sources": [{"root": "raw", "path": file, "sha256": "0" * 64}],
        "names": [name],
        "attachment": "" if kind == "document" else file,
        "lines": [0, 1] if kind == "document" else [],
        "properties": properties,
        "blocks": {key: block_hash(block) for key, block in blocks.items()},
        "links": stored,
    }
    head = "".join(f"{key}: {json.dumps(it, ensure_ascii=False)}\n" for key, it in front.items())
    body = "".join(
        f"<!-- vg:begin {k} -->\n{it}<!-- vg:end {k} -->\n\n" for k, it in blocks.items()
    )
    return f"---\n{head}---\n\n{body}<!-- vg:state {json.dumps(state)} -->\n"
