import pytest
from model_server import serving


@pytest.fixture(autouse=True)
def server():
    """Every backend points at it, so that no test here can reach another."""
    with serving() as server:
        yield server


@pytest.fixture
def config(tmp_path, monkeypatch):
    """Writes the user's config file."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "vaultgraph").mkdir()
    return lambda text: (tmp_path / "vaultgraph" / "config.toml").write_text(f"[model]\n{text}\n")


@pytest.fixture
def no_screening(monkeypatch):
    """For tests of what comes after it: OCR is slow, and their pictures hold no writing."""
    monkeypatch.setattr("vaultgraph.builder.model.secret_check._objections", lambda *_: ())


@pytest.fixture
def tides(site):
    return site.put(
        {
            "a.md": "# Alpha\n\nWater climbs a well, which calms *wave noise* for the float.\n",
            "b.md": "# Beta\n\nA radar sees the water from above, so *fouling* cannot stop it.\n",
        }
    )
