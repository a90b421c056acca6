"""Resolution of Python's names."""

from dataclasses import replace

import pytest
from linking import run

from vaultgraph.facts import Facts
from vaultgraph.link.assemble import assemble
from vaultgraph.link.code import link_code
from vaultgraph.link.drafts import Source
from vaultgraph.model import SourceFile

STORE = """
    class Page:
        def read(self): pass
    class Store:
        def __enter__(self): return self
        def save(self): pass
        def page(self) -> "Page | None": ...
        @property
        def pages(self) -> dict[str, Page]: ...
    def load(): return Store()
    def _hidden(): pass
"""


def calls_in(link, body, **more):
    files = {"shop/__init__.py": "from .store import *", "shop/store.py": STORE, "old.py": STORE}
    calls = link({**files, "shop/app.py": body, **more}).calls("shop/app.py::run")
    return {key.removeprefix("shop/store.py::"): tag for key, tag in calls.items()}


@pytest.mark.parametrize(
    "body",
    [
        "from shop.store import load as get\ndef run(): get()",
        "import shop.store as s\ndef run(): s.load()",
        "from . import store\ndef run(): store.load()",
        "from shop import load\ndef run(): load()",
        "from .store import *\ndef run(): load(); _hidden()",
        "def run():\n from .store import load\n def inner(): load()",
    ],
)
def test_imports_give_certain_calls(link, body):
    assert calls_in(link, body) == {"load": "EXTRACTED"}


@pytest.mark.parametrize(
    "body",
    [
        "def run(s: Optional[Store]): s.page().read()",
        "def run(s: 'list[Page]'):\n for page in s: page.read()",
        "def run(s: Store): [page.read() for page in s.pages.values()]",
        "def run(s: Store):\n for _, page in s.pages.items(): page.read()",
        "def run():\n with load() as s: s.pages['a'].read()",
        "def run(p):\n if isinstance(p, Page): p.read()",
        "class A:\n def __init__(self): self.p = Page()\nA1 = A()\ndef run(): A1.p.read()",
    ],
)
def test_types_give_inferred_calls(link, body):
    assert calls_in(link, "from shop import *\n" + body)["Page.read"] == "INFERRED"


@pytest.mark.parametrize(
    "body",
    [
        "def run(): load()",
        "def run(store): store.save()",
        "from shop import load\ndef run(load): load()",
        "from shop import load\ndef run(): [load() for load in loaders]",
        "from shop import Store\ndef run(s: Store):\n s = other()\n s.save()",
        "from elsewhere import load\ndef run(): load()",
    ],
)
def test_a_bare_name_is_not_enough(link, body):
    assert calls_in(link, body) == {}


def test_self_and_super_follow_the_order_of_bases(link):
    graph = link({"a.py": """
        class A:
            def f(self): pass
            def g(self): pass
        class B(A): pass
        class C(A):
            def f(self): pass
        class D(B, C):
            def g(self): self.f(); super().g(); f()
    """})  # fmt: skip
    assert graph.calls("a.py::D.g") == {"a.py::C.f": "EXTRACTED", "a.py::A.g": "EXTRACTED"}


def test_calling_a_network_runs_its_forward_method(link):
    graph = link({"a.py": """
        class Head(nn.Module):
            def forward(self, x): pass
        class Model(nn.Module):
            def __init__(self): self.head = Head()
            def forward(self, x): return self.head(x)
    """})  # fmt: skip
    assert graph.calls("a.py::Model.forward") == {"a.py::Head.forward": "INFERRED"}


@pytest.mark.parametrize(("count", "expected"), [(2, ["AMBIGUOUS"] * 2), (4, [])])
def test_a_few_candidates_are_ambiguous_and_many_give_nothing(link, count, expected):
    names = "ABCD"[:count]
    classes = "".join(f"class {name}:\n def f(self): pass\n" for name in names)
    graph = link({"a.py": f"{classes}def run(x: {' | '.join(names)}): x.f()"})
    assert list(graph.calls("a.py::run").values()) == expected


def test_a_decorator_is_no_call_to_its_namesake(link):
    api = 'from webkit import app\n@app.post("/x")\ndef create(): pass'
    graph = link({"api.py": api, "blog.py": "def post(): pass"})
    assert [c.relation for c in graph.claims if "post" in c.target] == ["contains"]


def test_our_own_decorator_is_referenced(link):
    graph = link({"a.py": "def cached(size): pass\n@cached(3)\ndef run(): pass"})
    assert graph.links("references", "a.py::run") == {"a.py::cached": "EXTRACTED"}
    assert graph.calls("a.py::run") == {}


def test_a_dotted_import(link):
    main = "import b.util\ndef run(): b.util.helper()"
    graph = link({"b/__init__.py": "", "b/util.py": "def helper(): pass", "a.py": main})
    (call,) = (claim for claim in graph.claims if claim.relation == "calls")
    assert (graph.short(call.target), call.provenance) == ("b/util.py::helper", "EXTRACTED")
    assert (call.place, call.quote) == ("L2", "def run(): b.util.helper()")


def test_files_of_one_name_stay_apart(link):
    graph = link(dict.fromkeys(["x/app/cli.py", "y/app/cli.py"], "def main(): pass"))
    assert len(graph.drafts) == 4
    assert graph.links("contains", "y/app/cli.py") == {"y/app/cli.py::main": "EXTRACTED"}


def test_each_repository_finds_its_own_package(link):
    test = "from shop import load\ndef run(): load()"
    files = {}
    for repository in ("x", "deep/y"):
        files[f"{repository}/src/shop/__init__.py"] = "def load(): pass"
        files[f"{repository}/tests/test_a.py"] = test
    calls = link(files).calls("deep/y/tests/test_a.py::run")
    assert calls == {"deep/y/src/shop/__init__.py::load": "EXTRACTED"}


def test_the_built_folder_may_be_the_package(link):
    app = "from shop.store import load\ndef run(): load()"
    graph = link({"__init__.py": "", "store.py": STORE, "app.py": app}, root="shop")
    assert graph.calls("app.py::run") == {"store.py::load": "EXTRACTED"}


def test_a_folder_copied_out_of_its_package_still_finds_itself(link):
    files = {f"layers/{name}.py": f"def {name}(): pass" for name in ("a", "b", "c", "__init__")}
    imports = "".join(f"from big.src.layers.{name} import {name}\n" for name in "abc")
    other = "from other.layers.a import a as theirs\ndef run(): b(); theirs()"
    graph = link({**files, "layers/d.py": imports + other})
    assert list(graph.calls("layers/d.py::run")) == ["layers/b.py::b"]


def test_a_module_named_after_a_library_does_not_hide_it(link):
    app = "import json, yaml\nfrom . import a\ndef run(): json.load(); yaml.load()"
    namesakes = dict.fromkeys(["p/json.py", "p/yaml.py"], "def load(): pass")
    graph = link({"p/__init__.py": "", "p/app.py": app, **namesakes})
    assert graph.calls("p/app.py::run") == {}
    assert graph.drafts["package:pypi:yaml"].item.title == "yaml"
    assert "package:pypi:json" not in graph.drafts


def test_a_file_that_could_not_be_read_is_still_a_target(read):
    stubs = Facts(tuple(replace(item, text=()) for item in read("store.py", STORE).items))
    app = read("app.py", "from store import Store\ndef run(s: Store): s.save()")
    sources = [
        Source(SourceFile("raw", n), n, f) for n, f in (("store.py", stubs), ("app.py", app))
    ]
    calls = [c.target for c in run(link_code, assemble(sources), sources) if c.relation == "calls"]
    assert calls == ["raw/store.py::Store.save"]


def test_a_function_calls_the_decorators_of_the_functions_inside_it(link):
    graph = link({
        "app.py": """
            def route(path): ...
            @route("/")
            def home(): ...
            def mount():
                @route("/about")
                def about(): ...""",
    })  # fmt: skip
    assert graph.calls("app.py::mount") == {"app.py::route": "EXTRACTED"}
    assert not graph.calls("app.py::home") and graph.links("references", "app.py::home")
