"""Other deals, house actions and jokers, against the figures in deals.json, which credits them."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from cardrules import HouseAction, Outcome, Tier, house_rule, load, solve
from cardrules.deal import ToDealer, ToSeats
from tests.core.support import play, rule

REFERENCE = json.loads(Path(__file__).with_name("deals.json").read_text())


def offering(name, **parts):
    return lambda: [HouseAction(name, **parts)]


def has_doubled_on_9_to_11(hand):
    if not hand.doubled or hand.took("replace"):
        return False
    return sum(card.value for card in hand[:2]) in (9, 10, 11)


def loses_only_the_second_bet(hand, dealer, dealer_tier):
    is_tie = dealer_tier is Tier.POINTS and hand.total == dealer.total
    return 1 if is_tie and hand.took("double-up") else None


PLUGINS = {
    "power_double": rule(
        house_actions=offering("replace", when=has_doubled_on_9_to_11, discards="last", draws=1)
    ),
    "double_up": rule(
        house_actions=offering(
            "double-up", when=lambda hand: len(hand) == 2 and not hand.split_from, adds=1, ends=True
        ),
        resolve_tie=lambda hand: Outcome.LOSE if hand.took("double-up") else None,
        loss=loses_only_the_second_bet,
    ),
    "half_win": rule(
        house_actions=offering(
            "half-win", when=lambda hand: len(hand) == 5, settles=lambda: Fraction(1, 2)
        )
    ),
    "quinze": rule(
        deal_order=lambda: [ToSeats(), ToDealer()],
        target=lambda: 15,
        hand_total=lambda hand: hand.hard_total,
        is_natural=lambda: False,
        dealer_hits=lambda dealer: dealer.total <= 10,
    ),
}


def game_in(case):
    rules = [house_rule(name) for name in case.get("rules", ())]
    if "plugin" in case:
        rules.append(PLUGINS[case["plugin"]])
    return load(case["game"], **case.get("options", {})).with_rules(*rules)


@pytest.mark.parametrize(
    "case", REFERENCE["cases"], ids=lambda case: case.get("plugin", case["game"])
)
def test_reference_edge(case):
    assert 100 * solve(game_in(case)).house_edge == pytest.approx(case["percent"], abs=1e-5)


@pytest.mark.parametrize("case", REFERENCE["rounds"], ids=lambda case: case["what"])
def test_reference_round(case):
    game = game_in(case)
    for variant in (game, game.uncached()):
        assert play(variant, case["cards"], case["actions"], bets=(10,)).net == case["net"]
