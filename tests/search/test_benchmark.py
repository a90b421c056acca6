import json
from pathlib import Path

import pytest
from vaults import Site

import vaultgraph
from vaultgraph.api.query import run_benchmark

PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("benchmark"))
    site.build({"a.md": "# A\n\nOtters eat urchins.\n", "b.md": "# B\n\nHerons eat small eels\n"})
    return site


def test_misses_count(built, tmp_path):
    questions = [
        {"q": "What do otters eat?", "answer": "eat URCHINS", "files": ["a.md"], "kind": "diet"},
        {"q": "What do otters eat?", "answer": "eat urchins", "files": ["b.md"], "kind": "diet"},
        {"question": "Who hunts?", "answer": "herons"},
        "herons",
    ]
    (tmp_path / "q.json").write_text(json.dumps({"questions": questions}))
    result = run_benchmark(built.root, tmp_path / "q.json", budget=100)
    assert [trial.answered for trial in result.trials] == [True, False, False, None]
    assert (result.corpus_tokens, result.answered, result.answered_by_bm25) == (10, 0.333, 0.333)
    spent = result.trials[0].tokens + 100 + 100 + result.trials[3].tokens
    assert result.answer_tokens == round(spent / 4)
    text = built.run("benchmark", tmp_path / "q.json", "--misses").stdout
    assert "plain BM25" in text and "1/2  50%" in text and "Missed: Who hunts?" in text


def test_without_questions_it_claims_nothing_about_answers(built):
    result = json.loads(built.run("benchmark", "--json").stdout)
    assert result["answered"] is None and result["ratio"] > 0
    assert "size alone" in built.run("benchmark", built.root / "graph.json").stdout


@pytest.mark.parametrize("text", ["", "[]", "{}", "[3]", "[{}]", '[{"q": "a", "answer": "?"}]'])
def test_a_bad_file_of_questions_is_named(built, tmp_path, text):
    (tmp_path / "q.json").write_text(text)
    with pytest.raises(vaultgraph.VaultgraphError, match=r"q\.json"):
        run_benchmark(built.root, tmp_path / "q.json")


def test_the_sample_questions_that_need_no_model_are_answered(tmp_path):
    vaultgraph.build(PROJECT / "sample_raw", vault=tmp_path, ocr=False)
    questions = PROJECT / "benchmarks/sample_questions.json"
    result = run_benchmark(tmp_path, questions, budget=600)
    assert all(trial.answered for trial in result.trials if trial.kind != "paraphrase")
