"""Defines the names that a code file declares and uses, for the linker to resolve across files.

Every expression and every type is reduced to a *chain*: a head, then steps. `client().get` is
`("client", CALL, "get")`, and the annotation `list[Page]` is `("Page", INSTANCE, MANY)`. Local
variables are already replaced by their values, so a head is one of:

    a name          to be looked up from the scope in which the chain stands
    IMPORT + text   the module that the file imports under that text
    DEFINED + n     the file's own definition number n

There are many of these records, so they are named tuples, which are cached as plain arrays.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Chain = tuple[str, ...]

IMPORT = '"'
DEFINED = "="

# Any other step is the name of a member.
CALL = "()"
INSTANCE = "!"  # a value of this type
SELF = "<self>"  # the object on which a method of this class runs
SUPER = "<super>"  # the same, seen through its base classes
MANY = "*"  # a collection of these
KEYED = "{}"  # a mapping to these
MAKER = "=>"  # a function that returns these
# With a name after it: a record that has these in its field of that name.
RECORD = "<record>"
ITEM = "[]"  # an element, by index or key
EACH = "<each>"  # an element, by iteration
ENTER = "<enter>"  # what a `with` statement gives
# With `i.j` after it: parameter j of the function that is passed as argument i.
CALLBACK = "<callback>"

# Names that a binding can have besides a variable's.
EVERYTHING = "*"  # a wildcard import
WHOLE = "<module>"  # what loading the file gives: `module.exports`, or Lua's last `return`

FILE = -1  # the number of the outermost scope

# module     a scope with a name inside one file, as Rust's `mod`
# namespace  a scope that files share, as Java's `package`
# object     a value with methods, as an object literal
# extension  members added to a type from outside it, as Rust's `impl`
DefinitionKind = Literal["class", "function", "module", "namespace", "object", "extension"]
# local: no member of its parent. private: not seen from other files.
Reach = Literal["", "local", "private"]
Relation = Literal["calls", "inherits", "imports", "references"]
Layout = Literal["python", "node", "go", "rust", "namespaces", "includes", "files", "targets"]


class Definition(NamedTuple):
    name: str
    kind: DefinitionKind
    parent: int
    symbol: str  # of the item that shows it; empty if it has none
    reach: Reach
    # What a function returns, or the type that an extension extends.
    values: tuple[Chain, ...]


class Binding(NamedTuple):
    """A name in a file or class, with the values that it is known to take."""

    scope: int
    name: str
    values: tuple[Chain, ...]
    imported: bool


class Use(NamedTuple):
    """A future link, from the item of the definition `holder` to what `targets` resolve to."""

    relation: Relation
    holder: int
    scope: int
    line: int
    targets: tuple[Chain, ...]


class Rules(NamedTuple):
    """A language's rules for resolving names."""

    layout: Layout
    # Where its packages come from. Languages with the same one can call each other.
    ecosystem: str
    # A method names the members of its class with no `self`.
    implicit_self: bool = False
    # Code in namespace `a.b` sees the names of `a`.
    nested_namespaces: bool = False
    # Several files may declare parts of one class.
    open_classes: bool = False
    # A file sees the names of the files that include it, and of all that they include.
    shared_includes: bool = False
    # The files of a project see those in its folder of this name.
    package_folder: str = ""
    # What an import may leave off the name of a file.
    endings: tuple[str, ...] = ()
    # The methods that run when an object is called, in the order in which they are tried.
    call_methods: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Manifest:
    """The settings in a project's manifest that affect how imports resolve."""

    name: str = ""
    # Files that importing the project may give, relative to the manifest.
    entries: tuple[str, ...] = ()
    extends: tuple[str, ...] = ()
    base: str | None = None
    # Patterns of imports, such as `@app/*`, each with the paths that it stands for.
    paths: tuple[tuple[str, tuple[str, ...]], ...] = ()
    dependencies: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Module:
    language: str
    rules: Rules | None = None
    definitions: tuple[Definition, ...] = ()
    bindings: tuple[Binding, ...] = ()
    uses: tuple[Use, ...] = ()
    # The names that a wildcard import takes, if the file lists them.
    exports: tuple[str, ...] = ()
    # Functions that are declared here and defined elsewhere, as `namespace.name`.
    declares: tuple[str, ...] = ()
    manifest: Manifest | None = None
