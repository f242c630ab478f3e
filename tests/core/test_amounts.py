"""Actions that take an amount: a first-card raise, a double and insurance."""

from fractions import Fraction

import pytest

from cardrules import Action, InputError, Phase, load
from tests.core.support import play, refused, ruled, state, table, verdicts

RAISING = load("blackjack", first_card_raise=2)
FLEXIBLE = ruled("blackjack", raise_limits=lambda hand: (Fraction(1, 2), 2 * hand.bet))


def test_each_seat_may_raise_before_the_dealer_has_a_card():
    round = play(RAISING, "A 5 9 K T 9", bets=(10, 4))
    view = round.view()
    assert (view.phase, state(round), view.hand.total) == (Phase.RAISE, "decline raise", 11)
    assert (view.dealer.size, view.face_down, round.shoe.position) == (0, 0, 2)
    assert (view.amounts, view.costs) == ({"raise": (0, 20)}, {"decline": 0, "raise": 20})
    round = round.after("raise", amount=6)
    assert (round.phase, round.seat, round.amounts) == (Phase.RAISE, 1, {"raise": (0, 8)})
    round = round.after("decline").after("stand")
    assert (round.first_bets, round.bets) == ((10, 4), (16, 4))
    assert verdicts(round) == ["win natural 24", "lose lower -4"]


def test_the_raised_bet_is_the_opening_bet_from_then_on():
    round = play(RAISING, "8 A 8 9 3 T T", "raise", (10,))
    assert round.cost(Action.INSURE) == 15
    round = round.after("decline")
    assert round.view().costs == {"double": 30, "hit": 0, "split": 30, "stand": 0}
    assert round.after("split").after("double").view().staked == 90


def test_a_void_returns_a_raise():
    round = play(RAISING, "A 5", "raise", (10, 4)).voided()
    assert (round.net, [result.stake for result in round.results]) == (0, [30, 4])


@pytest.mark.parametrize(("amount", "added"), [(None, 20), (5, 5), ("7.5", 7.5), (20, 20)])
def test_a_double_adds_any_amount_within_its_limits(amount, added):
    round = play(FLEXIBLE, "5 9 6 9 T", bets=(10,))
    assert (round.amounts, round.cost(Action.DOUBLE, amount)) == ({"double": (5, 20)}, added)
    (result,) = round.after("double", amount=amount).results
    assert (result.hand.raises, result.hand.size) == ((Fraction(added) / 10,), 3)
    assert (result.bet, result.stake, result.net) == (10 + added,) * 3


def test_the_house_stakes_any_amount():
    game = FLEXIBLE.with_rules(*load("free-bet").plugins[2:])
    round = play(game, "5 9 6 T 2", bets=(10,))
    assert round.cost(Action.DOUBLE, 15) == 0
    (result,) = round.after("double", amount=15).results
    assert (result.bet, result.stake, result.net) == (25, 10, -10)


@pytest.mark.parametrize(("hole_card", "net"), [("K", -6), ("9", -12)])
def test_insuring_for_less(hole_card, net):
    round = play("blackjack", f"T A 9 {hole_card}", bets=(10,)).after("insure", amount=2)
    assert round.view().seats[0].insurance == 2
    assert (round if round.over else round.after("stand")).net == net


@pytest.mark.parametrize(
    ("game", "cards", "action", "amount", "message"),
    [
        (FLEXIBLE, "5 9 6 9", "double", 4, "for 4. The amount must be from 5 to 20."),
        (FLEXIBLE, "5 9 6 9", "double", 20.5, "for 20.5. The amount must be from 5 to 20."),
        (FLEXIBLE, "5 9 6 9", "double", "ten", "for 'ten'. The amount must be from 5 to 20."),
        (FLEXIBLE, "5 9 6 9", "double", True, "for True. The amount must be from 5 to 20."),
        ("blackjack", "5 9 6 9", "double", 5, "for 5. The amount must be exactly 10."),
        ("blackjack", "5 9 6 9", "hit", 5, "for 5: give no amount."),
        ("blackjack", "5 A 6 9", "decline", 5, "for 5: give no amount."),
        ("blackjack", "5 A 6 9", "insure", 6, "for 6. ... more than 0 and at most 5."),
        ("blackjack", "5 A 6 9", "insure", 0, "for 0. ... more than 0 and at most 5."),
        (RAISING, "5", "raise", -1, "for -1. ... more than 0 and at most 20."),
        (RAISING, "5", "raise", float("nan"), "for nan. ... more than 0 and at most 20."),
    ],
)
def test_a_bad_amount_leaves_the_table_as_it_was(game, cards, action, amount, message):
    played = table(game, cards, bets=(10,))
    before = played.save()
    with refused(InputError, f"Cannot {action} {message}"):
        played.act(action, amount=amount)
    assert played.save() == before


def test_the_most_may_be_over_the_largest_bet():
    played = table(FLEXIBLE, "5 9 6 9 T", "double", (10**15,))
    assert played.restore(played.save(), FLEXIBLE).round.net == 3 * 10**15


def test_rounds_differ_by_their_amounts():
    round = play(RAISING, "5", bets=(10,))
    assert round.after("raise") == round.after("raise", amount=20) != round.after("raise", amount=1)
