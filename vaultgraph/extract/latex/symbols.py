"""Converts macros that the file does not define to text, for both LaTeX and BibTeX."""

import re
from functools import cache
from typing import Any

from pylatexenc import latex2text

_LOGO = re.compile(r"[a-zA-Z]*(?:TeX|TEX)[et]?")
_SILENT = ("xspace", "relax", "protect", "par", "unskip", "ignorespaces")
# TeX drops the space after a macro, so authors guard it after one that prints a word.
_AFTER_A_WORD = re.compile(r"\{\}|\\\s|[,.;:)](?:\s|$)|'s\b")


def is_logo(name: str) -> bool:
    return bool(_LOGO.fullmatch(name))


class _Converter(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def macro_node_to_text(self, node: Any) -> str:
        """Print the name of a logo, or of an unknown macro used as a word, such as `\\bert`."""
        name, source = node.macroname, node.parsing_state.s
        end = node.pos + 1 + len(name)
        is_unknown = name.isalpha() and self.latex_context.get_macro_spec(name) is None
        is_guarded = _AFTER_A_WORD.match(source, end)
        if is_logo(name) or (is_unknown and is_guarded and name not in _SILENT):
            return str(name)
        return str(super().macro_node_to_text(node))


@cache
def converter() -> Any:
    return _Converter()
