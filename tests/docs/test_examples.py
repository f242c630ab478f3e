"""Each example does what it says."""

import json
import os
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

from tests.core.support import run_json

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_options(capsys):
    runpy.run_path(str(EXAMPLES / "options.py"))
    assert capsys.readouterr().out == "AS KH (soft 21) wins 12\n"


def test_a_variant_file(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    sevens = run_json("play club.toml --cards '7 A 7 6 7' --actions 'twist stick'")
    assert (sevens["game"], sevens["dealer"]["total"], sevens["net"]) == ("Club pontoon", 17, "5")
    assert run_json("play club.toml --cards '7 A 7 K'")["net"] == "-2"


def test_a_plugin(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    command = "play blackjack --plugin low_ties.py --actions stand --cards"
    assert [run_json(f"{command} 'T T {n} {n}'")["net"] for n in (7, 8)] == ["-1", "0"]


def test_a_third_partys_game_is_found_by_its_entry_point(tmp_path):
    """Its metadata is written as pip would write it. .ci/run installs it with pip itself."""
    package = EXAMPLES / "twin-aces"
    project = tomllib.loads((package / "pyproject.toml").read_text())["project"]
    ((group, entries),) = project["entry-points"].items()
    info = tmp_path / "cardrules_twin_aces-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        f"[{group}]\n" + "\n".join(map("=".join, entries.items()))
    )
    command = "-m cardrules play twin-aces --set aces_pay=4 --cards 'A 9 A 9' --json"
    output = subprocess.check_output(
        [sys.executable, *shlex.split(command)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, package)))},
    )
    assert json.loads(output)["net"] == "4"


def test_zappit(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    zapped = run_json("play zappit.toml --cards 'T 6 6 T T T 6' --actions 'redraw stand'")
    assert (zapped["game"], zapped["dealer"]["total"], zapped["net"]) == ("Zappit", 22, "0")
