"""Detects generated and minified code."""

import re

_HEADER_BYTES = 4096
_SAMPLE_BYTES = 200_000
_LONG_LINE = 500

# The comments and the docstring that open a file. Further down, such words are more likely a
# generator's template or a remark on one part.
_HEADER = re.compile(
    rb"""(?:\s+ | <\?php | (?://|\#|--|;|%)[^\n]* | /\*.*?(?:\*/|\Z)
          | r?(?P<quotes>\"{3}|'{3}).*?(?:(?P=quotes)|\Z))*+""",
    re.VERBOSE | re.DOTALL,
)
_DECLARED = re.compile(
    rb"""^[^\w\n]*(?:(?:warning|note|important|do\ not\ edit)[^\w\n]+)*(?:
        (?<=@)generated\b | (?<=<)auto-?generated\b
      | this\ (?:source\ )?(?:file|code|module|header)\ (?:is|was|has\ been)\ (?:an?\ )?
            (?:auto(?:matically)?|machine)[ -]?generated
      | this\ (?:file|code|module|header)\ (?:is|was|has\ been)\ generated\ automatically
      | generated\ by\ (?:cython|the\ protocol\ buffer) | a\ bison\ parser,\ made\ by
    )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_GENERATED = re.compile(
    rb"""^[^\w\n]*(?:(?:warning|note|important|do\ not\ (?:edit|modify))[^\w\n]+)*
    (?:this\ )?(?:(?:source\ )?(?:file|code|module|header)\ )?(?:(?:is|was|has\ been)\ )?(?:an?\ )?
    (?:(?:auto(?:matically)?|machine)[ -]?)?generated\b""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_DO_NOT_EDIT = re.compile(
    rb"(?:do not|don't|never) (?:\w+ly |hand[ -])?(?:edit|modify|change)"
    rb"|will be (?:lost|overwritten)",
    re.IGNORECASE,
)
_STATEMENT = re.compile(rb"[;{}][A-Za-z_$}]|\)[{;]")


def generated_reason(data: bytes) -> str | None:
    """Return why a code file gets no notes, or None if a person seems to have written it."""
    opening = _HEADER.match(data[:_HEADER_BYTES].removeprefix(b"\xef\xbb\xbf"))
    header = opening[0] if opening else b""
    if _DECLARED.search(header) or (_GENERATED.search(header) and _DO_NOT_EDIT.search(header)):
        return "generated file, by its header"
    return "minified file" if _is_minified(data[:_SAMPLE_BYTES]) else None


def _is_minified(sample: bytes) -> bool:
    # Long lines alone prove nothing: people paste tables, prompts and pictures into code.
    packed = sum(
        len(line)
        for line in sample.splitlines()
        if len(line) > _LONG_LINE
        and line.count(b" ") * 10 < len(line)
        and len(_STATEMENT.findall(line)) * 200 > len(line)
    )
    return packed * 2 > len(sample)
