"""The solver against the engine: every deal of a tiny shoe is played through a real Round."""

import re
from collections import Counter
from fractions import Fraction
from unittest import mock

import attrs
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cardrules import Action, Card, Insurance, Round, Shoe, UnsolvableError, house_rule, load, solve
from cardrules._strategy.charts.cells import INSURANCE_ROW
from cardrules._strategy.reading import read_strategy
from cardrules._tables import refinement
from cardrules.simulation._player import Player
from tests.analysis.support import (
    CONDITIONS,
    ODD_RULES,
    Deck,
    by_chart,
    card_rule,
    follow,
    variants,
)
from tests.core.support import rule
from tests.properties.support import seeded
from tests.simulation.support import choices_of


def walked_edge(game, decide):
    """Fix the top of the shoe one card at a time, until the round uses no other card."""
    left = Counter(game.cards)

    def step(round, choice, top):
        """The deal, or the round after a choice, from a shoe that has these cards on top."""
        cards = (*top, *left.elements())
        if round is None:
            return Round.deal(game, Shoe(cards, key=b""), 1)
        # Dealing the round again from its start would make the walk several times slower.
        state = round._state.copy()
        state.cards = cards
        return Round(state).after(choice[0], amount=choice[1])

    def expectation(round, choice, top):
        following = step(round, choice, top)
        if following._state.position <= len(top):
            if not following.over:
                return expectation(following, decide(following), top)
            assert not following.void
            return float(following.net)
        total = 0
        for card, copies in (+left).items():
            left[card] -= 1
            total += copies * expectation(round, choice, (*top, card))
            left[card] += 1
        return total / left.total()

    return -expectation(None, None, ()) / game.referee.deal.hands


def assert_agreement(game):
    solution = solve(game)
    best = walked_edge(game, follow(solution.tables, solution._best.policy))
    assert solution.house_edge == pytest.approx(best, abs=1e-12)
    basic = walked_edge(game, by_chart(solution.chart))
    assert solution.basic_house_edge == pytest.approx(basic, abs=1e-12)


DECKS = [
    "AS " * 3 + "8S " * 5 + "KS " * 16,
    "8S " * 4 + "8H " * 3 + "KS " * 17,
    "KS " * 10 + "QH " * 9 + "6H " * 5,
    "7S " * 8 + "7H " * 6 + "9S " * 14,
    "5S " * 4 + "6H " * 4 + "TS " * 18,
]
SMALL_DECKS = ["AS " * 3 + "KS " * 12, "8S 8H 8H " + "KS " * 12, "6H " * 3 + "KS QH " * 6]
"""With few ways to deal, these are quick to walk."""


def following_features(only):
    """Small decks have so few orders that all would be followed. This stops that."""
    return mock.patch.object(refinement, "FEW_ORDERS", 0 if only else refinement.FEW_ORDERS)


def assert_agreement_or_stated_limit(game, only_features):
    try:
        with following_features(only_features):
            assert_agreement(game)
    except UnsolvableError as error:
        # The stated limits, which random rules run into now and then.
        assume(not re.search("might run out|suits of both|a switch follows", str(error)))
        raise


@pytest.mark.slow
@seeded(100)
@given(variants(st.sampled_from(SMALL_DECKS), max_hands=st.just(1)), st.booleans())
def test_any_variant_has_the_edge_that_the_engine_plays_to(game, only_features):
    assert_agreement_or_stated_limit(game, only_features)


@pytest.mark.slow
@seeded(150)
@given(variants(st.sampled_from(DECKS), max_hands=st.just(2)), st.booleans())
def test_so_does_any_variant_that_splits(game, only_features):
    # Two hands that split take too long to walk on these decks. `test_deals` has smaller ones.
    assume(game.referee.deal.hands == 1)
    assert_agreement_or_stated_limit(game, only_features)


@pytest.mark.slow
@pytest.mark.parametrize("name", ODD_RULES)
def test_each_odd_rule_has_the_edge_that_the_engine_plays_to(name):
    deck = Deck(DECKS[1] if "spade" in name else DECKS[2] if "king" in name else DECKS[0])
    hands = 2 if "redraw" in name else 3
    game = load("blackjack", decks=1, max_hands=hands, resplit_aces=True, surrender="late")
    game = game.with_options(peek="never" if "surrender" in name else "ace-or-ten")
    assert_agreement(game.with_rules(ODD_RULES[name], deck))


@pytest.mark.parametrize("condition", CONDITIONS)
@pytest.mark.parametrize(
    ("name", "effect"),
    [
        ("blackjack", "pays"),
        pytest.param("blackjack", "in the dealer's hand pays", marks=pytest.mark.slow),
        pytest.param("pontoon", "is a trick", marks=pytest.mark.slow),
        pytest.param("pontoon", "stops the dealer", marks=pytest.mark.slow),
        pytest.param("double-exposure", "in the dealer's hand pays", marks=pytest.mark.slow),
    ],
)
def test_each_kind_of_card_rule_has_the_edge_that_the_engine_plays_to(name, effect, condition):
    if "rank" in condition:
        card, deck = Card("KS"), Deck("6S " * 4 + "KS " * 5 + "QS " * 5)
    else:
        card, deck = Card("6S"), Deck("6S 6S 6H 6D " + "KS " * 10)
    game = load(name, decks=1, max_hands=2)
    with following_features(only=True):
        assert_agreement(game.with_rules(card_rule(condition, effect, card), deck))


@pytest.mark.parametrize("whose", ["hand", "dealer"])
def test_the_suit_of_a_last_card(whose):
    def pays(hand):
        return 4 if hand.total == 21 and hand.cards[-1].suit == "H" else None

    payout = pays if whose == "hand" else lambda dealer: 2 if dealer.cards[-1].suit == "H" else None
    game = load("blackjack", decks=1, max_hands=1)
    with following_features(only=True):
        deck = Deck("5S 5S 5H 5H 6S 6H " + "KS " * 8)
        assert_agreement(game.with_rules(rule(payout=payout), deck))


def test_a_loop_that_compares_each_suit_with_the_up_card():
    def payout(hand, dealer):
        return 3 if all(card.suit == dealer.cards[0].suit for card in hand.cards) else None

    game = load("blackjack", decks=1, max_hands=1)
    with following_features(only=True):
        assert_agreement(game.with_rules(rule(payout=payout), Deck("6S 6H 6H " + "KS KH " * 5)))


def test_four_hands_with_suits_and_ranks_told_apart():
    game = load("pontoon", decks=1, max_hands=4, ties="player", hidden_cards="hole-card")
    deck = Deck("KS " * 3 + "KH " * 2 + "QS " * 11)
    game = game.with_rules(ODD_RULES["two spades pay"], deck)
    values = solve(game).values("KS KH", "QS")
    assert max(values, key=values.get) == "split"
    assert_agreement(game)


@pytest.mark.slow
@pytest.mark.parametrize(
    "splits",
    [
        lambda hand: hand.same_rank if hand.split_from else None,
        lambda hand: hand.total == 18 or None,
        lambda hand: hand.cards[0].suit == "H" or None,
    ],
)
def test_resplits_on_cards_that_differ_from_hand_to_hand(splits):
    rules = rule(
        allows=lambda action, hand: splits(hand) if action is Action.SPLIT else None,
        payout=lambda hand: 3 if hand.split_from else None,
    )
    game = load("blackjack", decks=1, max_hands=3, max_doubles=0)
    assert_agreement(game.with_rules(rules, Deck("8S 8H 8H " + "KS " * 7 + "QS " * 6)))


@pytest.mark.slow
@pytest.mark.parametrize("redraws", [False, True])
def test_unequal_cards_split_to_four_hands(redraws):
    rules = rule(
        allows=lambda action, hand: (action is Action.SPLIT and "6" in hand) or None,
        payout=lambda hand: 2 if hand.total >= 19 else None,
        may_redraw=lambda hand: redraws and hand.values == (6, 9) and not hand.redrawn,
    )
    game = load("blackjack", decks=1, max_hands=4, max_doubles=0)
    assert_agreement(game.with_rules(rules, Deck("6S " * 3 + "9S " * 2 + "KS " * 25)))


def test_a_hand_that_is_redrawn_twice_and_split():
    rules = rule(may_redraw=lambda hand: hand.total == 16 and hand.size == 2 and hand.redrawn < 2)
    game = load("blackjack", decks=1, max_hands=2, max_doubles=0)
    assert_agreement(game.with_rules(rules, Deck("6S " * 5 + "KS " * 22)))


def insurance_at(odds):
    return rule(insurance=lambda upcards: Insurance(1, odds) if upcards[0].rank == "A" else None)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"peek": "never"},
        {"hidden_cards": "no-hole-card"},
        {"surrender": "early"},
        {"surrender": "early", "first_card_raise": 2},
    ],
    ids=str,
)
@pytest.mark.parametrize("odds", [1, "6/5"])
def test_insurance_that_gains_on_only_some_hands(odds, options):
    game = load("blackjack", decks=1, max_hands=2, **options)
    game = game.with_rules(insurance_at(odds), Deck("AS " * 3 + "9S " * 8 + "KS " * 9))
    solution = solve(game)
    ace = solution.tables.shown.find([Card("AS")])
    assert set(solution._best.policy.insures[ace, solution.tables.players.openings]) == {
        True,
        False,
    }
    chart = solution.chart
    other_way = {(INSURANCE_ROW, "A"): "N" if chart.insures("A") else "Y"}
    other_chart = attrs.evolve(chart, codes={**chart.codes, **other_way})
    assert solution.edge_of(other_chart) > solution.basic_house_edge
    assert_agreement(game)


def test_a_partly_dealt_shoe_insures_by_its_own_cards_but_its_chart_does_not():
    game = load("blackjack", decks=4, max_hands=1)
    solution = solve(game, remaining={"A": 3, "K": 12})
    dealt = game.with_options(decks=1).with_rules(Deck(SMALL_DECKS[0]))
    assert solution.house_edge == pytest.approx(solve(dealt).house_edge, abs=1e-12)
    assert solution.house_edge < solve(dealt.with_rules(house_rule("no-insurance"))).house_edge
    assert not solution.chart.insures("A")
    basic = walked_edge(dealt, by_chart(solution.chart))
    assert solution.basic_house_edge == pytest.approx(basic, abs=1e-12)


ODD_DEALERS = {
    "never draws": {"dealer_hits": lambda: False},
    "draws just once": {"dealer_hits": lambda dealer: dealer.size < 3},
    "draws until bust": {"dealer_hits": lambda: True},
    "draws only to a pair": {"dealer_hits": lambda dealer: dealer.size == 2 and dealer.same_rank},
    "draws only under an ace": {"dealer_hits": lambda dealer: dealer.cards[0].rank == "A"},
    "always has a natural": {"is_natural": lambda hand: hand.is_dealer or None},
    "never has a natural": {"is_natural": lambda hand: False if hand.is_dealer else None},
    "always has a trick": {"is_card_trick": lambda hand: hand.is_dealer or None},
    "is always bust": {"hand_total": lambda hand: 22 if hand.is_dealer and hand.size > 1 else None},
    "never draws, and pays on a heart": {
        "dealer_hits": lambda: False,
        "payout": lambda dealer: 2 if dealer.cards[1].suit == "H" else None,
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("hidden_cards", ["hole-card", "no-hole-card", "both-hidden", "both-shown"])
@pytest.mark.parametrize("name", ODD_DEALERS)
def test_each_odd_dealer_has_the_edge_that_the_engine_plays_to(name, hidden_cards):
    game = load("blackjack", decks=1, max_hands=1, max_doubles=0, hidden_cards=hidden_cards)
    game = game.with_rules(rule(**ODD_DEALERS[name]), Deck("AS AS 9H 9H 9H " + "KS " * 7))
    solution = solve(game)
    for upcards in solution.upcards:
        assert sum(solution.dealer_outcomes(upcards).values()) == pytest.approx(1)
    assert_agreement(game)


@pytest.mark.parametrize("surrender", ["none", "early"])
def test_a_function_that_insures_has_the_edge_that_the_engine_plays_to(surrender):
    def strategy(hand, upcards):
        if hand.total == 21:
            return Action.INSURE  # Even money.
        if hand.total == 18:
            return Action.INSURE, Action.SURRENDER, Action.STAND
        if hand.total == 16:
            return Action.SURRENDER, Action.INSURE, Action.STAND
        return Action.STAND, Action.INSURE

    game = load("blackjack", decks=1, max_hands=1, surrender=surrender).with_rules(Deck(DECKS[0]))
    edge = solve(game).edge_of(strategy)
    assert edge == pytest.approx(
        walked_edge(game, choices_of(Player(game, read_strategy(strategy), None))), abs=1e-12
    )
    assert edge < solve(game.with_rules(house_rule("no-insurance"))).edge_of(strategy)


def test_a_strategy_function_has_the_edge_that_the_engine_plays_to():
    def strategy(hand, upcards):
        if hand.size == 1:
            return (Action.RAISE, Fraction(1, 2)) if "A" in hand else Action.DECLINE
        bold = hand.cards[-1].value == 8 and hand.total < 19
        return Action.SPLIT, Action.HIT if bold else Action.STAND, Action.STAND

    def decide(round):
        move = read_strategy(strategy).move(round)
        return move.action, move.amount

    game = load("blackjack", decks=1, max_hands=3, first_card_raise=1).with_rules(Deck(DECKS[0]))
    assert solve(game).edge_of(strategy) == pytest.approx(walked_edge(game, decide), abs=1e-12)
