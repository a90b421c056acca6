"""Removes LaTeX comments and expands the author's macros, keeping every line number."""

import re
from itertools import pairwise

from vaultgraph.extract.latex.symbols import is_logo

LISTINGS = r"[a-zA-Z]{0,20}[vV]erbatim\*?|lstlisting|minted"

_VERBATIM = rf"\\begin\{{(?P<name>{LISTINGS})\}}(?:.*?\\end\{{(?P=name)\}}|.*)"
_KEPT = (
    rf"{_VERBATIM}|\\verb\*?(?P<mark>[^a-zA-Z\s])[^\n]*?(?P=mark)|\\(?:url|href)\{{[^{{}}\n]*\}}"
)
_COMMENT = re.compile(
    rf"(?P<gone>\\begin\{{comment\}}.*?(?:\\end\{{comment\}}|\Z))|{_KEPT}|\\.|%(?P<words>[^\n]*)",
    re.DOTALL,
)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|(?P<operator>DeclareMathOperator))"
    r"\*? *\{?\\(?P<latex>[a-zA-Z@]+)\}? *(?:\[(?P<count>\d)\])?(?P<default>\[[^\]\n]*\])?\s*(?=\{)"
    r"|\\[egx]?def *\\(?P<tex>[a-zA-Z@]+)(?P<slots>(?:#\d)*) *(?=\{)"
)
_USE = re.compile(rf"{_KEPT}|\\(?P<macro>[a-zA-Z]+)|\\.", re.DOTALL)
_LISTED = re.compile(r"\\lstinline(?:\[[^\[\]\n]*\])?(?=[|!+])")
# These take a length without braces, which would be read as text.
_SPACING = re.compile(
    rf"{_KEPT}|(?P<gone>\\(?:kern|[hv]skip|raise|lower) *-?[\d.]+ *(?:em|ex|pt|mm|cm|in))|\\.",
    re.DOTALL,
)
_DOLLAR_OR_BOUND = re.compile(
    rf"{_KEPT}|\\(?:begin|end)\b|\\.|[${{}}]|\n[ \t]*(?=\n)|\Z", re.DOTALL
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"%?\s*(\\[a-zA-Z]+|[^\s}])")
# Authors redefine these only to restyle them, so their definitions are ignored.
_STRUCTURE = re.compile(
    r"(?:sub)*(?:section|paragraph)|chapter|title|author|date|item|bibitem|cite.*"
)
_LONGEST_GROUP = 5000
_ROUNDS = 4

Macros = dict[str, tuple[int, str]]  # the number of arguments, and the body


def prepared(source: str) -> str:
    text, macros = _without_definitions(_COMMENT.sub(_uncommented, _LISTED.sub(r"\\verb", source)))
    # Recursive macros can grow the text without end, so its size is capped.
    room = 3 * len(text) + 10_000
    for _ in range(_ROUNDS if macros else 0):
        text = _expanded(text, macros, room)
    return _without_stray_dollars(_SPACING.sub(lambda it: "" if it["gone"] else it[0], text))


def _without_stray_dollars(text: str) -> str:
    """Escape each `$` left open in its group or paragraph, or the formula would never end."""
    strays: list[int] = []
    groups: list[list[int]] = [[]]  # the positions of `$` in each open group
    for match in _DOLLAR_OR_BOUND.finditer(text):
        if match[0] == "$":
            groups[-1].append(match.start())
        elif match[0] in ("{", r"\begin"):
            groups.append([])
        elif match[0] in ("}", r"\end") or not match[0].strip():
            kept = len(groups) - 1 if match[0].strip() else 0
            strays += (at for dollars in groups[kept:] if len(dollars) % 2 for at in dollars)
            del groups[kept:]
            groups = groups or [[]]
    return "\\".join(text[start:end] for start, end in pairwise([0, *sorted(strays), len(text)]))


def _uncommented(match: re.Match[str]) -> str:
    # The % stays, or a comment line would become a blank line and end its paragraph.
    if match["gone"]:
        return "%\n" * match[0].count("\n")
    return match[0] if match["words"] is None else "%"


def _group_end(text: str, start: int) -> int:
    """Return the position after the brace that closes the one at `start`, or 0 if none does."""
    depth = 0
    for brace in _BRACE.finditer(text, start, start + _LONGEST_GROUP):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return brace.end()
    return 0


def _without_definitions(text: str) -> tuple[str, Macros]:
    pieces, position = list[str](), 0
    macros: Macros = {}
    for match in _DEFINITION.finditer(text):
        if match.start() < position or not (end := _group_end(text, match.end())):
            continue
        name = match["latex"] or match["tex"]
        body = " ".join(re.sub(r"(?<!\\)%\s*", "", text[match.end() + 1 : end - 1]).split())
        is_plain = not (match["default"] or re.search(r"\\(?:\w*@|if|def)", body))
        if is_plain and not _STRUCTURE.fullmatch(name) and not is_logo(name):
            count = int(match["count"] or 0) or len(match["slots"] or "") // 2
            macros[name] = count, rf"\operatorname{{{body}}}" if match["operator"] else body
        pieces += text[position : match.start()], "%\n" * text.count("\n", match.start(), end)
        position = end
    return "".join([*pieces, text[position:]]), macros


def _expanded(text: str, macros: Macros, room: int) -> str:
    pieces, position, size = list[str](), 0, len(text)
    for use in _USE.finditer(text):
        if use.start() < position or use["macro"] not in macros:
            continue
        count, body = macros[use["macro"]]
        arguments, end = _arguments(text, use.end(), count)
        parts = re.split(r"#([1-9])", body)
        parts[1::2] = ["".join(arguments[int(slot) - 1 : int(slot)]) for slot in parts[1::2]]
        size += sum(map(len, parts))
        if size > room:
            break
        body, lines = "".join(parts), text.count("\n", use.start(), end)
        if body.count("\n") > lines:
            body = re.sub(r"(?<!\\)%\n", "", body).replace("\n", " ")
        # `\alpha` and `\x` must not fuse into another name once `\x` is a letter.
        gap = " " * bool(body[:1].isalpha() and text[use.start() - 1 : use.start()].isalpha())
        pieces += text[position : use.start()], gap, body, "%\n" * (lines - body.count("\n"))
        position = end
    return "".join([*pieces, text[position:]])


def _arguments(text: str, position: int, count: int) -> tuple[list[str], int]:
    arguments: list[str] = []
    while len(arguments) < count and (token := _ARGUMENT.match(text, position)):
        end = _group_end(text, token.start(1)) if token[1] == "{" else 0
        arguments.append(text[token.end() : end - 1] if end else token[1])
        position = end or token.end()
    return arguments, position
