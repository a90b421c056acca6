"""Masks credentials in any text: code, settings, prose or OCR output."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from vaultgraph.text.secrets.token_formats import Span, shaped_secrets
from vaultgraph.text.secrets.values import (
    MASK,
    is_identifier,
    is_placeholder,
    is_reference,
    is_variable,
    looks_random,
)

__all__ = ["MASK", "mask", "masked_at", "secret_spans"]

# The kind of name decides how strictly its value is tested. A password can be any word, a key has
# some length, and a "token" is more often a parser's or a language model's than a credential.
# For names as weak as `first_pass` and `cache_key`, only the value can tell.
_Kind = Literal["password", "key", "token"]

_SHORTEST = 7  # pwd=1a!
_CLUES = b"pass pw secret key token credential auth bearer sig session"
_NAME = re.compile(
    r"""(?: (?P<password>pass(?:w(?:or)?[dt]|[ _-]?phrase|code)|pwd|(?-i:(?<=_)PASS)
                |密码|パスワード|비밀번호|пароль)
          | (?P<maybe_password>(?:(?<![a-z])|(?-i:(?=P)))(?:pass|pw)
                |(?<=[a-z][ ])secret(?=:|[ ](?:is|was|of|to|for)\b))
          | (?P<key>secret(?:[_-]?key(?:_base)?)?
                |key(?:(?<=apikey)|(?<=api[ _-]key)|(?<=accesskey)|(?<=access[ _-]key)
                      |(?<=secret\ key)|(?<=privatekey)|(?<=private[_-]key)|(?<=accountkey)
                      |(?<=license[ _-]key)|(?<=signing[_-]key)|(?<=encryption[_-]key)))
          | (?P<maybe_key>(?<!public[_-])(?<!public)(?:(?<=[_?&-])key|(?-i:(?<=[a-z])Key))
                |session_?id)
          | (?P<token>(?<!next_)(?<!page_)(?<!page)(?<!publickey)token|credentials?|auth
                |(?<=[?&-])sig(?:nature)?(?==))
        )(?:[_-]?(?:\d{1,2}|prod|dev|staging))?(?![a-z_])""",
    re.VERBOSE | re.IGNORECASE,
)
_OTHER_NAMES = ("密码", "パスワード", "비밀번호", "пароль", "Пароль")
_SIGN = re.compile(
    r"""(?:\\?["'`]\]?|\*\*)?
    (?: (?P<typed>\??:[ ]?&?[A-Za-z][\w\[\]| .<>]{0,30}?[ ]=[ ]|(?:[ ]string|\[\d*\])[ ]=[ ])
      | [ \t]{0,40}(?P<sign>:=|=>|=(?!=)|:(?!:)|[：是为])(?:\*\*(?=[ ]))?[ \t]{0,40}
      | (?P<prose>(?:[ ](?:for|of|to|on)(?:[ ][\w.@-]{1,40}){1,3}?)?\s(?:is|was)(?:[ ]now)?:?\s)
      | (?P<tag>>)(?=[^<\n]{1,200}</)
      | (?P<beside>[ ]{0,40}\|[ ]{1,40}|(?<=["']),[ ]?(?=["'])|\((?=["'])|[ ])
    )""",
    re.VERBOSE,
)
_NEXT_LINE = re.compile(r"""\(?\n[ \t]{0,40}(?=\S{1,500}[ \t]*(?:\n|$))""")
_VALUE = re.compile(
    r"""(?:[bru]?(?P<quote>\\?["'`])|[“‘])
          (?P<quoted>(?:\\[^\n]|[^\n\\“‘]){0,4000}?)(?(quote)(?P=quote)|[”’])
      | (?:\*\*|["'])?(?P<bare>[^\s"'`<>“”‘’，。；、]{1,120})""",
    re.VERBOSE,
)
# A bare value is judged by its start, which bounds the work on text that has no spaces.
_REST = re.compile(r"[A-Za-z0-9+/_.=-]{0,10000}")
# Where a bare value ends inside a URL, a connection string or an argument list.
_BARE_END = re.compile(r"[&;,](?=[A-Za-z_][\w-]*=)|&amp;|\\n|(?:[.,;:)\]}|\\]|\*\*){1,8}+$")
_EXPRESSION = re.compile(r"[-!~&*@$]{0,2}(?:[A-Za-z_][\w.:>?-]*!?)?[(\[{]|[A-Za-z_][\w.]*[,)+=/]")
# A password may contain a bracket or a comma without being a function call.
_SCRAMBLED = re.compile(r"[A-Z][a-z]+\d[A-Za-z\d]*[(\[{,)+=/].*\d")
_SIZED_TYPE = re.compile(r"(?i:u?int|float|bytes|base|sha|u)\d{1,3}(?:[A-Z][a-z]+)*")
_LINE_END = re.compile(r"[ \t]*(?:\n|$|#)")
_HEADER = re.compile(
    r"""(?:authorization["'\]]{0,2}[ ]?[:=,]?[ ]{0,4}["']?(?:bearer|basic|token|bot|apikey)[ ]+
        |(?P<alone>bearer)[ ])(?P<value>[\w.~+/%-]{6,}(?<!\.)=*)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Words that follow `password:` in signatures, forms and manuals.
_NOT_PASSWORDS = re.compile(
    r"(?:any)?str(?:ing)?|bytes(?:tring)?|bytearray|text|bool(?:ean)?|int(?:eger)?|number|object"
    r"|(?:var)?char|optional|required|unknown|empty|blank|default|same|unchanged|value|input"
    r"|(?:in)?correct|(?:in)?valid|wrong|(?:en|dis)abled|(?:un)?set|reset|await|lambda|self|this",
    re.IGNORECASE,
)


def mask(text: str) -> str:
    """`text` with each credential replaced by `MASK`. Every line keeps its number."""
    # Masking one value can bring another within reach of its name.
    while spans := secret_spans(text):
        text = masked_at(text, spans)
    return text


def secret_spans(text: str) -> list[Span]:
    """Where the credentials are, in order of their start. Spans may overlap."""
    if len(text) < _SHORTEST:
        return []
    return sorted([*shaped_secrets(text), *_named_secrets(text)])


def masked_at(text: str, spans: Iterable[Span]) -> str:
    parts: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            parts += text[position:start], MASK
        position = max(position, end)
    return "".join(parts) + text[position:]


def _named_secrets(text: str) -> Iterator[Span]:
    for position in _clue_positions(text):
        if header := _HEADER.match(text, position):
            if _is_header_value(header["value"], alone=bool(header["alone"])):
                yield header.span("value")
        elif (name := _NAME.match(text, position)) and (span := _value_after(name)):
            yield span


def _clue_positions(text: str) -> Iterator[int]:
    # Plain searches beat a case-blind regex many times over. One byte stands for each character,
    # whereas `str.lower` can change the length.
    lower = text.encode("ascii", "replace").lower()
    for clue in _CLUES.split():
        position = lower.find(clue)
        while position >= 0:
            yield position
            position = lower.find(clue, position + 1)
    if not text.isascii():
        for name in _OTHER_NAMES:
            if name in text:
                yield from (match.start() for match in re.finditer(name, text))


def _is_header_value(value: str, *, alone: bool) -> bool:
    if alone or is_placeholder(value):
        return looks_random(value) and not is_placeholder(value)
    is_word = value.isalpha() and value[1:].islower()
    return not (is_word or is_reference(value) or is_variable(value))


def _value_after(name: re.Match[str]) -> Span | None:
    text = name.string
    sign = _SIGN.match(text, name.end())
    if not sign:
        return None
    kind: _Kind = "password" if name["password"] else "key" if name["key"] else "token"
    below = _NEXT_LINE.match(text, sign.end()) if sign["sign"] else None
    found = _VALUE.match(text, below.end() if below else sign.end())
    if not found:
        return None
    quoted = found["bare"] is None
    start, end = found.span("quoted" if quoted else "bare")
    if not quoted and (cut := _BARE_END.search(text, start, end)):
        end = cut.start()
    value = text[start:end]
    if len(value) < 3 or is_placeholder(value) or is_reference(value):
        return None
    if not quoted and _is_code(value):
        return None
    if name["maybe_key"]:
        is_secret = looks_random(value) and not sign["beside"]
    elif name["maybe_password"]:
        is_secret = not sign["beside"] and _is_unmistakable(value, "password")
    elif sign["beside"] and not _is_flag(name):
        is_given = quoted and kind == "password" and sign[0] in " (" and _is_mixed(value, kind)
        is_secret = is_given or (kind != "token" and _is_unmistakable(value, kind))
    elif sign["prose"] and quoted and kind == "password":
        is_secret = " " not in value and not _NOT_PASSWORDS.fullmatch(value)
    elif sign["prose"] or sign["beside"] or below:
        is_secret = _is_mixed(value, kind) and (quoted or not _is_compound(value))
    elif quoted:
        is_secret = _is_literal(value, kind, sign["sign"] == "=") and not _is_between_strings(found)
    else:
        is_secret = _is_mixed(value, kind) or (
            kind == "password" and _is_plain_password(value, name, sign, end)
        )
    if is_secret and not quoted and end == found.end() and (rest := _REST.match(text, end)):
        end = rest.end()
    return (start, end) if is_secret else None


def _is_code(value: str) -> bool:
    if is_variable(value) or _SIZED_TYPE.fullmatch(value):
        return True
    if _SCRAMBLED.match(value):
        return False
    call = _EXPRESSION.match(value)
    return bool(call) and not (looks_random(value) and not set(value) & set("([{,"))


def _is_flag(name: re.Match[str]) -> bool:
    return bool(re.search(r"--[a-z-]*$", name.string[max(0, name.start() - 20) : name.start()]))


def _is_between_strings(found: re.Match[str]) -> bool:
    """In `ask("Password: ") or ("x")`, the quotes close one string and open the next."""
    value: str = found["quoted"]
    return value[0] in " ),;" or (value.startswith(("+", "%", ".")) and value[-1] in "+ (")


def _is_literal(value: str, kind: _Kind, assigned: bool) -> bool:
    if " " in value:  # a label or a message, unless it reads as a passphrase
        words = value.split()
        is_phrase = assigned or (len(words) >= 4 and min(map(len, words)) >= 4)
        return kind == "password" and is_phrase and value.islower() and all(map(str.isalnum, words))
    if kind == "password":
        return value.isascii() or _is_mixed(value, kind)
    return _is_mixed(value, kind) or (kind == "key" and len(value) >= 6 and value.isalnum())


def _is_mixed(value: str, kind: _Kind) -> bool:
    """Whether the value mixes in digits or symbols, and is long enough for its kind."""
    if " " in value:
        return False
    if looks_random(value):
        return True
    digits = sum(map(str.isdigit, value))
    letters = sum(character.isascii() and character.isalpha() for character in value)
    if kind == "token":
        is_plain = bool(re.fullmatch(r"[A-Za-z0-9+/=-]{12,}", value))
        return is_plain and digits >= 4 and letters >= 2
    if kind == "key":
        return len(value) >= 7 and digits > 0 and letters > 0
    if is_identifier(value):
        return len(value) >= 6 and digits > 0
    marks = bool(re.search(r"[!@#$%^&*+?~]", value))
    return len(value) >= 5 and (value.isdigit() or (letters > 1 and (digits > 0 or marks)))


def _is_compound(value: str) -> bool:
    """Whether it only describes a credential, as `base64-encoded`, `SHA-256` and `128-bit` do."""
    return bool(
        re.fullmatch(r"[A-Za-z]*-?\d+-[a-z-]+|[A-Z]+-?\d{1,3}|(?i:base|utf|sha)-?\d+", value)
    )


def _is_unmistakable(value: str, kind: _Kind) -> bool:
    """Whether the value is a credential even with no `=` or `:`, as in a table or screenshot."""
    if looks_random(value):
        return True
    kinds = all(re.search(pattern, value) for pattern in (r"[a-z]{2}", r"[A-Z]", r"\d"))
    is_long = len(value) >= 8 and not _is_compound(value)
    return kind == "password" and kinds and is_long and _is_mixed(value, kind)


def _is_plain_password(value: str, name: re.Match[str], sign: re.Match[str], end: int) -> bool:
    """Whether a bare word is given as a setting, not as a variable, a type or a sentence."""
    text = name.string
    if not re.fullmatch(r"[A-Za-z0-9-]{4,}", value) or _NOT_PASSWORDS.fullmatch(value):
        return False
    if name[0] == "pwd":  # more often the working folder
        return False
    if sign["tag"]:
        return True
    if sign[0] == "=":  # an argument is followed by a comma or a bracket
        return not text.startswith((",", ")", " if ", " or ", " and "), end)
    before = text[max(0, name.start() - 60) : name.start()].rpartition("\n")[2]
    opens_line = re.fullmatch(r"[\s*>-]*(?:[\w.-]+ ?)?", before)
    is_type = value[0].isupper() and name[0].islower() and not re.search(r"\w $", before)
    is_setting = sign["sign"] in (":", "：") and opens_line and _LINE_END.match(text, end)
    return bool(is_setting) and not is_type
