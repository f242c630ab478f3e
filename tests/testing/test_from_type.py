"""`st.from_type` draws the package's types, whichever package is imported first."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

CARDRULES = "from cardrules import Card, Hand, Round, Shoe, Variant"
HYPOTHESIS = "from hypothesis import Phase, find, settings, strategies as st"
DRAW = """
once = settings(database=None, phases=[Phase.generate])
for kind in (Card, Hand, Round, Shoe, Variant):
    assert isinstance(find(st.from_type(kind), lambda drawn: True, settings=once), kind)
assert find(st.from_type(Hand), lambda drawn: True, settings=once).size >= 2
"""


@pytest.fixture
def run(tmp_path):
    """Runs Python beside the entry point that pyproject.toml declares now."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (target,) = project["entry-points"]["hypothesis"].values()
    installed = tmp_path / "probe-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: probe\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[hypothesis]\nprobe = {target}\n")

    def run(*lines):
        command = [sys.executable, "-c", "\n".join(lines)]
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True)

    return run


@pytest.mark.parametrize("imports", [(CARDRULES, HYPOTHESIS), (HYPOTHESIS, CARDRULES)])
def test_each_type_is_drawn(imports, run):
    run(*imports, DRAW)


def test_another_project_loads_next_to_nothing(run):
    done = run("import hypothesis, sys", "print(*[m for m in sys.modules if 'cardrules' in m])")
    assert set(done.stdout.split()) <= {"cardrules", "cardrules.errors", "cardrules._hypothesis"}
    assert "cardrules._hypothesis" in done.stdout
