"""Jackpots that loop over cards, each with the house edge that it gives default blackjack.

The edges are in percent, by best play. They are from an independent enumeration, to 0.0001.
"""

import functools
from collections import Counter
from itertools import groupby, pairwise

from cardrules import Card
from tests.core.support import rule


def pays(odds, test):
    return rule(payout=lambda hand: odds if test(hand) else None)


def pays_on_dealers(odds, test):
    return rule(payout=lambda dealer: odds if test(dealer) else None)


def spelt(hand):
    return "".join(map(lambda card: card.rank, hand))  # noqa: C417


def rising(hand):
    last = 0
    for card in hand:
        if card.value <= last:
            return False
        last = card.value
    return hand.size > 4


def is_run(hand):
    places = sorted(["A23456789TJQK".index(card.rank) for card in hand.cards])
    return hand.size > 2 and places == list(range(places[0], places[0] + hand.size))


def is_suited_run(hand):
    lowest = hand.values[0]
    return hand.size > 3 and hand.values == tuple(range(lowest, lowest + hand.size)) and flush(hand)


def flush(hand):
    first, *others = hand
    return not [card for card in others if card.suit != first.suit]


def flush_by_a_set(hand):
    suits = set()
    for card in hand.cards:
        suits.add(card.suit)
    return hand.size > 2 and len(suits) < 2


def aces_of_one_colour(hand):
    by_colour = Counter(card.color for card in hand if card.rank == "A")
    return len(by_colour) == 1 and sum(by_colour.values()) > 3


def king_and_queen_suited(hand):
    def suits_of(rank):
        return {card.suit for card in hand if card.rank == rank}

    return not suits_of("K").isdisjoint(suits_of("Q"))


def three_sevens(hand):
    match tuple(card.value for card in hand):
        case (7, 7, 7):
            return True
    return False


def pay_table(hand):
    if hand.values in ((6, 7, 8), (7, 7, 7)):
        return 2 + flush(hand)
    return 10_000 if spelt(hand) == "A23456" else None


def eights(dealer):
    if dealer.size != 3 or dealer.count(rank=8) != 3:
        return None
    return 200 if flush(dealer) else 25


def sevens_under_a_seven(hand, upcards):
    is_met = hand.values == (7, 7, 7) and len(hand.suits) == 1 and upcards[0].value == 7
    return 1000 if is_met else None


def red_charlie(hand):
    return (hand.size > 4 and not hand.is_dealer and hand.colors == {"red"}) or None


def count_hearts(count, card):
    return count + (card.suit == "H")


DEAD_MANS = frozenset([Card("AS"), Card("AC"), Card("8S"), Card("8C")])
ORDERS = {"777": 3, "23456A": 10_000}

JACKPOTS = {
    "five rising": (pays(200, rising), -0.551613),
    "red Charlie": (rule(is_card_trick=red_charlie), 0.365859),
    "dead man's cards": (pays(5000, lambda hand: frozenset(hand) == DEAD_MANS), -0.235121),
    "dead man's blacks": (
        pays(1000, lambda hand: sorted(c.value for c in hand if c.suit in "SC") == [1, 1, 8, 8]),
        -0.110778,
    ),
    "black aces, red eights": (
        pays(
            1000,
            lambda hand: (
                hand.size == 4 and hand.count("A", color="black") == hand.count(8, color="red") == 2
            ),
        ),
        0.08185,
    ),
    "five-card flush 21": (
        pays(100, lambda hand: (hand.size, hand.total) == (5, 21) and flush(hand)),
        0.267918,
    ),
    "an ace of each suit": (
        pays(1000, lambda hand: len({card.suit for card in hand if card.value == 1}) == 4),
        -0.892249,
    ),
    "aces of one colour": (pays(500, aces_of_one_colour), 0.04934),
    "four hearts": (pays(10, lambda hand: functools.reduce(count_hearts, hand, 0) > 3), 0.081447),
    "full house": (
        pays(25, lambda hand: hand.size == 5 and set(Counter(hand.ranks).values()) == {2, 3}),
        0.049046,
    ),
    "pay table": (rule(payout=pay_table), 0.018589),
    "21 in four suits": (pays(3, lambda hand: hand.total == 21 and len(hand.suits) > 3), 0.090702),
    "king and queen suited": (pays(5, king_and_queen_suited), -0.430085),
    "one order of six": (pays(10_000, lambda hand: spelt(hand) == "23456A"), 0.19469),
    "spade ace, black jack": (
        pays(10, lambda hand: "AS" in hand and ("JS" in hand or "JC" in hand)),
        -1.462388,
    ),
    "straight": (pays(3, is_run), -1.046027),
    "straight flush": (pays(500, is_suited_run), -0.534163),
    "sevens under a seven": (rule(payout=sevens_under_a_seven), 0.183721),
    "three aces running": (pays(50, lambda hand: "AAA" in spelt(hand)), -1.134908),
    "three red sevens": (pays(50, lambda hand: hand.count(rank="7", color="red") == 3), 0.088526),
    "colours in turn": (
        pays(100, lambda h: h.size > 5 and not any(a.color == b.color for a, b in pairwise(h))),
        -0.611876,
    ),
    "orders in a dict": (rule(payout=lambda hand: ORDERS.get(spelt(hand))), 0.1567),
    "flush of three": (pays(3, flush_by_a_set), -3.017888),
    "three sevens": (pays(3, three_sevens), 0.36488),
    "dealer's eights": (rule(payout=eights), -0.683627),
    "dealer busts in one colour": (
        pays_on_dealers(2, lambda dealer: dealer.bust and len(dealer.colors) == 1),
        -5.134156,
    ),
    "dealer's red sixes": (
        pays_on_dealers(666, lambda dealer: dealer.bust and dealer.count(6, color="red") > 2),
        -0.654416,
    ),
    "dealer's order of six": (pays_on_dealers(10_000, lambda d: spelt(d) == "2345AK"), 0.159774),
    "three aces running, by groups": (
        pays(
            50,
            lambda hand: any(
                value == 1 and len(list(run)) > 2 for value, run in groupby(c.value for c in hand)
            ),
        ),
        -1.134908,
    ),
}
