"""A check reaches every answer of a rule that loops over cards, by its proof."""

import pytest

from cardrules import Action, SideBet, hookimpl, load
from cardrules.testing import InvariantError, _recorder, aims, check_variant
from cardrules.testing._recorder import HookRecorder
from cardrules.testing._search.reachable import ReachableHands
from tests.testing.support import rule

BLACKJACK = load("blackjack", max_hands=2)
PONTOON = load("pontoon", max_hands=2)
slow = pytest.mark.slow


def black_aces_red_eights(hand):
    if sorted((c.rank, c.color) for c in hand) == [("8", "red")] * 2 + [("A", "black")] * 2:
        raise LookupError


def run_in_order(hand):
    if [card.rank for card in hand] == list("23456A"):
        raise LookupError


def dealers_red_sixes(dealer):
    if dealer.bust and sum(card.rank == "6" and card.color == "red" for card in dealer) >= 3:
        raise LookupError


def sevens_against_a_red_seven(hand, upcards):
    if str(upcards[0]) == "7D" and len(hand) == 3 and all(str(card) == "7H" for card in hand):
        raise LookupError


def long_bust_behind_a_two_of_hearts(dealer):
    if dealer.values == (2, 3, 4, 5, 10) and str(dealer[0]) == "2H":
        raise LookupError


def split_and_doubled_hearts(hand):
    if hand.split_from == 3 and hand.doubled and all(card.suit == "H" for card in hand):
        raise LookupError


def fault_of(game):
    with pytest.raises(InvariantError, match="LookupError") as caught:
        check_variant(game)
    return caught.value


@pytest.mark.parametrize(
    "payout",
    [
        black_aces_red_eights,
        dealers_red_sixes,
        split_and_doubled_hearts,
        pytest.param(run_in_order, marks=slow),
        pytest.param(sevens_against_a_red_seven, marks=slow),
        pytest.param(long_bust_behind_a_two_of_hearts, marks=slow),
    ],
)
def test_a_crash_in_a_rare_branch_is_found(payout):
    assert fault_of(BLACKJACK.with_rules(rule(payout=payout))).hook == "payout"


def test_a_crash_in_a_side_bet_is_found():
    bet = SideBet("sixes", dealers_red_sixes, {"sixes": 666})
    assert fault_of(BLACKJACK.with_rules(rule(side_bets=lambda: [bet]))).hook == "side_bets"


def test_a_crash_in_a_wrapper_is_found():
    class Wraps:
        @hookimpl(wrapper=True)
        def payout(self, hand):
            odds = yield
            if odds == 2 and [card.color for card in hand] == ["red", "black"] * 2 + ["red"]:
                raise LookupError
            return odds

    assert fault_of(PONTOON.with_rules(Wraps())).plugin == "Wraps"


def test_a_crash_behind_another_looping_rule_is_found():
    def four_hearts(hand):
        if sum(card.suit == "H" for card in hand) >= 4:
            raise LookupError

    def no_club(hand):
        return None if any(card.suit == "C" for card in hand) else 2

    fault_of(PONTOON.with_rules(rule(payout=four_hearts), rule(payout=no_club)))


def test_examples_come_from_one_deck_in_an_order_that_can_be_dealt():
    def payout(hand):
        if [card.rank for card in hand] == list("A5A4") and hand[2].suit == "C":
            return 9
        return None

    game = PONTOON.with_options(decks=1).with_rules(rule(payout=payout))
    assert aims(game)[0].script.play(game).results[0].odds == 9


@slow
def test_no_example_is_an_order_that_its_history_rules_out():
    def forbids(action, hand):
        values = [card.value for card in hand]
        assert hand.split_from in (None, values[0])
        return action is Action.DOUBLE and values[-1] == 2

    report = check_variant(PONTOON.with_rules(rule(forbids=forbids)), profile="quick")
    assert report.warnings == ()


@pytest.mark.slow
def test_a_proved_rule_is_not_sampled():
    def payout(hand):
        return 3 if len({card.suit for card in hand}) == 4 else None

    report = check_variant(PONTOON.with_rules(rule(payout=payout)), profile="quick")
    assert (report.sampled, report.warnings) == ((), ())


@slow
def test_a_rule_with_no_proof_is_sampled_and_said_to_be():
    def payout(hand, dealer):
        return 2 if {card.suit for card in hand} == {card.suit for card in dealer} else None

    def crashes(hand, dealer):
        if payout(hand, dealer) and hand.size == 3 and len(hand.suits) == 3:
            raise LookupError

    report = check_variant(PONTOON.with_rules(rule(payout=payout)), profile="quick")
    assert report.sampled == ("payout",)
    assert "sampled for payout" in str(report)
    fault_of(PONTOON.with_rules(rule(payout=crashes)))


def test_a_rule_that_never_returns_to_the_prover_is_stopped(monkeypatch):
    def payout(hand):
        while [card.rank for card in hand] == list("3A2K"):
            pass

    monkeypatch.setattr(_recorder, "TIME_LIMIT", 0.4)
    with pytest.raises(InvariantError, match="had not returned") as caught:
        check_variant(PONTOON.with_rules(rule(payout=payout)))
    assert caught.value.script


@pytest.mark.slow
def test_the_search_has_every_total_that_the_same_values_can_make():
    game = load("pontoon-australian", max_hands=1)
    reachable = ReachableHands(HookRecorder(game, strict=False), 100_000, 100_000)
    totals = {hand.total for hand in reachable.hands if hand.doubled and hand.values == (1, 2, 5)}
    assert totals == {8, 18}
