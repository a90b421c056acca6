import pytest
from linking import drafts_of, paper, path_of, run

from vaultgraph.facts import Block, Item, Ref
from vaultgraph.link.mentions.mentions import link_mentions

PAPERS = {
    "attention.pdf": paper(
        "Attention Is All You Need",
        ["Ashish Vaswani", "Noam Shazeer", "Niki Parmar"],
        2017,
        identifiers=("arxiv:1706.03762",),
        aliases=("vaswani2017",),
    ),
    "adam.pdf": paper(
        "Adam: A Method for Stochastic Optimization",
        ["Diederik Kingma", "Jimmy Ba"],
        2014,
        identifiers=("arxiv:1412.6980",),
    ),
    "bert.pdf": paper("BERT: Pre-training of Deep Bidirectional Transformers", year=2018),
    "norm.pdf": paper("Layer Normalization", ["Jimmy Ba", "Jamie Kiros", "Geoffrey Hinton"], 2016),
    "rms.pdf": paper(
        "Root Mean Square Layer Normalization",
        abstract="We propose root mean square layer normalization, or RMSNorm, for RNNs.",
    ),
    "resnet.pdf": paper(
        "Deep Residual Learning for Image Recognition", ["Kaiming He", "Jian Sun"], 2015
    ),
    "firm.pdf": paper(
        "The Nature of the Firm",
        ["Ronald Coase"],
        1937,
        identifiers=("doi:10.1111/j.1468-0335.1937.tb00002.x", "url:example.org/firm"),
    ),
    "fold.pdf": paper(
        "Highly accurate protein structure prediction",
        abstract="Structures are hard to get. Here we present a method called AlphaFold.",
    ),
    "cn.pdf": paper("论十大关系的历史背景"),
}


def claims_from(path, content, papers=PAPERS):
    claims = run(link_mentions, drafts_of({path: content, **papers}))
    return [claim for claim in claims if path_of(claim.source) == path]


def found(content, path="n.md", papers=PAPERS):
    claims = claims_from(path, content, papers)
    return {path_of(claim.target).removesuffix(".pdf"): claim.provenance for claim in claims}


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("so attention is all\nyou need, it seems", "attention"),
        ("Read Attention Is All You Need by Friday", "attention"),
        ("ATTENTIONISALL YOU NEED", "attention"),
        ("See [this](https://arxiv.org/pdf/1706.03762v5.pdf).", "attention"),
        ("1706.03762 is good", "attention"),
        ("As shown [@vaswani2017].", "attention"),
        ("(doi:10.1111/j.1468-0335.1937.tb00002.x)", "firm"),
        ("https://www.example.org/firm/", "firm"),
        ("我读了论十大关系的历史背景一文", "cn"),
        ("Start with “Layer Normalization”.", "norm"),
        ("the layer normalization paper", "norm"),
        ("layer normalization (Ba et al.)", "norm"),
        ("[layer normalization](https://example.org/ln.pdf)", "norm"),
        ("# Layer Normalization\nGood.", "norm"),
        ("Root Mean Square Layer Normalization", "rms"),
    ],
)
def test_extracted(text, target):
    assert found(text) == {target: "EXTRACTED"}


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("We tuned BERT-base.", "bert"),
        ("用BERT模型", "bert"),
        ("Swap in rmsnorm.", "rms"),
        ("AlphaFold changed things.", "fold"),
        ('Faster with "layer normalization", says a new paper', "norm"),
        ("Use the Adam optimizer.", "adam"),
        ("As in Vaswani et al., 2017.", "attention"),
        ("Kingma & Ba (2015) say so.", "adam"),
        ("Residual links (He et al., 2015) help.", "resnet"),
    ],
)
def test_inferred(text, target):
    assert found(text) == {target: "INFERRED"}


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("Lunch with Adam.", "adam"),
        ("[layer normalization](https://example.org/course)", "norm"),
        ("I met Bert there.", "bert"),
        ("Then comes Layer Normalization.", "norm"),
        ("Mice sleep (He et al., 2015).", "resnet"),
    ],
)
def test_ambiguous(text, target):
    assert found(text) == {target: "AMBIGUOUS"}


@pytest.mark.parametrize(
    "text",
    [
        "In this paper layer normalization is applied twice.",
        "[layer normalization](https://en.wikipedia.org/wiki/Normalization)",
        "[Layer normalization](#layer-normalization)",
        "We read Tensor Product Attention Is All You Need today.",
        "“Attention is all you need in speech separation”",
        "Attention Is All You Need for Video Captioning",
        "It depends on the nature of the firm and its owners.",
        "Pass `Adam` here.",
        "As Adam Smith wrote.",
        "RoBERTa and Sentence-BERT",
        "https://example.org/BERT/layer-normalization",
        "[Vaswani et al., 2017](https://arxiv.org/abs/1706.03059)",
        "Vaswani et al., 2021",
        "```\nBERT = 'Attention Is All You Need'\n```",
    ],
)
def test_no_mention(text):
    assert found(text) == {}


def test_the_best_evidence_is_quoted_with_its_line():
    (claim,) = claims_from("n.md", "Adam again.\n\n- one\n- See arXiv:1412.6980 for it. Then rest.")
    assert (claim.relation, claim.place) == ("mentions", "L4")
    assert claim.quote == "See arXiv:1412.6980 for it."


def test_a_note_named_after_the_paper():
    (claim,) = claims_from("Layer normalization.md", "It works on one case at a time.")
    assert (claim.provenance, claim.quote) == ("EXTRACTED", "It works on one case at a time.")


def test_two_papers_with_one_name_are_doubtful_unless_an_author_decides():
    papers = {
        "a.pdf": paper("Deep Learning", ["Yann LeCun"]),
        "b.pdf": paper("Deep Learning", ["Ian Goodfellow"]),
    }
    assert found("“Deep Learning”", papers=papers) == {"a": "AMBIGUOUS", "b": "AMBIGUOUS"}
    assert found("LeCun wrote “Deep Learning”", papers=papers) == {"a": "EXTRACTED"}


def test_a_paper_is_searched_outside_its_references_and_quoted_briefly():
    text = (
        Block("prose", f"{'we go on and on ' * 20}with BERT {'and on we go ' * 20}", "p2"),
        Block("heading", "References", "p9", 1),
        Block("item", "A. Vaswani. Attention is all you need. 2017.", "p9"),
    )
    source = paper("A Later Study", year=2020, text=text, refs=(Ref("cites", quote="x"),))
    (claim,) = claims_from("later.pdf", source)
    assert (path_of(claim.target), claim.place) == ("bert.pdf", "p2")
    assert claim.quote in text[0].text and len(claim.quote) < 170


def test_a_paper_does_not_mention_its_future_or_its_own_other_version():
    old = paper("An Old Study", year=1990, text=(Block("prose", "A BERT tests links.", "p1"),))
    assert found(old, "old.pdf") == {}
    title = PAPERS["attention.pdf"].title
    version = paper(title, ["Ashish Vaswani"], text=(Block("prose", title, "p1"),))
    assert found(version, "v2.pdf") == {}


@pytest.mark.parametrize(
    ("docstring", "relation", "provenance"),
    [
        ("Implements the Adam algorithm.", "implements", "INFERRED"),
        ("Implements Adam.\n\nSee https://arxiv.org/abs/1412.6980.", "implements", "EXTRACTED"),
        ("Steps as described in Kingma and Ba (2014).", "implements", "INFERRED"),
        ("Compare arXiv:1412.6980.", "mentions", "EXTRACTED"),
        ("This is not an implementation of arXiv:1412.6980.", "mentions", "EXTRACTED"),
        ("Based on a grid. For others there is arXiv:1412.6980.", "mentions", "EXTRACTED"),
    ],
)
def test_code(docstring, relation, provenance):
    text = (Block("prose", docstring, "L2"), Block("code", "model = BERT()", "L1"))
    (claim,) = claims_from("step.py", Item("function", symbol="step", text=text))
    assert (claim.relation, claim.provenance) == (relation, provenance)


def test_the_name_of_an_untitled_file_is_no_title():
    assert found("[paper](https://example.org/a.pdf)", papers={"paper.pdf": paper("")}) == {}
