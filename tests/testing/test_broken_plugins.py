"""Each broken plugin is caught at default settings, and its `cardrules play` line shows why."""

import re
from fractions import Fraction

import pytest

from cardrules import load
from cardrules._calls import HIDDEN
from cardrules.testing import InvariantError, _recorder, check_variant
from tests.testing import broken
from tests.testing.support import check, played, run_line


def first_hand(round):
    return round["results"][0]["hand"]


# What the played round must show, for the faults that do not stop it.
EVIDENCE = {
    "RoundsThePayoutDown": lambda r: (r["results"][0]["outcome"], r["net"]) == ("win", "0"),
    "DealerNeverStops": lambda r: r["dealer"]["total"] > 21,
    "TargetUnderTheDealers17": lambda r: r["dealer"]["bust"],
    "SplitsWithoutEnd": lambda r: len(r["seats"][0]["hands"]) == 21,
    "RedrawsWithoutEnd": lambda r: first_hand(r)["redrawn"] == 2,
    "SplitHandsRedrawWithoutEnd": lambda r: max(h["redrawn"] for h in r["seats"][0]["hands"]) == 2,
    "ThreeCardShoe": lambda r: r["void"],
    "CountsOnlyTheLastDigit": lambda r: r["void"],
    "SaysFalseMeansNone": lambda r: first_hand(r)["total"] == 5,
    "TrickTheWrongWayRound": lambda r: first_hand(r)["total"] == 5,
    "SurrenderInPercent": lambda r: Fraction(r["net"]) == -50,
    "SurrenderToANaturalCostsDouble": lambda r: r["net"] == "-2",
    "TwoActionsOneWord": lambda r: r["over"],
    "FirstLongHandPaysMore": lambda r: r["net"] == "5",
    "TakesTurnsAtTies": lambda r: r["results"][0]["reason"] == "tie",
    "ProgressiveSideBet": lambda r: len(r["side_results"]) == 1,
}


# The fewest cards that can show the fault. The exhaustive pass deals its shortest suspect first.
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
    "LineMissingFromThePayTable": 4,
}


def with_marks(cases):
    """Every run tries the first plugin for each hook. The others are marked slow."""
    hooks = set()
    for case in cases:
        marks = [pytest.mark.slow] if case.hook in hooks else []
        hooks.add(case.hook)
        yield pytest.param(case, id=case.plugin.__name__, marks=marks)


@pytest.mark.parametrize("case", list(with_marks(broken.BROKEN)))
def test_it_is_caught_and_reproduced(case):
    name = case.plugin.__name__
    status, fault = check(case.game, "--plugin", f"{broken.__file__}:{name}")
    assert (status, fault["ok"]) == (1, False)
    assert (fault["invariant"], fault["plugin"], fault["hook"]) == (case.invariant, name, case.hook)
    if case.hook in ("deck_count", "card_value", "target", "first_card_raise"):
        assert fault["command"] is None  # No round asks it.
        return

    assert fault["round"]["bets"] == ["1"]
    if name in SHORTEST:
        assert len(fault["round"]["cards"].split()) == SHORTEST[name]
    if case.invariant == "hooks-answer":
        result = run_line(fault["command"])
        assert result.exit_code == 2
        as_played = re.sub(r"Hand\('[^']*', is_dealer=True\)", HIDDEN, fault["problem"])
        assert HIDDEN not in fault["problem"]
        assert result.stderr.startswith(f"Error: {as_played.partition(': ')[0]}")
    elif name in EVIDENCE or case.invariant != "hooks-pure":
        assert EVIDENCE[name](played(fault["command"]))


def test_a_hook_that_ends_the_program():
    with pytest.raises(InvariantError, match=r"Quits\.payout.* tried to end the program"):
        check_variant(load("blackjack").with_rules(broken.Quits()))


@pytest.mark.slow
def test_a_hook_that_never_returns(monkeypatch):
    monkeypatch.setattr(_recorder, "TIME_LIMIT", 0.4)
    with pytest.raises(InvariantError, match=r"NeverReturns\.ends_hand.* not returned") as caught:
        check_variant(load("blackjack").with_rules(broken.NeverReturns()))
    assert caught.value.script.play(load("blackjack")).hands[0][0].size == 4
