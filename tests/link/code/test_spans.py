"""Code that documents name in code spans."""

import pytest

CODE = {
    "shop/shop/client.py": """
        class Client:
            def send(self): pass
            def close(self): pass
        def get(): pass
        def load_rows(): pass
        def parse_args(): pass""",
    "shop/shop/main.py": "def parse_args(): pass",
}
CLIENT = "shop/shop/client.py"


def references(link, span, path):
    return link({**CODE, path: f"First.\nSee `{span}` here."}).links("references", path)


@pytest.mark.parametrize(
    ("span", "target", "provenance"),
    [
        ("Client.send", f"{CLIENT}::Client.send", "EXTRACTED"),
        ("shop.get(url)", f"{CLIENT}::get", "EXTRACTED"),
        ("client.py::Client", f"{CLIENT}::Client", "EXTRACTED"),
        ("shop/client.py", CLIENT, "EXTRACTED"),
        ("shop.client", CLIENT, "EXTRACTED"),
        ("load_rows", f"{CLIENT}::load_rows", "INFERRED"),
    ],
)
def test_a_distinctive_name_links_from_anywhere(link, span, target, provenance):
    assert references(link, span, "notes/a.md") == {target: provenance}


@pytest.mark.parametrize(
    ("span", "target"),
    [
        ("Client", f"{CLIENT}::Client"),
        ("get()", f"{CLIENT}::get"),
        ("main.py", "shop/shop/main.py"),
    ],
)
def test_a_plain_name_links_only_inside_its_project(link, span, target):
    assert references(link, span, "shop/docs/a.md") == {target: "INFERRED"}
    assert references(link, span, "notes/a.md") == {}


@pytest.mark.parametrize(
    "span", ["get", "close", "shop", "requests.get", "pip install shop", "x = 1"]
)
def test_words_and_foreign_names_give_no_link(link, span):
    assert references(link, span, "shop/README.md") == {}


def test_namesakes_are_ambiguous(link):
    assert list(references(link, "parse_args", "a.md").values()) == ["AMBIGUOUS"] * 2


def test_the_receipt_is_the_sentence(link):
    claim = link({**CODE, "a.md": "First.\nSee `load_rows` here."}).claims[-1]
    assert (claim.place, claim.quote) == ("L2", "See `load_rows` here.")
