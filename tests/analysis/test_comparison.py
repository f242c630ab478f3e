"""`compare` steps between two variants as they were when they were built."""

import pytest

from cardrules import compare, hookimpl, house_rule, load, solve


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
