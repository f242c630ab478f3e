"""The solver on other deals and on house actions."""

import re
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cardrules import HouseAction, UnsolvableError, load, solve
from cardrules.deal import Peek, Raise, Switch, ToDealer, ToSeats
from tests.analysis.random_deals import dealt_variants
from tests.analysis.support import Deck, follow
from tests.analysis.test_agreement import following_features, walked_edge
from tests.core.support import rule
from tests.properties.support import seeded


def assert_best_play_agrees(game):
    solution = solve(game)
    walked = walked_edge(game, follow(solution.tables, solution._best.policy))
    assert solution.house_edge == pytest.approx(walked, abs=1e-12)


def assert_agreement_or_stated_limit(game, only_features):
    try:
        with following_features(only_features):
            assert_best_play_agrees(game)
    except UnsolvableError as error:
        assume(not re.search("might run out|raise of two hands|a switch follows", str(error)))
        raise


@seeded(40)
@given(dealt_variants(hands=1, max_hands=2), st.booleans())
def test_any_deal_and_actions_have_the_edge_that_the_engine_plays_to(game, only_features):
    assert_agreement_or_stated_limit(game, only_features)


@pytest.mark.slow
@seeded(20)
@given(dealt_variants(hands=2, max_hands=1), st.booleans())
def test_so_does_any_deal_of_two_hands(game, only_features):
    assert_agreement_or_stated_limit(game, only_features)


@pytest.mark.slow
@seeded(150)
@given(dealt_variants(hands=1, max_hands=3) | dealt_variants(hands=2, max_hands=2), st.booleans())
def test_so_do_those_that_split_more(game, only_features):
    assert_agreement_or_stated_limit(game, only_features)


def with_actions(game, *actions):
    return game.with_rules(rule(house_actions=lambda: actions))


def dealt(game, *steps, hands=1):
    return game.with_rules(rule(deal_order=lambda: steps, hands_per_seat=lambda: hands))


def test_a_switch_does_not_see_an_up_card_that_is_dealt_after_it():
    game = load("blackjack", decks=1, max_hands=1).with_rules(Deck("AS " * 2 + "KS " * 20))
    steps = ToSeats(), ToSeats(), Switch(), ToDealer(), ToDealer()
    assert_best_play_agrees(dealt(game, *steps, hands=2))


def test_a_hand_that_draws_to_a_pair_may_split_it_at_a_loss():
    game = load("pontoon", decks=1, max_hands=3).with_rules(Deck("8S " * 3 + "KS " * 29))
    game = dealt(game, ToSeats(), ToDealer(), ToDealer())
    must_split = rule(
        payout=lambda hand: Fraction(1, 100), loss=lambda hand: 1 if hand.split_from else 9
    )
    assert_best_play_agrees(game.with_rules(must_split))


def test_a_raise_that_has_seen_nothing_is_made_just_if_the_game_is_in_the_players_favour():
    steps = Raise(2), ToSeats(), ToDealer(), ToSeats(), ToDealer()
    for pays, factor in (("3:2", 1), (3, 3)):
        game = load("blackjack", natural_pays=pays)
        raised = solve(dealt(game, *steps)).house_edge
        assert raised == pytest.approx(factor * solve(game).house_edge, abs=1e-12)


def test_a_house_action_with_a_hits_effects_changes_nothing():
    game = load("blackjack", max_hands=2)
    draw = HouseAction("draw", when=lambda hand: not (hand.doubled or hand.split_ace), draws=1)
    assert solve(with_actions(game, draw)).house_edge == pytest.approx(solve(game).house_edge)


def test_a_house_action_with_a_redraws_effects_has_its_edge():
    def is_stiff(hand):
        is_first = hand.split_from is None and not (hand.redrawn or hand.taken)
        return is_first and hand.size == 2 and hand.total in (15, 16)

    game = load("blackjack", max_hands=2)
    zap = with_actions(game, HouseAction("zap", when=is_stiff, discards="all", draws=2))
    redraw = game.with_rules(rule(may_redraw=is_stiff))
    assert solve(zap).house_edge == pytest.approx(solve(redraw).house_edge, abs=1e-12)
    assert solve(zap).house_edge < 0


def test_a_hand_of_any_size_may_be_redrawn():
    game = load("blackjack", decks=1, max_hands=1).with_rules(Deck("3S " * 4 + "KS " * 20))
    assert_best_play_agrees(game.with_rules(rule(may_redraw=lambda hand: not hand.redrawn)))


def test_a_house_action_may_loop_over_cards():
    def all_hearts(hand):
        return hand.size > 2 and all(card.suit == "H" for card in hand)

    game = load("blackjack", decks=1, max_hands=1).with_rules(Deck("5H 5H 5S 6H " + "KS KH " * 7))
    with following_features(only=True):
        assert_best_play_agrees(
            with_actions(game, HouseAction("cash", when=all_hearts, settles=lambda: 2))
        )


@pytest.mark.parametrize(
    "effects",
    [{"adds": 1}, {"discards": "last", "draws": 1}, {"discards": "last", "draws": 2}],
    ids=str,
)
def test_an_action_that_can_be_repeated_without_end_is_refused(effects):
    game = with_actions(load("blackjack"), HouseAction("more", when=lambda: True, **effects))
    with pytest.raises(UnsolvableError, match=r'house action more .* hand\.took\("more"\)'):
        solve(game)


def test_a_raise_of_two_hands_after_an_early_surrender_is_refused():
    steps = ToSeats(), ToDealer(), ToSeats(), ToDealer(), Peek(), Raise(1)
    with pytest.raises(UnsolvableError, match="Put the Raise before the Peek"):
        solve(dealt(load("blackjack", surrender="early"), *steps, hands=2))


def test_an_early_surrender_that_a_switch_follows_is_refused():
    """By each hand's own cards, it gives up hands that the switch would mend, and loses by it."""
    with pytest.raises(UnsolvableError, match="put the Switch before the Peek"):
        solve(load("blackjack-switch", surrender="early"))


def test_an_early_surrender_after_the_switch_gains():
    steps = ToSeats(), ToDealer(), ToSeats(), ToDealer(), Switch(), Peek()
    edges = [
        solve(dealt(load("blackjack-switch", surrender=each), *steps, hands=2)).house_edge
        for each in ("none", "late", "early")
    ]
    assert edges == sorted(set(edges), reverse=True)
