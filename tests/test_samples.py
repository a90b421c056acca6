import shutil
import subprocess
import sys
from pathlib import Path

from vaultgraph.builder.sources.scan import scan

SAMPLES = Path(__file__).parents[1] / "sample_raw"


def test_the_sample_package_recovers_its_own_tide():
    output = subprocess.check_output(
        [sys.executable, "-B", "-m", "tidekit.simulation"], cwd=SAMPLES / "code", text=True
    )
    amplitudes = [round(float(line.split()[1]), 2) for line in output.splitlines()]
    assert amplitudes == [1.5, 0.5, 0.3, 0.12, 0.08]


def test_the_samples_stay_small():
    assert 0 < sum(entry.size for entry in scan(SAMPLES).files) < 400_000


def test_a_papers_note_shows_the_code_that_implements_it(site):
    shutil.copytree(SAMPLES, site.raw, dirs_exist_ok=True)
    site.build(ocr=False)
    note = site.read("Least-Squares Harmonic Analysis of Short Tide Gauge Records")
    assert "> [!example] Implemented by (1)\n> - [[fit_constituents]]: “Implements" in note
    assert "Sample Group · Vaultgraph Sample Reports 2 (2022) · " in note
