"""`compare` steps between two variants as they were when they were built."""

import pytest

from cardrules import compare, hookimpl, load, solve


def test_a_constant_that_changed_between_two_variants_is_a_step_of_its_own():
    class Natural:
        PAYS = 1

        @hookimpl
        def payout(self, hand):
            return self.PAYS if hand.values == (1, 10) else None

    first = load("pontoon", max_hands=1).with_rules(Natural())
    Natural.PAYS = 2
    second = load("pontoon", max_hands=1, decks=2).with_rules(Natural())
    Natural.PAYS = 9
    decks, pays = compare(first, second).steps
    assert (decks.rule, pays.rule) == ("decks: 8 to 2", "Natural's parameters")
    assert decks.house_edge == pytest.approx(solve(first.with_options(decks=2)).house_edge)
