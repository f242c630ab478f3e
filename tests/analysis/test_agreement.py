"""The solver against the engine: every deal of a tiny shoe is played through a real Round."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardrules import Round, Shoe, load, solve
from tests.analysis.support import ODD_RULES, Deck, by_chart, follow, variants
from tests.properties.support import seeded


def walked_edge(game, decide):
    """Fix the top of the shoe one card at a time, until the round uses no other card."""

    def expectation(top, rest):
        round = Round.deal(game, Shoe((*top, *rest.elements()), key=b""), 1)
        while not round.over and round.shoe.position <= len(top):
            round = round.after(decide(round))
        if round.shoe.position <= len(top):
            assert not round.void
            return round.net
        return sum(
            Fraction(copies, rest.total()) * expectation((*top, card), rest - Counter([card]))
            for card, copies in rest.items()
        )

    return -expectation((), Counter(game.cards))


def assert_agreement(game):
    solution = solve(game)
    best = walked_edge(game, follow(solution.tables, solution._best.policy))
    assert solution.house_edge == pytest.approx(best, abs=1e-12)
    basic = walked_edge(game, by_chart(solution.chart))
    assert solution.basic_house_edge == pytest.approx(basic, abs=1e-12)


DECKS = [
    "AS " * 3 + "8S " * 5 + "KS " * 8,
    "8S " * 4 + "8H " * 3 + "KS " * 7,
    "KS " * 5 + "QS " * 4 + "6H " * 5,
    "7S " * 6 + "7H " * 4 + "9S " * 6,
    "5S " * 4 + "6S " * 4 + "JS " * 9,
]


@seeded(25)
@given(variants(st.sampled_from(DECKS), max_hands=st.integers(1, 3)))
def test_any_variant_has_the_edge_that_the_engine_plays_to(game):
    assert_agreement(game)


@pytest.mark.parametrize("name", ODD_RULES)
def test_each_odd_rule_has_the_edge_that_the_engine_plays_to(name):
    deck = Deck(DECKS[1] if "spade" in name else DECKS[2] if "king" in name else DECKS[0])
    game = load("blackjack", decks=1, max_hands=3, resplit_aces=True)
    assert_agreement(game.with_rules(ODD_RULES[name], deck))


def test_four_hands_with_suits_and_ranks_told_apart():
    game = load("pontoon", decks=1, max_hands=4, ties="player", hidden_cards="hole-card")
    deck = Deck("KS " * 3 + "KH " * 2 + "QS " * 11)
    game = game.with_rules(ODD_RULES["two spades pay"], deck)
    values = solve(game).values("KS KH", "QS")
    assert max(values, key=values.get) == "split"
    assert_agreement(game)
