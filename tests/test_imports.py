"""The shape of the package: its modules form no cycle, and all of them are installed."""

import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

PROJECT = Path(__file__).parents[1]


def test_no_module_imports_itself_through_others():
    """Imports inside functions count. Those under `TYPE_CHECKING` never run, and do not."""
    for name in ("vaultgraph", "vaultgraph_tui"):
        graph = grimp.build_graph(name, exclude_type_checking_imports=True, cache_dir=None)
        imports = {it: graph.find_modules_directly_imported_by(it) for it in graph.modules}
        assert any(imports.values())
        TopologicalSorter(imports).prepare()  # raises CycleError, which lists the cycle


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {
        ".".join(it.parent.relative_to(PROJECT).parts) for it in PROJECT.glob("vaultgraph/**/*.py")
    }
    assert found <= set(listed["packages"])
