"""Checks that the dependencies resolve to wheels on each Python and platform in the README."""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from packaging.specifiers import SpecifierSet

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
INTEL_MAC = "x86_64-apple-darwin"
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    INTEL_MAC,
    "x86_64-pc-windows-msvc",
)


def failure(python: str, platform: str, extras: tuple[str, ...]) -> str:
    """Return the resolver's complaint, or an empty string if the install resolves."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", str(PYPROJECT)]
    command += ["--python-version", python, "--python-platform", platform, "--only-binary", ":all:"]
    command += [f"--extra={extra}" for extra in extras]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    # The cases share most of their metadata, and asking the index again for each takes minutes.
    for flags in (["--offline"], []):
        done = subprocess.run(command + flags, capture_output=True, env=environment)
        if not done.returncode:
            return ""
    return f"Python {python} on {platform}:\n{done.stderr.decode()}"


def main() -> None:
    project = tomllib.loads(PYPROJECT.read_text("utf-8"))["project"]
    pythons = SpecifierSet(project["requires-python"]).filter(f"3.{minor}" for minor in range(30))
    # The extras only add requirements, so where they resolve, the plain install does too.
    cases = [
        (*case, () if case == ("3.14", INTEL_MAC) else ("semantic", "speech"))
        for case in product(pythons, PLATFORMS)
    ]
    with ThreadPoolExecutor(4) as pool:
        failures = list(filter(None, pool.map(lambda case: failure(*case), cases)))
    if failures:
        sys.exit("\n".join(failures))
    print(f"The install resolves to wheels on all {len(cases)} pairs of Python and platform.")


if __name__ == "__main__":
    main()
