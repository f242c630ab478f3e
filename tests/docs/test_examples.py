"""Each example does what it says."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import cardrules
from cardrules import load, load_plugin
from tests.core.support import run_json, state
from tests.games.support import scripted

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_options(capsys):
    runpy.run_path(str(EXAMPLES / "options.py"))
    assert capsys.readouterr().out == "AS KH (21) wins 12\n"


def test_an_evening(capsys):
    evening = runpy.run_path(str(EXAMPLES / "evening.py"))
    assert "Bo takes the bank." in capsys.readouterr().out
    assert evening["chips"] == {"Ann": 70, "Bo": 25, "Cy": 130}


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


# A round that each recipe changes, and its net or legal actions without the recipe and with it.
RECIPES = {
    "SuitedRun": ("5H T 7H 7 6H", "hit stand", "1", "3"),
    "AllRed": ("2H T 3D 7 4H TD", "hit hit stand", "1", "2"),
    "LuckyLastCard": ("T T 6 6 5 5", "hit", "0", "1"),
    "BlackJackUp": ("T JS 9 9", "stand", "0", "1"),
    "SplitSevenEight": ("7 T 8 9", "", "double hit stand", "double hit split stand"),
    "HeavyKings": ("K T 8 8", "stand", "0", "1"),
    "DoubleForLess": ("5 T 6 9 T", "double:1/2", None, "3/2"),
    "BothBust": ("T T 6 6 T T", "hit", "-1", "-1/2"),
    "Quinze": ("9 T 7 T", "stand", "-1", "1"),
    "BuyBack": ("T T 2 9 4 8", "hit buy-back stand", None, "2"),
    "CashOut": ("T T T T", "cash-out", None, "1/2"),
}


def with_recipe(name):
    return load("blackjack").with_rules(load_plugin(f"{EXAMPLES}/cookbook.py:{name}"))


def test_every_recipe_has_a_round():
    assert re.findall(r"class (\w+)", (EXAMPLES / "cookbook.py").read_text()) == list(RECIPES)


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_plays(name):
    cards, actions, without, with_it = RECIPES[name]
    assert state(scripted(with_recipe(name), cards, actions)) == with_it
    if without is not None:
        assert state(scripted(load("blackjack"), cards, actions)) == without


@pytest.mark.parametrize(
    ("game", "cards", "net"), [("pontoon", "T JS 9 9", "-1"), ("double-exposure", "T 9 9 JS", "1")]
)
def test_the_jack_of_spades_counts_only_face_up(game, cards, net):
    recipe = load_plugin(f"{EXAMPLES}/cookbook.py:BlackJackUp")
    assert state(scripted(load(game).with_rules(recipe), cards, "stand")) == net


def test_best_play_never_doubles_for_less():
    edge = cardrules.solve(with_recipe("DoubleForLess")).house_edge
    assert edge == pytest.approx(cardrules.solve(load("blackjack")).house_edge, abs=1e-14)


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_solves_and_simulates_alike(name):
    game = with_recipe(name).with_options(penetration=0)
    result = cardrules.simulate(game, rounds=10**7, seed=1)
    exact = cardrules.solve(game).basic_house_edge
    assert abs(result.house_edge - exact) < 4 * result.standard_error
