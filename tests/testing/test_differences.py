"""`find_difference`: a short round that two variants play or pay differently."""

from fractions import Fraction

import pytest

from cardrules import house_rule, load
from cardrules.testing.differences import find_difference
from tests.testing.support import played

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


def test_rules_that_change_no_round_have_none():
    game = load("pontoon", max_hands=1)
    assert find_difference(game, game.with_options(decks=2, penetration="1/2")) is None
