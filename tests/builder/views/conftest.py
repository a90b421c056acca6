import pytest

TIDES = ("Spring tide", "Neap tide", "Tide gauge", "Storm surge")
FERNS = ("Bracken", "Maidenhair", "Royal fern", "Spleenwort")


def _circle(names):
    """Documents that all link to one another."""
    return {
        f"{name}.md": f"# {name}\n\n" + "".join(f"See [[{n}]].\n\n" for n in names if n != name)
        for name in names
    }


@pytest.fixture
def library(site):
    """Two subjects with one link between them, and a note that belongs to neither. Not built."""
    files = _circle(TIDES) | _circle(FERNS) | {"Shopping.md": "# Shopping\n\nOats.\n"}
    files["Storm surge.md"] += "Salt water killed the [[Bracken]] by the dyke.\n"
    return site.put(files)


@pytest.fixture
def topics():
    """Each topic of a site, by the labels of its works."""

    def find(site):
        return {
            frozenset(n.label for n in topic.members if n.source_file): topic
            for topic in site.vault.topics()
        }

    return find
