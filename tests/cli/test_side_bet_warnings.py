"""A price comes with the warning that `check` gives for a line that no cards reach."""

import pytest

from cardrules import house_rule, load, solve
from tests.core.support import run, run_json

PLUGIN = """
from cardrules import SideBet, hookimpl

def line(hand):
    if hand.size > 2 and hand.cards[2].rank == "7":
        return "third seven"
    return "pair" if hand.same_rank else None

@hookimpl
def side_bets():
    return [SideBet("sevens", line, {"third seven": 50, "pair": 5})]
"""
WARNING = "The side bet sevens has the line 'third seven' in its pay table, but no cards reach it."


def test_edge_warns_as_check_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sevens.py").write_text(PLUGIN)
    for command in ("edge", "check --profile quick"):
        output = run(f"{command} blackjack --plugin sevens.py").stdout
        assert f"Warning: {WARNING}" in " ".join(output.split())
    found = run_json("edge blackjack --plugin sevens.py")
    assert found["side_bets"]["sevens"]["warnings"] == [WARNING]


@pytest.mark.parametrize(
    ("decks", "bet", "unreached"),
    [(1, "perfect-pairs", 1), (2, "perfect-pairs", 0), (8, "buster", 3)],
)
def test_so_does_a_price_for_a_line_that_the_game_cannot_deal(decks, bet, unreached):
    price = solve(load("pontoon", decks=decks).with_rules(house_rule(bet))).side_bets[bet]
    assert len(price.warnings) == unreached
