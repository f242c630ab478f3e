"""Rules that look at the cards themselves, on real shoes: their figures and refusals."""

import json
from fractions import Fraction
from itertools import count, pairwise
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from cardrules import (
    Action,
    InputError,
    Outcome,
    Tier,
    UnsolvableError,
    house_rule,
    load,
    simulate,
    solve,
)
from cardrules._proving import Rule
from cardrules._strategy.charts import basic_strategy
from cardrules._tables.queries import Query
from tests.core.support import rule

CASES = json.loads(Path(__file__).with_name("wider_edges.json").read_text())["cases"]
BLACKJACK = load("blackjack")


def pays_double(test):
    return rule(payout=lambda hand: 2 if test(hand) else None)


def takes_even_money(tier, dealer):
    return tier is Tier.NATURAL and dealer.cards[0].rank == "A"


def splits_if(action, condition):
    return True if action is Action.SPLIT and condition else None


SPLIT_ANY_TWO = rule(allows=lambda action: splits_if(action, True))

PLUGINS = {
    "even_money": rule(
        showdown=lambda tier, dealer: Outcome.WIN if takes_even_money(tier, dealer) else None,
        payout=lambda tier, dealer: 1 if takes_even_money(tier, dealer) else None,
    ),
    "suited_678": pays_double(lambda hand: hand.ranks == ("6", "7", "8") and len(hand.suits) == 1),
    "one_colour_21": pays_double(
        lambda hand: hand.total == 21 and len({card.color for card in hand}) == 1
    ),
    "two_sevens": pays_double(lambda hand: [card.rank for card in hand].count("7") > 1),
    "red_queen_up": rule(
        payout=lambda dealer: Fraction(3, 2) if str(dealer.cards[0]) in ("QH", "QD") else None
    ),
    "ace_last": pays_double(
        lambda hand: len(hand) > 2 and hand.total == 21 and hand.cards[-1].rank == "A"
    ),
    "split_any_16": rule(allows=lambda action, hand: splits_if(action, hand.hard_total == 16)),
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.get("plugin", case["game"]))
def test_the_edge_is_that_of_an_independent_enumeration(case):
    rules = [house_rule(name) for name in case.get("rules", [])]
    if "plugin" in case:
        rules.append(PLUGINS[case["plugin"]])
    edge = solve(load(case["game"], **case["options"]).with_rules(*rules)).house_edge
    assert 100 * edge == pytest.approx(case["percent"], abs=case.get("within", 1e-5))


@pytest.mark.slow
def test_a_hand_in_the_up_cards_suit_is_solved_with_resplits():
    def payout(hand, dealer):
        return 3 if all(card.suit == dealer.cards[0].suit for card in hand) else None

    game = load("blackjack", penetration=0).with_rules(rule(payout=payout))
    solution = solve(game)
    played = simulate(game, rounds=10**8, seed=1, tables=solution.tables)
    assert abs(played.house_edge - solution.basic_house_edge) < 4 * played.standard_error


@pytest.mark.slow
def test_any_two_cards_may_split_to_four_hands():
    game = load("blackjack", penetration=0).with_rules(SPLIT_ANY_TWO)
    solution = solve(game)
    played = simulate(game, strategy="best", rounds=10**8, seed=1, tables=solution.tables)
    assert abs(played.house_edge - solution.house_edge) < 4 * played.standard_error


def test_removals_that_differ_only_in_suits_may_share_their_visits(monkeypatch):
    game = load("spanish-21", max_hands=3).with_rules(house_rule("redraw", least=13, most=14))
    shared = solve(game)
    monkeypatch.setattr(
        "cardrules._solver.arrays._needing_classes",
        lambda players, *_: np.ones(len(players) + 1, bool),
    )
    apart = solve(game)
    assert shared.house_edge == pytest.approx(apart.house_edge, abs=1e-14)
    assert np.allclose(shared._best.values, apart._best.values, rtol=0, atol=1e-13)


def test_one_deck_has_room_for_the_resplits_that_best_play_makes():
    four, sixteen = (solve(load("blackjack", decks=1, max_hands=n)).house_edge for n in (4, 16))
    assert sixteen == pytest.approx(four, abs=1e-12)


def test_a_chart_is_not_left_at_the_worse_end_of_a_swing():
    game = load("pontoon").with_rules(SPLIT_ANY_TWO)
    edges = []
    for passes in range(1, 5):
        with mock.patch.object(basic_strategy, "_MAX_PASSES", passes):
            edges.append(solve(game).basic_house_edge)
    assert edges == sorted(edges, reverse=True)
    assert solve(game).basic_house_edge == edges[-1] < edges[0]


MIXED_SUITS = {
    "four suits": lambda hand: len(hand.suits) == 4,
    "three suits in five cards": lambda hand: len(hand) >= 5 and len(hand.suits) >= 3,
    "two of each colour": lambda hand: [c.color for c in hand].count("red") == len(hand) - 2 == 2,
    "colours in turn": lambda hand: (
        len(hand) > 3 and all(one.color != other.color for one, other in pairwise(hand))
    ),
    "two named cards": lambda hand: "QS" in hand and "JD" in hand,
    "one mixture in one hand": lambda hand: (
        sorted(c.value for c in hand) == [2, 3, 6, 10] and sorted(c.suit for c in hand) == [*"DHHS"]
    ),
    "three named cards": lambda hand: sorted(map(str, hand)) == ["6H", "7S", "8D"],
    "an ace and two court cards": lambda hand: sorted(map(str, hand)) == ["AS", "KH", "QH"],
    "three named cards in order": lambda hand: list(map(str, hand)) == ["6H", "7S", "8D"],
    "a flush in one order": lambda hand: (
        hand.suits == {"D"} and [card.value for card in hand] == [6, 7, 8]
    ),
}


@pytest.mark.parametrize("name", MIXED_SUITS)
def test_a_rule_on_mixed_suits_is_not_taken_for_no_rule(name):
    game = load("pontoon", max_hands=1)
    plugin = rule(payout=lambda hand: 500 if MIXED_SUITS[name](hand) else None)
    assert solve(game.with_rules(plugin)).house_edge < solve(game).house_edge - 1e-7


def test_a_refusal_names_each_plugin_that_shares_the_hook():
    plugin = pays_double(lambda hand: hand.total == 21 and hand.cards[-1].color == "red")
    with pytest.raises(UnsolvableError, match=r"Rule\.payout and Bonus21\.payout reads the suit"):
        solve(load("spanish-21").with_rules(plugin))


@pytest.mark.parametrize(
    ("hands", "suits", "share"),
    [
        (lambda hand: hand.values == (2, 3, 6, 10), lambda hand: len(hand.suits) == 4, 24 / 256),
        (lambda hand: hand.ranks == ("J", "K"), lambda hand: hand.suits == {"H"}, 1 / 16),
    ],
)
def test_a_bonus_on_some_suits_is_worth_their_share_of_one_on_any(hands, suits, share):
    game = load("pontoon", max_hands=1)
    in_suits = rule(payout=lambda hand: 3 if hands(hand) and suits(hand) else None)
    in_any = rule(payout=lambda hand: 1 + 2 * Fraction(share) if hands(hand) else None)

    def stops_on_19(hand, upcards):
        return Action.HIT if hand.total < 19 else Action.STAND, Action.STAND

    edges = [solve(game.with_rules(each)).edge_of(stops_on_19) for each in (in_suits, in_any)]
    assert edges[0] == pytest.approx(edges[1], abs=1e-13)


@pytest.mark.slow
@pytest.mark.parametrize("suit", "SC")
def test_a_flush_with_the_up_card_is_worth_the_same_in_any_suit(suit):
    def edge(suit):
        def payout(hand, upcards):
            is_flush = len(hand) == 4 and all(card.suit == suit for card in hand)
            return 30 if is_flush and upcards[0].suit == suit else None

        return solve(load("blackjack", max_hands=1).with_rules(rule(payout=payout))).house_edge

    assert edge(suit) == pytest.approx(edge("D"), abs=1e-13)


@pytest.mark.slow
def test_a_flush_of_the_up_card_and_a_hand_in_order_has_its_exact_worth():
    def payout(hand, upcards):
        if len(hand) > 2:
            return None
        cards = [*upcards, *hand]
        is_run = [card.rank for card in cards] == [*"JQK"]
        return 30 if is_run and len({card.suit for card in cards}) == 1 else None

    def in_any_suits(hand, upcards):
        is_run = len(hand) == 2 and [card.rank for card in (*upcards, *hand)] == [*"JQK"]
        return 1 + Fraction(29, 16) if is_run else None

    game = load("blackjack", max_hands=1)
    edges = [
        solve(game.with_rules(rule(payout=each))).house_edge for each in (payout, in_any_suits)
    ]
    assert edges[0] == pytest.approx(edges[1], abs=1e-13)


def test_asking_for_a_rank_follows_the_games_values():
    low_twos = BLACKJACK.with_rules(rule(card_value=lambda card: {"2": 1}.get(card.rank)))
    assert [rank in low_twos.hand("2 7") for rank in "A278"] == [False, True, True, False]


def test_an_up_card_needs_its_suit_where_a_rule_reads_it():
    solution = solve(BLACKJACK.with_rules(PLUGINS["red_queen_up"]))
    red, black = (solution.values("T 9", up)[Action.STAND] for up in ("QH", "QS"))
    assert black == pytest.approx(solve(BLACKJACK).values("T 9", "T")[Action.STAND])
    assert red > black + 0.2
    with pytest.raises(InputError, match="read the suit of each Q"):
        solution.values("T 9", "Q")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        (
            rule(payout=lambda hand, dealer: 2 if hand.count("K") > dealer.count("K") else None),
            r"Rule.payout \(test_card_rules.py, line \d+\) loops over both",
        ),
        (
            pays_double(lambda hand: hand.cards[-1].suit == "S"),
            "Rule.payout reads the suit of a hand's last card, and so the play of .* turns on",
        ),
        (
            rule(dealer_hits=lambda dealer: False if dealer.cards[-1].suit == "S" else None),
            "Rule.dealer_hits turns on the suit of the dealer's last card",
        ),
        (
            rule(
                is_natural=lambda hand: (hand.size == 2 and hand.suits == {"S"}) or None,
            ),
            "Rule.is_natural turn on the suits of both.* have it test `hand.is_dealer` first",
        ),
        (
            rule(payout=lambda hand, dealer: 3 if hand[0].suit == dealer[-1].suit else None),
            "Rule.payout turn on the suits of both.* simulated with a strategy of your own",
        ),
        (
            rule(may_redraw=lambda hand: hand.size == 2),
            "Rule.may_redraw lets a hand be redrawn over 4 times",
        ),
        (
            rule(allows=lambda action, hand: splits_if(action, len(hand.suits) == 1)),
            "So many different hands may split again .* apart: Rule.allows,",
        ),
    ],
)
def test_what_the_solver_cannot_follow_is_refused_by_name(plugin, message):
    with pytest.raises(UnsolvableError, match=message) as refusal:
        solve(BLACKJACK.with_rules(plugin))
    assert refusal.value.__context__ is None or refusal.value.__suppress_context__


def test_a_rule_with_one_case_that_is_only_now_and_then_impure_is_refused():
    calls = count()
    answers = Query(Rule(lambda: next(calls) % 4 == 3), "The rule")
    answers.regions()
    with pytest.raises(UnsolvableError, match="The rule gave two answers"):
        answers.require_pure(8)
