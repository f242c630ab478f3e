"""`cardrules simulate`."""

import functools
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cardrules import Count, load, simulate
from tests.core.support import run, run_json

INDICES = Path(__file__).parents[1] / "simulation" / "illustrious_18.csv"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_counting_with_a_plot():
    counting = "--count '2:1, 3:1, T:-1/2' --ramp 1:2 --insure-at 3 --bankroll 1,000 --risk 5%"
    found = run_json(f"simulate blackjack --rounds 100,000 --seed 1 --plot p.png {counting}")
    assert found["rounds"] == sum(row["rounds"] for row in found["by_count"]) == 100_000
    assert found["ramp"] == {"1": 2}
    assert found["count"]["tags"] == "2:1 3:1 T:-0.5"
    low, high = found["risk_of_ruin_range"]
    assert 0 <= low <= found["risk_of_ruin"] <= high <= 1
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_replaces_a_file_only_with_force():
    Path("p.png").write_text("mine")
    command = "simulate pontoon --rounds 1000 --plot p.png"
    assert "--force" in run(command).stderr
    assert Path("p.png").read_text() == "mine"
    run(f"{command} --force")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_insurance_may_start_at_a_fraction():
    found = run_json("simulate blackjack --rounds 1000 --count hi-lo --insure-at 1.4")
    assert found["count"]["insure_at"] == 1.4


def test_a_spread_gives_the_figures_of_its_best_ramp():
    command = f"simulate blackjack --rounds 4e6 --seed 1 --count hi-lo --indices '{INDICES}'"
    found = run_json(f"{command} --spread 12 --ramp 2:4 --rounding nearest --half-decks")
    count = Count("hi-lo", {2: 4}, indices=INDICES, rounding="nearest", half_decks=True)
    result = simulate(load("blackjack"), 4 * 10**6, seed=1, count=count)
    best = result.best_ramp(12)
    assert (found["score"], found["win_rate"]) == (best.score, best.result.win_rate)
    assert found["ramp"] == {str(count): float(bet) for count, bet in best.ramp.items()}
    assert found["ramp_errors"].keys() == found["ramp"].keys()
    assert [other["win_rate"] for other in found["other_ramps"]] == [result.win_rate]


def test_a_best_ramp_that_is_flat_names_no_count():
    result = run("simulate blackjack --rounds 1e5 --seed 1 --count hi-lo --spread 1")
    assert "the lowest" in result.output
    assert "-40" not in result.output


def test_side_bets_leave_the_main_edge_alone():
    command = "simulate blackjack --rule 21+3 --rounds 1e6 --seed 1 --side-bet 21+3=5"
    found = run_json(command)
    side_bet = found["side_bets"]["21+3"]
    assert abs(found["house_edge"] - 0.0043) < 4 * found["standard_error"]
    assert abs(side_bet["house_edge"] - 0.0462) < 4 * side_bet["standard_error"] < 0.03
    assert side_bet["amount"] == "5"


def test_the_tables():
    command = "simulate blackjack --rule buster --side-bet buster=1 --rounds 1e5 --count ko"
    shown = run(f"{command} --spread 4 --ramp=-40:0,0:1 --bankroll 50 --risk 1% --trip 100").stdout
    titles = [
        "Over a trip of 100 rounds",
        "The best ramp",
        "The same rounds, by ramp",
        "Side bets",
        "By running count",
        "buster, by running count",
    ]
    assert [title for title in titles if title not in shown] == []
    assert "By true count" in run("simulate pontoon --rounds 1e4 --count ko --true-count").stdout


def test_one_round_has_no_error():
    command = "simulate pontoon --rounds 1 --count hi-lo --spread 2 --bankroll 9 --risk 1%"
    assert "nan" not in run(command).stdout
    assert run_json(command)["standard_error"] is None


def test_notes_go_to_standard_error():
    done = run("simulate pontoon --rounds 1e4 --precision 0.01% --count hi-lo --insure-at 3")
    assert "pontoon offers no insurance" in done.stderr
    assert "The rounds ran out before the standard error was down to 0.01%" in done.stderr


def test_a_strategy_in_a_file():
    Path("mine.py").write_text("def stand(hand, upcards):\n    return 'stand'\n")
    found = run_json("simulate blackjack --rounds 1e5 --seed 1 --strategy mine.py:stand")
    assert found["strategy"] == "mine.py:stand"
    assert found["house_edge"] == pytest.approx(0.16, abs=0.015)
    assert "Did you mean 'stand'" in run("simulate blackjack --strategy mine.py:stnd").stderr
    assert "is not a function" in run("simulate blackjack --strategy mine.py").stderr


@pytest.mark.slow
def test_ctrl_c_gives_the_result_so_far():
    command = [sys.executable, "-m", "cardrules", "simulate", "pontoon", "--rounds=1e14", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run in the background would pass on its own deafness to Ctrl-C.
    listen = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*command, "--workers=1"], preexec_fn=listen, **pipes) as process:
        try:
            next(line for line in process.stderr if "rounds:" in line)
            process.send_signal(signal.SIGINT)
            found = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
    assert (found["interrupted"], process.returncode) == (True, 130)
    assert 0 < found["rounds"] < 1e14


@pytest.mark.parametrize("flags", ["", "--json", "--count hi-lo --spread 8 --plot p.png"])
def test_ctrl_c_before_any_round_gives_no_result(monkeypatch, flags):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("cardrules.simulation._chunks.CompiledHand.play", interrupt)
    done = run(f"simulate seventeen-and-four {flags}")
    assert (done.exit_code, done.stdout, done.stderr.split()[-1]) == (130, "", "Interrupted.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--rounds lots", "rounds is 'lots'"),
        ("--rounds 1,5", "rounds is '1,5'"),
        ("--ramp 1:2", "need a count"),
        ("--spread 8", "need a count"),
        ("--half-decks", "need a count"),
        ("--count hi-lo --ramp 2", "KEY:NUMBER"),
        ("--count hi-lo --ramp 1:2 --ramp 1:x", "The bet at 1 is 'x'"),
        ("--count hi-lo --spread 0", "spread is '0'"),
        ("--count hi-lo --indices missing.csv", "Cannot read missing.csv"),
        (f"--count hi-lo --indices '{INDICES}'", "does not fit pontoon"),
        ("--bankroll -5", "--bankroll is '-5'"),
        ("--risk 5", "between 0 and 1"),
        ("--trip 100", "no effect without --bankroll"),
        ("--side-bet buster", "Write NAME=AMOUNT"),
        ("--side-bet buster=1", "no side bet 'buster'"),
        ("--rule buster --side-bet buster=1 --side-bet buster=2", "each name once"),
        ("--rule buster --side-bet buster=0", "must be more than zero"),
        ("--plot no/such/folder.png", "no folder"),
        ("--precision abc", "as 0.01% or 0.0001"),
        ("--strategy mine.xlsx", "Save the chart's sheet as CSV"),
        ("--scheduler foo://", "unknown address scheme"),
        ("--scheduler ''", "address is empty"),
    ],
)
def test_bad_input(arguments, message):
    done = run(f"simulate pontoon {arguments}")
    assert done.exit_code == 2
    assert message in done.stderr


def test_a_full_table_in_money_by_the_hour():
    command = "simulate blackjack --rounds 1e5 --seed 1 --spots 2 --other-players 4"
    command += " --unit 1,000 --rounds-per-hour 64"
    found = run_json(command)
    assert (found["spots"], found["other_players"], found["wagered"]) == (2, 4, "200000")
    assert found["rounds_per_shoe"] == pytest.approx(12.66, abs=0.05)
    assert found["hourly_win"] == pytest.approx(64_000 * found["win_rate"])
    assert found["hourly_standard_deviation"] == pytest.approx(8000 * found["standard_deviation"])
    assert f"{found['hourly_win']:+,.2f}" in run(command).stdout


def test_a_side_bet_from_a_count():
    command = "simulate blackjack --rule buster --rounds 1e5 --count hi-lo --side-bet buster=2"
    found = run_json(f"{command} --side-bet-from buster=-1")
    staked = sum(row["rounds"] for row in found["by_count"] if row["count"] >= -1)
    assert found["side_bets"]["buster"]["rounds"] == staked < found["rounds"]
    assert "NAME=COUNT" in run(f"{command} --side-bet-from buster").stderr
