"""Whatever a release made public is still there. Additions are free."""

import json

import pytest
import vaultgraph
from compatibility.stored import HERE
from compatibility.surface import breaks, describe

RELEASES = sorted(it.name for it in HERE.glob("release_*"))


@pytest.fixture(scope="module")
def now(tmp_path_factory):
    return describe(tmp_path_factory.mktemp("surface"))


@pytest.mark.parametrize("part", ["python", "commands", "settings", "mcp", "json"])
@pytest.mark.parametrize("release", RELEASES)
def test_nothing_that_was_released_is_gone(release, part, now):
    released = json.loads((HERE / release / "surface.json").read_bytes())[part]
    found = breaks(released, now[part])
    assert released and not found, "\n".join(found)


def test_the_current_version_has_its_list():
    assert f"release_{vaultgraph.__version__}" in RELEASES, "run scripts/record_release.py"


def test_only_losses_and_new_demands_count_as_breaks():
    released = {"f": ["requires a"], "f(a)": ["by name", "at position 0"]}
    wider = {"f": [], "f(a)": ["by name", "at position 0", "default 1"], "g": ["requires b"]}
    assert breaks(released, wider) == []
    assert breaks(released, {"f": ["requires a", "requires b"]}) == [
        "f: newly requires b",
        "f(a): gone",
    ]
    assert breaks(released, released | {"f(a)": ["by name", "at position 1"]}) == [
        "f(a): no longer true: at position 0"
    ]
