"""Each broken plugin is caught at default settings, and its `cardrules play` line shows why."""

import json
import re
from fractions import Fraction

import pytest

from cardrules import load
from cardrules.plugins.manager import HIDDEN
from cardrules.testing import InvariantError, check_variant, timeout
from tests.testing import broken
from tests.testing.support import check, plugin_file, run_line

# What the played round must show, for the faults that do not stop it.
EVIDENCE = {
    "RoundsThePayoutDown": lambda r: (r["results"][0]["outcome"], r["net"]) == ("win", "0"),
    "DealerNeverStops": lambda r: r["dealer"]["total"] > 21,
    "SplitsWithoutEnd": lambda r: len(r["seats"][0]["hands"]) == 21,
    "ThreeCardShoe": lambda r: r["void"],
    "SaysFalseMeansNone": lambda r: r["results"][0]["hand"]["total"] == 5,
    "TrickTheWrongWayRound": lambda r: r["results"][0]["hand"]["total"] == 5,
    "SurrenderInPercent": lambda r: Fraction(r["net"]) == -50,
    "TwoActionsOneWord": lambda r: r["over"],
    "FirstLongHandPaysMore": lambda r: r["net"] == "5",
    "TakesTurnsAtTies": lambda r: r["results"][0]["reason"] == "tie",
}

# The fewest cards that can show the fault.
SHORTEST = {
    "FiveCardSoft20": 7,
    "SevensOfHearts": 5,
    "PinochleAgainstASix": 4,
    "NineCardDealer": 11,
    "PaysAFloat": 4,
    "PaysLessThanNothing": 9,
    "LosesADecimal": 5,
    "RoundsThePayoutDown": 10,
    "SurrenderInPercent": 4,
}


@pytest.mark.parametrize("case", broken.BROKEN, ids=lambda case: case.plugin.__name__)
def test_it_is_caught_and_reproduced(case, tmp_path):
    name = case.plugin.__name__
    status, fault = check(case.game, "--plugin", plugin_file(case.plugin, tmp_path))
    assert (status, fault["ok"]) == (1, False)
    assert (fault["invariant"], fault["plugin"], fault["hook"]) == (case.invariant, name, case.hook)
    if case.hook == "deck_count":
        assert fault["command"] is None  # No round asks it.
        return

    assert fault["round"]["bets"] == ["1"]
    if name in SHORTEST:
        assert len(fault["round"]["cards"].split()) == SHORTEST[name]
    if case.invariant == "hooks-answer":
        played = run_line(fault["command"])
        assert played.exit_code == 2
        as_played = re.sub(r"Hand\('[^']*', is_dealer=True\)", HIDDEN, fault["problem"])
        assert HIDDEN not in fault["problem"]
        assert played.stderr.startswith(f"Error: {as_played.partition(': ')[0]}")
    elif name in EVIDENCE or case.invariant != "hooks-pure":
        assert EVIDENCE[name](json.loads(run_line(fault["command"], "--json").stdout))


def test_a_hook_that_ends_the_program():
    with pytest.raises(InvariantError, match=r"Quits\.payout.* tried to end the program"):
        check_variant(load("blackjack").with_rules(broken.Quits()))


def test_a_hook_that_never_returns(monkeypatch):
    monkeypatch.setattr(timeout, "PATIENCE", 0.4)
    with pytest.raises(InvariantError, match=r"NeverReturns\.ends_hand.* not returned") as caught:
        check_variant(load("blackjack").with_rules(broken.NeverReturns()))
    assert caught.value.script.play(load("blackjack")).hands[0][0].size == 4
