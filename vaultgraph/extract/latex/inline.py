"""Converts inline LaTeX to Markdown. `\\cite{key}` becomes `[@key]`, which the linker reads."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from pylatexenc import latexwalker, macrospec

from vaultgraph.extract.html.inline import Inline, as_label, code_span, joined, link, wrapped
from vaultgraph.extract.latex.symbols import converter
from vaultgraph.text.normalize import one_line

Node = Any  # pylatexenc ships no types

SECTIONS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_CITING = (
    "cite citep citet citealp citealt citeauthor citeyear citeyearpar parencite textcite "
    "autocite footcite Citet Citep Textcite Parencite Autocite newcite shortcite onlinecite"
)
_CROSS_REFERENCES = "ref eqref autoref cref Cref pageref"
_MARKS = {"emph": "*", "textit": "*", "textsl": "*", "textbf": "**"}
# Macros that print none of their arguments where they stand, by the arguments they take.
_SILENT = {
    "*[{": "label index vspace hspace includegraphics input include bibliography nocite thanks "
    "bibliographystyle addbibresource pagestyle thispagestyle color usepackage documentclass "
    "hypersetup title author date affiliation affil address email institute inst orcid orcidID "
    "bibitem caption cline cmidrule captionsetup lstset pagenumbering tnoteref fnref corref "
    "IEEEauthorblockA IEEEauthorrefmark graphicspath phantom urlstyle",
    "{{": "setlength addtolength setcounter addtocounter markboth fontsize",
    "[{{": "rule",
    "{{{": "addcontentsline definecolor",
    "": "maketitle tableofcontents centering noindent toprule midrule bottomrule hline today "
    "newblock BibitemOpen BibitemShut",
}
# Macros that print their last argument.
_TRANSPARENT = {
    "{": "mbox underline textsc textsf textrm textnormal text enquote keywords doi url texttt "
    "IEEEauthorblockN natexlab ensuremath",
    "[{": "footnote textsuperscript",
    "[{{": "textcolor colorbox",
    "{{": "hypertarget hyperlink bibinfo bibfield href scalebox texorpdfstring",
    "{{{": "multicolumn multirow resizebox",
}
_ENVIRONMENTS = {
    "thebibliography": "{", "minipage": "[{", "tabularx": "{[{", "tabular*": "{[{", "tabular": "[{",
    "longtable": "[{", "wrapfigure": "[{{", "subfigure": "[{", "multicols": "{", "frame": "[",
    "algorithm": "[", "algorithmic": "[", "description": "[",
}  # fmt: skip
_UNNUMBERED = re.compile(r"\\label\{[^{}]*\}|\\(?:nonumber|notag)\b|(?<!\\)%")
_SILENT_NAMES = frozenset(" ".join(_SILENT.values()).split())
_TRANSPARENT_NAMES = frozenset(" ".join(_TRANSPARENT.values()).split())


def parse(source: str, most: int | None = None) -> list[Node]:
    # The parser reads past the end if a last command lacks its argument.
    walker = latexwalker.LatexWalker(source + " {}", _context(), tolerant_parsing=True)
    return list(walker.get_latex_nodes(read_max_nodes=most)[0])


@cache
def _context() -> Any:
    shapes = [
        *_SILENT.items(),
        *_TRANSPARENT.items(),
        ("*[[{", _CITING),
        ("*{", _CROSS_REFERENCES),
        ("*[{", f"{' '.join(SECTIONS)} frametitle"),
    ]
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "ours",
        prepend=True,
        macros=[macrospec.MacroSpec(n, shape) for shape, names in shapes for n in names.split()],
        environments=[macrospec.EnvironmentSpec(*pair) for pair in _ENVIRONMENTS.items()],
    )
    return context


def macro_name(node: Node) -> str:
    return str(getattr(node, "macroname", ""))


def arguments(node: Node) -> list[Node]:
    given = getattr(node.nodeargd, "argnlist", None) or []
    return [argument for argument in given if argument is not None]


def content(node: Node) -> list[Node]:
    """Return the nodes inside a macro's last argument."""
    return [part for last in arguments(node)[-1:] for part in getattr(last, "nodelist", [last])]


def written(nodes: Iterable[Node]) -> str:
    return "".join(node.latex_verbatim() for node in nodes if node is not None)


def formula(tex: str, dollars: str) -> str:
    tex = one_line(_UNNUMBERED.sub("", tex))
    # Obsidian knows neither \bm nor \ensuremath, and a dollar sign would end the formula.
    tex = re.sub(r"\\bm\b", r"\\boldsymbol", tex)
    tex = re.sub(r"\\(?:ensuremath|xspace)\b|\$", "", tex).strip()
    return f"{dollars}{tex}{dollars}" if tex else ""


def running_text(characters: str) -> str:
    return Inline().text(re.sub(r"`([^`']*)'", r"‘\1’", characters).replace("`", "‘"))


def markdown(nodes: Iterable[Node]) -> str:
    return joined([_node(node) for node in nodes if node is not None])


def _node(node: Node) -> str:
    if isinstance(node, latexwalker.LatexCharsNode):
        return running_text(node.chars)
    if isinstance(node, latexwalker.LatexMathNode):
        return formula(written(node.nodelist), "$" if node.displaytype == "inline" else "$$")
    if isinstance(node, latexwalker.LatexMacroNode):
        return _macro(node)
    if isinstance(node, latexwalker.LatexSpecialsNode):
        return " " if node.specials_chars in "~&" else _symbol(node)
    parts = [part for part in getattr(node, "nodelist", None) or () if part is not None]
    switch = {"em": "*", "it": "*", "bf": "**"}.get(macro_name(parts[0]), "") if parts else ""
    return wrapped(markdown(parts), switch, switch)


def _macro(node: Node) -> str:
    name, inner = macro_name(node), content(node)
    if name in _SILENT_NAMES:
        return " " * (name == "newblock")
    if name in _CITING.split():
        keys = "; ".join(f"@{key.strip(' %')}" for key in one_line(written(inner)).split(","))
        remarks = (one_line(markdown(getattr(a, "nodelist", ()))) for a in arguments(node)[:-1])
        return f"[{', '.join([keys, *filter(None, remarks)])}]"
    if name in _CROSS_REFERENCES.split():
        label = Inline().text(written(inner))  # its number is known only to TeX
        return f"({label})" if name == "eqref" else label
    if name in ("url", "href") and arguments(node):
        address = written(arguments(node)[:1]).strip("{}").replace("\\", "")
        return address if name == "url" else link(as_label(markdown(inner)), address)
    if name == "verb":
        return code_span(getattr(node.nodeargd, "verbatim_text", ""))
    if name == "ensuremath":
        return formula(written(inner), "$")
    if name == "texorpdfstring":
        return markdown(arguments(node)[:1])
    if name in _MARKS:
        return wrapped(markdown(inner), _MARKS[name], _MARKS[name])
    if name in _TRANSPARENT_NAMES:
        form = {"footnote": " ({})", "enquote": "“{}”", "doi": "doi:{}", "keywords": "Keywords: {}"}
        return form.get(name, "{}").format(markdown(inner))
    return " " if name in ("\\", "newline", "quad", "qquad") else _symbol(node)


def _symbol(node: Node) -> str:
    # The converter raises on macros that lack their arguments.
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        return Inline().text(converter().nodelist_to_text([node])).replace("$", r"\$")
    return ""
