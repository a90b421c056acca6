"""Reads one code file into facts."""

import re

from vaultgraph.errors import Unsupported
from vaultgraph.extract.code.expressions import ExpressionReader
from vaultgraph.extract.code.grammar import grammar_of
from vaultgraph.extract.code.items import Items
from vaultgraph.extract.code.languages import LANGUAGES
from vaultgraph.extract.code.names import Names
from vaultgraph.extract.code.outline import Outline
from vaultgraph.extract.code.recovery import parse
from vaultgraph.extract.decoding import decode
from vaultgraph.extract.options import Options
from vaultgraph.facts import Facts

# C, C++ and Objective-C share the suffix of their headers.
_CPP = re.compile(
    rb"^[ \t]*(?:namespace\s+\w*\s*[{:]|template\s*<|class\s+\w[\w \t]*\s*[{:])", re.M
)
_OBJECTIVE_C = re.compile(rb"^@(?:interface|protocol) \w", re.MULTILINE)


def extract(data: bytes, options: Options) -> Facts:
    """Extract the file, its classes and its functions. `options.dialect` is the language."""
    dialect = options.dialect
    if dialect not in LANGUAGES:
        raise Unsupported(f"{dialect or 'its language'} is not a language that we read")
    source = decode(data).encode()
    if dialect == "c" and _OBJECTIVE_C.search(source):
        raise Unsupported("it is Objective-C, which is not a language that we read")
    language = LANGUAGES["cpp" if dialect == "c" and _CPP.search(source) else dialect]
    matches, warnings = parse(grammar_of(language.name), language, source)
    reader = ExpressionReader(source, language)
    outline = Outline(matches, reader, len(source))
    items = Items(source, language.name, matches, outline)
    module = Names(language, matches, reader, outline, items).module()
    return Facts(tuple(items.items()), warnings, module=module)
