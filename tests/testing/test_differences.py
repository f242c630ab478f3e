"""`find_difference`: a short round that two variants play or pay differently."""

from fractions import Fraction

import pytest

from cardrules import Action, Insurance, Outcome, Staker, house_rule, load
from cardrules._hooks import HOOKS
from cardrules.testing import _differences as differences
from cardrules.testing._differences import find_difference
from tests.testing.support import played, rule

BLACKJACK = load("blackjack", max_hands=2)


@pytest.mark.parametrize(
    ("after", "most_cards"),
    [
        (BLACKJACK.with_options(dealer_hits_soft_17=True), 5),
        (BLACKJACK.with_options(double_totals="10-11"), 5),
        (BLACKJACK.with_options(split_ace_natural=True), 6),
        (BLACKJACK.with_rules(house_rule("triple-seven")), 5),
        (BLACKJACK.with_rules(house_rule("perfect-pairs")), 4),
    ],
    ids=["soft 17", "doubles", "split aces", "a bonus", "a side bet"],
)
def test_the_same_cards_come_to_different_nets(after, most_cards):
    found = find_difference(BLACKJACK, after)
    assert found.before.script.cards == found.after.script.cards
    assert len(found.after.script.cards) <= most_cards
    assert found.before.round.net != found.after.round.net
    for side in found:
        assert Fraction(played(side.command)["net"]) == side.round.net


def is_rare(hand):
    return hand.values == (3, 4)


def shows_four_of_clubs(upcards):
    return str(upcards[0]) == "4C"


def answering(hook, answer, when=is_rare):
    """A plugin that gives an answer in a rare case of a hook's one argument."""
    if when is is_rare:
        return rule(**{hook: lambda hand: answer if is_rare(hand) else None})
    return rule(**{hook: lambda upcards: answer if when(upcards) else None})


RARE_RULES = {
    "card_value": rule(card_value=lambda card: 5 if str(card) == "4C" else None),
    "hand_total": answering("hand_total", 20),
    "surrenders_early": answering("surrenders_early", True, shows_four_of_clubs),
    "insurance": answering("insurance", Insurance(1, 2), shows_four_of_clubs),
    "dealer_peeks": rule(dealer_peeks=lambda upcards: False if str(upcards[0]) == "KC" else None),
    "is_natural": answering("is_natural", True),
    "is_card_trick": answering("is_card_trick", True),
    "ends_hand": answering("ends_hand", True),
    "allows": rule(allows=lambda action, hand: (action is Action.SPLIT and is_rare(hand)) or None),
    "may_redraw": rule(may_redraw=lambda hand: is_rare(hand) and not hand.redrawn),
    "forbids": rule(forbids=lambda action, hand: action is Action.DOUBLE and is_rare(hand)),
    "raise_limits": answering("raise_limits", (3, 3)),
    "stake_for": answering("stake_for", Staker.HOUSE),
    "surrender_loss": answering("surrender_loss", 0),
    "dealer_hits": rule(dealer_hits=lambda dealer: False if is_rare(dealer) else None),
    "showdown": answering("showdown", Outcome.PUSH),
    "resolve_tie": rule(resolve_tie=lambda hand: Outcome.WIN if hand.values == (8, 9) else None),
    "payout": answering("payout", 5),
    "loss": answering("loss", 0),
    "bust_loss": rule(bust_loss=lambda hand: 0 if hand.values == (8, 8, 8) else None),
}


def test_every_hook_that_rules_on_cards_has_a_rare_rule():
    with_arguments = {name for name, hook in HOOKS.items() if hook.arguments}
    change_no_play = {"action_name", "tier_name", "is_private", "dealer_may", "takes_bank"}
    assert set(RARE_RULES) == with_arguments - change_no_play


@pytest.mark.slow
@pytest.mark.parametrize("hook", RARE_RULES)
def test_the_search_finds_a_rare_answer_of_each_hook(hook, monkeypatch):
    monkeypatch.setattr(differences, "_RANDOM_ROUNDS", 0)
    before = BLACKJACK.with_options(surrender="late")
    assert find_difference(before, before.with_rules(RARE_RULES[hook]))


def test_rules_that_change_no_round_have_none():
    game = load("pontoon", max_hands=1)
    assert find_difference(game, game.with_options(decks=2, penetration="1/2")) is None
