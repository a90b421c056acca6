import json
import plistlib

import pytest
from containers import docx, placed, pptx, read, texts

from vaultgraph.errors import Unreadable, Unsupported
from vaultgraph.extract import registry
from vaultgraph.text.secrets.mask import MASK

TABLE = "| port | height |\n| --- | --- |\n| Cádiz | 3,5 |\n| Brest | 7 |"
SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'
SRT = "1\n00:00:01,000 --> 00:00:03,000\n<i>The moon</i>\npulls.\n\n"
SRT += "2\n00:01:35,000 --> 00:01:37,000\nÉbb.\n"
PAGE = "<!DOCTYPE html><html><head><title>Tides</title></head><body><p>They turn.</p></body></html>"
TEX = r"""\documentclass{article}
\newcommand{\name}{Tide Machine}
\newcommand{\norm}[1]{\lVert #1 \rVert}
\title{The \name\thanks{Paid for.}}
\author{William Thomson$^1$ \\ Glasgow \and Henri Poincar\'e}
\begin{document}
\begin{abstract} It predicts. \end{abstract}
\section{Gears}\label{gears}
As \citep[p.~3]{darwin, airy} show, % not this
% nor this
\emph{all} of 5\% is $\norm{x}$.

\begin{equation} a = b \label{e} \end{equation}
\begin{itemize} \item One \begin{itemize} \item Inner \end{itemize} \end{itemize}
\begin{tabular}{ll} \hline a & b \\ 1 & 2 \end{tabular}
\begin{verbatim}
50% {
\end{verbatim}
\input{parts/end}
\begin{thebibliography}{9}
\bibitem{darwin} G. Darwin. \newblock {\em The tides and kindred phenomena}. 1898.
\end{thebibliography}
\end{document}
"""
NOTEBOOK = json.dumps(
    {
        "cells": [
            {"cell_type": "markdown", "source": ["# Tides\n", "\n", "See ![](attachment:a.png)it"]},
            {"cell_type": "code", "outputs": [{"text": "noise"}], "source": ["x = 1\n", "x"]},
        ],
        "metadata": {"kernelspec": {"language": "python"}},
    },
    indent=1,
)


@pytest.mark.parametrize(
    "content",
    [
        'port,height\nCádiz,"3,5"\nBrest,7\n',
        "port;height\r\nCádiz;3,5\r\nBrest;7\r\n".encode("cp1252"),
        "port\theight\nCádiz\t3,5\nBrest\t7".encode("utf-16"),
        "sep=;\nport;height\n\nCádiz;3,5\nBrest;7\n;\n",
        "Gauges, 2020;\n\nport;height\nCádiz;3,5\nBrest;7\n",
    ],
)
def test_tables_as_people_save_them(content):
    facts = read("A.CSV", content)
    assert texts(facts)[-1] == TABLE
    assert facts.items[0].summary[0].text == "2 rows and 2 columns."


def test_a_table_is_bounded():
    row = ",".join(f"c{n}" for n in range(40))
    table, further = texts(read("a.csv", f"{row}\n" * 5000))
    assert table.count("\n") == 51 and "c20" not in table and further.endswith("c38, c39")


def test_a_table_of_tweets_gives_tweets():
    assert read("a.csv", "tweet_id;text\n11;frost\n").items[0].kind == "tweet"


def test_exported_passwords_and_messages_stay_out():
    assert texts(read("a.csv", "site,Password\nmail,swordfish\n"))[0].endswith(f"| {MASK} |")
    with pytest.raises(Unsupported, match="direct messages"):
        read("a.csv", "sender_id,recipient_id,text\n1,2,private\n")


def test_an_open_quotation_mark_is_reported():
    assert read("a.csv", 'a,b\n1,"two\n3,4\n').warnings[0].startswith("line 2:")


def test_notebook_places_are_lines_of_the_file():
    facts = read("a.ipynb", NOTEBOOK)
    assert (facts.items[0].title, facts.items[0].text[-1].language) == ("Tides", "python")
    assert texts(facts) == ["Tides", "See it", "x = 1\nx"]
    for place, text in placed(facts):
        assert text[:3] in NOTEBOOK.split("\n")[int(place[1:]) - 1]


def test_latex():
    facts = read("a.tex", TEX)
    (item,) = facts.items
    assert (item.kind, item.title) == ("paper", "The Tide Machine")
    assert [author.name for author in item.authors] == ["William Thomson", "Henri Poincaré"]
    assert placed(facts)[2:] == [
        ("L8", "Gears"),
        ("L9", r"As [@darwin; @airy, p. 3] show, *all* of 5% is $\lVert x \rVert$."),
        ("L13", "$$a = b$$"),
        ("L14", "- One\n   - Inner"),
        ("L15", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        ("L16", "50% {"),
        ("L19", "Includes: [parts/end.tex](parts/end.tex)"),
        ("L20", "References"),
        ("L21", "[darwin] G. Darwin. The tides and kindred phenomena. 1898."),
    ]
    assert [ref.quote for ref in item.refs] == texts(facts)[-1:]


def test_latex_macros_cannot_multiply_without_end():
    facts = read("a.tex", r"\def\a{" + r"x\a " * 500 + r"} Start \a")
    assert texts(facts)[0].startswith("Start") and len(texts(facts)[0]) < 20_000


def test_restructured_text(tmp_path):
    (private := tmp_path / "private.txt").write_text("classified")
    source = (
        "Tides\n=====\n\n:Author: George Airy\n\nSee :doc:`ebb` and :func:`turn`, :math:`x^2`.\n\n"
        ".. code-block:: python\n   :linenos:\n\n   x = 1\n\n"
        ".. seealso:: Waves\n\n   And *more*.\n\n"
        f".. include:: {private}\n\n.. raw:: html\n\n   <b>classified</b>\n\n"
        f".. csv-table::\n   :file: {private}\n\n.. literalinclude:: {private}\n"
    )
    facts = read("a.rst", source)
    assert (facts.items[0].title, facts.items[0].authors[0].name) == ("Tides", "George Airy")
    assert placed(facts)[2] == ("L6", "See [ebb](ebb.rst) and `turn`, $x^2$.")
    assert texts(facts)[3:] == ["x = 1", "`seealso: Waves`", "And *more*."]


def test_a_plain_drawing_is_embedded():
    words = (
        '<title>Tide curve</title><text><tspan x="0">High</tspan><tspan x="0">water</tspan></text>'
    )
    facts = read("a.svg", SVG.format(f'{words}<use href="#a" fill="url(#b)"/>'))
    assert (facts.items[0].kind, facts.items[0].title) == ("image", "Tide curve")
    assert (texts(facts)[1], facts.attachment) == ("High water", ".svg")


@pytest.mark.parametrize(
    "active",
    [
        "<script>go()</script>",
        '<g onload="go()"/>',
        '<image href="https://example.org/a.png"/>',
        '<use href="data:image/svg+xml;base64,AAAA"/>',
        "<style>@import 'a.css';</style>",
        "<style>@im<!-- -->port 'a.css';</style>",
        r'<g style="fill: \75rl(a.svg)"/>',
        '<set attributeName="href" to="a"/>',
        "<foreignObject/>",
        '<?xml-stylesheet href="a.css"?>',
    ],
)
def test_an_active_drawing_is_only_read(active):
    facts = read("a.svg", SVG.format(f"<text>Ebb</text>{active}"))
    assert (texts(facts), facts.attachment) == (["Ebb"], "")
    assert "not embedded" in facts.warnings[0]


def test_subtitles():
    assert placed(read("a.srt", SRT.encode("cp1252"))) == [
        ("t1", "The moon pulls."),
        ("t95", "Ébb."),
    ]


def test_scrolling_captions_and_speakers():
    source = (
        "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\nthe<00:01.500><c> moon</c>\n\n"
        "NOTE a remark\n\nsecond\n00:02.000 --> 00:03.000\nthe moon\npulls &amp; turns\n\n"
        "00:04.000 --> 00:05.000\n<v Airy>Quite.\n"
    )
    assert placed(read("a.vtt", source)) == [
        ("t1", "the moon pulls & turns"),
        ("t4", "Airy: Quite."),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.url", "[DEFAULT]\r\nURL=no\r\n[InternetShortcut]\r\nURL=https://example.org/a\r\n"),
        ("a.webloc", plistlib.dumps({"URL": "https://example.org/a"})),
        ("a.webloc", plistlib.dumps({"URL": "https://example.org/a"}, fmt=plistlib.FMT_BINARY)),
    ],
)
def test_shortcuts(name, content):
    (item,) = read(name, content).items
    assert item.properties == {"url": "https://example.org/a"}
    assert item.identifiers == ("url:example.org/a",)


def test_a_shortcut_to_a_program_is_skipped():
    with pytest.raises(Unsupported, match="web page"):
        read("a.url", "[InternetShortcut]\nURL=file:///C:/a.exe\n")


@pytest.mark.parametrize(
    ("right", "content"),
    [("a.html", PAGE), ("a.srt", SRT), ("a.tex", TEX), ("a.ipynb", NOTEBOOK)],
    ids=range(4),
)
def test_misnamed_text(right, content):
    clean = read(right, content)
    for name in (right.upper(), "a.pdf", "a.txt", "a.doc", "download"):
        assert read(name, content) == clean
    assert read("a.txt", content.replace("\n", "\r\n").encode("utf-16")) == clean


def test_status_lists_a_file_that_is_not_what_its_name_says(site):
    site.build({"paper.pdf": PAGE, "talk.mp4": SRT, "page.txt": PAGE.replace("turn", "ebb")})
    files = {file.source_file: file for file in site.vault.status().files}
    assert {file.state for file in files.values()} == {"read"}
    assert "a web page and no .pdf file" in files["paper.pdf"].reason
    assert "no .mp4 file" in files["talk.mp4"].reason and not files["page.txt"].reason


def test_names_that_are_right_stand():
    for name, reader in (("a.md", "markdown"), ("a.jinja", ""), ("a.jar", "")):
        assert registry.choose(name, PAGE.encode()) == reader
    assert registry.choose("a.mp4", b"\0\0\0\x18ftypheic") == "picture"
    with pytest.raises(Unreadable, match="damaged or cut off"):
        read("a.ipynb", NOTEBOOK[:60])


def test_formats_are_found_and_linked_in_a_vault(site):
    cited = "Thomson, W. and Poincaré, H. (1881). The Tide Machine. London: Murray."
    site.build(
        {
            "machine.tex": TEX,
            "essay.docx": docx(("Title", "Essay"), ("Heading1", "References"), ("Normal", cited)),
            "talk.pptx": pptx(("Talk", "", ""), ("Bores", "The Severn has one", "")),
            "lecture.srt": SRT,
        }
    )
    assert ("Essay", "cites", "The Tide Machine") in site.links("cites")
    for question, place in (("Severn", "p2"), ("Ébb", "t95")):
        answer = json.loads(site.run("query", question, "--json").stdout)
        assert answer["passages"][0]["source_location"] == place
    assert site.run("check").returncode == 0


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (r"We ran \bert{} in \LaTeX, \small and \ours.", ["We ran bert in LaTeX, and ours."]),
        (r"a\kern-.05em b `c' \textcolor[rgb]{0,0,1}{d}", ["a b ‘c’ d"]),
        ("Set \\file{$HOME} to $x$\n\n\\section{Next}", [r"Set \$HOME to $x$", "Next"]),
        ("It costs $5\n\n$a \\text{ if $b$}$", [r"It costs \$5", r"$a \text{ if b}$"]),
        (r"See \lstinline|$a| now", ["See `$a` now"]),
        ("\\hypertarget{m}{%\n\\section{Method}}\nText", ["Method", "Text"]),
        (r"\begin{quote}Ebb\end{quote}\includegraphics{a.png}", ["> Ebb", "![](a.png)"]),
    ],
)
def test_latex_as_people_write_it(source, shown):
    assert texts(read("a.tex", source)) == shown


def test_bibtex_keeps_logos():
    assert read("a.bib", r"@book{k, title={The {\TeX}book}}").bibliography[0].title == "The TeXbook"


def test_a_notebooks_bare_environment_is_a_formula():
    formula = "\\begin{align}a\\end{align}"
    sources = (formula, f"$${formula}$$", f"`{formula}`")
    cells = [{"cell_type": "markdown", "source": source} for source in sources]
    assert texts(read("a.ipynb", json.dumps({"cells": cells}))) == [sources[1], *sources[1:]]


def test_an_exported_notebook_loses_its_cell_numbers():
    page = '<div class="prompt">In [1]:</div><pre>ebb()</pre><div class="prompt">Be brief</div>'
    assert texts(read("a.html", page)) == ["ebb()", "Be brief"]


def test_rst_notes_citations_and_authors():
    source = ":Author: George Darwin\n:Author: William Thomson\n\n.. warning:: See :cite:p:`a,b`"
    facts = read("a.rst", source)
    assert texts(facts)[2:] == ["> **Warning**", "> See [@a; @b]"]
    assert len(facts.items[0].authors) == 2
