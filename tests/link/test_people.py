import pytest
from hypothesis import given
from hypothesis import strategies as st
from linking import run

from vaultgraph.facts import Author, Block, Item
from vaultgraph.link.drafts import Draft
from vaultgraph.link.people.people import link_people


def paper(*names, **more):
    return Item("paper", authors=tuple(map(Author, names)), **more)


def tweet(name, handle):
    return Item("tweet", authors=(Author(name, handle),))


def linked(*items):
    drafts = {str(n): Draft(str(n), item) for n, item in enumerate(items)}
    claims = run(link_people, drafts)
    people = {key: draft.item for key, draft in drafts.items() if draft.item.kind == "person"}
    return people, sorted(claims, key=lambda claim: claim.source)


def test_first_and_shared_authors_get_notes():
    people, claims = linked(
        paper("Marie Curie", "Pierre Curie", "Gustave Bémont"),
        paper("Jacques Curie", "Pierre Curie"),
    )
    assert set(people) == {"person:marie curie", "person:pierre curie", "person:jacques curie"}
    assert len(claims) == 4


def test_two_versions_of_a_paper_count_once():
    version = paper("Marie Curie", "Gustave Bémont", title="Radium")
    assert list(linked(version, version)[0]) == ["person:marie curie"]


@pytest.mark.parametrize(
    ("full", "other", "provenance"),
    [
        ("Paul Erdős", "Paul Erdos", "EXTRACTED"),
        ("Stanisław Ulam", "ULAM, STANISLAW", "EXTRACTED"),
        ("Claude E. Shannon", "Claude Shannon", "EXTRACTED"),
        ("Chien-Shiung Wu", "Chien Shiung Wu", "EXTRACTED"),
        ("John von Neumann", "von Neumann, John", "EXTRACTED"),
        ("Alan Mathison Turing", "Alan Turing", "INFERRED"),
        ("Alan Mathison Turing", "A.M. Turing", "INFERRED"),
        ("Alan Mathison Turing", "Turing AM", "INFERRED"),
        ("Jean-Pierre Serre", "J.-P. Serre", "INFERRED"),
        ("Jean-Pierre Serre", "Serre JP", "INFERRED"),
    ],
)
def test_spellings_of_one_person(full, other, provenance):
    people, claims = linked(paper(other), paper(full))
    assert [(item.title, item.aliases) for item in people.values()] == [(full, (other,))]
    assert [claim.provenance for claim in claims] == [provenance, "EXTRACTED"]


@pytest.mark.parametrize(
    "names",
    [
        ("William H. Bragg", "William L. Bragg", "William Bragg"),
        ("Jacob Bernoulli", "Johann Bernoulli", "J. Bernoulli"),
        ("Oliver Holmes", "Oliver Holmes Jr."),
        ("Li Bai", "Lin Bai"),
        ("苏轼", "苏辙"),
    ],
)
def test_different_or_doubtful_people_stay_apart(names):
    assert len(linked(*map(paper, names))[0]) == len(names)


def test_two_names_on_one_paper_are_two_people():
    people, _ = linked(paper("W. Bragg", "William Bragg"))
    assert [item.title for item in people.values()] == ["W. Bragg"]


def test_the_key_outlasts_a_fuller_spelling():
    before, _ = linked(paper("Alan Turing"))
    after, _ = linked(paper("Alan Turing"), paper("Alan M. Turing"))
    assert list(before) == list(after) == ["person:alan turing"]


def test_an_account_joins_the_author_whose_full_name_it_bears():
    people, claims = linked(
        paper("Ada Lovelace"), tweet("Ada Lovelace 🌸", "ada"), tweet("", "Ada")
    )
    assert list(people) == ["person:ada lovelace"]
    assert "@Ada" in people["person:ada lovelace"].aliases
    assert [claim.provenance for claim in claims] == ["EXTRACTED", "INFERRED", "INFERRED"]


def test_two_accounts_with_one_name_join_nobody():
    name = "Ada Lovelace"
    people, _ = linked(paper(name), tweet(name, "one"), tweet(name, "two"))
    assert set(people) == {"person:ada lovelace", "person:@one", "person:@two"}


def test_the_byline_is_quoted():
    text = (Block("prose", "Radium\nMarie Curie and Pierre Curie\nParis", "p1"),)
    _, (claim,) = linked(paper("Marie Curie", text=text))
    assert (claim.place, claim.quote) == ("p1", "Marie Curie and Pierre Curie")


@given(st.lists(st.text("AaBbé王 .,-", max_size=9), max_size=6))
def test_people_do_not_depend_on_the_order_of_the_files(names):
    assert linked(*map(paper, names))[0] == linked(*map(paper, reversed(names)))[0]
