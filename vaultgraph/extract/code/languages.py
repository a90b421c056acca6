"""Lists the supported languages. A new one needs only a row here and a file in `queries/`."""

from dataclasses import dataclass

from vaultgraph.facts.code import Rules


@dataclass(frozen=True, slots=True)
class Language:
    name: str  # also the name of its grammar, and of its code fences
    suffixes: str
    rules: Rules
    # Files in `queries/`, if it takes more than the one of its own name.
    queries: tuple[str, ...] = ()
    # What stands between an object and its member.
    separators: tuple[str, ...] = (".", "?.", "::", "->")
    # What a method calls its object, its class and its base class.
    this: tuple[str, ...] = ("this",)
    own_class: tuple[str, ...] = ()
    base: tuple[str, ...] = ("super",)
    # Starts the name of a field of the current object.
    field_sigil: str = ""
    # A variable never hides a function of the same name.
    functions_apart: bool = False
    # A suffix that takes a value out of its wrapper.
    unwrap: str = ""
    # Macros make valid code look broken to the grammar, so errors are not reported.
    macros: bool = False


_NODE = Rules("node", "npm")
_NATIVE = Rules("includes", "c", implicit_self=True, nested_namespaces=True)
_JVM = Rules("namespaces", "maven", implicit_self=True)
_TYPESCRIPT = ("ecmascript", "typescript")

_TABLE = (
    Language(
        "python", ".py .pyi .pyw",
        Rules("python", "pypi", call_methods=("__call__", "forward", "call")),
        this=("self",), own_class=("cls",),
    ),
    Language("javascript", ".js .jsx .mjs .cjs", _NODE, ("ecmascript", "javascript", "jsx")),
    Language("typescript", ".ts .mts .cts", _NODE, _TYPESCRIPT),
    Language("tsx", ".tsx", _NODE, (*_TYPESCRIPT, "jsx")),
    Language("go", ".go", Rules("go", "go"), this=(), base=()),
    Language(
        "rust", ".rs", Rules("rust", "cargo"),
        this=("self",), own_class=("Self",), base=(), unwrap="?",
    ),
    Language("java", ".java", _JVM, functions_apart=True),
    Language("c", ".c .h", _NATIVE, this=(), base=(), macros=True),
    Language(
        "cpp", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tpp", _NATIVE, ("c", "cpp"),
        base=(), macros=True,
    ),
    Language("cuda", ".cu .cuh", _NATIVE, ("c", "cpp"), base=(), macros=True),
    Language(
        "csharp", ".cs",
        Rules("namespaces", "nuget", implicit_self=True, nested_namespaces=True, open_classes=True),
        base=("base",), macros=True,
    ),
    Language(
        "ruby", ".rb .rake",
        Rules("includes", "gem", implicit_self=True, open_classes=True, endings=(".rb",)),
        separators=(".", "&.", "::"), this=("self",), field_sigil="@",
    ),
    Language(
        "php", ".php", Rules("namespaces", "composer", call_methods=("__invoke",)),
        separators=("->", "?->", "::", "\\"),
        this=("$this",), own_class=("self", "static"), base=("parent",),
    ),
    Language("kotlin", ".kt .kts", _JVM._replace(call_methods=("invoke",))),
    Language(
        "swift", ".swift", Rules("targets", "swift", implicit_self=True),
        this=("self",), own_class=("Self",),
    ),
    Language("scala", ".scala .sc", _JVM._replace(nested_namespaces=True, call_methods=("apply",))),
    Language(
        "lua", ".lua", Rules("files", "luarocks", endings=(".lua", "/init.lua")),
        separators=(".", ":"), this=("self",), base=(),
    ),
    Language(
        "bash", ".sh .bash", Rules("includes", "shell", shared_includes=True),
        separators=(), this=(), base=(), functions_apart=True,
    ),
    Language(
        "r", ".r", Rules("includes", "cran", shared_includes=True, package_folder="R"),
        separators=("$", "::", ":::"), this=("self", "private"), functions_apart=True,
    ),
    Language(
        "julia", ".jl", Rules("includes", "julia", shared_includes=True, endings=(".jl",)),
        separators=(".",), this=(), base=(),
    ),
    Language("zig", ".zig", Rules("files", "zig", implicit_self=True), this=(), base=()),
)  # fmt: skip

LANGUAGES = {language.name: language for language in _TABLE}
_BY_SUFFIX = {
    suffix[1:]: language.name for language in _TABLE for suffix in language.suffixes.split()
}


def language_of(name: str) -> str | None:
    """Return the language of the file called `name`, or None if it is not supported."""
    _, dot, suffix = name.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if dot else None
