"""Converts type annotations, in any of the languages, to chains."""

# ruff: noqa: SIM905

import re
from functools import lru_cache

from vaultgraph.facts.code import INSTANCE, KEYED, MAKER, MANY, RECORD, Chain

_LONGEST = 400
_NOISE = re.compile(
    r"\b(?:const|mut|dyn|impl|struct|enum|union|class|readonly|volatile|typename|final|ref|inout"
    r"|some|any|out|in|extends|asserts|chan)\s+(?=\S)|\bconst$|'\w+(?![\w.\[\]| ,]*')\s*[,+]?"
    r"|@\w+\s+|^\s*(?:->|::?)|^[\w.]*!(?=.)|[*?!^\"']"
)
_NAMED = re.compile(
    r"((?:[^\W\d]|[\\$])[\w$]*(?:(?:\.|::|\\)[\w$]+)*)\s*(?:[<\[{](.*)[>\]}])?", re.S
)
_SEPARATOR = re.compile(r"\.|::|\\")
_TOKEN = re.compile(r"=>|->|[<>\[\](){},;|&+:\n]")
_ARRAY = re.compile(r"(?:\[[\w:]*\]|\.\.\.)\s*([^\s\[].*|\[.+)|(.+?)\s*(?:\[[\d,]*\]|\.\.\.)", re.S)
_GO_MAP = re.compile(r"map\[[^\]]*\](.+)", re.S)

# Generic types of the standard libraries, by what they do with their arguments.
_SAME = frozenset(
    "Union Annotated Final ClassVar Required NotRequired Awaitable Promise PromiseLike Readonly "
    "Partial NonNullable Omit Pick Box Rc Arc Pin Cow Ref RefMut MutexGuard Task ValueTask "
    "Nullable unique_ptr shared_ptr ContextManager AsyncContextManager".split()
)
_COLLECTIONS = frozenset(
    "list List set Set frozenset FrozenSet tuple Tuple deque Deque Sequence MutableSequence "
    "Iterable Iterator AsyncIterable AsyncIterator Generator AsyncGenerator Collection Array "
    "ReadonlyArray ReadonlySet IterableIterator Vec VecDeque HashSet BTreeSet Option Result Mutex "
    "RwLock RefCell ArrayList LinkedList Queue Stream IEnumerable IList ICollection IReadOnlyList "
    "MutableList Seq Vector vector array span optional".split()
)
_MAPPINGS = frozenset(
    "dict Dict defaultdict DefaultDict OrderedDict Mapping MutableMapping Map ReadonlyMap WeakMap "
    "Record HashMap BTreeMap TreeMap Dictionary IDictionary MutableMap map unordered_map".split()
)
_PLAIN = frozenset(
    "None null undefined void any unknown never str string int float double bool boolean bytes "
    "char long number object Any auto var error usize u8 u32 u64 i32 i64 f32 f64".split()
)


@lru_cache(maxsize=20_000)
def type_chains(text: str) -> tuple[Chain, ...]:
    """Return the values that a variable of this type may hold."""
    return tuple(_read(_NOISE.sub("", text))) if len(text) <= _LONGEST else ()


def type_name(text: str) -> Chain:
    """Return a type's name without its arguments, as needed for a base class or a receiver."""
    match = _NAMED.match(_NOISE.sub("", text[:_LONGEST]).strip("&( \n"))
    return _path(match[1]) if match else ()


def _path(name: str) -> Chain:
    return tuple(filter(None, _SEPARATOR.split(name)))


def _read(text: str) -> list[Chain]:
    text = text.strip("&| \t\n")
    if len(parts := _split(text, ("=>", "->"))) > 1:
        return _wrapped(parts[-1], MAKER)
    if len(parts := _split(text, ("|", "&", "+"))) > 1:
        return [chain for part in parts for chain in _read(part)]
    if match := _GO_MAP.fullmatch(text):
        return _wrapped(match[1], KEYED)
    if match := _ARRAY.fullmatch(text):
        return _wrapped(match[1] or match[2], MANY)
    if text.startswith("(") and text.endswith(")"):
        return _read(text[1:-1])
    if text.startswith("[") and text.endswith("]"):
        parts = _split(text[1:-1], (":",))
        return _wrapped(parts[-1].partition(";")[0], KEYED if len(parts) > 1 else MANY)
    if text.startswith("{") and text.endswith("}"):
        return [chain for part in _split(text[1:-1], (";", ",", "\n")) for chain in _field(part)]
    if text.startswith("typeof "):
        return [name] if (name := type_name(text[7:])) else []
    match = _NAMED.fullmatch(text)
    if not match or match[1] in _PLAIN:
        return []
    name = _path(match[1])
    if not name:
        return []
    # The name is kept beside its arguments, since a project may have a `List` of its own.
    return [(*name, INSTANCE), *(_arguments(name[-1], match[2], text[-1]) if match[2] else ())]


def _field(text: str) -> list[Chain]:
    """Read one member of an inline type, as in `{ page: Page; [name: string]: Link }`."""
    name, *declared = (part.strip() for part in _split(text, (":",)))
    if len(declared) != 1 or not (name.startswith("[") or name.lstrip("$").isidentifier()):
        return []
    return _wrapped(declared[0], KEYED if name.startswith("[") else RECORD + name)


def _arguments(name: str, text: str, bracket: str) -> list[Chain]:
    arguments = _split(text, (",",))
    if name == "Optional":  # Python's is the value itself, and Java's holds it
        return _read(text) if bracket == "]" else _wrapped(text, MANY)
    if name in _SAME:
        return [c for part in arguments[: None if name == "Union" else 1] for c in _read(part)]
    if name in _COLLECTIONS:
        mixed = name in ("tuple", "Tuple") and arguments[-1].strip() != "..."
        return [] if mixed else _wrapped(arguments[0], MANY)
    if name in _MAPPINGS:
        return _wrapped(arguments[-1], KEYED)
    if name in ("type", "Type"):
        return [chain[:-1] for chain in _read(text) if chain[-1] == INSTANCE]
    return _wrapped(arguments[-1], MAKER) if name in ("Callable", "Supplier", "Func") else []


def _wrapped(text: str, step: str) -> list[Chain]:
    return [(*chain, step) for chain in _read(text)]


def _split(text: str, marks: tuple[str, ...]) -> list[str]:
    """Split at the marks that stand outside all brackets."""
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        if depth == 0 and token[0] in marks:
            parts.append(text[start : token.start()])
            start = token.end()
        elif len(token[0]) == 1:
            depth += (token[0] in "<[({") - (token[0] in ">])}")
    return [*parts, text[start:]]
