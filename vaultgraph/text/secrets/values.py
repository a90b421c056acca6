"""Tells a real credential from a placeholder, a variable or a reference to one."""

import re

MASK = "‹redacted›"

_PLACEHOLDER = re.compile(
    r"""
    ^(?: [<{\[(].*[>}\])] | \$[{(].* | \$(?-i:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*|\d) | \$env:.*
       | %\w+% | (?:%(?:\(\w+\))?[srvd]\W?)+ | \#\{.* | [{<].* | :[a-z_]+
       | [\W_]* | (.)\1* | x{3,}[\W_x]*
       | (?:your|my|some|insert|enter|replace|paste|put|example|dummy|sample)(?:[ _-][a-z_ -]+)?
       | change[_-]?(?:me|it|this) | todo | tbd | n/a | redacted | hidden | placeholder
       | none | null | nil | undefined | true | false | test | foo | bar | x-oauth-basic
    )$ | \*{3} | x{6} | \.{3} | [•…●] | [_-]here$ | &(?:quot|[lr]dquo|lt|\#x?\w+)\b
    | \{\{ | \$\{ | \{[a-z_][\w.]*\}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"[@$&*]{0,2}[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)*", re.ASCII)
_CREDENTIAL_WORD = re.compile(r"pass|pwd|^pw$|secret|token|key|cred|auth", re.IGNORECASE)
_WORD = r"(?:[A-Za-z]+\d{0,3})"
_WORDS_JOINED = re.compile(rf"[@$&*_]*{_WORD}(?:(?:[_.]+|\?\.|->|::){_WORD})+_*")
_LETTER_DIGIT = re.compile(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])")
_CASE_CHANGE = re.compile(r"[a-z][A-Z]")
_PATH = re.compile(r"[~.]{0,2}/[A-Z]?[a-z_.]+(?:/|$)|[A-Z]:\\|\w+://|.*\.(?:pem|key|json|txt)$")


def is_placeholder(value: str) -> bool:
    return MASK in value or bool(_PLACEHOLDER.search(value) or _PATH.match(value))


def is_reference(value: str) -> bool:
    """Whether it names a credential, as `password`, `API_KEY` or `x-api-key` do."""
    if not _CREDENTIAL_WORD.search(value):
        return False
    return bool(re.fullmatch(r"[@$]?[A-Za-z_. :-]+", value)) and not looks_random(value)


def is_identifier(value: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(value))


def is_variable(value: str) -> bool:
    """Whether it reads as code, as `self.value`, `sha256_digest` and `password2` do."""
    if looks_random(value):
        return False
    if re.fullmatch(r"[a-z]*(?i:password|passwd|token|secret|key)[12]", value):
        return True
    # `Summer_2019` and `Blue.Heron7` are how people write passwords, not variables.
    like_password = value[0].isupper() and not value.isupper() and value[-1].isdigit()
    return bool(_WORDS_JOINED.fullmatch(value)) and not like_password


def looks_random(value: str) -> bool:
    if len(value) < 12 or " " in value or not value.isascii():
        return False
    mixes = len(_LETTER_DIGIT.findall(value))
    return (mixes >= 4 and mixes * 10 > len(value)) or (
        len(value) >= 20 and (mixes + len(_CASE_CHANGE.findall(value))) * 5 > len(value)
    )
