"""`compare` steps between two variants as they were when they were built."""

from fractions import Fraction

import pytest

from cardrules import HouseAction, compare, hookimpl, house_rule, load, solve
from cardrules.deal import Raise, Switch, ToDealer, ToSeats
from cardrules.testing import history
from tests.analysis.test_deals import dealt, with_actions

BLACKJACK = load("blackjack", max_hands=1)
RAISING = BLACKJACK.with_options(first_card_raise=1)


def test_an_attribute_that_changed_between_two_variants_is_a_step_of_its_own():
    class Natural:
        pays = 1

        @hookimpl
        def payout(self, hand):
            return self.pays if hand.values == (1, 10) else None

    natural = Natural()
    first = load("pontoon", max_hands=1).with_rules(natural)
    natural.pays = 2
    second = load("pontoon", max_hands=1, decks=2).with_rules(natural)
    natural.pays = 9
    decks, pays = compare(first, second).steps
    assert (decks.rule, pays.rule) == ("decks: 8 to 2", "Natural's parameters")
    assert decks.house_edge == pytest.approx(solve(first.with_options(decks=2)).house_edge)


class Bonus:
    def __init__(self, total, pays=2):
        self.total = total
        self.pays = pays

    @hookimpl
    def payout(self, hand):
        return self.pays if hand.total == self.total else None


def charlies(*sizes):
    return [house_rule("charlie", size=size) for size in sizes]


@pytest.mark.parametrize(
    ("before", "after", "steps"),
    [
        ([], [Bonus(20)], ["with Bonus"]),
        ([], [Bonus(20), Bonus(21)], ["with Bonus(total=20)", "with Bonus(total=21)"]),
        ([Bonus(20), Bonus(21)], [], ["without Bonus(total=21)", "without Bonus(total=20)"]),
        ([], [Bonus(20), Bonus(20)], ["with Bonus #1", "with Bonus #2"]),
        (
            [Bonus(20), Bonus(21)],
            [Bonus(20, pays=3), Bonus(21, pays=3)],
            ["Bonus(total=20)'s parameters", "Bonus(total=21)'s parameters"],
        ),
        (
            charlies(5, 5),
            charlies(6, 6),
            ["Charlie #1's size: 5 to 6", "Charlie #2's size: 5 to 6"],
        ),
    ],
)
def test_plugins_of_one_name_are_told_apart(before, after, steps):
    game = load("seventeen-and-four")
    found = compare(game.with_rules(*before), game.with_rules(*after))
    assert [step.rule for step in found.steps] == steps


def test_a_section_that_only_one_chart_has_is_new_or_gone():
    found = compare(BLACKJACK, RAISING)
    (new,) = found.rows
    assert (new.change, new.section, new.whole) == ("new", "The first card", True)
    assert new.hands == tuple(f"first card {card}" for card in "23456789TA")
    assert "Section new: The first card." in found._repr_html_()
    assert "No chart cell changes" not in found._repr_html_()
    assert compare(RAISING, BLACKJACK).rows == (new._replace(change="gone"),)


def test_a_row_that_only_one_chart_has_is_named():
    rows = compare(BLACKJACK, BLACKJACK.with_options(max_hands=2, hit_split_aces=False)).rows
    assert list(map(str, rows)) == ["Section new: Pairs.", "Rows gone: soft 12."]
    assert compare(BLACKJACK, BLACKJACK.with_options(surrender="late")).rows == ()


CASH_OUT = HouseAction(
    "cash-out", when=lambda hand: hand.size == 2, settles=lambda: Fraction(-1, 4)
)


@pytest.mark.parametrize(
    ("game", "choice"), [(RAISING, "raise"), (with_actions(BLACKJACK, CASH_OUT), "cash-out")]
)
def test_an_example_takes_a_new_choice_where_the_chart_does(game, choice):
    found = compare(BLACKJACK, game)
    (example,) = found.examples
    assert found.why_no_example == (None,)
    assert choice in example.after.script.actions
    assert example.before.script.cards == example.after.script.cards
    assert example.before.round.net != example.after.round.net
    for play, solution in zip(example, (found.first, found.second), strict=True):
        hints = [solution.hint(round.view()).action for round in history(play.round)[:-1]]
        assert list(play.script.actions) == hints
        assert play.script.play(solution.game).net == play.round.net
    assert choice in compare(game, BLACKJACK).examples[0].before.script.actions


def test_an_action_that_the_chart_never_takes_has_no_example():
    forfeit = HouseAction("forfeit", when=lambda hand: hand.size == 2, settles=lambda: -1)
    found = compare(BLACKJACK, with_actions(BLACKJACK, forfeit))
    assert found.examples == (None,)
    assert found.why_no_example == ("No round was found in which the chart chooses forfeit.",)


@pytest.mark.parametrize(
    ("steps", "hands"),
    [
        ((ToSeats(), ToDealer(), Raise(1)), 1),
        ((ToDealer(), ToSeats(), ToSeats(), ToDealer()), 1),
        ((ToSeats(), ToDealer(), ToSeats(), ToDealer(), Switch()), 2),
    ],
)
def test_deals_that_give_the_cards_out_differently_have_no_example(steps, hands):
    found = compare(BLACKJACK, dealt(BLACKJACK, *steps, hands=hands))
    assert found.examples == (None,)
    assert "give the cards out differently" in found.why_no_example[0]
