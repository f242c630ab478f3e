"""`cardrules edge`, `chart`, `compare` and `simulate`."""

import functools
import json
import signal
import subprocess
import sys

import pytest

from tests.core import support
from tests.core.support import run_json


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, status=0):
    result = support.run(command)
    assert result.exit_code == status, result.output
    return result.stderr if status else result.stdout


def test_edge():
    found = run_json("edge blackjack --hand '8 8' --up T")
    assert found["house_edge"] == pytest.approx(0.004028702, abs=1e-9)
    assert found["basic_house_edge"] == pytest.approx(0.00405922, abs=1e-8)
    assert found["values"]["split"] == pytest.approx(-0.474893751, abs=1e-9)
    assert found["dealer"]["6"]["bust"] == pytest.approx(0.422841604, abs=1e-9)
    text = run("edge pontoon --hand '8 8' --dealer")
    assert all(part in text for part in ("1.562207%", "twist", "card trick"))


def test_edge_of_a_plugin_file_and_a_partly_dealt_shoe(tmp_path):
    (tmp_path / "ties.py").write_text(
        "from cardrules import *\n@hookimpl\ndef resolve_tie(): return Outcome.LOSE\n"
    )
    assert "9.442031%" in run("edge blackjack --plugin ties.py")
    assert run_json("edge blackjack --dealt '5 5 5 5 5 5 5 5'")["house_edge"] < 0


def test_a_chart_is_written_edited_and_played(tmp_path):
    run("chart blackjack --csv mine.csv --html mine.html")
    chart = tmp_path / "mine.csv"
    assert chart.read_text() == run("chart blackjack --csv")
    assert "<table>" in (tmp_path / "mine.html").read_text()
    chart.write_text(edited := chart.read_text().replace("D", "H").replace("Hs", "S"))
    assert "--force" in run("chart blackjack --csv mine.csv", 2)
    assert chart.read_text() == edited

    exact = run_json("edge blackjack --chart mine.csv")["chart_house_edge"]
    played = run_json(
        "simulate blackjack --set penetration=0 --strategy mine.csv --rounds 1e7 --seed 1"
    )
    assert exact > 0.015
    assert played["house_edge"] == pytest.approx(exact, abs=4 * played["standard_error"])


def test_chart():
    assert "hard 17 S S H" in " ".join(run("chart pontoon-online").split())
    assert run_json("chart pontoon")["sections"][0]["rows"][0] == {
        "hand": "hard 4",
        "cells": [*"H--"],
    }


def test_compare():
    found = run_json("compare blackjack --set surrender=late")
    assert found["steps"][0]["change"] == pytest.approx(0.00330268 - 0.004028702, abs=1e-9)
    assert {"hand": "hard 15", "column": "T", "before": "H", "after": "R"} in found["cells"]
    assert "hit_after_double: false to true" in run("compare pontoon pontoon-online")


def test_simulate(tmp_path):
    counting = "--count '2:1, 3:1, T:-1/2' --ramp 1:2 --insure-at 3 --bankroll 100"
    found = run_json(f"simulate blackjack --rounds 100,000 --seed 1 --plot p.png {counting}")
    assert found["rounds"] == sum(row["rounds"] for row in found["by_count"]) == 100_000
    assert 0 < found["risk_of_ruin"] <= 1
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert "By running count" in run("simulate pontoon --precision 0.5% --count ko")
    assert "By true count" in run("simulate pontoon --rounds 1e4 --count ko --true-count")
    assert "nan" not in run("simulate pontoon --rounds 1")
    assert run_json("simulate pontoon --rounds 1")["standard_error"] is None


def test_ctrl_c_gives_the_result_so_far():
    command = [sys.executable, "-m", "cardrules", "simulate", "pontoon", "--rounds=1e14", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run in the background would pass on its own deafness to Ctrl-C.
    listen = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, preexec_fn=listen, **pipes) as process:
        try:
            next(line for line in process.stderr if "rounds:" in line)
            process.send_signal(signal.SIGINT)
            found = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
    assert found["interrupted"]
    assert 0 < found["rounds"] < 1e14


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("edge blackjack --up T", "--up goes with --hand"),
        ("edge blackjack --hand 'T 6'", "dealer shows 1"),
        ("edge blackjack --remaining 'A K 5'", "might run out"),
        ("chart pontoon --csv no/such/folder.csv", "Cannot write"),
        ("compare blackjack", "Give a second game"),
        ("simulate pontoon --rounds lots", "rounds is 'lots'"),
        ("simulate pontoon --rounds 1,5", "rounds is '1,5'"),
        ("simulate pontoon --ramp 1:2", "need a count"),
        ("simulate pontoon --count hi-lo --ramp 2", "KEY:NUMBER"),
        ("simulate pontoon --bankroll -5", "--bankroll is '-5'"),
        ("simulate pontoon --plot no/such/folder.png", "no folder"),
        ("simulate pontoon --precision abc", "as 0.01% or 0.0001"),
        ("simulate pontoon --strategy mine.xlsx", "Save the chart's sheet as CSV"),
        ("simulate pontoon --scheduler foo://", "unknown address scheme"),
        ("chart pontoon --csv --json", "a file to write"),
        ("edge spanish-21 --hand '6 7' --up 5", "read the suit of each 6"),
        ("edge blackjack --rule suited-natural --dealt 'A K'", "read the suit of each A"),
        ("edge blackjack --hand 'T 6 K' --up 5", "is bust"),
        ("simulate pontoon --scheduler ''", "address is empty"),
    ],
)
def test_bad_input(command, message):
    assert message in run(command, 2)
