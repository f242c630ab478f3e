"""`cardrules edge`, `chart`, `compare` and `indices`."""

import json
import os
from pathlib import Path

import pytest

from cardrules import games, house_rule, load, solve
from cardrules._strategy.charts.index_file import read_indices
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


def test_only_a_real_file_needs_force(tmp_path):
    (tmp_path / "-").write_text("kept")
    assert "hard 17" in run("chart seventeen-and-four --csv")
    assert (tmp_path / "-").read_text() == "kept"
    assert run(f"chart seventeen-and-four --csv {os.devnull}") == ""


def test_edge_takes_counts():
    listed = run_json("edge blackjack --dealt '5 5 5 5 K Q'")["house_edge"]
    assert run_json("edge blackjack --dealt '5:4, 10=2'")["house_edge"] == pytest.approx(listed)
    one_deck = " ".join(f"{rank}:4" for rank in "A23456789") + " T:16"
    found = run_json(f"edge blackjack --remaining '{one_deck}'")
    assert found["house_edge"] == pytest.approx(solve(load("blackjack", decks=1)).house_edge)


def test_edge_prices_side_bets_and_removals():
    command = "edge seventeen-and-four --rule perfect-pairs --rule buster --removal --count zen"
    found = run_json(command)
    assert (found["game"], found["strategy"], found["count"]) == (
        "seventeen-and-four",
        "best",
        "zen",
    )
    assert found["plugins"][-2:] == ["PerfectPairs", "Buster"]
    pairs = found["side_bets"]["perfect-pairs"]
    assert pairs["hit_rate"] == pytest.approx(3 / 31)
    assert pairs["lines"]["mixed pair"]["chance"] == pytest.approx(2 / 31)
    assert list(found["effects_of_removal"]) == list(pairs["effects_of_removal"]) == [*"A789TJQK"]
    text = " ".join(run(command).split())
    assert "mixed pair 6:1 6.451613% 45.161290%" in text
    assert f"correlation of zen is {found['betting_correlation']:.3f}" in text


def test_a_side_bet_with_no_price_hides_no_other_figure():
    command = "edge blackjack --rule perfect-pairs --rule buster --dealt 5:4"
    printed = support.run(command)
    as_json = support.run(f"{command} --json")
    found = json.loads(as_json.stdout)
    assert found["house_edge"] == solve(load("blackjack"), dealt="5:4").house_edge
    assert list(found["side_bets"]) == ["buster"]
    assert "Side bet buster" in printed.stdout
    for result in (printed, as_json):
        assert result.exit_code == 2
        assert found["side_bets_not_priced"]["perfect-pairs"] in result.stderr


def test_a_solutions_record_is_flat():
    game = load("pontoon", decks=2).with_rules(house_rule("perfect-pairs"))
    solution = solve(game)
    record = solution.to_record()
    assert (record["game"], record["decks"], record["cards"]) == ("pontoon", 2, 104)
    assert record["house_edge"] == solution.house_edge
    assert record["perfect-pairs.hit_rate"] == pytest.approx(7 / 103)
    assert all(isinstance(value, str | int | float | None) for value in record.values())


def test_indices(tmp_path):
    found = run_json("indices pontoon --top 2 --csv plays.csv")
    assert (found["strategy"], found["count"]["tags"]) == ("basic", "hi-lo")
    assert found["insurance"] is None
    plays = read_indices(tmp_path / "plays.csv").to_json()
    assert [play | {"gain": 0} for play in found["plays"]] == [play | {"gain": 0} for play in plays]
    assert len(plays) == 2
    assert run("indices pontoon --top 2 --csv") == (tmp_path / "plays.csv").read_text()
    assert "--force" in run("indices pontoon --csv plays.csv", 2)
    assert "buy twist" in " ".join(run("indices pontoon").split())
    assert "shuffled for every round" in run("indices seventeen-and-four")


def test_compare():
    found = run_json("compare blackjack --set surrender=late")
    assert found["steps"][0]["change"] == pytest.approx(0.00330268 - 0.004028702, abs=1e-9)
    assert {"hand": "hard 15", "column": "T", "before": "H", "after": "R"} in found["cells"]
    assert [found[side]["options"]["surrender"] for side in ("first", "second")] == ["none", "late"]


def test_compare_names_new_rows_and_says_why_a_step_has_no_example():
    command = "compare seventeen-and-four --set first_card_raise=1 --set decks=2"
    text = run(command)
    found = run_json(command)
    assert [(each["change"], each["section"]) for each in found["rows"]] == [
        ("new", "The first card")
    ]
    assert "Section new: The first card." in text
    (reason,) = filter(None, (step["why_no_example"] for step in found["steps"]))
    assert reason in text


def test_compare_gives_each_rule_a_round_that_plays_as_printed():
    command = (
        "compare seventeen-and-four --set natural_pays=3:2 --set decks=2 --rule charlie,size=3"
    )
    text = run(command)
    examples = {step["rule"]: step["example"] for step in run_json(command)["steps"]}
    assert examples.pop("decks: 1 to 2") is None
    assert len(examples) == 2
    for example in examples.values():
        assert example["before"]["net"] != example["after"]["net"]
        for play in example.values():
            assert play["command"] in text
            assert run_json(play["command"].removeprefix("cardrules "))["net"] == play["net"]


def test_a_game_in_a_python_file_differs_from_itself_only_as_changed(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from cardrules import *\n"
        "class Ties:\n    @hookimpl\n    def resolve_tie(self): return Outcome.WIN\n"
        "game = load('seventeen-and-four').with_rules(Ties())\n"
    )
    found = run_json("compare mine.py:game --set natural_pays=3:1")
    assert [step["rule"] for step in found["steps"]] == ["natural_pays: 2:1 to 3:1"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("edge blackjack --up T", "--up goes with --hand"),
        ("edge blackjack --count zen", "--count goes with --removal"),
        ("edge blackjack --hand 'T 6'", "dealer shows 1"),
        ("edge blackjack --remaining 'A K 5'", "might run out"),
        ("edge blackjack --dealt '5:4 K'", "KEY:NUMBER"),
        ("edge blackjack --dealt 5:25", "the shoe holds 24"),
        ("edge blackjack --dealt 5:1.5", "must be a whole number"),
        ("edge spanish-21 --hand '6 7' --up 5", "read the suit of each 6"),
        ("edge blackjack --rule suited-natural --dealt 'A K'", "read the suit of each A"),
        ("edge blackjack --hand 'T 6 K' --up 5", "is bust"),
        ("chart pontoon --csv no/such/folder.csv", "Cannot write"),
        ("chart pontoon --csv --json", "a file to write"),
        ("compare blackjack", "Give a second game"),
        ("indices pontoon --count hi-low", "Did you mean 'hi-lo'?"),
        ("indices pontoon --csv --json", "a file to write"),
    ],
)
def test_bad_input(command, message):
    assert message in run(command, 2)


DEALS = json.loads((Path(support.__file__).parents[1] / "games" / "deals.json").read_text())


@pytest.mark.parametrize(
    "case", [case for case in DEALS["cases"] if case["game"] in games() and "plugin" not in case]
)
def test_another_deal_has_its_reference_edge_and_a_chart_that_reads_back(case):
    settings = [f"--set {name}={value}" for name, value in case["options"].items()]
    rules = [f"--rule {name}" for name in case.get("rules", ())]
    game = " ".join([case["game"], *settings, *rules])
    assert "Dealer's up-card" in run(f"chart {game}")
    run(f"chart {game} --csv mine.csv --html mine.html")
    found = run_json(f"edge {game} --chart mine.csv")
    assert 100 * found["house_edge"] == pytest.approx(case["percent"], abs=1e-5)
    assert found["chart_house_edge"] == pytest.approx(found["basic_house_edge"], abs=1e-12)


def test_a_house_action_goes_by_its_name(tmp_path):
    (tmp_path / "cash.py").write_text(
        "from cardrules import HouseAction, hookimpl\n@hookimpl\ndef house_actions():\n"
        "    return [HouseAction('cash', when=lambda hand: hand.size == 2, settles=lambda: 0)]\n"
    )
    game = "blackjack --plugin cash.py"
    assert run_json(f"edge {game} --hand 'T 6' --up T")["values"]["cash"] == 0
    assert "cash/S" in run(f"chart {game}")
    assert "cash" in run(f"indices {game}")
