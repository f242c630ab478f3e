"""`strategies.rounds` reaches the rules that were added to a game, and the hands asked for."""

from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from cardrules import Action, Hand, Outcome, PluginError, Tier, house_rule, load, parse_cards
from cardrules.testing import (
    InvariantError,
    _round_strategies,
    aims,
    check_round,
    check_variant,
    history,
)
from cardrules.testing import strategies as cr
from tests.properties.support import seeded
from tests.testing.support import rule

BLACKJACK = load("blackjack")
PONTOON = load("pontoon")


def suited_678(hand):
    ranks = sorted(card.rank for card in hand.cards)
    return 200 if ranks == ["6", "7", "8"] and len({c.suit for c in hand.cards}) == 1 else None


def sevens_by_suit(hand):
    if hand.values != (7, 7, 7):
        return None
    return 100 if hand.suits == {"S"} else 50 if len(hand.suits) == 1 else 10


def flush_by_length(hand):
    return hand.size if hand.size in (4, 5) and len(hand.suits) == 1 else None


def ace_drawn_last(hand):
    return 7 if hand.total == 21 and hand.size > 2 and hand.cards[-1].rank == "A" else None


def jack_queen_ace(hand):
    return 9 if [card.rank for card in hand.cards] == ["J", "Q", "A"] else None


def ace_to_five_in_order(hand):
    return 50 if [card.rank for card in hand] == list("A2345") else None


def two_to_six_of_spades(hand):
    # The suits are read first, so every hand is a candidate.
    return 60 if all(card.suit == "S" for card in hand) and hand.values == (2, 3, 4, 5, 6) else None


def red_queen_up(dealer):
    return Fraction(7, 4) if str(dealer.cards[0]) in ("QH", "QD") else None


def dealer_busts_in_clubs(dealer):
    return 30 if dealer.bust and dealer.size == 5 and dealer.suits == {"C"} else None


def ace_to_five_by_values(hand):
    return 10 if sorted(card.value for card in hand) == [1, 2, 3, 4, 5] else None


def by_sorted_ranks(hand):
    pays = {"678": 4, "2345A": 10, "223AAQ": 12, "234AK": 13}
    return pays.get("".join(sorted(card.rank for card in hand)))


def alternating_colours(hand):
    alternates = all(one.color != other.color for one, other in pairwise(hand))
    return 30 if hand.size >= 4 and alternates else None


def suits_in_order(hand):
    return 40 if [card.suit for card in hand] == list("CDHSC") else None


def black_aces(hand):
    return 10 if "AS" in hand and "AC" in hand else None


def drawn_rounds(strategy):
    """The examples of a run with Hypothesis' default number of them."""
    rounds = []

    @settings(derandomize=True, database=None, deadline=None, max_examples=100)
    @given(strategy)
    def collect(round):
        rounds.append(round)

    collect()
    return rounds


def odds_paid(rounds):
    return {result.odds for round in rounds for result in round.results}


@pytest.mark.slow
@pytest.mark.parametrize("base", [PONTOON, BLACKJACK], ids=lambda game: game.name)
@pytest.mark.parametrize(
    ("payout", "odds"),
    [
        (suited_678, {200}),
        (sevens_by_suit, {100, 50, 10}),
        (flush_by_length, {4, 5}),
        pytest.param(ace_drawn_last, {7}, marks=pytest.mark.slow),
        pytest.param(jack_queen_ace, {9}, marks=pytest.mark.slow),
        pytest.param(ace_to_five_in_order, {50}, marks=pytest.mark.slow),
        pytest.param(two_to_six_of_spades, {60}, marks=pytest.mark.slow),
        pytest.param(red_queen_up, {Fraction(7, 4)}, marks=pytest.mark.slow),
        (dealer_busts_in_clubs, {30}),
        (alternating_colours, {30}),
        (suits_in_order, {40}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_default_run_meets_every_payout(base, payout, odds):
    game = base.with_rules(rule(payout=payout))
    rounds = drawn_rounds(cr.rounds(game))
    assert odds <= odds_paid(rounds)
    aimed = {aim.script.play(game).hands for aim in aims(game)}
    assert sum(round.hands not in aimed for round in rounds) > 3  # Random rounds are still drawn.


@pytest.mark.slow
@pytest.mark.parametrize(
    ("payout", "odds"),
    [(ace_to_five_by_values, {10}), (by_sorted_ranks, {4, 10, 12, 13})],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_default_run_meets_a_payout_on_one_set_of_cards(payout, odds):
    # Ace to five makes 15, and so is paid only if the dealer busts.
    assert odds <= odds_paid(drawn_rounds(cr.rounds(BLACKJACK.with_rules(rule(payout=payout)))))


@pytest.mark.slow
def test_a_check_deals_a_payout_that_needs_the_dealer_to_bust():
    def pays_less_than_ten(round):
        return 10 not in odds_paid([round])

    game = BLACKJACK.with_rules(rule(payout=ace_to_five_by_values))
    with pytest.raises(InvariantError) as caught:
        check_variant(game, invariants=[pays_less_than_ten], profile="quick")
    assert caught.value.script.play(game).hands[0][0].values == (1, 2, 3, 4, 5)


@pytest.mark.slow
def test_a_default_run_meets_every_line_of_several_side_bets():
    game = BLACKJACK.with_rules(*map(house_rule, ["perfect-pairs", "lucky-ladies", "buster"]))
    rounds = drawn_rounds(cr.rounds(game))
    met = {(result.name, result.line) for round in rounds for result in round.side_results}
    assert {(name, line) for name, bet in game.side_bets.items() for line in bet.pays} <= met


def test_a_new_action_is_taken_and_a_new_outcome_given():
    def allows(action, hand):
        return True if action is Action.SPLIT and hand.values == (2, 9) else None

    def showdown(tier, dealer_tier):
        return Outcome.WIN if tier is dealer_tier is Tier.TRICK else None

    rounds = drawn_rounds(cr.rounds(PONTOON.with_rules(rule(allows=allows, showdown=showdown))))
    assert any({hand.split_from for hand in round.hands[0]} == {2, 9} for round in rounds)
    assert any(
        round.dealer.size == 5 and not round.dealer.bust and round.net > 0 for round in rounds
    )


def test_a_bonus_shrinks_to_its_shortest_round():
    game = PONTOON.with_rules(rule(payout=suited_678))
    round = find(
        cr.rounds(game), lambda round: round.net > 100 * sum(round.bets), settings=seeded()
    )
    assert (round.bets, round.hands[0][0].size, round.dealer.size) == ((1,), 3, 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("payout", "odds", "size"), [(black_aces, 10, 2), (alternating_colours, 30, 4)]
)
def test_a_bonus_on_hands_of_any_size_shrinks_to_the_fewest_cards(payout, odds, size):
    rounds = cr.rounds(BLACKJACK.with_rules(rule(payout=payout)))
    round = find(rounds, lambda round: odds in odds_paid([round]), settings=seeded())
    assert [hand.size for hands in round.hands for hand in hands] == [size]


def test_a_rule_that_fails_on_a_rare_hand_is_met():
    game = PONTOON.with_rules(rule(payout=lambda hand: 1 // 0 if suited_678(hand) else None))
    with pytest.raises(PluginError, match="ZeroDivisionError"):
        drawn_rounds(cr.rounds(game))


@pytest.mark.slow
def test_variants_of_a_game_borrow_its_aims():
    game = PONTOON.with_rules(house_rule("triple-seven", pays=77))
    rounds = drawn_rounds(cr.rounds(cr.variants(game, rules=[])))
    assert any(round.hands[0][0].values == (7, 7, 7) for round in rounds)


@pytest.mark.slow
@pytest.mark.parametrize(("deadline", "is_aimed"), [(10_000, False), (None, True)])
def test_what_a_running_test_draws_does_not_turn_on_earlier_tests(deadline, is_aimed):
    game = PONTOON.with_rules(rule(payout=suited_678))

    def drawn():
        rounds = []

        @settings(deadline=deadline, suppress_health_check=[], database=None, derandomize=True)
        @given(st.data())
        def draw(data):
            rounds.append(data.draw(cr.rounds(game)))

        draw()
        return rounds

    first = drawn()
    cr.rounds(game)  # As another test would.
    assert drawn() == first
    assert (200 in odds_paid(first)) is is_aimed


@pytest.mark.parametrize(
    ("game", "hand"),
    [
        (BLACKJACK, Hand("6H 7H 8H")),
        (BLACKJACK, Hand("8S 3D KC", doubled=1, split_from=8)),
        (BLACKJACK, Hand("2S 2H 3D 5C AS 3C 9C", is_dealer=True)),
        (load("pontoon-home"), Hand("2S 3H 4D 5C 6S", raises=(2, 1))),
        (BLACKJACK.with_rules(house_rule("redraw")), Hand("AS KS", redrawn=1)),
    ],
    ids=lambda value: repr(value) if isinstance(value, Hand) else value.name,
)
def test_every_round_deals_the_hand_asked_for(game, hand):
    rounds = drawn_rounds(cr.rounds(game, hand))
    for round in rounds:
        assert game.hand(hand) in (round.dealer, *round.hands[0])
    assert len({(round.dealer.values, round.hands[0][0].values) for round in rounds}) > 10
    check_round(rounds[-1])


@seeded()
@given(cr.rounds(PONTOON, "T 2"))
def test_a_hand_that_may_not_stand_is_dealt_and_draws_only_until_it_may(round):
    assert history(round)[0].hands[0] == (PONTOON.hand("T 2"),)
    (hand,) = round.hands[0]
    assert PONTOON.hand(hand.cards[:-1]).total < 15
    assert hand.total >= 15 or round.dealer.values == (1, 10) or hand.size == 5


@seeded()
@given(cr.rounds(BLACKJACK, "T 2"))
def test_a_low_hand_that_may_stand_ends_as_it_was_named(round):
    assert round.hands[0] == (BLACKJACK.hand("T 2"),)


@seeded()
@given(cr.rounds(BLACKJACK, cr.hands(total=21, size=5)))
def test_a_strategy_of_hands_is_aimed_at(round):
    assert (round.hands[0][0].total, round.hands[0][0].size) == (21, 5)


@pytest.mark.slow
@pytest.mark.parametrize("facts", [{"doubled": 1}, {"doubled": 1, "split_from": 8}], ids=str)
def test_hands_that_the_rules_never_draw_are_passed_over_without_a_deal(facts, monkeypatch):
    dealt = []
    deal = _round_strategies.round_reaching

    def counted_deal(game, case, rng):
        dealt.append(case["hand"])
        return deal(game, case, rng)

    monkeypatch.setattr(_round_strategies, "round_reaching", counted_deal)
    rounds = drawn_rounds(cr.rounds(BLACKJACK, cr.hands(**facts)))
    assert len(rounds) == 100
    assert all(any(hand.doubled for hand in round.hands[0]) for round in rounds)
    assert {hand.size for hand in dealt} == {3}
    assert len(dealt) < 150


def test_long_doubled_hands_are_dealt_where_the_rules_allow_them():
    rounds = drawn_rounds(cr.rounds(PONTOON, cr.hands(doubled=1)))
    assert {3, 4, 5} == {round.hands[0][0].size for round in rounds}


@seeded()
@given(cr.rounds(BLACKJACK, cards="8S AD 8H 6C"))
def test_cards_are_dealt_from_the_top(round):
    assert round.dealer.cards[:2] == parse_cards("AD 6C")
    assert str(round.hands[0][0].cards[0]) == "8S"
