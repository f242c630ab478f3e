"""The games that score, raise or settle in their own way, and the shipped rules under them."""

import pytest

from cardrules import Action, InputError, load
from tests.core.support import refused, ruled, state
from tests.games.support import scripted

# cards, actions, and the round's net or its legal actions
CASES = {
    "pontoon-home": [
        ("A 9 K 9", "raise", "4"),
        ("A 9 K 9", "raise:1/2", "3"),
        ("2 T 3 9 4", "decline buy", "double hit"),
        ("2 T 3 9 4", "decline twist", "hit"),
        ("2 T 3 9 4 2", "decline buy twist", "hit"),
        ("2 T 3 9 T", "decline buy", "double hit stand"),
        ("2 T 3 9 4 2 5", "decline buy buy buy", "14"),
        ("2 T 3 9 4 2 5", "decline buy:2 buy:1 buy", "10"),
        ("2 T 3 9 4 2 5", "raise buy:2 twist twist", "8"),
        ("8 T 8 9 3 T T", "decline split buy:1 stick stick", "1"),
        ("A A K K", "raise", "-4"),
        ("T 2 T 3 2 4 5", "decline stick", "-2"),
        ("2 2 3 3 4 2 5 4 2 5", "decline buy:1 twist twist", "-4"),  # Tricks tie.
        ("T 2 6 3 K", "decline buy", "-3"),
        ("T T 9 T", "decline stick", "-1"),
    ],
    "pontoon-australian": [
        ("A K K A", "", "3/2"),
        ("5 K 6 K A", "double", "2"),
        ("5 K 6 2 A", "double stand", "-1"),
        ("K K 6 K", "double", "-2"),
        ("8 K 8 K K A", "split stand stand", "-2"),
        ("A K A 5 6 9", "split", "-2"),  # Each ace gets one card.
        ("K K 6 A", "surrender", "-1"),
        ("5 K 6 2 A", "double rescue", "-1"),
        ("A K 6 4 8", "double stand", "-2"),  # 11, not 21.
        ("4 K 6 A 9", "double", "2"),
        ("A K 8 A 9", "double stand", "2"),  # Only the second ace counts 11.
        ("A K 6 4 8", "hit", "1"),
        ("K 6 8 A 4", "stand", "-1"),
    ],
    "seventeen-and-four": [
        ("A 7 A 8", "", "2"),
        ("A A A A", "", "2"),
        ("A A T A", "", "1"),
        ("T A T A", "stand", "-1"),
        ("T A 7 A K", "hit", "1"),
        ("T T T T", "stand", "-1"),
        ("8 T 8 T", "", "hit stand"),
        ("A T J 7 A", "hit", "-1"),
        ("J T Q 7 K J Q", "hit hit hit", "hit stand"),
        ("T 8 8 8 J", "stand", "-1"),
        ("T T 8 7", "stand", "1"),
        ("T A 8 J A", "stand", "1"),
    ],
}


@pytest.mark.parametrize(
    ("name", "cards", "actions", "expected"),
    [(name, *case) for name, cases in CASES.items() for case in cases],
)
def test_a_round(name, cards, actions, expected):
    assert state(scripted(load(name), cards, actions)) == expected


def test_a_buy_costs_no_more_than_the_one_before():
    round = scripted(load("pontoon-home"), "2 T 3 9 4", "decline buy:1.5")
    assert round.amounts[Action.DOUBLE] == (1, 1.5)
    with refused(InputError, "...from 1 to 1.5..."):
        round.after("buy", amount=2)


def test_the_short_deck():
    values = {card.rank: card.value for card in load("seventeen-and-four").cards}
    assert values == {"7": 7, "8": 8, "9": 9, "T": 10, "J": 2, "Q": 3, "K": 4, "A": 11}
    assert len(load("seventeen-and-four").cards) == 32


@pytest.mark.parametrize(
    ("name", "cards", "actions", "expected"),
    [
        ("blackjack", "A 9 K 9", "", "double hit stand"),
        ("blackjack", "A 9 A 9", "", "3/2"),
        ("blackjack", "T 9 T 9 2", "hit", "1"),
        ("spanish-21", "K K K 6 2 6", "hit", "1"),
        ("pontoon", "A 9 A 9", "", "2"),
    ],
)
def test_the_shipped_rules_follow_the_target(name, cards, actions, expected):
    assert state(scripted(ruled(name, target=lambda: 22), cards, actions)) == expected


@pytest.mark.parametrize(
    ("cards", "actions", "expected"),
    [
        ("9 A 9 K", "", "decline insure"),
        ("9 A 9 K", "decline", "-1"),
        ("9 2 9 K", "", "double hit split stand"),
    ],
)
def test_the_rules_for_aces_go_by_rank(cards, actions, expected):
    game = ruled("blackjack", card_value=lambda card: {"A": 11, "2": 1}.get(card.rank))
    assert state(scripted(game, cards, actions)) == expected
