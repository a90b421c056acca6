"""Defines the dark and light themes. Text colours are explicit, as the reader needs them opaque."""

from typing import Any

from textual.theme import Theme


def _theme(name: str, *, ink: str, muted: str, paper: str, panel: str, **hues: Any) -> Theme:
    return Theme(
        name=f"vaultgraph-{name}",
        dark=name == "dark",
        foreground=ink,
        background=paper,
        surface=paper,
        panel=panel,
        **hues,
        variables={f"text-{role}": colour for role, colour in hues.items()} | {"text-muted": muted},
    )


THEMES = (
    _theme(
        "dark",
        ink="#d9dce6",
        muted="#9299ad",
        paper="#171921",
        panel="#252936",
        primary="#82b1f5",
        secondary="#76cfd0",
        accent="#b9a0f7",
        success="#8ccf8f",
        warning="#f0c069",
        error="#f28b92",
    ),
    _theme(
        "light",
        ink="#24262e",
        muted="#626877",
        paper="#fcfbf8",
        panel="#e9e7e1",
        primary="#1d5bb5",
        secondary="#0d6e72",
        accent="#6a3fc4",
        success="#22733a",
        warning="#8f5a00",
        error="#b8283a",
    ),
)
