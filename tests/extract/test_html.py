import pytest

from vaultgraph.errors import Unsupported
from vaultgraph.extract.html.reader import extract
from vaultgraph.extract.options import Options
from vaultgraph.facts import Author

PROSE = "Worms bring up fine earth from below, and so in time they bury whatever lies on a field. "
PAGE = f"""<html><head><title>Worms | Field Notes</title>
<meta name="author" content="Charles Darwin">
<meta property="article:published_time" content="1881-10-10T09:00:00Z">
<link rel="canonical" href="https://example.org/posts/worms/"></head>
<body><nav><a href="/">Home</a></nav><div class="cookie-banner">We use cookies</div>
<article><h1>Worms<a href="#worms">¶</a></h1>
<p>{PROSE * 5}See <a href="../soil/">soil</a>.</p>
<figure><img src="Worms_files/cast.png" alt="A cast">
<figcaption>After rain</figcaption></figure>
<div class="share-buttons">Share this</div></article>
<footer><ol class="references"><li>On the Origin of Species</li></ol></footer>
<script>track()</script></body></html>"""


def read(html):
    return extract(html.encode(), Options()).items[0]


def texts(html):
    return [block.text for block in read(html).text]


def test_metadata():
    item = read(PAGE)
    assert (item.title, item.authors) == ("Worms", (Author("Charles Darwin"),))
    assert item.properties == {"date": "1881-10-10", "url": "https://example.org/posts/worms/"}
    assert item.identifiers == ("url:example.org/posts/worms",)


def test_main_content_keeps_captions_and_references_with_their_lines():
    assert [(block.place, block.text.replace(PROSE, "")) for block in read(PAGE).text] == [
        ("L6", "Worms"),
        ("L7", "See [soil](https://example.org/posts/soil/)."),
        ("L8", "![A cast](Worms_files/cast.png)"),
        ("L9", "After rain"),
        ("L11", "1. On the Origin of Species"),
    ]


def test_main_content_is_found_without_semantic_tags():
    menu = "".join(f'<a href="/{n}">Section number {n}</a> ' for n in range(20))
    story = "".join(f"<p>Day {n}. {PROSE * 3}</p>" for n in range(4))
    found = texts(f"<body><div>{menu}</div><div>{story}</div><div>Imprint</div></body>")
    assert [text[:5] for text in found] == ["Day 0", "Day 1", "Day 2", "Day 3"]


def test_a_section_named_like_page_furniture_stays():
    html = f'<main><p>{PROSE}</p><section id="social-life"><p>They meet.</p></section></main>'
    assert "They meet." in texts(html)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (r"<p>So \(a_1 * b\) and \[x\]</p>", "So $a_1 * b$ and $$x$$"),
        ('<p><span class="MathJax">x2</span><script type="math/tex">x^2</script></p>', "$x^2$"),
        (
            '<p><span class="katex"><math><semantics><mi>x</mi><annotation '
            'encoding="application/x-tex">\\xi</annotation></semantics></math><i>x</i></span></p>',
            "$\\xi$",
        ),
        ("<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>", "$\\frac{a}{2}$"),
        ("<p>2*3 is no [[link]]</p>", "2\\*3 is no \\[\\[link]]"),
        ("<p># of cases</p>", "\\# of cases"),
        ('<p>Look!<a href="a.html">here</a></p>', "Look! [here](a.html)"),
        ("<ul><li>a<ul><li><b>b </b>c</li></ul></li></ul>", "- a\n  - **b** c"),
        ("<blockquote><p>a<br>b</p></blockquote>", "> a  \n> b"),
        (
            "<table><tr><th rowspan=2>a<th>b|c<tr><td>d</table>",
            "| a | b\\|c |\n| --- | --- |\n|  | d |",
        ),
        ('<p><a href="javascript:go()">go</a><span hidden>unseen</span></p>', "go"),
    ],
)
def test_rendering(html, markdown):
    assert texts(html) == [markdown]


def test_code_keeps_its_language_and_layout():
    (block,) = read('<pre><code class="language-py">if a:\n    b &lt; c</code></pre>').text
    assert (block.kind, block.language, block.text) == ("code", "py", "if a:\n    b < c")


def test_the_declared_charset_is_honoured():
    data = '<meta charset="koi8-r"><p>мир</p>'.encode("koi8_r")
    assert extract(data, Options()).items[0].text[0].text == "мир"


def test_tags_left_open_by_the_hundred_lose_no_text():
    assert "deep" in " ".join(texts("<center><font>" * 400 + "deep"))


def test_a_page_with_only_scripts_is_skipped():
    with pytest.raises(Unsupported, match="no text"):
        read("<body><div id=app></div><script>start()</script></body>")


def test_references_to_control_characters_are_dropped():
    assert texts("<p>a<script>x</script>&#27;b&#x0c;&#233;</p>") == ["abé"]
