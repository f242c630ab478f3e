"""Five side bets, as house rules. Each one's options share a prefix, so that they all stack.

The four on the opening cards need a deal of two cards, and lose if they meet a joker.
"""

from fractions import Fraction
from typing import Any

import attrs

from cardrules import JOKER, Hand, SideBet, Upcards, hookimpl
from cardrules.options import odds

_RANKS_IN_ORDER = "A23456789TJQKA"
_STRAIGHTS = [set(_RANKS_IN_ORDER[low : low + 3]) for low in range(12)]


def _pays(what: str, default: int) -> Any:
    return odds(f"The odds for {what}.", default, or_zero=True)


def _perfect_pairs(hand: Hand) -> str | None:
    first, second = hand.cards
    if first.rank != second.rank or first.suit is None:
        return None
    if first.suit == second.suit:
        return "pair of one suit"
    return "pair of one colour" if first.color == second.color else "mixed pair"


@attrs.frozen
class PerfectPairs:
    """A bet that the first two cards are of one rank."""

    pairs_suited: Fraction = _pays("a pair of one suit", 25)
    pairs_colored: Fraction = _pays("a pair of one colour", 12)
    pairs_mixed: Fraction = _pays("a red and black pair", 6)

    @hookimpl
    def side_bets(self) -> list[SideBet]:
        pays = {
            "pair of one suit": self.pairs_suited,
            "pair of one colour": self.pairs_colored,
            "mixed pair": self.pairs_mixed,
        }
        return [SideBet("perfect-pairs", _perfect_pairs, pays, cards=2)]


def _poker_hand(hand: Hand, upcards: Upcards) -> str | None:
    cards = (*hand.cards, upcards[0])
    ranks = {card.rank for card in cards}
    if JOKER.rank in ranks:
        return None
    is_flush = len({card.suit for card in cards}) == 1
    if len(ranks) == 1:
        return "suited three of a kind" if is_flush else "three of a kind"
    if ranks in _STRAIGHTS:
        return "straight flush" if is_flush else "straight"
    return "flush" if is_flush else None


@attrs.frozen
class TwentyOnePlusThree:
    """A bet that the first two cards and the dealer's up-card make a poker hand. A flush is of one
    suit, and a straight is three ranks in a row, with the ace low or high."""

    poker_suited_three: Fraction = _pays("three of a kind in one suit", 100)
    poker_straight_flush: Fraction = _pays("a straight flush", 40)
    poker_three: Fraction = _pays("three of a kind", 30)
    poker_straight: Fraction = _pays("a straight", 10)
    poker_flush: Fraction = _pays("a flush", 5)

    @hookimpl
    def side_bets(self) -> list[SideBet]:
        pays = {
            "suited three of a kind": self.poker_suited_three,
            "straight flush": self.poker_straight_flush,
            "three of a kind": self.poker_three,
            "straight": self.poker_straight,
            "flush": self.poker_flush,
        }
        return [SideBet("21+3", _poker_hand, pays, cards=2)]


def _matches(hand: Hand, upcards: Upcards) -> str | None:
    if JOKER in hand:
        return None
    upcard = upcards[0]
    suited = [card.suit == upcard.suit for card in hand.cards if card.rank == upcard.rank]
    match sorted(suited):
        case [True, True]:
            return "two suited matches"
        case [False, True]:
            return "two matches, one suited"
        case [False, False]:
            return "two unsuited matches"
        case [True]:
            return "one suited match"
        case [False]:
            return "one unsuited match"
    return None


@attrs.frozen
class MatchTheDealer:
    """A bet that either of the first two cards has the rank of the dealer's up-card. A match is
    suited if it has that card's suit too."""

    match_suited: Fraction = _pays("each match of rank and suit", 11)
    match_unsuited: Fraction = _pays("each match of rank alone", 4)

    @hookimpl
    def side_bets(self) -> list[SideBet]:
        pays = {
            "two suited matches": 2 * self.match_suited,
            "two matches, one suited": self.match_suited + self.match_unsuited,
            "one suited match": self.match_suited,
            "two unsuited matches": 2 * self.match_unsuited,
            "one unsuited match": self.match_unsuited,
        }
        return [SideBet("match-the-dealer", _matches, pays, cards=2)]


def _twenty(hand: Hand, dealer_natural: bool) -> str | None:
    if hand.total != 20 or JOKER in hand:
        return None
    first, second = hand.cards
    if first.suit != second.suit:
        return "any other 20"
    if first.rank != second.rank:
        return "20 of one suit"
    if "QH" not in hand:
        return "20 of one rank and suit"
    return "two queens of hearts against a natural" if dealer_natural else "two queens of hearts"


@attrs.frozen
class LuckyLadies:
    """A bet that the first two cards total 20."""

    ladies_jackpot: Fraction = _pays("two queens of hearts against a dealer's natural", 1000)
    ladies_queens: Fraction = _pays("two queens of hearts", 125)
    ladies_matched: Fraction = _pays("a 20 of one rank and suit", 19)
    ladies_suited: Fraction = _pays("a 20 of one suit", 9)
    ladies_other: Fraction = _pays("any other 20", 4)

    @hookimpl
    def side_bets(self) -> list[SideBet]:
        pays = {
            "two queens of hearts against a natural": self.ladies_jackpot,
            "two queens of hearts": self.ladies_queens,
            "20 of one rank and suit": self.ladies_matched,
            "20 of one suit": self.ladies_suited,
            "any other 20": self.ladies_other,
        }
        return [SideBet("lucky-ladies", _twenty, pays, cards=2)]


def _dealer_bust(dealer: Hand) -> str | None:
    if not dealer.bust:
        return None
    if dealer.size <= 4:
        return "bust in 4 cards or fewer"
    return f"bust in {dealer.size} cards" if dealer.size <= 7 else "bust in 8 cards or more"


@attrs.frozen
class Buster:
    """A bet that the dealer goes bust."""

    buster_4: Fraction = _pays("a dealer's bust in 4 cards or fewer", 2)
    buster_5: Fraction = _pays("a dealer's bust in 5 cards", 4)
    buster_6: Fraction = _pays("a dealer's bust in 6 cards", 12)
    buster_7: Fraction = _pays("a dealer's bust in 7 cards", 50)
    buster_8: Fraction = _pays("a dealer's bust in 8 cards or more", 250)

    @hookimpl
    def side_bets(self) -> list[SideBet]:
        pays = {
            "bust in 4 cards or fewer": self.buster_4,
            "bust in 5 cards": self.buster_5,
            "bust in 6 cards": self.buster_6,
            "bust in 7 cards": self.buster_7,
            "bust in 8 cards or more": self.buster_8,
        }
        return [SideBet("buster", _dealer_bust, pays)]
