"""Gives each kind of node a colour that is readable on light and dark backgrounds."""

KIND_COLOURS = {
    "paper": "#3f7fe0",
    "concept": "#e8a020",
    "document": "#2fa86f",
    "tweet": "#2bb5cf",
    "image": "#e0609f",
    "media": "#c4663a",
    "note": "#e5533d",
    "reference": "#94abd1",
    "person": "#a39a8c",
    "file": "#7c56d8",
    "class": "#b562dc",
    "function": "#ab9be8",
    "package": "#6e7787",
}


def colour_of(kind: str) -> str:
    return KIND_COLOURS.get(kind, "#8b919c")
