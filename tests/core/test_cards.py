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


@pytest.mark.parametrize(
    ("rank", "suit"), [("11", "S"), ("A", "X"), ("AH", "S"), ("A", ""), (0, "S")]
)
def test_no_such_rank_or_suit(rank, suit):
    with refused(
        InputError,
        f"No card has rank {rank!r} and suit {suit!r}. Ranks are A23456789TJQK and suits are SHDC.",
    ):
        Card(rank, suit)


def test_ways_to_make_a_card():
    ways = [Card("TH"), Card("10h"), Card("10", "H"), Card(10, "♥"), Card(rank="T", suit="h")]
    assert set(ways) == {Card("T", "H")}


def test_cards_sort_and_format():
    assert format_cards(sorted(parse_cards("KS 2C AD 2S TH"))) == "AD 2S 2C TH KS"
    assert f"[{Card('AS'):>4}] [{Hand('AS'):14}]" == "[  AS] [AS (soft 11)  ]"
    assert [card.color for card in parse_cards("AS AH AD AC")] == ["black", "red", "red", "black"]
    with pytest.raises(TypeError):
        sorted([Card("AS"), "KS"])


@pytest.mark.parametrize(("thing", "fact"), [(Card("AS"), "rank"), (Hand("AS"), "total")])
def test_cards_and_hands_cannot_be_changed(thing, fact):
    for name in (fact, "other"):
        with pytest.raises(AttributeError):
            setattr(thing, name, 2)


def test_a_hand_is_a_collection_of_its_cards():
    hand = Hand("KH AS TS")
    assert (len(hand), tuple(hand), Hand(hand)) == (3, hand.cards, hand)
    assert (hand.ranks, hand.suits) == (("A", "T", "K"), {"H", "S"})
    held = ["A", "AS", "10", "k♥", 10, 1, Card("TS")]
    assert [each for each in [*held, "AH", "Q", 2, Card("KS")] if each in hand] == held
    with refused(InputError, "'S' is not a card..."):
        assert "S" in hand


def test_a_hand_of_numbers():
    assert Hand([10, 6, 1]).ranks == ("A", "6", "T")
    for number in (0, 11, True, 1.0):
        with refused(InputError, f"{number} is not a card..."):
            Hand([number])


@pytest.mark.parametrize(
    "history",
    [{"doubled": -1}, {"doubled": 10**9}, {"stake": 1.5}, {"split_from": "A"}, {"redrawn": -1},
     {"raises": [0.5]}, {"raises": [1], "doubled": 2}],
    ids=str,
)  # fmt: skip
def test_a_history_that_cannot_be(history):
    with refused(InputError, f"A hand's {next(iter(history))} ..., but must be ..."):
        Hand("5 6", **history)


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
    assert hand.hard_total == (total - 10 if soft else total)


def test_drawing_and_doubling_keep_a_hands_other_facts():
    hand = Hand("KS", split_from=10).with_card(Card("K", "H"))
    assert [each.same_rank for each in (hand, hand.doubled_by(1, 1))] == [True, True]
    hand = hand.doubled_by(1, 0).doubled_by(2, 2).with_card(Card("A", "D"))
    assert (hand.values, hand.size, hand.same_rank, hand.bet) == ((1, 10, 10), 3, False, 4)
    assert repr(hand) == "Hand('KS KH AD', doubled=2, stake=3, split_from=10)"
    assert not Hand("K K").with_card(Card("K", "S")).same_rank


def test_hands_are_values():
    flags = [{}, {"is_dealer": True}, {"doubled": 1}, {"stake": 0}, {"split_from": 1}]
    flags += [{"raises": [Fraction(1, 2)]}, {"redrawn": 1}, {"split_from": 1, "split_ace": False}]
    hands = [Hand("AS 6H", **each) for each in flags]
    assert len({*hands, Hand("6H AS"), *pickle.loads(pickle.dumps(hands))}) == 9
    assert [hand.stake for hand in hands] == [1, 0, 2, 0, 1, Fraction(3, 2), 1, 1]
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


def test_drawing_several_cards():
    full = Shoe.new(2, seed=1)
    cards, shoe = full.draw(100)
    assert (cards + tuple(shoe), len(shoe), shoe.draw(0)) == (full.cards, 4, ((), shoe))
    with refused(OutOfCardsError, "Cannot draw 5 cards with 4 left. Shuffle the shoe first."):
        shoe.draw(5)
    for count in (-1, 1.0, True):
        with refused(InputError, f"Cannot draw {count} cards. Give a whole number, 0 or more."):
            shoe.draw(count)


def test_a_number_of_decks():
    assert Shoe.new(2, 1) == Shoe.new(decks=2, seed=1) == Shoe.new(STANDARD_DECK * 2, seed=1)
    assert len(Shoe.new("A K", decks=3)) == 6
    for decks in (0, 101, True):
        with refused(InputError, f"The number of decks is {decks}, but must be ... 1 to 100."):
            Shoe.new(decks)


def test_a_lazy_shuffle_is_one_order_however_far_it_is_carried():
    shoe = Shoe.new(2, seed=1).shuffled_lazily()
    tops = [shoe.top(count) for count in (3, 40, 500)]
    assert tops == [shoe.cards[:3], shoe.cards[:40], shoe.cards]
    assert Counter(shoe.cards) == Counter(STANDARD_DECK * 2)
    finished = Shoe(shoe.cards, 0, shoe.key, shoe.shuffles)
    assert (finished, hash(finished)) == (shoe, hash(shoe))
    assert finished.shuffled_lazily() == shoe.shuffled_lazily()
    assert Shoe.new(2, seed=2).shuffled_lazily().cards != shoe.cards


@pytest.mark.parametrize("shuffled", [Shoe.shuffled, Shoe.shuffled_lazily])
def test_every_order_is_equally_likely(shuffled):
    shoe = Shoe.new("A 2 3", seed=1)
    orders = Counter()
    for _ in range(3000):
        before = shoe.cards
        shoe = shuffled(shoe)
        orders[tuple(map(before.index, shoe.cards))] += 1
    # Chi-squared with five degrees of freedom passes 20.5 once in a thousand.
    assert len(orders) == 6
    assert sum((count - 500) ** 2 / 500 for count in orders.values()) < 20.5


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
