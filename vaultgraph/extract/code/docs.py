"""Converts documentation comments, in any markup, to plain paragraphs and code examples."""

import re
from collections.abc import Iterator
from textwrap import dedent

from vaultgraph.extract.code.comments import RULE
from vaultgraph.facts import Block

# Starts a paragraph of its own: a parameter, a tag, or an entry of a list.
_ENTRY = re.compile(
    r"[@:\\][a-zA-Z]+\b(?!:`)|[-*•] |\*{0,2}\w+(?: \([^()]*\))? ?:(?: |$)|<(?:param|li|returns)\b"
)
_EXAMPLE = (">>>", "julia>")
_BEFORE_INDENTED_CODE = re.compile(r"(?:[^.].*::|::|\.\. (?:source)?code.*|(?:Examples?|Usage):)")
_MARKUP = re.compile(r"[<`#\[{]|::$")
_PLAIN = (
    (re.compile(r"\{@(?:link|linkplain)\s+[^\s{}(]+(?:\([^(){}]*\))?\s+([^{}]+)\}"), r"\1"),
    (re.compile(r"\{@(?:link|linkplain|code|literal)\s+#?([^{}]*)\}"), r"\1"),
    (re.compile(r'<(?:see|paramref|typeparamref) \w+="([^"]*)" ?/>'), r"\1"),
    (re.compile(r'<(?:type)?param name="(\w+)">'), r"\1: "),
    (
        re.compile(
            r"</?(?:summary|remarks|para|p|returns|value|(?:type)?param"
            r"|c|code|em|ul|li|span)(?: [^<>]*)?>"
        ),
        "",
    ),
    (re.compile(r"!\[[^\[\]]*\]\([^()]*\)|^#{1,6} +|(?<=:):$"), ""),
    (re.compile(r"\[([^\[\]]+)\]\((https?://[^\s()]+)\)"), r"\1 (\2)"),
    (re.compile(r"(?::[a-z:]{1,12}:)?`+~?([^`]+)`+_{0,2}"), r"\1"),
)


def doc_blocks(words: str, line: int, language: str) -> Iterator[Block]:
    """Split `words`, which start at `line`, into blocks. Line breaks stay, so places are right."""
    run: list[str] = []
    start, was_code = 0, False
    for number, (text, is_code) in enumerate((*_classified(words), ("", False))):
        starts_entry = not is_code and _ENTRY.match(text)
        text = text if is_code else _plain(text)
        if run and (is_code != was_code or starts_entry or not (text or is_code)):
            body, place = "\n".join(run), f"L{line + start}"
            if was_code:
                yield Block("code", dedent(body).rstrip(), place, language=language)
            else:
                yield Block("prose", body, place)
            run = []
        if not run:
            start, was_code = number, is_code
        if run or text.strip():
            run.append(text)


def _classified(words: str) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether it is example code. Fences and rules become empty lines."""
    fenced = session = tagged = False
    code_below: int | None = None  # what is indented by more than this is code
    for line in words.split("\n"):
        bare = line.strip()
        indent = len(line) - len(line.lstrip())
        if bare and code_below is not None and indent <= code_below:
            code_below = None
        session = bool(bare) and (session or bare.startswith(_EXAMPLE))
        tagged = tagged and not bare.startswith("@")
        if bare.startswith("```") and bare.count("```") == 1:
            fenced, session = not fenced, False
            yield "", False
        elif fenced or session or tagged or code_below is not None:
            yield line, True
        else:
            tagged = bare in ("@example", "@examples")
            if _BEFORE_INDENTED_CODE.fullmatch(bare):
                code_below = indent
            is_markup = tagged or bare.startswith(".. code") or RULE.fullmatch(bare)
            yield "" if is_markup else bare, False


def _plain(line: str) -> str:
    if _MARKUP.search(line):
        for markup, replacement in _PLAIN:
            line = markup.sub(replacement, line)
    return line.strip()
