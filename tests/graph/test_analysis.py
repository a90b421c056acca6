"""Rules that are easiest to see on a graph written by hand."""

import sqlite3
from itertools import combinations
from types import SimpleNamespace

from vaultgraph.graph.analysis.communities import communities
from vaultgraph.graph.analysis.network import Network
from vaultgraph.graph.analysis.reading_list import reading_list
from vaultgraph.graph.analysis.surprises import surprises
from vaultgraph.graph.analysis.topic_names import TopicNamer
from vaultgraph.graph.analysis.topic_summary import summarize_topic
from vaultgraph.graph.analysis.topics import crossings, successors
from vaultgraph.vault.index.schema import SCHEMA


def network_of(links):
    """From (source, relation, target), where a node is "kind:label"."""
    db = sqlite3.connect(":memory:")
    db.executescript(SCHEMA)
    for node in {end for link in links for end in link[::2]}:
        kind, label = node.split(":")
        db.execute(
            "INSERT INTO all_nodes (id, kind, label, path, source_file, orphaned, added)"
            " VALUES (?, ?, ?, ?, ?, 0, '')",
            (node, kind, label, label, label),
        )
    db.executemany(
        "INSERT INTO all_links (source, relation, target, confidence, verdict)"
        " VALUES (?, ?, ?, 'EXTRACTED', '')",
        links,
    )
    network = Network(SimpleNamespace(db=db))
    db.close()
    return network


def labels(network, nodes):
    return [network.nodes[node].label for node in nodes]


def clique(kind, relation, names):
    return [(f"{kind}:{a}", relation, f"{kind}:{b}") for a, b in combinations(names, 2)]


def test_a_common_concept_and_an_author_join_nothing_and_own_concepts_give_the_name():
    links = [(f"paper:{p}", "about", f"concept:{c}") for p in "abc" for c in ("ebb", "surge")]
    links += [(f"paper:{p}", "about", f"concept:{c}") for p in "def" for c in ("frond", "spore")]
    links += [(f"paper:{p}", "about", "concept:evidence") for p in "abcdefghij"]
    links += [(f"paper:{p}", "authored_by", "person:Mary Somerville") for p in "abcdefghij"]
    network = network_of(links)
    assert {
        TopicNamer(network).title(summarize_topic(network, g)): labels(network, g)
        for g in communities(network)
    } == {
        "Ebb and surge": ["ebb", "surge", "a", "b", "c"],
        "Frond and spore": ["frond", "spore", "d", "e", "f"],
    }


def name_of(kind, works, concepts, taken=()):
    network = network_of(
        [(f"{kind}:{w}", "about", f"concept:{c}") for w in works for c in concepts]
    )
    namer = TopicNamer(network)
    for name in taken:
        namer.take(name)
    return namer.title(summarize_topic(network, *communities(network)))


def test_a_name_leaves_out_what_other_topics_are_called():
    concepts = ("dune", "ebb", "great storm surge", "tide", "wrack")
    assert name_of("paper", "ab", concepts) == "Dune, ebb and great storm surge"
    taken = ["Dunes, storm surge and neap tide"]
    assert name_of("paper", "ab", concepts, taken) == "Ebb and wrack"
    assert name_of("paper", ["Mud", "Sand"], ["dune"], ["Around Mud", *taken]) == "Around Sand"


def test_tweets_and_code_are_told_apart_from_their_like():
    assert name_of("tweet", "ab", ["ebb"], ["Ebb and tide"]) == "Tweets on ebb"
    assert name_of("tweet", "ab", ["ebb"], ["Ebb and tide", "Tweets on ebb"]) == "Around a"
    files = [f"sea/{name}.py" for name in "abcde"]
    assert name_of("file", files, ["ebb"], ["land - a, b"]) == "sea: a, b, c"
    assert name_of("file", files, ["ebb"], ["sea - a, b"]) == "sea: c, d, e"


def test_a_name_that_is_written_small_gets_no_capital():
    assert name_of("paper", ["Fitting Tides with ebb", "b"], ["ebb", "surge"]) == "ebb and surge"
    assert name_of("paper", ["Fitting tides at ebb", "b"], ["ebb", "surge"]) == "Ebb and surge"


def test_a_thread_is_no_topic_and_is_never_divided():
    thread = [(f"tweet:{n + 1}", "replies_to", f"tweet:{n}") for n in range(30)]
    assert communities(network_of(thread)) == []
    links = [*thread, *clique("paper", "cites", "abcd"), *clique("paper", "cites", "efgh")]
    network = network_of(
        [*links, ("tweet:0", "mentions", "paper:a"), ("tweet:30", "mentions", "paper:e")]
    )
    assert sorted(map(len, communities(network))) == [4, 35]


def test_a_topic_is_continued_only_by_a_group_that_resembles_it():
    old = [list("abcd"), list("efgh"), list("ij")]
    assert successors(old, [list("efg"), list("abcdh"), list("iklmnopqrs")]) == {0: 1, 1: 0}
    assert successors([list("abcde")], [list("de"), list("abc")]) == {1: 0}


def test_code_to_paper_outranks_a_link_across_topics_and_one_within_is_no_surprise():
    links = [*clique("file", "imports", "abcd"), *clique("file", "imports", "efgh")]
    network = network_of(
        [*links, ("file:a", "imports", "file:e"), ("file:b", "implements", "paper:P")]
    )
    topic_of = {node: at for at, group in enumerate(communities(network)) for node in group}
    found = surprises(network, topic_of, crossings(network, topic_of), 5)
    assert [(labels(network, it.edge[:2]), *it[1:]) for it in found] == [
        (["b", "P"], True, 0),
        (["a", "e"], False, 1),
    ]


def test_the_reading_list_ranks_by_citers_then_by_topics():
    cited = {"narrow": "ab", "wide": "ac", "most": "abc"}
    network = network_of(
        [(f"paper:{p}", "cites", f"reference:{r}") for r, ps in cited.items() for p in ps]
    )
    topic_of = {
        network.numbers[f"paper:{p}"]: topic for p, topic in {"a": 0, "b": 0, "c": 1}.items()
    }
    ranked = [it.reference for it in reading_list(network, topic_of)]
    assert labels(network, ranked) == ["most", "wide", "narrow"]
