"""Converts Office equations (OMML) to TeX."""

import re

from vaultgraph.extract.html.tree import Element
from vaultgraph.extract.safe_xml import local_name

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

# Each construct's TeX, and the children that fill it.
_LAYOUTS = {
    "f": (r"\frac{%s}{%s}", "num den"),
    "sSup": ("{%s}^{%s}", "e sup"),
    "sSub": ("{%s}_{%s}", "e sub"),
    "sSubSup": ("{%s}_{%s}^{%s}", "e sub sup"),
    "sPre": ("{}_{%s}^{%s}%s", "sub sup e"),
    "rad": (r"\sqrt[%s]{%s}", "deg e"),
    "nary": ("_{%s}^{%s} %s", "sub sup e"),
    "limLow": (r"\underset{%s}{%s}", "lim e"),
    "limUpp": (r"\overset{%s}{%s}", "lim e"),
    "func": (r"\operatorname{%s} %s", "fName e"),
    "bar": (r"\overline{%s}", "e"),
    "acc": ("{%s}", "e"),
}
_STRETCHING = frozenset(("", "(", ")", "[", "]", r"\{", r"\}", "|"))
_ACCENTS = {"\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}


def tex_of(element: Element) -> str:
    name = local_name(element)
    if name == "t":
        return _escaped(element.text or "")
    if name == "del" or name.endswith("Pr"):
        return ""
    if name in _LAYOUTS:
        layout, slots = _LAYOUTS[name]
        tex = layout % tuple("".join(_parts(element, slot)) for slot in slots.split())
        if name == "nary":
            return _sign(element, "chr", "∫") + tex
        if name == "acc":
            return f"\\{_ACCENTS.get(_sign(element, 'chr', ''), 'hat')}{tex}"
        return tex.replace(r"\sqrt[]", r"\sqrt")
    if name == "d":
        inside = _sign(element, "sepChr", "|").join(_parts(element, "e"))
        left, right = _sign(element, "begChr", "("), _sign(element, "endChr", ")")
        if {left, right} <= _STRETCHING and re.search(r"\\frac|\\begin", inside):
            return rf"\left{left or '.'}{inside}\right{right or '.'}"
        return left + inside + right
    if name in ("m", "eqArr"):
        rows = r" \\ ".join(_parts(element, "mr" if name == "m" else "e"))
        return rf"\begin{{matrix}}{rows}\end{{matrix}}"
    return " & ".join(_parts(element, "e")) if name == "mr" else "".join(map(tex_of, element))


def _parts(element: Element, name: str) -> list[str]:
    return [tex_of(child) for child in element.findall(MATH + name)]


def _sign(element: Element, name: str, default: str) -> str:
    setting = element.find(f"{element.tag}Pr/{MATH}{name}")
    return default if setting is None else _escaped(setting.get(f"{MATH}val", ""))


def _escaped(text: str) -> str:
    return re.sub(r"[{}%#&_]", r"\\\g<0>", text.replace("\\", "∖").replace("$", "＄"))
