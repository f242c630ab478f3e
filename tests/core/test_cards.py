"""Cards, hands, shoes and amounts, on their own."""

import pickle
from collections import Counter
from fractions import Fraction

import pytest

from cardrules import (
    STANDARD_DECK,
    Card,
    Hand,
    InputError,
    OutOfCardsError,
    Shoe,
    format_cards,
    parse_cards,
)
from cardrules.amounts import exact, money_text
from cardrules.hands import evaluate
from tests.core.support import refused


@pytest.mark.parametrize(
    ("text", "card"),
    [("AS", "AS"), ("10h", "TH"), ("T♠", "TS"), (" q♦\ufe0f ", "QD"), ("2♧", "2C"), ("k", "KS")],
)
def test_a_card_as_people_write_it(text, card):
    assert str(Card.parse(text)) == card


@pytest.mark.parametrize("text", ["", "1", "11S", "AX", "SA", "AS KS", None, 7])
def test_what_is_not_a_card(text):
    with refused(InputError, f"{text!r} is not a card. Write a rank (A, 2-10, T, J, Q, K) ..."):
        Card.parse(text)


@pytest.mark.parametrize(("rank", "suit"), [("10", "S"), ("A", "s"), ("A2", "S")])
def test_the_constructor_is_strict(rank, suit):
    with refused(
        InputError,
        f"No card has rank {rank!r} and suit {suit!r}. Ranks are A23456789TJQK and suits are SHDC.",
    ):
        Card(rank, suit)


def test_cards_are_values():
    assert [card.value for card in STANDARD_DECK[:13]] == [*range(1, 11), 10, 10, 10]
    assert len({*STANDARD_DECK, Card("A", "S")}) == 52
    assert Card("A", "S") not in (Card("A", "H"), Card("K", "S"), "AS")
    assert repr(pickle.loads(pickle.dumps(Card("T", "H")))) == "Card('T', 'H')"


def test_bare_ranks_take_the_suits_in_turn():
    assert format_cards(parse_cards("7,7, 7 7 7 7C")) == "7S 7H 7D 7C 7S 7C"
    assert parse_cards([Card("A", "D"), "10"]) == parse_cards("AD TH")


@pytest.mark.parametrize(
    ("cards", "total", "soft"),
    [("", 0, False), ("A", 11, True), ("A A", 12, True), ("A K", 21, True), ("A A T", 12, False),
     ("A 5 6", 12, False), ("A A 9", 21, True), ("K Q A", 21, False), ("K Q 2", 22, False)],
)  # fmt: skip
def test_totals(cards, total, soft):
    hand = Hand(cards)
    assert (hand.total, hand.soft, hand.bust) == (total, soft, total == 22)
    assert evaluate(iter(hand.values)) == (total, soft)


def test_drawing_and_doubling_keep_a_hands_other_facts():
    hand = Hand("KS", split_from=10).with_card(Card("K", "H"))
    assert (hand.same_rank, hand.restaked(1, 1).same_rank, Hand("K Q").same_rank) == (
        True,
        True,
        False,
    )
    hand = hand.restaked(2, 3).with_card(Card("A", "D"))
    assert (hand.values, hand.size, hand.same_rank, hand.bet) == ((1, 10, 10), 3, False, 4)
    assert repr(hand) == "Hand('KS KH AD', doubled=2, stake=3, split_from=10)"
    assert not Hand("K K").with_card(Card("K", "S")).same_rank


def test_hands_are_values():
    flags = [{}, {"is_dealer": True}, {"doubled": 1}, {"stake": 0}, {"split_from": 1}]
    hands = [Hand("AS 6H", **each) for each in flags]
    assert len({*hands, Hand("6H AS"), *pickle.loads(pickle.dumps(hands))}) == 6
    assert [hand.stake for hand in hands] == [1, 0, 2, 0, 1]
    assert repr(Hand("AS 6H", doubled=1, stake=1)) == "Hand('AS 6H', doubled=1, stake=1)"
    assert [eval(repr(hand)) for hand in hands] == hands
    assert (str(hands[0]), repr(hands[0])) == ("AS 6H (soft 17)", "Hand('AS 6H')")


def test_drawing_from_a_shoe():
    full = Shoe.new("AS KH", seed=1)
    first, shoe = full.draw()
    second, shoe = shoe.draw()
    assert ((first, second), full.remaining, shoe.remaining) == (full.cards, 2, 0)
    with refused(OutOfCardsError, "All 2 cards are dealt. Shuffle the shoe first."):
        shoe.draw()


def test_every_order_is_equally_likely():
    shoe, orders = Shoe.new("A 2 3", seed=1), Counter()
    for _ in range(6000):
        before, shoe = shoe.cards, shoe.shuffled()
        orders[tuple(map(before.index, shoe.cards))] += 1
    # Chi-squared with five degrees of freedom passes 20.5 once in a thousand.
    assert len(orders) == 6
    assert sum((count - 1000) ** 2 / 1000 for count in orders.values()) < 20.5


def test_stacking_moves_cards_and_makes_none():
    shoe = Shoe.new(STANDARD_DECK, seed=1).stacked("A AS A A")
    assert format_cards(shoe.cards[:4]) == "AH AS AD AC"
    assert Counter(shoe.cards) == Counter(STANDARD_DECK)
    later = shoe.at(4).stacked("KD")
    assert (later.cards[:5], later.position) == (parse_cards("AH AS AD AC KD"), 4)
    assert (shoe.shuffles, later.shuffles, later.at(52).refilled(9).shuffles) == (2, 3, 4)


@pytest.mark.parametrize(
    "given", ["3:2", "3/2", " 3 to 2 ", "1.5", "+15e-1", "6.:4", ".75/.5", 1.5]
)
def test_ways_to_write_a_number(given):
    assert exact(given, "It") == Fraction(3, 2)


@pytest.mark.parametrize(
    ("amount", "text"),
    [("0", "0"), ("100", "+100"), ("-25/2", "-12.5"), ("1/20", "+0.05"), ("-10/3", "-10/3")],
)
def test_money_is_never_rounded(amount, text):
    assert money_text(Fraction(amount), signed=True) == text
    assert money_text(Fraction(amount)) == text.lstrip("+")
