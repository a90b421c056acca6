"""Finds credentials by their own format: issued tokens, private keys and logins in URLs."""

import re
from collections.abc import Iterator

from vaultgraph.text.secrets.values import is_placeholder, is_reference

Span = tuple[int, int]

# Each pattern opens with a literal, which both `in` and the regex engine find quickly.
_TOKENS = tuple(
    (prefix, re.compile(rf"{re.escape(prefix)}(?<![A-Za-z0-9]{re.escape(prefix)}){rest}", re.ASCII))
    for prefix, rest in (
        ("sk-", r"(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
        ("sk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
        ("rk_", r"(?:live|test)_[A-Za-z0-9]{16,}"),
        ("whsec_", r"[A-Za-z0-9+/]{24,}"),
        ("gh", r"[pousr]_[A-Za-z0-9]{30,}"),
        ("github_pat_", r"\w{30,}"),
        ("glpat-", r"[\w-]{20,}"),
        ("xox", r"[abeprs]-\d[A-Za-z0-9-]{10,}"),
        ("xapp-", r"\d-[A-Za-z0-9-]{20,}"),
        ("AKIA", r"[A-Z0-9]{16}\b"),
        ("ASIA", r"(?=[A-Z]{0,15}\d)[A-Z0-9]{16}\b"),
        ("AIza", r"[\w-]{35}(?![\w+/-])"),
        ("ya29.", r"[\w-]{30,}"),
        ("GOCSPX-", r"[\w-]{20,}"),
        ("hf_", r"[A-Za-z0-9]{30,}"),
        ("gsk_", r"[A-Za-z0-9]{40,}"),
        ("xai-", r"[A-Za-z0-9]{40,}"),
        ("pplx-", r"[A-Za-z0-9]{40,}"),
        ("r8_", r"[A-Za-z0-9]{30,}"),
        ("npm_", r"[A-Za-z0-9]{36,}"),
        ("pypi-", r"Ag[\w-]{40,}"),
        ("dop_v1_", r"[a-f0-9]{64}"),
        ("dapi", r"[a-f0-9]{32}\b"),
        ("shpat_", r"[a-f0-9]{32}"),
        ("SG.", r"[\w-]{20,24}\.[\w-]{40,}"),
        ("AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}"),
        ("eyJ", r"(?<![_-]eyJ)[\w-]{10,}+\.eyJ[\w-]{5,}+\.[\w-]{10,}"),
    )
)
_WEBHOOK = re.compile(
    r"(?:hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/|api\.telegram\.org/bot)"
    r"((?=[A-Z]?\d|T[A-Z0-9]{6})[\w/:-]{30,})"
)
# A password may hold a bare "@", so the last one before the host counts.
_URL_LOGIN = re.compile(
    r"""://(?:[^\s:/?#"'<>]{0,100}:([^\s/"'<>`]{1,200})|([A-Za-z0-9_-]{24,200}))@(?=[\w\[{$])"""
)
_CURL_LOGIN = re.compile(r""" (?:-u|--user) ["']?[\w.@+-]{1,100}:([^\s"'`]{1,200})""")

# OCR drops dashes and spaces, so the label is read loosely.
_KEY_EDGE = re.compile(r"(BEGIN|END) ?[A-Z0-9 ]{0,20}PRIVATE ?KEY(?: ?BLOCK)?")
_KEY_GAP = r"""(?:[\s"'`,;>#*|—–-]|\\[rn]?|\+(?=\s)|//(?=\s)|\b[bur](?=["']))"""
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}"
_KEY_LINE = re.compile(rf"(?:{_KEY_GAP}|{_KEY_HEADER}){{0,200}}+([A-Za-z0-9+/=]++)")
_KEY_PIECE = re.compile(r"(?<![A-Za-z0-9+/\\])[A-Za-z0-9+/]{40,}={0,2}")


def shaped_secrets(text: str) -> Iterator[Span]:
    for prefix, pattern in _TOKENS:
        if prefix in text:
            yield from (m.span() for m in pattern.finditer(text) if _is_issued(m[0][len(prefix) :]))
    if "://" in text:
        if "hooks" in text or "telegram" in text:
            yield from (match.span(1) for match in _WEBHOOK.finditer(text))
        for match in _URL_LOGIN.finditer(text):
            group = 1 if match[1] else 2
            if not is_placeholder(match[group]) and not is_reference(match[group]):
                yield match.span(group)
    if "curl " in text:
        for match in _CURL_LOGIN.finditer(text):
            is_curl = "curl " in text[max(0, match.start() - 200) : match.start() + 1]
            if is_curl and not is_placeholder(match[1]) and not is_reference(match[1]):
                yield match.span(1)
    if "PRIVATE" in text:
        for edge in _KEY_EDGE.finditer(text):
            if edge[1] == "BEGIN":
                yield from _key_lines(text, edge.end())


def opens_private_key(text: str) -> bool:
    return "PRIVATE" in text and any(edge[1] == "BEGIN" for edge in _KEY_EDGE.finditer(text))


def key_pieces(text: str) -> list[str]:
    """Find text that could be lines of a private key that began in another paragraph."""
    return [piece for piece in _KEY_PIECE.findall(text) if not piece.islower()]


def _is_issued(body: str) -> bool:
    """False for `xxxxxxxx`, `your-key-goes-here` and `plainlowercasewords`."""
    is_words = body.islower() and not any(map(str.isdigit, body))
    return len(set(body[-16:])) > 2 and not is_words and not body.endswith(("EXAMPLE", "HERE"))


def _key_lines(text: str, position: int) -> Iterator[Span]:
    """Yield each line of a key separately, so that masking keeps line numbers and nearby code."""
    short: list[Span] = []
    started = False
    while (line := _KEY_LINE.match(text, position)) and len(short) < 8:
        if _KEY_EDGE.match(text, line.start(1)):
            if started and line[1].startswith("END"):
                yield from short
            return
        position = line.end()
        short.append(line.span(1))
        # Short runs count only between long ones or before the end mark: they may be prose.
        if len(line[1]) >= 20:
            if started:
                yield from short
            else:
                yield line.span(1)
            started, short = True, []
