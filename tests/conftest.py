import os
import re

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_NOT_OURS = re.compile(
    r"ANTHROPIC|OPENAI|CLAUDE|GEMINI|GOOGLE_|OLLAMA|AWS_|AZURE|HF_|VAULTGRAPH|API_KEY|_TOKEN$"
)


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    """No test sees the machine's keys, model settings or home folder."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in filter(_NOT_OURS.search, list(os.environ)):
            patch.delenv(name)
        for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
            patch.setenv(name, str(home))
        yield


@pytest.fixture(autouse=True, scope="module")
def warm_workers():
    from warm_pool import WarmPool

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vaultgraph.builder.workers.pool.Pool", WarmPool)
        yield
    WarmPool.dismiss()


@pytest.fixture
def site(tmp_path):
    from vaults import Site

    return Site(tmp_path)
