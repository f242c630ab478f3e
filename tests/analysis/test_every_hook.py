"""The solver leaves out no hook: a new answer from any of them moves its figures."""

from fractions import Fraction

import pytest

from cardrules import (
    STANDARD_DECK,
    Action,
    HiddenCards,
    HouseAction,
    Insurance,
    Outcome,
    SideBet,
    SplitAces,
    Staker,
    load,
    solve,
)
from cardrules._hooks import HOOKS
from cardrules.deal import Switch, ToDealer, ToSeats
from tests.core.support import rule

GAME = load("blackjack", decks=2, max_hands=2, surrender="late")

# The solver deals one round from a fresh shoe, shows no words, and has no live banker.
UNUSED = {"penetration", "action_name", "tier_name", "dealer_may", "is_private", "takes_bank"}
# Two hands have the edge of one, unless they may switch. The deal that does so needs both hooks.
NEEDS_ANOTHER = {"hands_per_seat"}

ANSWERS = {
    "deck": lambda: [card for card in STANDARD_DECK if card.rank != "5"],
    "deck_count": lambda: 3,
    "target": lambda: 20,
    "card_value": lambda card: 9 if card.rank == "K" else None,
    "hand_total": lambda hand: hand.hard_total,
    "side_bets": lambda: [SideBet("soft", lambda hand: "soft" if hand.soft else None, {"soft": 5})],
    "house_actions": lambda: [HouseAction("keep", when=lambda: True, settles=lambda: 0)],
    "deal_order": lambda: [ToSeats(), ToDealer(), ToDealer()],
    "first_card_raise": lambda: 1,
    "hidden_card_policy": lambda: HiddenCards.BOTH_HIDDEN,
    "surrenders_early": lambda: True,
    "insurance": lambda upcards: Insurance(Fraction(1, 2), 3) if upcards[0].rank == "A" else None,
    "dealer_peeks": lambda: False,
    "is_natural": lambda: False,
    "is_card_trick": lambda hand: hand.size >= 5,
    "ends_hand": lambda hand: hand.total >= 15,
    "allows": lambda action: False if action is Action.DOUBLE else None,
    "may_redraw": lambda hand: hand.size == 2 and hand.total == 16 and not hand.redrawn,
    "forbids": lambda action: action is Action.DOUBLE,
    "split_ace_rules": lambda: SplitAces(hit=True),
    "raise_limits": lambda: (2, 2),
    "stake_for": lambda: Staker.HOUSE,
    "surrender_loss": lambda: Fraction(1, 4),
    "dealer_hits": lambda dealer: dealer.total < 16,
    "showdown": lambda hand: Outcome.WIN if hand.total == 21 else None,
    "resolve_tie": lambda: Outcome.WIN,
    "payout": lambda: 1,
    "loss": lambda: 2,
    "bust_loss": lambda: 2,
}


def figures(game):
    solution = solve(game)
    side_edges = [price.house_edge for price in solution.side_bets.values()]
    return [solution.house_edge, solution.insurance_edge, *side_edges]


@pytest.fixture(scope="module")
def usual_figures():
    return figures(GAME)


@pytest.mark.parametrize("hook", [name for name in HOOKS if name not in UNUSED | NEEDS_ANOTHER])
def test_a_new_answer_moves_the_figures(hook, usual_figures):
    changed = GAME.with_rules(rule(**{hook: ANSWERS[hook]}))
    assert figures(changed) != pytest.approx(usual_figures, abs=1e-6)


def test_two_hands_move_the_figures_once_they_may_switch(usual_figures):
    two_hands = GAME.with_rules(rule(hands_per_seat=lambda: 2))
    assert figures(two_hands) == pytest.approx(usual_figures, abs=1e-12)
    steps = [ToSeats(), ToDealer(), ToSeats(), ToDealer(), Switch()]
    switching = two_hands.with_rules(rule(deal_order=lambda: steps))
    assert solve(switching).house_edge < usual_figures[0] - 0.01
