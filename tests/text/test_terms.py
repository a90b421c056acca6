import pytest
from essays import PADDING, essay
from hypothesis import given
from hypothesis import strategies as st
from linking import drafts_of, paper

from vaultgraph.facts import Block, Item
from vaultgraph.text.digest import digest_of
from vaultgraph.text.normalize import one_line
from vaultgraph.text.terms.english import key_of_term, singular


def terms(content):
    (draft,) = drafts_of({"a.md": content}).values()
    return {term.label: term for term in digest_of(draft.item).terms}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("stem cells", "Stem cell"),
        ("cross-validation", "cross validation"),
        ("co-operation", "cooperation"),
        ("tumour suppressor", "tumor suppressor"),
        ("polarisation", "polarization"),
        ("density matrices", "density matrix"),
        ("null hypotheses", "null hypothesis"),
        ("SNPs", "SNP"),
        ("test statistics", "test statistic"),
        ("mitochondria", "mitochondrion"),
        ("Moran’s index", "Moran index"),
    ],
)
def test_spellings_share_a_key(one, other):
    assert key_of_term(one) == key_of_term(other)


@pytest.mark.parametrize(
    "pair",
    [
        *("buses bus", "wolves wolf", "headaches headache", "Volcanoes Volcano", "feet foot"),
        *("masses mass", "leaves leaf", "vertebrae vertebra", "minibatches minibatch", "GPUs GPU"),
    ],
)
def test_the_singular_of_a_plural(pair):
    plural, one = pair.split()
    assert singular(plural) == singular(one) == one


@pytest.mark.parametrize("word", ["training", "mechanics", "media", "species", "cornea", "Maria"])
def test_other_words_stay_as_they_are(word):
    assert singular(word) == word


def test_other_terms_do_not():
    assert key_of_term("physics") != key_of_term("physic")
    assert key_of_term("C++") != key_of_term("C")


def test_the_label_is_singular_and_in_the_case_of_running_text():
    found = terms(essay("A voyage", "coral reefs", "Humboldt current"))
    assert set(found) == {"coral reef", "Humboldt current"}


@pytest.mark.parametrize(
    ("written", "label"),
    [("meta-analyses", "meta-analysis"), ("exocrine pancreas", "exocrine pancreas")],
)
def test_no_singular_is_made_up(written, label):
    assert set(terms(essay("Notes", written))) == {label}


def test_a_plural_that_is_part_of_the_term_stays():
    opening = "It is a proportional hazards model, or a proportional hazards test of them. "
    assert "proportional hazards" in terms(essay("Risk", "proportional hazards", opening=opening))


def test_an_acronym_counts_for_what_it_spells_out():
    opening = "We rely on the Polymerase Chain Reaction (PCR) for this. " + "Then PCR is run. " * 12
    (term,) = terms(essay("Notes", opening=opening)).values()
    assert (term.label, term.aliases, term.central) == ("polymerase chain reaction", ("PCR",), True)


@pytest.mark.parametrize("phrase", ["proposed method", "large data set", "experimental results"])
def test_boilerplate_is_no_term(phrase):
    assert terms(essay("Notes", phrase)) == {}


def test_a_cited_author_is_no_term():
    assert terms(essay("Notes", opening="This is shown by McClintock et al. (1950). " * 9)) == {}


def said_of(*phrases):
    """The terms of a text that has each phrase three times, in varied company."""
    frames = ("We came to the {} in the end. ", "Of that {} we know little. ", "A {} is rare. ")
    opening = "".join(frame.format(phrase) for frame in frames for phrase in phrases * 3)
    return set(terms(essay("Notes", opening=opening)))


@pytest.mark.parametrize(
    ("piece", "phrases"),
    [
        ("Langmuir", ("Langmuir wave", "Langmuir probe", "Langmuir")),
        ("random-effects", ("random-effects design matrix", "random-effects slope vector")),
        ("conical valve", ("conical valve of brass",)),
        ("Tinbergen", ("Lorenz and Tinbergen",)),
        ("site-specific", ("site-specific",)),
    ],
)
def test_a_piece_of_a_phrase_is_no_term(piece, phrases):
    found = said_of(*phrases, "coral reef")
    assert "coral reef" in found and key_of_term(piece) not in map(key_of_term, found)


def test_a_name_in_code_or_a_loose_phrase_is_not_central():
    phrases = ("TideTable", "coastal structure", "coral reef")
    found = terms(essay("Notes", *phrases, *phrases, opening=PADDING * 30))
    assert [label for label, term in found.items() if term.central] == ["coral reef"]
    assert terms(essay("TideTable", "TideTable"))["TideTable"].central


def test_the_defining_sentence_is_preferred_to_the_first():
    definition = "A coral reef is a ridge of limestone that is built by colonies of polyps."
    term = terms(f"{essay('A voyage', 'coral reef')}\n\n{definition}\n")["coral reef"]
    assert term.quote == definition and term.defining


@pytest.mark.parametrize(
    "lines",
    [
        ["Keywords: Natural selection; island biogeography; Results."],
        ["Index Terms—natural selection, island biogeography"],
        ["KEY WORDS", "Natural Selection · Island biogeography"],
    ],
)
def test_keywords_are_terms(lines):
    found = terms(paper("Finches", text=[Block("prose", line, "p1") for line in lines]))
    assert set(found) == {"natural selection", "island biogeography"}
    assert all(term.keyword and term.central for term in found.values())


def test_other_languages_give_keywords_and_nothing_else():
    prose = "Die Zelle teilt sich, und jede Zelle wächst danach weiter. " * 40
    text = [
        Block("prose", "Schlüsselwörter: mitotische Teilung, Zellzyklus"),
        Block("prose", prose),
    ]
    assert set(terms(paper("Die Zelle", text=text))) == {"mitotische Teilung", "Zellzyklus"}


_PIECES = ["coral reef", "the", "(CR)", "(", ")", ". ", "\n", "*", "[a](b)", "DNAs", "-", "’s", "İ"]


@given(st.lists(st.sampled_from([*_PIECES, "Keywords:", ",", "of", "x–y", "+"]), max_size=120))
def test_every_quote_stands_in_the_text(pieces):
    text = (Block("prose", " ".join(pieces) * 3, "p1"), Block("prose", PADDING * 4, "p1"))
    for term in digest_of(Item("paper", title="Coral reef", text=text)).terms:
        assert term.label and term.quote and term.quote in one_line(text[0].text)
